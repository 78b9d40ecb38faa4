"""The three columns of the workspace, and how they share its width."""

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from linreg_gui.ui.theme import look

_MIDDLE_DIGITS = 84  # the width that the tabs need


class Columns(QSplitter):
    """Three columns. The right one folds to a rail when room is short, unless the user chose."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=1)
        self._dragged: tuple[int, int] | None = None
        self._unfolded: bool | None = None
        self._wide = self._alone = False
        self.splitterMoved.connect(self._note_widths)
        look().changed.connect(self._restyle, Qt.ConnectionType.QueuedConnection)

    def hold(self, left: QWidget, middle: QWidget, right: QWidget, rail: QWidget) -> None:
        self._left, self._right, self._rail = left, right, rail
        middle.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for widget in (left, middle, right, rail):
            self.addWidget(widget)
        rail.hide()
        self.setStretchFactor(1, 1)

    def toggle_right(self) -> None:
        self._unfolded = self._right.isHidden()
        self._share()

    def widen_middle(self, wide: bool) -> None:
        if wide != self._wide:
            self._wide, self._unfolded = wide, None
            self._share()

    def hide_sides(self, hidden: bool) -> None:
        if hidden != self._alone:
            self._alone = hidden
            self._share()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share()

    @Slot()
    def _restyle(self) -> None:
        self._dragged = None
        self._share()

    @Slot()
    def _note_widths(self) -> None:
        left, _, right, _ = self.sizes()
        self._dragged = left, right or self._sides()[1]

    def _digits(self, count: int) -> int:
        return count * self.fontMetrics().horizontalAdvance("0")

    def _sides(self) -> tuple[int, int]:
        return self._dragged or (max(self._left.minimumWidth(), 236), max(self._digits(34), 270))

    def _share(self) -> None:
        self._left.setMinimumWidth(self._digits(24) + 40)
        left, right = self._sides()
        roomy = not self._wide and self.width() - left - right >= self._digits(_MIDDLE_DIGITS)
        shown = roomy if self._unfolded is None else self._unfolded
        self._left.setVisible(not self._alone)
        self._right.setVisible(shown and not self._alone)
        self._rail.setVisible(not shown and not self._alone)
        sides = [right, 0] if shown else [0, self._rail.sizeHint().width()]
        self.setSizes([left, max(self.width() - left - sum(sides) - 2, 1), *sides])
