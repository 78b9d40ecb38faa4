"""The vector icons in resources/icons, in the theme's colours."""

from functools import cache

from PySide6.QtCore import QByteArray, QObject, Qt, Slot
from PySide6.QtGui import QAction, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton

from linreg_gui.bundle import RESOURCES
from linreg_gui.ui.theme import look


def icon(name: str, tone: str = "muted") -> QIcon:
    """Paint an icon in a `tone`: a field of the Theme, or "white". See also `set_icon`."""
    theme = look().theme
    return _drawn(name, getattr(theme, tone, tone), theme.outline)


def set_icon(owner: QAbstractButton | QAction, name: str, tone: str = "muted") -> None:
    """Set an icon that follows the theme."""
    keeper = owner.findChild(_Keeper, options=Qt.FindChildOption.FindDirectChildrenOnly)
    keeper = keeper or _Keeper(owner)
    keeper.setObjectName(f"{name} {tone}")
    keeper.redraw()


class _Keeper(QObject):
    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        look().changed.connect(self.redraw)

    @Slot()
    def redraw(self) -> None:
        owner = self.parent()
        assert isinstance(owner, QAbstractButton | QAction)
        owner.setIcon(icon(*self.objectName().split()))


@cache
def _drawn(name: str, normal: str, disabled: str) -> QIcon:
    source, result = (RESOURCES / "icons" / f"{name}.svg").read_bytes(), QIcon()
    for mode, code in ((QIcon.Mode.Normal, normal), (QIcon.Mode.Disabled, disabled)):
        renderer = QSvgRenderer(QByteArray(source.replace(b"currentColor", code.encode())))
        for size in (16, 32, 96):
            pixmap = QPixmap(size, size)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                renderer.render(painter)
            result.addPixmap(pixmap, mode)
    result.addPixmap(result.pixmap(96), QIcon.Mode.Selected)
    return result
