"""What a workbook holds besides its values: stray, hidden and merged cells, formulas, formats."""

import re
import struct
import zipfile

import numpy as np
import openpyxl
import pytest
import xlsxwriter

from linreg_gui.data.read.reader import read_table
from linreg_gui.data.read.workbook import binary, package
from linreg_gui.errors import LinregError


def saved(tmp_path, write, **settings):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx", settings) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([("x", "y"), *((n, n * n + 0.5) for n in range(1, 10))]):
            sheet.write_row(at, 0, row)
        write(book, sheet)
    return tmp_path / "t.xlsx"


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        part = "xl/worksheets/sheet1.xml"
        content = package.repacked(archive, {part: change(archive.read(part))}).read()
    path.write_bytes(content)
    return path


def ods(tmp_path, rows):
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>")
        table = f'<table:table table:name="Data">{"".join(rows)}</table:table>'
        archive.writestr("content.xml", f"<office:spreadsheet>{table}</office:spreadsheet>")
    return tmp_path / "t.ods"


def ods_row(*cells, attributes=""):
    number = '<table:table-cell office:value-type="float" office:value="{}"></table:table-cell>'
    written = "".join(cell if isinstance(cell, str) else number.format(cell) for cell in cells)
    return f"<table:table-row {attributes}>{written}</table:table-row>"


def told(reading):
    return " ".join(note.text for note in reading.notes)


@pytest.mark.parametrize(
    "change",
    [
        lambda xml: xml,
        lambda xml: re.sub(rb"<dimension[^>]*>", b'<dimension ref="A1:B10"/>', xml),
        lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x="),
    ],
    ids=["plain", "with a wrong dimension", "with a prefix"],
)
def test_far_cell_is_named_before_memory_is_spent(tmp_path, change):
    path = saved(tmp_path, lambda _, sheet: sheet.write("CU1000000", 1))
    with pytest.raises(LinregError, match="CU1000000"):
        read_table(rewritten(path, change))


def test_far_cell_that_is_only_formatted_does_no_harm(tmp_path):
    path = saved(tmp_path, lambda book, sheet: sheet.write_blank("CU1000000", 0, book.add_format()))
    assert len(read_table(path).dataset) == 9


def test_cells_need_no_addresses(tmp_path):
    path = rewritten(saved(tmp_path, lambda *_: None), lambda x: re.sub(rb' r="\w+"', b"", x))
    assert read_table(path).dataset["y"].values[-1] == 81.5


def test_far_cell_in_opendocument(tmp_path):
    gap = '<table:table-cell table:number-columns-repeated="98"/>'
    empty = ods_row(gap, attributes='table:number-rows-repeated="999998"')
    with pytest.raises(LinregError, match="CU1000000"):
        read_table(ods(tmp_path, [ods_row(1, 2), empty, ods_row(gap, 5)]))


def test_binary_sheets_are_surveyed():
    def xls(kind, content=b""):
        return struct.pack("<HH", kind, len(content)) + content

    def xlsb(kind, content):
        return bytes([kind, len(content)]) + content

    old = [xls(0x809), xls(0x208, struct.pack("<H10xI", 65535, 0x20))]
    old += [xls(0x203, struct.pack("<HHHd", *cell, 0, 1)) for cell in [(0, 0), (65535, 255)]]
    new = [
        xlsb(0, struct.pack("<I7xB", row, flags)) + xlsb(5, struct.pack("<IId", column, 0, 1))
        for row, column, flags in [(0, 0, 0), (65535, 255, 0x10)]
    ]
    for survey in binary._xls_sheet(b"".join(old), 0, {}), binary._xlsb_sheet(b"".join(new), {}):
        assert (survey.cells, survey.span, survey.hidden_rows) == (2, 2**24, 1)


def test_merged_and_hidden_cells_in_opendocument(tmp_path):
    tall = '<table:table-cell table:number-rows-spanned="2" office:value-type="float" '
    rows = [
        ods_row(tall + 'office:value="7"></table:table-cell>', 1),
        ods_row("<table:covered-table-cell/>", 2),
        ods_row(9, 4, attributes='table:visibility="filter"'),
    ]
    reading = read_table(ods(tmp_path, rows))
    assert reading.dataset.columns[0].values.tolist() == [7, 7, 9]
    assert "hides 1 row" in told(reading)


def test_merged_cells_count_in_a_large_file(tmp_path):
    path = saved(tmp_path, lambda _, sheet: sheet.merge_range("A2:A6", 3))
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("xl/media/picture.png", bytes(6_000_000))
    assert read_table(path).dataset["x"].values.tolist() == [3] * 5 + [6, 7, 8, 9]


@pytest.mark.parametrize(("result", "noted"), [(0, True), ("", True), (2, False)])
def test_formulas_never_calculated(tmp_path, result, noted):
    path = saved(tmp_path, lambda _, sheet: sheet.write_formula("B2", "=A2*2", None, result))
    assert ("calculated" in told(read_table(path))) is noted


def test_percent_format_is_noted(tmp_path):
    def write(book, sheet):
        sheet.write_column("B2", [0.125] * 9, book.add_format({"num_format": "0.0%"}))
        sheet.write_column("A2", range(9), book.add_format({"num_format": '0"%"'}))

    assert told(read_table(saved(tmp_path, write))).endswith("is 0.12, in “y”.")


@pytest.mark.parametrize("code", ["h:mm", "[h]:mm:ss", "mm:ss.000"])
def test_times_keep_their_sign_and_their_days(tmp_path, code):
    days = np.array([0, 0.5, 1, 1.25, -0.25, 70.5, -2.125, 0.75, 0.001])

    def write(book, sheet):
        sheet.write_column("B2", days, book.add_format({"num_format": code}))

    column = read_table(saved(tmp_path, write, date_1904=True)).dataset["y"]
    np.testing.assert_allclose(column.values, days * 86_400)


@pytest.mark.parametrize(("first", "read"), [("Contents", "Data"), ("Standards", "Standards")])
def test_contents_are_passed_over(tmp_path, first, read):
    book = openpyxl.Workbook()
    book.active.title = first
    for sheet, count in (book.active, 2), (book.create_sheet("Data"), 20):
        for row in [("name", "n"), *((f"s{n}", n) for n in range(count))]:
            sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx").options.sheet == read
