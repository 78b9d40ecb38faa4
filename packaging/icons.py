"""The icon in the forms that Windows and macOS ask for."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader


def write_icons(drawing: Path, folder: Path) -> None:
    """Write icon.png, icon.ico and icon.icns. Pillow adds the smaller sizes."""
    reader = QImageReader(str(drawing))
    reader.setScaledSize(QSize(1024, 1024))
    reader.read().save(str(folder / "icon.png"))
    with Image.open(folder / "icon.png") as image:
        image.save(folder / "icon.ico")
        image.save(folder / "icon.icns")
