"""The row of words that chooses a page within a tab."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt, Signal, Slot
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QLayout, QWidget

from linreg_gui.ui.widgets.basic import Choice, button, panel, row


class Segments(QWidget):
    """A row of words, one of which is chosen: lighter than tabs. Options are (text, tip).

    If it `folds`, it becomes a drop-down list where the words have no room.
    """

    changed = Signal()  # by the user or the program

    def __init__(
        self, options: Sequence[tuple[str, str]], act: Callable[[int], object], folds: bool = True
    ) -> None:
        super().__init__()
        self.buttons = [button(text, tip, role="segment") for text, tip in options]
        self._words, self._folds = panel(row(*self.buttons, spacing=2)), folds
        self._list: Choice | None = None  # made when it is first needed
        self._group = QButtonGroup(self)
        for index, option in enumerate(self.buttons):
            option.setCheckable(True)
            self._group.addButton(option, index)
        self._group.idToggled.connect(self._follow)
        self.show_index(0)
        self._group.idClicked.connect(lambda index: act(index))
        self._line = row(self._words)
        self._line.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._line)

    def sizeHint(self) -> QSize:
        return self._words.sizeHint()

    def minimumSizeHint(self) -> QSize:
        whole = self._words.sizeHint()
        narrowest = self.fontMetrics().height() * 6 if self._folds else whole.width()
        return QSize(min(narrowest, whole.width()), whole.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fold_if_short()

    def _fold_if_short(self) -> None:
        is_short = self._folds and self.width() < self._words.sizeHint().width()
        if is_short and self._list is None:
            self._list = Choice("View", "What to show here", lambda at: self.buttons[at].click())
            self._line.addWidget(self._list)
        self._words.setVisible(not is_short)
        if self._list is not None:
            offered = (at for at, option in enumerate(self.buttons) if not option.isHidden())
            self._list.offer(
                ((self.buttons[at].accessibleName(), at) for at in offered), self.index
            )
            self._list.setVisible(is_short)

    @property
    def index(self) -> int:
        return self._group.checkedId()

    def show_index(self, index: int) -> None:
        self.buttons[index].setChecked(True)

    @Slot(int, bool)
    def _follow(self, index: int, chosen: bool) -> None:
        """Make the chosen option the only Tab stop. The arrows lead to the others."""
        if chosen:
            focused = self.window().focusWidget() in self.buttons
            for option in self.buttons:
                policy = Qt.FocusPolicy
                option.setFocusPolicy(policy.TabFocus if option.isChecked() else policy.ClickFocus)
            if focused:
                self.buttons[index].setFocus()
            if self._list is not None:
                self._fold_if_short()
            self.changed.emit()
