"""Files and folders whose names are not UTF-8, as an old archive leaves them."""

import os
import shutil
import subprocess
import sys

import pytest

from linreg_gui.cli.main import main
from linreg_gui.data.dataset import dataset_of
from linreg_gui.data.write.writer import TABLE_FORMATS, write_table
from linreg_gui.export.scripts.save import SCRIPT_FORMATS
from linreg_gui.ui.export.saving import REPORT_FORMATS
from tests.ui.driving import choose, from_menu_bar, settle

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
TABLE = {"x": [1.0, 2, 3, 4, 5], "y": [2, 4.1, 5.9, 8.2, 9.9]}


@pytest.fixture
def stem(tmp_path):
    name = os.fsdecode(b"caf\xe9")
    (tmp_path / name).mkdir()
    for output in TABLE_FORMATS:
        write_table(dataset_of(TABLE), tmp_path / name / f"{name}{output.ending}")
    return tmp_path / name / name


def test_the_command_reads_and_writes_them(stem):
    for output in TABLE_FORMATS:
        assert main(["fit", f"{stem}{output.ending}", "--formula", "y ~ x", "--json"]) == 0
    for flag, formats in (("--report", REPORT_FORMATS), ("--script", SCRIPT_FORMATS)):
        for output in formats:
            target = f"{stem} out{output.ending}"
            assert main(["fit", f"{stem}.csv", "--formula", "y ~ x", flag, target]) == 0
    if shutil.which("Rscript"):
        assert b"1.99" in subprocess.check_output(["Rscript", f"{stem} out.R"], cwd=stem.parent)


def test_the_window_opens_one_and_saves_its_work(stem, window, pick, tmp_path):
    window.open(stem.with_suffix(".csv"))
    settle(window)
    choose(window, "Response", "y")
    settle(window)
    for command, name in [("Save report", "r.html"), ("Save project", "p.linreg")]:
        pick(tmp_path / name)
        from_menu_bar(window, "File", command)
        settle(window)
    assert "caf\ufffd.csv" in (tmp_path / "r.html").read_text("utf-8")
    window.open(tmp_path / "p.linreg")
    settle(window)
    assert window.controller.session.fit.model.estimates[1] == pytest.approx(1.99)
