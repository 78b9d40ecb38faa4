"""A project finds its source wherever the folder goes, and nothing is saved over it."""

import os
import shutil
import sys

import pytest

from linreg_gui.cli.main import main
from linreg_gui.data.dataset import dataset_of
from linreg_gui.data.read.options import AUTOMATIC
from linreg_gui.data.write.atomic import atomic_file, write_bytes
from linreg_gui.data.write.guard import ChangedOnDisk, Guard, guarding
from linreg_gui.data.write.writer import write_table
from linreg_gui.errors import LinregError
from linreg_gui.project.files.opening import open_project
from linreg_gui.project.files.project_file import load_project, save_project
from tests.project.files.test_project_file import rewrite


def study(folder, book, project):
    for name in (book, project):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    write_table(dataset_of({"x": [1.0, 2, 3, 4], "y": [2.0, 5, 5, 9]}), folder / book)
    save_project(*open_project(folder / book, AUTOMATIC), folder / project)


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("book", "project"),
    [("book.xlsx", "a.linreg"), ("raw/book.xlsx", "a.linreg"), ("raw/book.xlsx", "work/a.linreg")],
)
def test_no_report_replaces_the_source_in_a_moved_or_copied_folder(
    tmp_path, capsys, book, project, version, carry
):
    old, new = tmp_path / "old", tmp_path / "elsewhere" / "new"
    study(old, book, project)
    if version == 1:
        rewrite(old / project, version=1, source={"name": "book.xlsx", "path": str(old / book)})
    new.parent.mkdir()
    carry(old, new)
    if version == 2:
        assert load_project(new / project)[0].source.path == new / book
    for target in filter(os.path.exists, (new / book, old / book)):
        before = target.read_bytes()
        assert main(["fit", str(new / project), "--formula", "y ~ x", "--report", str(target)]) == 1
        assert "holds the data" in capsys.readouterr().err
        assert target.read_bytes() == before


def test_a_project_that_moves_alone_keeps_its_source(tmp_path):
    study(tmp_path / "old", "book.xlsx", "a.linreg")
    shutil.move(tmp_path / "old" / "a.linreg", tmp_path)
    assert load_project(tmp_path / "a.linreg")[0].source.path == tmp_path / "old" / "book.xlsx"


def test_a_version_1_project_from_windows_finds_the_source_beside_it(tmp_path):
    study(tmp_path, "raw/book.xlsx", "a.linreg")
    source = {"name": "book.xlsx", "path": r"Q:\Study\raw\book.xlsx"}
    rewrite(tmp_path / "a.linreg", version=1, source=source)
    assert load_project(tmp_path / "a.linreg")[0].source.path == tmp_path / "raw" / "book.xlsx"


def test_no_part_of_a_folder_that_was_read_is_replaced(tmp_path):
    (tmp_path / "part-0.parquet").write_bytes(b"rows")
    with guarding(Guard([tmp_path])), pytest.raises(LinregError, match="holds the data"):
        write_bytes(tmp_path / "part-0.parquet", b"predictions")


def test_a_change_made_during_a_save_is_not_overwritten(tmp_path):
    path = tmp_path / "shared"
    with guarding(Guard()):
        write_bytes(path, b"mine")
        with pytest.raises(ChangedOnDisk), atomic_file(path):
            path.write_bytes(b"theirs")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"theirs"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows files have no group")
def test_a_save_keeps_the_group_and_the_mode(tmp_path):
    path = tmp_path / "shared"
    path.touch(0o640)
    groups = ({4242} if os.getuid() == 0 else set(os.getgroups())) - {path.stat().st_gid}
    if not groups:
        pytest.skip("this user is in one group only")
    os.chown(path, -1, min(groups))
    write_bytes(path, b"new")
    assert (path.stat().st_gid, path.stat().st_mode & 0o777) == (min(groups), 0o640)
