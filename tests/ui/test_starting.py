import os
import subprocess
import sys

_START = """
import pathlib, pkgutil, sys
from importlib import import_module
from linreg_gui import ui
from linreg_gui.ui import app, jobs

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


def test_no_qt_class_is_left_for_a_worker_to_make(tmp_path):
    said = subprocess.check_output(
        [sys.executable, "-c", _START, tmp_path],
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        text=True,
    )
    assert said.strip() == "[]"
