"""Small compound controls that several panes share."""

import math
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, QTimer, Signal, Slot
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QLabel, QLayout, QLineEdit, QSizePolicy, QWidget

from linreg_gui.ui.widgets.basic import (
    Act,
    Choice,
    button,
    clear,
    column,
    described,
    panel,
    row,
    text_label,
    tip_text,
    tool_button,
    with_role,
)
from linreg_gui.ui.widgets.icons import icon, set_icon

Offer = tuple[str, Act]  # a button's text, and what it does
NOTICE_ICONS = {
    "note": ("info", "accent"),
    "caution": ("info", "warn"),
    "failure": ("problem", "bad"),
}
_MESSAGE_STAYS = 8000  # ms


class IconLabel(QWidget):
    """An icon a little taller than the text, in a colour of the theme."""

    def __init__(self, name: str, tone: str = "muted", size: float = 1.2) -> None:
        super().__init__()
        self._icon, self._size = (name, tone), size
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def show_icon(self, name: str, tone: str = "muted") -> None:
        self._icon = name, tone
        self.update()

    def sizeHint(self) -> QSize:
        side = round(self.fontMetrics().height() * self._size)
        return QSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            icon(*self._icon).paint(painter, self.rect())


class ElidedLabel(QLabel):
    """One line that is cut to fit, with the whole text in its tip."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        with_role(self, role).setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split()))
        self.setToolTip(tip_text(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(1, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, room.width())
        with QPainter(self) as painter:
            painter.drawText(room, self.alignment(), text)


class Cover(QFrame):
    """A widget that lies over the whole of its parent, at any size."""

    def __init__(self, parent: QWidget, role: str) -> None:
        super().__init__(parent)
        with_role(self, role).resize(parent.size())
        parent.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            self.resize(event.size())
        return False


class Banner(QFrame):
    """A line or two of news, with buttons. It hides itself while it has nothing to say."""

    def __init__(self, closable: bool = False) -> None:
        super().__init__()
        self._icon = IconLabel("info")
        self.label = text_label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._offers = row()
        layout = row(self._icon, self.label, self._offers, spacing=8, margins=(10, 5, 6, 5))
        layout.setStretch(1, 1)
        if closable:
            layout.addWidget(tool_button("close", "Dismiss", "Hide this message", self.hide))
        self.setLayout(layout)
        self.hide()

    def say(self, text: str, role: str = "note", offers: Sequence[Offer] = ()) -> None:
        """Show a message. Its role may be note, caution or failure."""
        self._icon.show_icon(*NOTICE_ICONS[role])
        with_role(self, role)
        self.label.setText(text)
        clear(self._offers)
        for name, act in offers:
            self._offers.addWidget(button(name, name, act))
        self.setVisible(bool(text))


class Placeholder(QWidget):
    """What an empty or failed pane shows: what is going on, and what to do next."""

    def __init__(self) -> None:
        super().__init__()
        self._icon = IconLabel("chart", "faint", size=2.4)
        self.label = text_label(role="muted", wrap=True)
        self.label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._offers = row()
        middle = (row(None, self._icon, None), self.label, row(None, self._offers, None))
        self.setLayout(column(None, *middle, None, spacing=10, margins=(32, 8, 32, 8)))

    def say(self, text: str, offers: Sequence[Offer] = (), failed: bool = False) -> None:
        self._icon.show_icon(*(("problem", "warn") if failed else ("chart", "faint")))
        with_role(self.label, "" if failed else "muted").setText(text)
        clear(self._offers)
        for index, (name, act) in enumerate(offers):
            self._offers.addWidget(button(name, name, act, "" if index else "primary"))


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


class Section(QWidget):
    """A heading that folds its content away, and says in brief what is set there."""

    def __init__(self, title: str, tip: str, content: QWidget) -> None:
        super().__init__()
        self._content = content
        self.heading = button(title, tip, lambda: self.unfold(content.isHidden()), "section")
        self.heading.setAccessibleName(f"{title} section")
        self._summary = ElidedLabel(role="small")
        self._summary.setContentsMargins(21, 0, 0, 0)
        self.setLayout(column(row(self.heading, None), self._summary, content, spacing=2))
        self.unfold(False)

    @property
    def unfolded(self) -> bool:
        return not self._content.isHidden()

    def summarise(self, text: str) -> None:
        self._summary.setText(text)
        self._summary.setVisible(bool(text) and self._content.isHidden())

    def unfold(self, unfolded: bool) -> None:
        self._content.setVisible(unfolded)
        self.summarise(self._summary.text())
        set_icon(self.heading, "down" if unfolded else "right")


class NumberEdit(QLineEdit):
    """A number within limits, with a point or a comma. Left empty it is None: the placeholder."""

    def __init__(
        self,
        name: str,
        tip: str,
        act: Callable[[float | None], object],
        limits: tuple[float, float] = (-math.inf, math.inf),
        whole: bool = False,
        placeholder: str = "automatic",
    ) -> None:
        super().__init__(placeholderText=placeholder)
        self._act, self._limits, self._whole, self._tip = act, limits, whole, tip
        described(self, name, tip)
        self._message: QLabel | None = None
        self.editingFinished.connect(self._finish)
        self.textEdited.connect(self._withdraw)

    def show_value(self, value: float | None) -> None:
        self.setText("" if value is None else f"{value:.12g}")
        self._mark("")

    def hideEvent(self, event: QHideEvent) -> None:
        self._withdraw()

    def _finish(self) -> None:
        if not self.isModified():
            return
        self.setModified(False)
        text, (low, high) = "".join(self.text().split()).replace("−", "-"), self._limits
        try:
            value = float(text.replace(",", "" if self._whole else ".")) if text else None
        except ValueError:
            value = math.nan
        if value is None or (
            math.isfinite(value)
            and low <= value <= high
            and (value.is_integer() or not self._whole)
        ):
            self._mark("")
            self._act(int(value) if self._whole and value is not None else value)
        else:
            # Limits that only guard the arithmetic are not worth telling.
            ends = f" from {low:g}" if math.isfinite(low) else ""
            if 0 < low < 1e-100:
                ends = " above 0"
            if high < 1e12:
                ends += f" up to {high:,.12g}"
            self._mark(f"Type a {'whole number' if self._whole else 'number'}{ends}.")

    def _mark(self, mistake: str) -> None:
        with_role(self, "invalid" if mistake else "").setToolTip(tip_text(mistake or self._tip))
        self._withdraw()
        if mistake:
            self._message = message = _message_at(self, mistake)
            QTimer.singleShot(_MESSAGE_STAYS, message, message.hide)

    def _withdraw(self) -> None:
        if self._message is not None:
            self._message.hide()
            self._message.deleteLater()
            self._message = None


def _message_at(field: QWidget, text: str) -> QLabel:
    """Place the message under the field, or else over it. A tooltip would not stay."""
    window, label = field.window(), text_label(text, "mistake")
    label.setParent(window)
    label.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    label.adjustSize()
    corner = field.mapTo(window, QPoint(0, field.height() + 2))
    if corner.y() + label.height() > window.height():
        corner -= QPoint(0, field.height() + label.height() + 4)
    label.move(max(min(corner.x(), window.width() - label.width()), 0), corner.y())
    label.show()
    return label
