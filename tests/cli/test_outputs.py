import os
import subprocess
import sys
from unittest.mock import patch

import pytest

from linreg_gui.advice import review
from linreg_gui.cli.main import main
from linreg_gui.project.files.model_file import load_model

CONTENT = "x,y\n1,2\n2,4.1\n3,5.9\n4,8.2\n5,9.9\n"


@pytest.fixture
def words(tmp_path):
    (tmp_path / "table.csv").write_text(CONTENT)
    return ["fit", str(tmp_path / "table.csv"), "--formula", "y ~ x"]


def test_all_three_are_written_with_no_display(words, tmp_path):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    program = "from linreg_gui.cli.main import main; raise SystemExit(main())"
    outputs = ["--save", "m.json", "--report", "r.pdf", "--script", "s.R"]
    command = [sys.executable, "-c", program, *words, *outputs]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, check=True)
    assert done.stderr == b""
    assert sorted(each.name for each in tmp_path.iterdir()) == [
        "m.json",
        "r.pdf",
        "s.R",
        "table.csv",
    ]
    assert load_model(tmp_path / "m.json").model.estimates[1] == pytest.approx(1.99)
    assert (tmp_path / "r.pdf").read_bytes().startswith(b"%PDF")
    assert 'path <- "table.csv"' in (tmp_path / "s.R").read_text("utf-8")


@pytest.mark.parametrize("flag", ["--save", "--report", "--script"])
def test_the_table_is_never_overwritten(flag, words, tmp_path, capsys):
    os.link(tmp_path / "table.csv", tmp_path / "other name.html")
    assert main([*words, flag, str(tmp_path / "other name.html")]) == 1
    assert "holds the data" in capsys.readouterr().err
    assert (tmp_path / "table.csv").read_text() == CONTENT


@pytest.mark.parametrize(
    ("name", "message"),
    [("r.odt", ".html, .pdf, .docx or .xlsx"), ("nowhere/r.pdf", "Could not save")],
)
def test_a_report_that_cannot_be_written_says_why(name, message, words, tmp_path, capsys, qapp):
    assert main([*words, "--report", str(tmp_path / name)]) == 1
    assert message in capsys.readouterr().err


def test_a_report_and_the_terminal_share_one_review(words, tmp_path, qapp):
    with patch.object(review, "review", wraps=review.review) as reviewing:
        assert main([*words, "--report", str(tmp_path / "r.html")]) == 0
    assert reviewing.call_count == 1
