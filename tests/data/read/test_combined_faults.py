"""Clean tables written with random combinations of faults must read back as they were."""

import datetime
import gzip
import random

import numpy as np
import openpyxl
import pytest

from linreg_gui.data.read.reader import read_table

EPOCH = datetime.date(1970, 1, 1)
NAMES = [
    "yield",
    "dose",
    "Größe",
    "temp (°C)",
    "x1",
    "x2",
    "age",
    "t",
    "m",
    "net price",
    "site",
    "n",
]
LEVELS = [
    ["a", "b", "c"],
    ["Köln", "New York", "O'Hare"],
    ["low", "high"],
    ["007", "012", "130"],
    ["late, but fine", 'said "no"', "ok"],
    ["None", "Drug"],
]
DATES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%y", "%B %d, %Y", "%Y/%m/%d"]
TITLES = [
    [],
    [],
    [["Greenhouse trial"], []],
    [["Trial 7"], ["Exported 4 March 2024", " all benches"]],
    [["Operator:", "Smith"], ["Date:", "2024-03-01"], []],
    [["# made by logger 2.1"]],
    [[], []],
]
FOOTERS = [
    [],
    [],
    [[], ["Source: bench log"]],
    [["Note: doses are nominal"]],
    [[], []],
    [[], ["* estimated"], ["Printed 2024-03-01"]],
]


def clean_table(rng):
    rows = rng.choice([8, 15, 24, 60])
    kinds = ["fraction", rng.choice(["fraction", "whole", "large"])]
    kinds += rng.choices(["fraction", "whole", "large", "level", "date", "id"], k=rng.randrange(4))
    rng.shuffle(kinds)
    columns = []
    for kind in kinds:
        levels = rng.choice(LEVELS)
        make = {
            "fraction": lambda at: round(rng.uniform(-20, 90), 2),
            "whole": lambda at: rng.randrange(1, 500),
            "large": lambda at: round(rng.uniform(-9e3, 2e6), 2),
            "level": lambda at, levels=levels: levels[at % len(levels)],
            "date": lambda at: datetime.date(2023, 1, 13) + datetime.timedelta(at * 11),
            "id": lambda at: f"S{at + 1}",
        }[kind]
        columns.append([make(at) for at in range(rows)])
    return rng.sample(NAMES, len(kinds)), kinds, columns


def speller(rng, kind, mark):
    if kind == "date":
        form = rng.choice(DATES)
        return lambda day: day.strftime(form)
    if kind in ("level", "id"):
        return str
    group = rng.choice(["", "\xa0", "'", "," if mark == "." else "."]) if kind == "large" else ""
    negative = rng.choice(["-{}", "-{}", "−{}", "({})", "{}-"])
    money = rng.choice(["{}", "{}", "{}", "${}", "{} €", "{} kg"])

    def spell(value):
        digits = f"{abs(value):,.{0 if kind == 'whole' else 2}f}"
        text = money.format(digits.translate(str.maketrans({",": group, ".": mark})))
        return negative.format(text) if value < 0 else text

    return spell


def awkward(rng, spell_for):
    """Rows of cells, and the names and columns that they should give."""
    names, kinds, columns = clean_table(rng)
    spells = [spell_for(kind) for kind in kinds]
    numeric = [at for at, kind in enumerate(kinds) if kind in ("fraction", "whole", "large")]
    rows = [
        [spell(v) for spell, v in zip(spells, row, strict=True)]
        for row in zip(*columns, strict=True)
    ]
    for hole in rng.sample(["", "NA", "n/a", "#DIV/0!", "spilled", "-", "<0.1"], rng.randrange(3)):
        row, at = rng.randrange(len(rows)), rng.choice(numeric)
        if all(columns[other][row] is not None for other in numeric):
            rows[row][at], columns[at][row] = hole, None
    if rng.random() < 0.25:
        total = [""] * len(kinds)
        for at in numeric:
            total[at] = spells[at](round(sum(filter(None, columns[at])), 2))
        total[0] = rng.choice(["Total", "TOTAL", "Summe", "Grand total"])
        rows += [[]] * rng.randrange(2) + [total]
    if rng.random() < 0.2:
        rows.insert(rng.randrange(1, 7), [])
    units = [[rng.choice(["mm", "mg/L", "[s]", "%"]) * (at in numeric) for at in range(len(kinds))]]
    rows = [*rng.choice(TITLES), names, *units * (rng.random() < 0.25), *rows, *rng.choice(FOOTERS)]
    return rows, names, columns


def assert_reads(path, names, columns):
    dataset = read_table(path).dataset
    assert list(dataset.names) == names
    for column, expected in zip(dataset.columns, columns, strict=True):
        if any(isinstance(value, str) for value in expected):
            assert [column.text(row) for row in range(len(column))] == expected
        else:
            days = [(v - EPOCH).days if isinstance(v, datetime.date) else v for v in expected]
            np.testing.assert_array_equal(column.values, np.array(days, float))


def write_text(seed, path):
    rng = random.Random(seed)
    mark = rng.choice(".,")
    separator = rng.choice(",,;\t|" if mark == "." else ";;\t,")
    rows, names, columns = awkward(rng, lambda kind: speller(rng, kind, mark))
    margin, padded, always = rng.random() < 0.15, rng.random() < 0.5, rng.random() < 0.15
    joint = separator + " " * (rng.random() < 0.1)
    end = separator * (rng.random() < 0.15)
    lines = []
    for row in rows:
        cells = [""] * margin + row + [""] * (len(names) - len(row)) * padded
        quote = [always or separator in cell or '"' in cell for cell in cells]
        cells = [
            '"' + c.replace('"', '""') + '"' if q else c for c, q in zip(cells, quote, strict=True)
        ]
        lines.append(joint.join(cells) + end * (row is not names))
    text = rng.choice(["\n", "\r\n", "\r"]).join(lines + [""] * rng.randrange(2))
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-8" if "−" in text else "cp1252"])
    path.write_bytes((gzip.compress if rng.random() < 0.1 else bytes)(text.encode(encoding)))
    return names, columns


def write_sheet(seed, path):
    rng = random.Random(seed)
    mark = rng.choice(".,")

    def spell_for(kind):
        spell, share = speller(rng, kind, mark), rng.choice([0, 0, 0, 1])
        return spell if share else lambda value: value

    rows, names, columns = awkward(rng, spell_for)
    book = openpyxl.Workbook()
    top, left = rng.choice([1, 1, 4]), rng.choice([1, 1, 3])
    for down, row in enumerate(rows):
        for across, cell in enumerate(row):
            book.active.cell(top + down, left + across, None if cell == "" else cell)
    book.save(path)
    return names, columns


@pytest.mark.parametrize("seed", range(120))
def test_text_with_combined_faults(seed, tmp_path):
    assert_reads(tmp_path / "t.csv", *write_text(seed, tmp_path / "t.csv"))


@pytest.mark.parametrize("seed", range(25))
def test_workbook_with_combined_faults(seed, tmp_path):
    assert_reads(tmp_path / "t.xlsx", *write_sheet(seed, tmp_path / "t.xlsx"))
