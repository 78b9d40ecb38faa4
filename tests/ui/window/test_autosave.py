import subprocess
import sys
from dataclasses import replace

import pytest

from linreg_gui.data.dataset import dataset_of
from linreg_gui.project.project import Project, Source
from linreg_gui.ui.window import autosave
from linreg_gui.ui.window.autosave import Autosave, recoverable

PROJECT = Project(dataset_of({"x": [1.0, 2, 3]}), Source("mine.csv"))
DOOMED = """
import os, sys
from pathlib import Path
from PySide6.QtCore import QCoreApplication
from linreg_gui.data.dataset import dataset_of
from linreg_gui.project.project import Project, Source
from linreg_gui.ui.window import autosave
from linreg_gui.ui import jobs
from linreg_gui.ui import session

application, folder, autosave.DELAY = QCoreApplication(), Path(sys.argv[1]), 0
work = session.Session(jobs.Jobs())
autosave.Autosave(work, folder, lambda: {"tab": "Data"})
work.open(Project(dataset_of({"x": [4.0, 5]}), Source("lost.csv"), filter="x > 4"), unsaved=True)
while not list(folder.glob("*/*.json")):
    application.processEvents()
os._exit(0)
"""


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "autosave"


@pytest.fixture
def saver(session, folder, monkeypatch):
    monkeypatch.setattr(autosave, "DELAY", 0)
    return Autosave(session, folder)


def states(folder):
    return list(folder.glob("*/*.json"))


def crash(folder):
    subprocess.run([sys.executable, "-c", DOOMED, str(folder)], check=True, timeout=60)


@pytest.mark.parametrize("ending", ["save", "undo", "open", "close"])
def test_only_unsaved_work_is_kept(ending, qtbot, session, saver, folder):
    session.open(PROJECT)
    qtbot.wait(20)
    assert not folder.exists()
    session.edit("filter", replace(PROJECT, filter="x > 1"))
    qtbot.waitUntil(lambda: bool(states(folder)) and session.jobs.idle)
    assert recoverable(folder) == []  # its window is still open
    assert sys.platform == "win32" or states(folder)[0].parent.stat().st_mode & 0o077 == 0
    {
        "save": lambda: session.mark_saved(session.project),
        "undo": session.undo,
        "open": lambda: session.open(None),
        "close": saver.clear,
    }[ending]()
    assert list(folder.iterdir()) == []


def test_work_comes_back_after_a_crash(qtbot, session, saver, folder):
    crash(folder)
    [work], views = recoverable(folder), []
    assert work.name == "lost.csv"
    saver.recover(work, lambda view, home: views.append(view))
    assert recoverable(folder) == []  # no other window can take it now
    qtbot.waitUntil(lambda: not work.path.exists())
    assert (session.project.filter, session.unsaved, views) == ("x > 4", True, [{"tab": "Data"}])
    assert session.project.dataset["x"].values.tolist() == [4, 5]
    assert len(states(folder)) == 1  # it is safe from a second crash


def test_lost_work_stays_until_it_is_discarded(session, saver, folder):
    crash(folder)
    session.open(PROJECT)
    saver.clear()
    [work] = recoverable(folder)
    work.discard()
    assert list(folder.iterdir()) == []


def test_a_folder_that_cannot_be_written_gets_one_warning(qtbot, session, saver, folder):
    folder.write_text("in the way")
    warnings = []
    session.warned.connect(lambda text, offers: warnings.append(text))
    for _ in range(2):
        session.open(PROJECT, unsaved=True)
        qtbot.wait(20)
    assert len(warnings) == 1
    assert "Autosave is not working" in warnings[0]
