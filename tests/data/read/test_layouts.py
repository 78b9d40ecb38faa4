"""Tables among other things, and clean tables that only look odd: every cell must be right."""

import io
import zipfile

import numpy as np
import openpyxl
import pytest

from linreg_gui import progress
from linreg_gui.data import store
from linreg_gui.data.dataset import Kind, dataset_of
from linreg_gui.data.entry import set_cells
from linreg_gui.data.read.reader import read_table, read_text
from linreg_gui.data.write.writer import write_table
from linreg_gui.errors import LinregError

ROWS = [("a", 3, 2.5), ("b", 9, 3.1), ("c", 4, 4.8), ("d", 12, 5.2), ("e", 7, 6.9), ("f", 5, 7.4)]


def lines(form, rows=ROWS):
    return "".join(form.format(*row) + "\n" for row in rows)


def written(dataset):
    rows = [[column.text(row) for column in dataset.columns] for row in range(len(dataset))]
    return "".join(",".join(row) + "\n" for row in [dataset.names, *rows])


BODY, TOP, BOTTOM = (lines("{},{},{}", rows) for rows in (ROWS, ROWS[:3], ROWS[3:]))
TABLE, PAIRS = "g,x,y\n" + BODY, "x,y\n" + lines("{1},{2}")
SETTINGS = "".join(f"Setting {name},{n}\n" for n, name in enumerate("abcdefghijkl"))
DRESSED = {
    "many statistics": TABLE + "Mean,6.67,4.98\nSD,3.39,1.97\nn,6,6\nCV%,51,39\n",
    "least and most": TABLE + "Min,3,2.5\nMax,12,7.4\n",
    "grand mean": TABLE + "Grand mean,6.67,4.98\n",
    "means with no label": TABLE + ",6.667,4.983\n,3.386,1.967\n",
    "group means": f"g,x,y\n{TOP}Mean,5.33,3.47\nSD,3.2,1.2\n{BOTTOM}Mean,8,6.5\nSD,3.6,1.2\n",
    "subtotals with no label": f"g,x,y\n{TOP},16,10.4\n{BOTTOM},24,19.5\n",
    "total of further rows": TABLE + "Total,400,290\n",
    "overall rate": TABLE + "Total,7.1,5.3\n",
    "shares under the total": TABLE + "Total,40,29.9\n% of all,41,59\nProvisional figures\n",
    "dashes for units": "g,x,y\n-,-,-\n" + BODY,
    "dashes under the numbers": "g,x,y\n,-,-\n" + BODY,
    "bold Markdown": "| **g** | **x** | **y** |\n|-|-|-|\n" + lines("| {} | {} | {} |"),
    "drawn box": "┌───┬───┐\n│ g │ x │ y │\n├───┼───┤\n" + lines("│ {} │ {} │ {} │") + "└───┘\n",
    "index name from pandas": "    x    y\ng\n" + lines("{}  {:2}  {}"),
    "padded with semicolons": TABLE.replace("\n", ";;\n"),
    "settings wider than the table": "Study:,A12,Date:,2024-01-02\n" + TABLE,
    "footnote marks": TABLE.replace("2.5", "2.5[a]").replace("12", "12[3][4]"),
}
DRESSED_PAIRS = {
    "more settings than readings": f"{SETTINGS}\n{PAIRS}",
    "settings with no separator": f"[Header]\n{SETTINGS.replace(',', '=') * 2}[Data]\n{PAIRS}",
    "results below": PAIRS + "\nSlope,1.02\nIntercept,1.3\n",
    "means set apart": PAIRS + "\n6.667,4.983\n3.386,1.967\n",
}
CLEAN = {
    "elements": TABLE + "N,11,1.5\nSe,2,8.5\n",
    "people": TABLE + "Max,11,1.5\nMin,2,8.5\n",
    "a firm called Total": TABLE + "Total,2,8.5\n",
    "a title with a colon": TABLE + "Rambo: First Blood,,8.5\n",
    "one column adds up by chance": TABLE + ",40,1.5\n",
    "doses as names": "subject,0,0.5,10\n" + lines("{0},{1},{2},{1}"),
    "dates as names": "place,1/22/20,1/23/20\n" + BODY,
    "seasons": "season,y\n2009-10,1\n2010-11,2\n2011-12,4\n2012-13,3\n",
    "wells": "well,y\n1E1,1\n1E2,2\n2F1,4\n",
    "classes": "class,y\n1m,1\n2m,2\n1f,4\n2f,3\n3m,5\n",
    "a control among doses": "dose,y\ncontrol,1\n" + "10,2\n20,3\n50,5\n" * 4,
    "a top code": "children,y\n" + "0,2\n1,3\n2,5\n" * 4 + "3 or more,1\n",
    "subjects": "subject,y\n" + "".join(f"{n},1\n" for n in [*range(200, 230), "207a"]),
    "ditto marks": TABLE.replace("b,", '",').replace("e,", '",'),
    "a quote left open": TABLE.replace("b,", '"b,'),
}
REWRITTEN = {
    "limits after an empty line": (
        f"g,x,y\n{TOP}\nz,<1,<2\n{BOTTOM}",
        f"g,x,y\n{TOP}z,<1,<2\n{BOTTOM}",
    ),
    "names in two rows": (
        "id,Size,,Cost\n,x,y,\n" + lines("{0},{1},{2},{1}"),
        "id,Size x,Size y,Cost\n" + lines("{0},{1},{2},{1}"),
    ),
    "units after a space": ("t (s) m (g)\n1 2.5\n2 3.5\n", "t (s),m (g)\n1,2.5\n2,3.5\n"),
    "a count is no header": (
        "0,1,2\n1,3,5\n2,4,9\n3,8,11\n",
        "column1,column2,column3\n0,1,2\n1,3,5\n2,4,9\n3,8,11\n",
    ),
    "a quote from R": (
        '"s" "y"\n"1" "q\\"r" 2\n"2" "z w" 3\n"3" "v" 5\n',
        'column1,s,y\n1,q"r,2\n2,z w,3\n3,v,5\n',
    ),
    "factors printed by R": (
        "  Plant Soil   y\n1   Qn1 clay 1.5\n2   Qn2 sand 2.5\n3   Mc1 loam 3.5\n",
        "column1,Plant,Soil,y\n1,Qn1,clay,1.5\n2,Qn2,sand,2.5\n3,Mc1,loam,3.5\n",
    ),
    "only text from R": (
        '"","soil","use"\n"1","clay","hay"\n"2","sand",NA\n"3","clay","both"\n',
        "column1,soil,use\n1,clay,hay\n2,sand,\n3,clay,both\n",
    ),
    "a region called NA": ('"area","y"\nEU,1\nNA,2\n"A S",4\n', "area,y\nEU,1\nNA,2\nA S,4\n"),
    "ctime": ("t,y\nFri Mar  1 10:30:00 2024,1\n", "t,y\n2024-03-01 10:30:00,1\n"),
    "year first": (
        "d\n24/03/30\n24/03/31\n24/04/01\n",
        "d\n2024-03-30\n2024-03-31\n2024-04-01\n",
    ),
    "year ends": ("d\n31/12/19\n31/12/20\n31/12/21\n", "d\n2019-12-31\n2020-12-31\n2021-12-31\n"),
    "first of each month": (
        "d\n" + "".join(f"{m:02}/01/{y}\n" for y in (2023, 2024) for m in range(1, 13)),
        "d\n" + "".join(f"{y}-{m:02}-01\n" for y in (2023, 2024) for m in range(1, 13)),
    ),
}
CASES = (
    {name: (text, TABLE) for name, text in DRESSED.items()}
    | {name: (text, PAIRS) for name, text in DRESSED_PAIRS.items()}
    | {name: (text, text) for name, text in CLEAN.items()}
    | REWRITTEN
)


