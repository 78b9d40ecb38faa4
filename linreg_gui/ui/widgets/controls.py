"""Small compound controls that several panes share."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QWidget

from linreg_gui.ui.widgets.basic import (
    Act,
    button,
    clear,
    column,
    row,
    selectable,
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
        self.label = selectable(text_label(wrap=True))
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
