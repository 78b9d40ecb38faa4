"""Cells on the clipboard, in forms that keep every value in any locale."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QLocale, QMimeData
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit

from linreg_gui.data.read.copied import with_values
from linreg_gui.errors import LinregError

MAX_COPIED = 2_000_000  # cells; the clipboard is filled on the GUI thread
MAX_AS_TABLE = 100_000  # cells; more are copied as plain text alone
OWN_CELLS = "application/x-linreg-cells"  # tab-separated, with decimal points
EXCEL_CELLS = 'application/x-qt-windows-mime;value="XML Spreadsheet"'


def decimal_mark() -> str:
    """Give the mark that a spreadsheet on this system expects in plain text."""
    return "," if QLocale.system().decimalPoint() == "," else "."


def require_room(cells: int, instead: str) -> None:
    """Refuse to copy too many cells. `instead` names the command that saves them to a file."""
    if cells > MAX_COPIED:
        raise LinregError(
            f"The clipboard takes up to {MAX_COPIED:,} cells, and {cells:,} are selected. "
            f"For more, use “{instead}”."
        )


def copy_cells(text: bytes, own: bytes, html: str = "") -> None:
    """Put cells on the clipboard: as text for any program, for Linreg itself, and as a table."""
    content = QMimeData()
    content.setData("text/plain", text)  # as bytes, which Qt need not convert
    content.setData(OWN_CELLS, own)
    if html:
        content.setHtml(html)
    QGuiApplication.clipboard().setMimeData(content)


def pasted_cells(content: QMimeData | None = None) -> Callable[[], str] | None:
    """Read the clipboard or a drop. Return the work that gives its text, or None if it has none."""
    content = content or QGuiApplication.clipboard().mimeData()
    if content is None or not (text := content.text()):
        return None
    if content.hasFormat(OWN_CELLS):
        return partial(str, content.data(OWN_CELLS).data(), "utf-8", "replace")
    return partial(with_values, text, content.html(), bytes(content.data(EXCEL_CELLS).data()))


class CellsEdit(QPlainTextEdit):
    """A box of text that takes the values of pasted cells, and not only the digits shown."""

    def insertFromMimeData(self, source: QMimeData) -> None:
        if (cells := pasted_cells(source)) is not None:
            self.insertPlainText(cells())
