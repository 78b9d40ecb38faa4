"""The command's output, redirected to places that cannot take all of it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = "from linreg_gui.cli.main import main; raise SystemExit(main())"


@pytest.fixture
def run(tmp_path):
    (tmp_path / "table.csv").write_text("x,y\n1,9\n2,7.1\n3,4.9\n4,3.2\n5,0.9\n")

    def fit(output, *more, **variables):
        words = [sys.executable, "-c", PROGRAM, "fit", tmp_path / "table.csv", "--formula", "y ~ x"]
        environment = os.environ | variables
        return subprocess.run([*words, *more], stdout=output, stderr=-1, env=environment)

    return fit


def test_redirected_output_is_utf_8_in_any_code_page(run):
    assert " - 2.01 × x" in run(subprocess.PIPE, PYTHONIOENCODING="cp1252").stdout.decode()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no full device")
@pytest.mark.parametrize("more", [[], ["--json"]])
def test_a_full_disk_gives_one_message(run, more):
    with Path("/dev/full").open("wb") as full:
        done = run(full, *more)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)
    assert done.stderr.startswith(b"linreg: Could not write the output: ")


@pytest.mark.skipif(os.name == "nt", reason="Windows reports it as another error")
def test_a_closed_pipe_ends_the_command_quietly(run):
    reading, writing = os.pipe()
    os.close(reading)
    done = run(writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")
