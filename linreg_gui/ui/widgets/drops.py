"""Files that are dragged on to the window."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDropEvent


def accept_file(event: QDropEvent) -> Path | None:
    """Answer a drag's entry, move or drop, and return its first local file if it is accepted.

    The answer is Copy, whichever keys are held: told Move, a file manager deletes the file.
    """
    paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
    if not paths or not event.possibleActions() & Qt.DropAction.CopyAction:
        event.ignore()
        return None
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()
    return paths[0]
