import gc

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings
from PySide6.QtWidgets import QFileDialog

from linreg_gui.ui.jobs import Jobs
from linreg_gui.ui.session import Session
from linreg_gui.ui.theme import LIGHT, look


@pytest.fixture(autouse=True)
def _private_desktop(qapp, tmp_path):
    """Settings of its own, and cycles collected on the GUI thread only, as in the program."""
    qapp.setOrganizationName("Linreg tests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / ".ini"))
    look().apply(LIGHT, 1.0)
    gc.disable()
    yield
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()


@pytest.fixture
def session(qapp):
    """For trying one pane alone."""
    jobs = Jobs()
    yield Session(jobs, jobs)
    jobs.stop()
    qapp.processEvents()


@pytest.fixture
def window(qtbot, tmp_path):
    from linreg_gui.ui.window.main_window import MainWindow

    made = MainWindow(tmp_path / ".linreg")
    made.resize(1280, 720)
    made.show()
    made.activateWindow()
    qtbot.waitUntil(made.isActiveWindow)
    yield made
    made.finish()
    made.deleteLater()


@pytest.fixture
def pick(monkeypatch):
    """pick(path) answers the next file picker, which is the system's and cannot be clicked."""
    answers = []
    for name in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_: (str(answers.pop(0)), ""))
    return answers.append
