import os
import subprocess
import sys

import pytest

_START = """
import pathlib, pkgutil, sys
from importlib import import_module
from linreg_gui import ui
from linreg_gui.ui.startup import app
from linreg_gui.ui import jobs

def classes():
    qt = [(key, each) for key, each in list(sys.modules.items()) if key.startswith("PySide6.Qt")]
    return {(key, name) for key, module in qt for name in vars(module) if name.startswith("Q")}

def run(lane, *_):
    before = classes()
    for each in pkgutil.walk_packages(ui.__path__, "linreg_gui.ui."):
        import_module(each.name)
    print(sorted(classes() - before))
    application.exit()

application = app.Application([])
window = app.start(application, pathlib.Path(sys.argv[1]))
jobs.Lane.run = run
app.load_behind(window)
application.exec()
"""


def said_by(script, *arguments):
    """In a process of its own, which has loaded nothing yet and may crash."""
    env = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.check_output(command, env=env, text=True).strip()


def test_no_qt_class_is_left_for_a_worker_to_make(tmp_path):
    assert said_by(_START, tmp_path) == "[]"


_FAULT = """
import pathlib, sys
from PySide6.QtCore import QTimer
from linreg_gui.ui.startup import app
from linreg_gui.ui.startup import faults
from linreg_gui.ui.widgets import basic

application = app.Application([])
window = app.start(application, pathlib.Path(sys.argv[1]))
faulty = {"__module__": basic.__name__, sys.argv[2]: lambda *_: [][1]}
label = type("Faulty", (type(basic.text_label()),), faulty)()
QTimer.singleShot(0, label.show)
QTimer.singleShot(300, lambda: application.exit())
application.exec()
print(window.findChild(faults.FaultDialog) is not None)
"""


@pytest.mark.parametrize("override", ["resizeEvent", "showEvent"])
def test_a_fault_in_an_override_reaches_the_dialog(tmp_path, override):
    assert said_by(_FAULT, tmp_path, override) == "True"
    assert "IndexError" in (tmp_path / "linreg.log").read_text()


_ARGUMENTS = """
from linreg_gui.ui.startup import app

app.start = lambda application, _: (print(ascii(application.arguments()), flush=True), exit())
app.main()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_qt_is_given_the_real_arguments_even_if_they_are_not_utf_8():
    assert said_by(_ARGUMENTS, b"caf\xe9.csv") == ascii(["-c", "caf\ufffd.csv"])
