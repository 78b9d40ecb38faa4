import sys

import psutil
import pyarrow as pa
import pytest
import xlsxwriter

from linreg_gui.data import size_limits, store
from linreg_gui.data.dataset import dataset_of
from linreg_gui.data.read.options import AUTOMATIC
from linreg_gui.data.write.writer import write_table
from linreg_gui.errors import LinregError
from linreg_gui.project.opening import open_project
from linreg_gui.project.project_file import save_project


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


def test_a_long_text_in_many_cells_is_counted_for_each(tmp_path, monkeypatch):
    with xlsxwriter.Workbook(tmp_path / "small.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["remark", *["a" * 30_000] * 4000])
    monkeypatch.setattr(size_limits, "free_memory", lambda: 100_000_000)
    with pytest.raises(LinregError, match=r"needs about 12\d MB"):
        open_project(tmp_path / "small.xlsx", AUTOMATIC)
