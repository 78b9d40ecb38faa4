"""A clean table of words, numbers and gaps keeps its names and all its rows."""

import random

import numpy as np
import pytest

from linreg_gui.data.dataset import Kind
from linreg_gui.data.read.reader import read_table, read_text

NAMES = ["age", "dose", "site", "group", "y", "x", "weight", "id", "name", "time", "year", "notes"]
LEVELS = [
    ["north", "south", "east"],
    ["yes", "no"],
    ["M", "F"],
    ["control", "low", "high"],
    ["Isle of Man", "The Gambia", "Saint Vincent and the Grenadines", "Korea: South"],
    ["", "", "", "ok", "sample was left out in the sun"],
]


def column(rng, count):
    levels, top = rng.choice(LEVELS), rng.choice([2, 6, 5000])
    cell = rng.choice(
        [
            lambda row: rng.choice(levels),
            lambda row: rng.choice(levels),
            lambda row: f"S{row + 1}",
            lambda row: str(1990 + row),
            lambda row: str(rng.randrange(top)),
            lambda row: f"2020-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
            lambda row: f"{rng.gauss(20, 8):.2f}",
            lambda row: f"{rng.gauss(9, 2):.1f}" if rng.random() < 0.3 else "",
            lambda row: f"{rng.gauss(9, 2):.1f}" if rng.random() < 0.9 else "<0.5",
        ]
    )
    return [cell(row) for row in range(count)]


def table(rng):
    count, width, gap = rng.choice([4, 6, 10, 30]), rng.randint(2, 7), rng.choice(["", "NA"])
    rows = []
    for at, row in enumerate(zip(*(column(rng, count) for _ in range(width)), strict=True)):
        share = 0.6 if at in (0, count - 1) else 0.1
        rows.append([gap if rng.random() < share else cell for cell in row])
    return rng.sample(NAMES, width), [row for row in rows if set(row) - {"", gap}]


def test_no_row_is_lost_or_taken_for_names():
    for seed in range(150):
        names, rows = table(random.Random(seed))
        text = "".join(",".join(row) + "\n" for row in [names, *rows])
        dataset = read_text(text).dataset
        assert (list(dataset.names), len(dataset)) == (names, len(rows)), text


def read_column(cells):
    return read_text("x,y\n" + "".join(f"{cell},1\n" for cell in cells)).dataset["x"]


@pytest.mark.parametrize(
    "codes",
    [
        *([-888], [-7777], [-1e30], [-9.99e33], [9.96921e36], [-32768]),
        *([97, 98, 99], [8888, 8888], [-99, -88, -77] * 2),
    ],
)
def test_far_codes_are_gaps(codes):
    values = [3, 1, 4, 2, 5, 2]
    np.testing.assert_equal(read_column(values + codes).values, values + [np.nan] * len(codes))


@pytest.mark.parametrize(
    "values",
    [
        [3, 1, 4, 2, 5, 777],
        [3, 1, 4, 2, 5, 88, 88],
        [3, 1, 4, 2, 5, 97, 98, 98],
        [0, 0, 0, 0, 0, 99, 99],
        [310, 920, 2400, 5100, 9800, 65535, 65535],
        [-3, 12, 4, 20, 5, -77, -77],
        [70, 81, 88, 88, 64, 75, 59],
        [3.3e23, 4.9e24, 6e24, 1.9e27, 5.7e26, 1e30],
        [-410, -888, -620, -150, -730, -305],
    ],
)
def test_numbers_that_only_look_like_codes_are_kept(values):
    np.testing.assert_equal(read_column(values).values, values)


@pytest.mark.parametrize(
    "cells",
    [
        ["1001", "1002", "1003-01", "1003-02", "1004-01", "1004-02"],
        ["2018", "2019", "2020-01", "2020-02", "2020-03", "2020-04"],
        ["2018", "2019", "2018-19", "2019-20", "2020-21", "2021-22"],
    ],
)
def test_rows_that_restate_no_others_are_kept(cells):
    assert len(read_column(cells)) == len(cells)


@pytest.mark.parametrize(("other", "noted"), [(0.5, True), (-0.5, False)])
def test_a_repeated_minus_one_among_amounts_is_kept_and_noted(other, noted):
    reading = read_text("x\n" + "".join(f"{x}\n" for x in [-1, -1, other, *range(30)]))
    assert reading.dataset["x"].gap_count == 0
    assert [note.other.missing for note in reading.notes] == ([("-1",)] if noted else [])


def test_readings_that_mostly_overflow_are_numbers():
    assert read_column([791, 4800, 27311, *["OVRFLW"] * 9]).kind is Kind.NUMBER


def test_a_byte_that_the_code_page_lacks_is_kept(tmp_path):
    (tmp_path / "t.csv").write_bytes(b"name,y\ncaf\xe9,1\nna\xefve,2\nzlo\x9eitos\x9d,4\n")
    assert read_table(tmp_path / "t.csv").dataset["name"].text(2) == "zložitos\\x9d"