@pytest.mark.parametrize(("text", "table"), CASES.values(), ids=CASES)
def test_every_cell_is_right(text, table):
    assert written(read_text(text).dataset) == table


@pytest.mark.parametrize(
    "name", ["seasons", "wells", "classes", "a control among doses", "a top code", "subjects"]
)
def test_codes_are_a_category(name):
    assert read_text(CLEAN[name]).dataset.columns[0].kind is Kind.CATEGORY


def test_numbers_as_names_need_no_note_beside_a_usual_name():
    assert read_text(CLEAN["doses as names"]).notes == ()


def test_year_can_be_switched():
    text = "d\n24/03/01\n24/03/02\n24/03/15\n"
    [note] = read_text(text).notes
    other = read_text(text, note.other)
    assert other.dataset["d"].text(2) == "2015-03-24"
    assert not any(note.ambiguous for note in other.notes)


def test_distinct_texts_with_a_few_repeats():
    names = [f"s{n}" for n in range(300)] + ["s7", "", "#N/A", "#N/A"]
    reading = read_text("g,y\n" + "".join(f"{name},1\n" for name in names))
    column = reading.dataset["g"]
    assert column.level_names() == sorted(names[:300])
    assert [column.text(row) for row in range(304)] == [*names[:301], "", "", ""]
    assert "2 cells" in reading.notes[0].text


