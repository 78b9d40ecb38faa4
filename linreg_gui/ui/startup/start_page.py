"""What the window shows while nothing is open."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QLayout, QPushButton, QWidget

from linreg_gui.bundle import RESOURCES
from linreg_gui.ui.preferences import recent_files
from linreg_gui.ui.startup.examples import Example, examples
from linreg_gui.ui.widgets.basic import (
    button,
    clear,
    column,
    described,
    panel,
    row,
    text_label,
    with_role,
)

_FORMATS = (
    "CSV and other text, Excel, ODS, Parquet, SPSS, Stata and SAS, or a saved project or model"
)


class _ExampleCard(QPushButton):
    def __init__(self, example: Example) -> None:
        super().__init__()
        with_role(described(self, example.title, f"{example.teaches}\n{example.credit}"), "card")
        texts = text_label(example.title, "heading"), text_label(example.teaches, "muted", True)
        self.setLayout(column(*texts, None, spacing=3, margins=(14, 11, 14, 8)))
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def sizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        return QSize(14 * line, 3 * line + 28)

    def minimumSizeHint(self) -> QSize:
        return QSize(60, self.sizeHint().height())


class StartPage(QWidget):
    browse = Signal()
    paste = Signal()
    new_table = Signal()
    learn = Signal()
    chosen = Signal(object)  # a Path or an Example

    def __init__(self) -> None:
        super().__init__()
        self._recent = QGridLayout()
        self._recent_heading = text_label("Recent", "heading")
        grid = QGridLayout()
        grid.setSpacing(10)
        for index, example in enumerate(examples()):
            card = _ExampleCard(example)
            card.clicked.connect(partial(self._choose, example))
            grid.addWidget(card, *divmod(index, 3))
        tip = "Five lessons to play with: cost, R², the normal equation, over-fitting, assumptions"
        lessons = button("Learn how regression works", tip, self.learn.emit, "link", "chart")
        heading = row(text_label("Or learn from an example", "heading"), None, lessons)
        content = column(
            self._masthead(),
            self._drop_zone(),
            column(heading, grid, spacing=8),
            column(self._recent_heading, self._recent, spacing=4),
            spacing=18,
        )
        self.setLayout(column(None, row(None, content, None), None, None, margins=20))

    def showEvent(self, event: QShowEvent) -> None:
        clear(self._recent)
        paths = recent_files()[:6]
        self._recent_heading.setVisible(bool(paths))
        for index, path in enumerate(paths):
            name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 200)
            link = button(name, str(path), partial(self._choose, path), "link", "table")
            self._recent.addWidget(link, *divmod(index, 3), Qt.AlignmentFlag.AlignLeft)
        for at in range(3):
            self._recent.setColumnStretch(at, 1)

    def _choose(self, what: object, *_: object) -> None:
        self.chosen.emit(what)

    def _masthead(self) -> QLayout:
        logo = QLabel()
        logo.setPixmap(QIcon(str(RESOURCES / "icon.svg")).pixmap(QSize(56, 56), 2))
        motto = text_label("See the fit, whether you can trust it, and how to mend it.", "muted")
        return row(logo, column(text_label("Linreg", "title"), motto, spacing=0), None, spacing=14)

    def _drop_zone(self) -> QWidget:
        prompt, formats = (
            text_label("Drop a table here", "large"),
            text_label(_FORMATS, "muted", True),
        )
        for label in (prompt, formats):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(
            None,
            button("Open…", "Open a table, project or model", self.browse.emit, "primary", "open"),
            button("Paste", "Open cells copied from a spreadsheet", self.paste.emit, icon="paste"),
            button("Type a table", "Start from an empty table", self.new_table.emit, icon="table"),
            None,
            spacing=10,
        )
        return panel(column(prompt, formats, buttons, spacing=10, margins=(20, 26, 20, 26)), "drop")
