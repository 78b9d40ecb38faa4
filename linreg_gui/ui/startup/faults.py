"""A fault in the program is logged and shown calmly, and the work goes on."""

import logging
import sys
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal, Slot
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QWidget

from linreg_gui import __version__
from linreg_gui.ui.widgets.basic import button, column, described, row, text_label

_log = logging.getLogger("linreg")


class FaultDialog(QDialog):
    def __init__(self, parent: QWidget, details: str, log: Path) -> None:
        super().__init__(parent)
        self.setWindowTitle("Linreg")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        text = (
            "This is a fault in Linreg, and not something that you did. Your work is still open "
            "and can be saved. If you report it, please include these details. "
            f"They are also in {log}."
        )
        view = described(QPlainTextEdit(details, readOnly=True), "Details", "What went wrong")
        copy = button(
            "Copy details", "Copy them", lambda: QApplication.clipboard().setText(details)
        )
        buttons = row(None, copy, button("Carry on", "Close this message", self.close, "primary"))
        heading = text_label("Something went wrong", "large")
        self.setLayout(
            column(heading, text_label(text, wrap=True), view, buttons, spacing=10, margins=16)
        )
        self.resize(580, 360)


class FaultHandler(QObject):
    _caught = Signal(str)  # queued, as a fault can come from any thread or in mid-paint

    def __init__(self, window: QWidget, log: Path) -> None:
        super().__init__(window)
        self._window, self._log = window, log
        self._seen: set[str] = set()
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        with suppress(OSError):  # the program must start even where it cannot keep a log
            self._log.parent.mkdir(parents=True, exist_ok=True)
            handler = RotatingFileHandler(self._log, "a", 1_000_000, 1, "utf-8", delay=True)
            handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            _log.addHandler(handler)
        sys.excepthook = self._catch

    def _catch(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        details = f"Linreg {__version__} on {sys.platform}\n"
        details += "".join(traceback.format_exception(kind, error, trace))
        _log.error(details)
        self._caught.emit(details)

    @Slot(str)
    def _show(self, details: str) -> None:
        """Show a fault once, and one at a time: one in painting would come back without end."""
        if details not in self._seen and self._window.findChild(FaultDialog) is None:
            self._seen.add(details)
            FaultDialog(self._window, details, self._log).show()
