"""The manual, read from the pages that come with the program."""

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import product

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import (
    QImage,
    QKeySequence,
    QShortcut,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
    QTextTableCellFormat,
)
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QListWidget,
    QTextBrowser,
    QTextEdit,
    QWidget,
)

from linreg_gui.bundle import MANUAL
from linreg_gui.present.manual_search import Section, search, sections_of, stems
from linreg_gui.ui.theme import colour
from linreg_gui.ui.widgets.basic import column, described, panel, row, text_label

# By the name that the list shows. The tabs' pages have the tabs' names.
PAGES = {
    "Tutorial": "tutorial.md",
    "Opening files": "opening-files.md",
    "Data": "editing-data.md",
    "Fit": "models.md",
    "Effects": "effects.md",
    "Checks": "checks.md",
    "Descent": "descent.md",
    "Learn": "learn.md",
    "Predict": "predicting.md",
    "Compare": "comparing.md",
    "Panels": "panels.md",
    "Time series": "time-series.md",
    "Wild data": "wild-data.md",
    "Sharing": "sharing.md",
    "Keys and mouse": "keys.md",
    "Glossary": "glossary.md",
    "Methods": "methods.md",
    "Saved files": "saved-files.md",
    "Command line": "command.md",
    "Python": "python.md",
    "Limits": "limits.md",
    "Speed": "performance.md",
    "Installing": "installing.md",
}
_PICTURE_WIDTH = 700


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        url = QUrl(name)
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        image = QImage(str(MANUAL / (url.toLocalFile() or url.path())))
        ratio = self.devicePixelRatioF()
        smooth = Qt.TransformationMode.SmoothTransformation
        image = image.scaledToWidth(round(min(image.width(), _PICTURE_WIDTH) * ratio), smooth)
        image.setDevicePixelRatio(ratio)
        return image


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Linreg manual")
        self.contents = described(QListWidget(), "Pages", "The manual's pages")
        self.contents.addItems(list(PAGES))
        self.contents.setSpacing(2)
        self.search = described(QLineEdit(clearButtonEnabled=True), "Search the manual")
        self.search.setPlaceholderText("Search")
        self.hits = described(QListWidget(), "Sections found", "The sections with those words")
        self.hits.setWordWrap(True)
        self.hits.setSpacing(3)
        self.hits.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._none = text_label("Nothing found. Try fewer words, or the Glossary.", "muted", True)
        self._found: list[Section] = []
        side = panel(
            column(self.search, self._none, self.hits, self.contents, margins=8), "surface"
        )
        side.setFixedWidth(self.fontMetrics().height() * 15)
        self.browser = described(_Browser(openExternalLinks=True), "Page", "")
        self.browser.setToolTip("")
        self.setLayout(row(side, self.browser, spacing=1))
        self.resize(960, 640)
        self.contents.currentTextChanged.connect(self.show_page)
        self.browser.sourceChanged.connect(self._arrived)
        self.search.textChanged.connect(self._search)
        self.search.returnPressed.connect(self.hits.setFocus)
        self.hits.currentRowChanged.connect(self._show_hit)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.search.setFocus)
        self._search("")

    @cached_property
    def _sections(self) -> list[Section]:
        return list(sections_of({name: MANUAL / file for name, file in PAGES.items()}))

    def _search(self, query: str) -> None:
        is_asked = len(query.strip()) > 1
        self._found = search(self._sections, query) if is_asked else []
        self.hits.clear()
        self.hits.addItems([f"{found.page}: {found.heading}" for found in self._found])
        self.hits.setVisible(bool(self._found))
        self.contents.setVisible(not self._found)
        self._none.setVisible(is_asked and not self._found)
        self.browser.setExtraSelections([])
        self.hits.setCurrentRow(0)

    def _show_hit(self, at: int) -> None:
        """Go to a section that was found, and mark the words on its page."""
        if at < 0:
            return
        self.show_page(self._found[at].page)
        start = self.show_heading([self._found[at].heading])
        marks = [mark for word in stems(self.search.text()) for mark in self._marks(word)]
        self.browser.setExtraSelections(marks)
        later = (mark.cursor.position() for mark in marks if mark.cursor.position() >= start)
        cursor = self.browser.textCursor()
        cursor.setPosition(min(later, default=start))
        below = self.browser.cursorRect(cursor).top() - self.browser.viewport().height() // 2
        bar = self.browser.verticalScrollBar()
        bar.setValue(bar.value() + max(below, 0))

    def _marks(self, word: str) -> Iterator[QTextEdit.ExtraSelection]:
        document, look = self.browser.document(), QTextCharFormat()
        look.setBackground(colour("selection"))
        cursor = document.find(word)
        while not cursor.isNull():
            mark = QTextEdit.ExtraSelection()
            mark.cursor, mark.format = cursor, look
            yield mark
            cursor = document.find(word, cursor)

    def show_page(self, name: str) -> None:
        self.browser.setSource(QUrl.fromLocalFile(MANUAL / PAGES[name]))

    def show_heading(self, headings: Collection[str]) -> int:
        """Scroll to the first of these headings, or else to the top, and return that position."""
        document = self.browser.document()
        block = document.begin()
        while block.isValid() and not (
            block.blockFormat().headingLevel() and block.text() in headings
        ):
            block = block.next()
        top = document.documentLayout().blockBoundingRect(block).top() if block.isValid() else 0
        bar, place = self.browser.verticalScrollBar(), max(round(top) - 12, 0)
        if place > bar.maximum():  # a short last section needs room below it
            look = document.rootFrame().frameFormat()
            look.setBottomMargin(self.browser.viewport().height())
            document.rootFrame().setFrameFormat(look)
            document.documentLayout().documentSize()  # lays the page out at once
        bar.setValue(place)
        return block.position() if block.isValid() else 0

    def _arrived(self, url: QUrl) -> None:
        files = list(PAGES.values())
        with QSignalBlocker(self.contents):
            self.contents.setCurrentRow(
                files.index(url.fileName()) if url.fileName() in files else -1
            )
        _space_out(self.browser.document())


def _space_out(document: QTextDocument) -> None:
    """Add space between blocks, which Qt sets very tight."""
    document.setDocumentMargin(20)
    cursor, block = QTextCursor(document), document.begin()
    cursor.beginEditBlock()
    while block.isValid():
        look, place = block.blockFormat(), QTextCursor(block)
        if look.headingLevel():
            look.setTopMargin(16)
            look.setBottomMargin(6)
            place.setBlockFormat(look)
        block = block.next()
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            _rule(frame)
    cursor.endEditBlock()


def _rule(table: QTextTable) -> None:
    """Draw a thin line under each row of a table, and no others."""
    whole, cell = table.format(), QTextTableCellFormat()
    whole.setBorder(0)
    whole.setCellSpacing(0)
    table.setFormat(whole)
    cell.setPadding(5)
    cell.setBottomBorder(1)
    cell.setBottomBorderBrush(colour("border"))
    cell.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    for at in product(range(table.rows()), range(table.columns())):
        table.cellAt(*at).setFormat(cell)


def show_manual(window: QWidget, page: str, headings: Collection[str] = ()) -> Manual:
    manual = window.findChild(Manual) or Manual(window)
    manual.search.clear()
    manual.show_page(page)
    manual.show()
    manual.show_heading(headings)
    manual.raise_()
    manual.activateWindow()
    return manual


def search_manual(window: QWidget) -> None:
    show_manual(window, "Glossary").search.setFocus()
