import io
import struct
import sys
import zipfile

import psutil
import pyarrow as pa
import pytest
import xlsxwriter

from linreg_gui.data import size_limits, store
from linreg_gui.data.dataset import dataset_of
from linreg_gui.data.read.options import AUTOMATIC
from linreg_gui.data.read.workbook import binary
from linreg_gui.data.write.writer import write_table
from linreg_gui.errors import LinregError
from linreg_gui.project.files.opening import open_project
from linreg_gui.project.files.project_file import save_project


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces such a cap")
def test_a_cap_on_the_process_counts_as_the_limit():
    process = psutil.Process()
    soft, hard = process.rlimit(psutil.RLIMIT_AS)
    process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + 200_000_000, hard))
    try:
        with pytest.raises(LinregError, match="needs about 300 MB"):
            size_limits.check_memory(300_000_000)
    finally:
        process.rlimit(psutil.RLIMIT_AS, (soft, hard))


@pytest.mark.parametrize("name", ["table.parquet", "work.linreg"])
def test_a_lack_of_memory_is_not_taken_for_damage(name, tmp_path, monkeypatch):
    def run_out(*_):
        raise pa.ArrowMemoryError

    write_table(dataset_of({"x": [1.0, 2]}), tmp_path / "table.parquet")
    save_project(*open_project(tmp_path / "table.parquet", AUTOMATIC), tmp_path / "work.linreg")
    monkeypatch.setattr(store, "parquet_columns", run_out)
    with pytest.raises(LinregError, match="not enough memory"):
        open_project(tmp_path / name, AUTOMATIC)


LONG_TEXT, COPIES = "a" * 30_000, 4000


def repeating_xlsx(path):
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet().write_column(0, 0, ["remark", *[LONG_TEXT] * COPIES])


def repeating_ods(path, text=LONG_TEXT):
    cell = f'<table:table-cell office:value-type="string"><text:p>{text}</text:p>'
    row = f'<table:table-row table:number-rows-repeated="{COPIES}">{cell}</table:table-cell>'
    with zipfile.ZipFile(path, "w") as package:
        package.writestr("content.xml", f'<table:table table:name="a">{row}</table:table-row>')


def spaced_ods(path):
    repeating_ods(path, f'<text:s text:c="{len(LONG_TEXT)}"/>')


@pytest.mark.parametrize("write", [repeating_xlsx, repeating_ods, spaced_ods])
def test_a_long_text_in_many_cells_is_counted_for_each(write, tmp_path, monkeypatch):
    write(tmp_path / "small.xlsx")
    monkeypatch.setattr(size_limits, "free_memory", lambda: 500_000_000)
    with pytest.raises(LinregError, match=r"needs about 96\d MB"):
        open_project(tmp_path / "small.xlsx", AUTOMATIC)


def test_long_texts_of_xls_are_measured_across_records():
    def record(kind, content):
        return struct.pack("<HH", kind, len(content)) + content

    formatted = struct.pack("<HBH", 2, 8, 1) + b"ab" + bytes(4)
    data = record(0xFC, bytes(8) + formatted + struct.pack("<HB", 900, 0) + b"a" * 500)
    data += record(0x3C, b"\1" + "λ".encode("utf-16-le") * 400)
    data += record(0x3C, struct.pack("<HB", 300, 0) + b"b" * 300) + record(0x0A, b"")
    sizes = binary._xls_sizes(data, 4)
    assert sizes == {1: 500 + 3 * 400, 2: 300}
    cells = (record(0xFD, struct.pack("<HHHI", row, 0, 0, row % 3)) for row in range(30))
    assert binary._xls_sheet(record(0x809, b"") + b"".join(cells), 0, sizes).text_bytes == 20_000


def test_long_texts_of_xlsb_are_counted_for_each_cell():
    def number(value):
        return bytes([value & 0x7F | 0x80]) + number(value >> 7) if value > 0x7F else bytes([value])

    def record(kind, content):
        return number(kind) + number(len(content)) + content

    def text(letters):
        return struct.pack("<I", len(letters)) + letters.encode("utf-16-le")

    links = '<all><a Id="s" Target="sheet.bin"/><a Id="t" Target="sharedStrings.bin"/></all>'
    with zipfile.ZipFile(io.BytesIO(), "w") as package:
        package.writestr("workbook.bin", record(156, bytes(8) + text("s") + text("Data")))
        package.writestr("_rels/workbook.bin.rels", links)
        texts = (record(19, b"\0" + text(letters)) for letters in ("short", LONG_TEXT))
        package.writestr("sharedStrings.bin", b"".join(texts))
        cells = (record(7, struct.pack("<III", column, 0, column % 2)) for column in range(10))
        package.writestr("sheet.bin", b"".join(cells))
        assert binary.survey_xlsb(package, "workbook.bin", "Data").text_bytes == 5 * len(LONG_TEXT)
