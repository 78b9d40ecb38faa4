"""Ordinary controls, made so that each has a name and a tip and shows users' text as text."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFontMetrics, QFontMetricsF
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QToolButton,
    QWidget,
)

from linreg_gui.ui.widgets.icons import set_icon

W = TypeVar("W", bound=QWidget)
Act = Callable[[], object]
Item = QWidget | QLayout | None  # None is a stretch
Margins = int | tuple[int, int, int, int]


def tip_text(text: str) -> str:
    """Escape text for a tooltip, which would otherwise read `a<b` as markup."""
    if not text:
        return ""
    wrapping = "pre-wrap" if max(map(len, text.splitlines() or [""])) > 60 else "pre"
    return f'<p style="white-space:{wrapping}">{escape(text)}</p>'


def menu_text(text: str) -> str:
    """Escape text for a menu, button or tab, which would otherwise eat `&`."""
    return " ".join(text.split()).replace("&", "&&")


def fitted_name(name: str, metrics: QFontMetrics | QFontMetricsF, width: float) -> str:
    """Shorten a name to a width, keeping a third of the room for its end."""
    if metrics.horizontalAdvance(name) <= width:
        return name
    end = metrics.elidedText(name, Qt.TextElideMode.ElideLeft, int(width * 0.38)).lstrip("…")
    room = int(width - metrics.horizontalAdvance(end))
    return metrics.elidedText(name, Qt.TextElideMode.ElideRight, room) + end


def described(widget: W, name: str, tip: str = "") -> W:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(tip_text(tip or name))
    return widget


def with_role(widget: W, role: str) -> W:
    """Give it one of the looks in resources/style.qss."""
    earlier = widget.property("role")
    widget.setProperty("role", role)
    if earlier != role and widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()
    return widget


def text_label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    label = with_role(QLabel(), role)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wrap)
    if wrap:
        label.setMinimumWidth(1)  # so that one long word cannot widen its panel
    return label


def selectable(label: QLabel) -> QLabel:
    """Let the user select a label's text, to copy it."""
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


def show_or_hide(label: QLabel, text: str) -> None:
    """Set a label's text, and hide the label if there is none."""
    label.setText(text)
    label.setVisible(bool(text))


def keep_room(widget: QWidget) -> None:
    """Keep a widget's room in its layout while it is hidden, so that nothing moves."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    widget.setSizePolicy(policy)


def button(
    text: str, tip: str, act: Act | None = None, role: str = "", icon: str = ""
) -> QPushButton:
    """Make a push button. Its role may be primary or link."""
    made = with_role(described(QPushButton(menu_text(text)), text, tip), role)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if icon:
        set_icon(made, icon, {"primary": "white", "link": "accent"}.get(role, "muted"))
    if act is not None:
        made.clicked.connect(lambda: act())
    return made


def tool_button(icon: str, name: str, tip: str = "", act: Act | None = None) -> QToolButton:
    made = described(QToolButton(), name, tip)
    set_icon(made, icon)
    if act is not None:
        made.clicked.connect(lambda: act())
    return made


def check_box(text: str, tip: str, act: Callable[[bool], object]) -> QCheckBox:
    """Make a check box. `act` is called when the user changes it, not when the program does."""
    made = described(QCheckBox(menu_text(text)), text, tip)
    made.clicked.connect(lambda ticked: act(ticked))
    return made


class Choice(QComboBox):
    """A drop-down list of any Python values. `act` is called only when the user picks one."""

    def __init__(self, name: str, tip: str, act: Callable[[Any], object]) -> None:
        super().__init__()
        self._values: list[Any] = []
        self._texts: list[str] = []
        self.brief: Callable[[Any], str] | None = None  # names a value whose text is too long
        described(self, name, tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setMaxVisibleItems(16)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.activated.connect(lambda index: act(self._values[index]))

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, options: Iterable[tuple[str, Any]], current: Any) -> None:
        pairs = list(options)
        texts, self._values = [text for text, _ in pairs], [value for _, value in pairs]
        if texts != self._texts:
            self._texts = texts
            self.clear()
            self.addItems(texts)
        self.show_value(current)

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        super().initStyleOption(option)
        parts = QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(*parts, self).width()
        is_cut = self.fontMetrics().horizontalAdvance(option.currentText) > max(room, 0)
        if self.brief and is_cut:
            option.currentText = self.brief(self.value)
        option.currentText = fitted_name(option.currentText, self.fontMetrics(), room)

    def showPopup(self) -> None:
        """Build the list only now, which spares each drop-down 2 ms at the start."""
        if not self.view().property("uniformItemSizes"):
            self.view().setProperty("uniformItemSizes", True)
            self.setItemDelegate(QStyledItemDelegate(self))
        longest = max(self._texts, key=len, default="")
        self.view().setMinimumWidth(min(self.fontMetrics().horizontalAdvance(longest) + 36, 520))
        super().showPopup()


def add_action(menu: QMenu, text: str, act: Act, checked: bool | None = None) -> QAction:
    action = menu.addAction(menu_text(text))
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    action.triggered.connect(lambda: act())
    return action


def passing_menu(parent: QWidget) -> QMenu:
    """Make a menu to fill and `popup` once, owned by the window so that it outlives edits."""
    menu = QMenu(parent.window())
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def pop_up_under(widget: QWidget, menu: QMenu) -> None:
    menu.popup(widget.mapToGlobal(widget.rect().bottomLeft()))


def row(*items: Item, spacing: int = 6, margins: Margins = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, spacing, margins)


def column(*items: Item, spacing: int = 6, margins: Margins = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, spacing, margins)


def panel(layout: QLayout, role: str = "") -> QFrame:
    """Make a frame. Its role may be surface, card, note, caution or failure."""
    made = with_role(QFrame(), role)
    made.setLayout(layout)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    """Put content in an area that scrolls up and down only."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    area.setWidget(content)
    return area


def clear(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            clear(inner)
            inner.deleteLater()


def _box(
    direction: QBoxLayout.Direction, items: Iterable[Item], spacing: int, margins: Margins
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(spacing)
    box.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box