def test_merged_cells_on_the_sheet_behind_a_cover(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Data")
    for row in [[], [None, "site", "y"], [None, "north", 1], [None, None, 2], [None, None, 4]]:
        sheet.append(row)
    sheet.merge_cells("B3:B4")
    book.save(tmp_path / "t.xlsx")
    assert written(read_table(tmp_path / "t.xlsx").dataset) == "site,y\nnorth,1\nnorth,2\n,4\n"


def test_locked_opendocument_is_not_called_damaged(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("content.xml", bytes(range(256)))
        package.writestr(
            "META-INF/manifest.xml",
            "<manifest:manifest><manifest:file-entry><manifest:encryption-data>"
            "</manifest:encryption-data></manifest:file-entry></manifest:manifest>",
        )
    with pytest.raises(LinregError, match="password"):
        read_table(tmp_path / "t.ods")


def test_saved_csv_keeps_empty_rows_and_a_row_called_total(tmp_path):
    dataset = dataset_of(
        {"g": ["a", None, "b", "c", "Total", None], "y": [5, np.nan, 9, 7, 1, np.nan]}
    )
    write_table(dataset, tmp_path / "t.csv")
    assert written(read_table(tmp_path / "t.csv").dataset) == written(dataset)


def test_parquet_save_is_cancelled_within_a_row_group():
    file = io.BytesIO()
    dataset = dataset_of({f"x{n}": np.arange(1000.0) for n in range(50)})
    watcher = progress.Watcher(lambda: file.tell() > 20_000)
    with progress.watching(watcher), pytest.raises(progress.Cancelled):
        store.write_parquet(dataset, file)
    assert file.tell() < 40_000


@pytest.mark.parametrize(
    ("column", "value"), [([0.2, 0.5], 1.012), ([800, 950], 1012), ([20, 90], np.nan)]
)
def test_typed_comma_is_settled_by_the_column(column, value):
    edited = set_cells(dataset_of({"x": column}), [0], 0, [["1,012"]])
    np.testing.assert_equal(edited["x"].values[0], value)


def test_a_gap_and_then_a_stray_word_start_no_other_table():
    rows = [("ab"[row % 2], cell) for row, cell in enumerate([*range(11, 31), "", "oops", 7, 8])]
    dataset = read_text("group,score\n" + lines("{},{}", rows)).dataset
    assert len(dataset) == 24 and dataset["score"].values[-2:].tolist() == [7, 8]
