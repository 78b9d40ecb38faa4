"""The `linreg-gui` command."""

import argparse
import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSettings, QStandardPaths, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from linreg_gui import __version__, blas
from linreg_gui.cli.options import add_model_options, add_reading_options, reading_options
from linreg_gui.cli.parser import Parser
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.preferences import apply_look
from linreg_gui.ui.startup.faults import FaultHandler
from linreg_gui.ui.window.main_window import MainWindow

_NO_SCREEN = "linreg-gui: There is no screen to open a window on. Use `linreg fit` instead."
_QT_MODULES = ("Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets", "Test")


class Application(QApplication):
    file_sent = Signal(object)  # by the Finder

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_sent.emit(Path(event.file()))
        return super().event(event)


def main() -> int:
    arguments = _parser().parse_args()
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not (arguments.platform or any(map(os.environ.get, screens))):
        print(_NO_SCREEN, file=sys.stderr)
        return 1
    # macOS sends any word that Qt has not seen as a file to open. PySide crashes on stray bytes.
    application = Application([os.fsencode(word).decode(errors="replace") for word in sys.argv])
    window = start(application, arguments.smoke_test)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would swallow Ctrl+C in a terminal
    application.file_sent.connect(window.open)
    if arguments.smoke_test is not None:
        return int(import_module("linreg_gui.ui.startup.smoke").run(window, arguments.smoke_test))
    load_behind(window, arguments)
    return application.exec()


def start(application: QApplication, folder: Path | None = None) -> MainWindow:
    """Show the window. With a folder, all that it remembers stays there."""
    blas.use_one_thread()
    application.setOrganizationName("Linreg")
    application.setApplicationName("Linreg")
    application.setDesktopFileName("linreg")
    if folder is None:
        place = QStandardPaths.StandardLocation.AppLocalDataLocation
        folder = Path(QStandardPaths.writableLocation(place))
    else:
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    apply_look()
    application.styleHints().colorSchemeChanged.connect(lambda _: apply_look())
    window = MainWindow(folder / "autosave")
    FaultHandler(window, folder / "linreg.log").install()
    share_the_interpreter(window)
    application.aboutToQuit.connect(window.jobs.stop)
    window.show()
    return window


def share_the_interpreter(owner: QObject) -> None:
    """Make workers give way quickly, and keep the cycle collector on the GUI thread."""
    sys.setswitchinterval(0.0005)
    gc.disable()

    def collect() -> None:
        due = [age for age, count in enumerate(gc.get_count()) if count > gc.get_threshold()[age]]
        if due:
            gc.collect(due[-1])

    timer = QTimer(owner, interval=500)
    timer.timeout.connect(collect)
    timer.start()


def load_behind(window: MainWindow, arguments: argparse.Namespace | None = None) -> None:
    """Import all the rest in a worker, then build it a piece at a time."""

    def steps() -> Iterator[object]:
        from linreg_gui.stats.inference import distributions
        from linreg_gui.ui.window.workspace import TABS

        yield window.workspace
        for name in ("Data", "Fit"):
            yield from window.workspace.building(name)
        yield window.controller
        gc.freeze()  # all this lives to the end, so no collection need look at it
        gc.set_threshold(*thresholds)
        if arguments is not None and arguments.file is not None:
            window.controller.documents.open(arguments.file, reading_options(arguments), arguments)
        lane.run("", distributions.preload, lambda _: None)
        for name in TABS:
            while not window.jobs.idle:  # a worker would slow each step, and be slowed by it
                yield None
            if name != "Learn":  # which few will open
                yield from window.workspace.building(name)

    def advance(left: Iterator[object]) -> None:
        for built in islice(left, 1):
            QTimer.singleShot(50 if built is None else 5, window, partial(advance, left))

    thresholds = gc.get_threshold()
    gc.set_threshold(10**9)  # the start leaves no garbage worth a search
    # If the user is quicker, `window.controller` waits for this import on the module's own lock.
    lane = Lane(window.jobs, window)
    load = partial(import_module, "linreg_gui.ui.window.controller")
    _make_qt_classes(window, lambda: lane.run("", load, lambda _: advance(steps())))


def _make_qt_classes(
    owner: QObject, then: Callable[[], object], modules: Sequence[str] = _QT_MODULES
) -> None:
    """Have PySide make all its classes on the GUI thread, a module at a time.

    PySide makes a class when it is first named, and pyqtgraph names them all as it is imported.
    If a worker is halfway through one when the event loop looks at it, the program crashes.
    """

    def make() -> None:
        with suppress(ImportError):  # pyqtgraph does without the last few too
            module = import_module(f"PySide6.Qt{modules[0]}")
            for name in dir(module):
                getattr(module, name)
        _make_qt_classes(owner, then, modules[1:])

    QTimer.singleShot(1, owner, make if modules else then)


def _parser() -> argparse.ArgumentParser:
    parser = Parser(prog="linreg-gui", description="Linear regression.")
    parser.add_argument("file", nargs="?", type=Path, help="a table, a project or a model")
    parser.add_argument("--formula", help="such as 'price ~ log(area) + district'")
    parser.add_argument("--version", action="version", version=f"Linreg {__version__}")
    parser.add_argument("-platform", help=argparse.SUPPRESS)  # Qt's own
    parser.add_argument("--smoke-test", type=Path, help=argparse.SUPPRESS)
    add_reading_options(parser)
    add_model_options(parser)
    return parser
