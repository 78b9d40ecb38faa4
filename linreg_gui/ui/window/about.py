"""The About box, with the versions of Linreg and its libraries."""

import platform
from importlib import import_module

from PySide6.QtCore import Qt, qVersion
from PySide6.QtWidgets import (
    QMessageBox,
    QWidget,
)

from linreg_gui import __version__

_LIBRARIES = ("PySide6", "pyqtgraph", "numpy", "pandas", "scipy", "pyarrow")


def versions() -> str:
    libraries = (f"{name} {import_module(name).__version__}" for name in _LIBRARIES)
    system = f"Python {platform.python_version()}, Qt {qVersion()}, {platform.platform(terse=True)}"
    return f"Linreg {__version__}\n{system}\n{', '.join(libraries)}"


def show_about(window: QWidget) -> None:
    text = (
        f"{versions()}\n\nLinreg works offline and sends nothing anywhere. The libraries' "
        "licences are installed beside it."
    )
    box = QMessageBox(QMessageBox.Icon.NoIcon, "About Linreg", text, parent=window)
    box.setIconPixmap(window.windowIcon().pixmap(64))
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
