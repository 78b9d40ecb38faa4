"""A text box for a formula or an expression, which completes names and points at a mistake."""

import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QCompleter, QPlainTextEdit, QTextEdit

from linreg_gui.errors import FormulaError
from linreg_gui.model.formula.expression import quoted
from linreg_gui.ui.theme import colour
from linreg_gui.ui.widgets.basic import described, with_role
from linreg_gui.ui.widgets.keyboard import ENTER

_WORD_AT_END = re.compile(r"[\w.]*$")
_ACCEPTING = (*ENTER, Qt.Key.Key_Tab)


class ExpressionEdit(QPlainTextEdit):
    edited = Signal()  # by the user, at each keystroke
    submitted = Signal()  # Enter

    def __init__(self, name: str, tip: str, lines: int = 2, max_lines: int = 0) -> None:
        """Make a box of so many lines, which grows with its text up to `max_lines`."""
        super().__init__()
        self._lines, self._max_lines, self._setting = lines, max(lines, max_lines), False
        self._names: Sequence[str] = ()
        self._spell: Callable[[str], str] = quoted
        self._matches = QStringListModel(self)
        self._completer = QCompleter(self._matches, self)
        self._completer.setWidget(self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.activated[str].connect(self._complete)  # type: ignore[index]
        described(self, name, tip)
        self.setTabChangesFocus(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(2)
        self.textChanged.connect(self._text_changed)
        self.document().documentLayout().documentSizeChanged.connect(self._fit_height)
        self._fit_height()

    def set_columns(self, names: Sequence[str], spell: Callable[[str], str] = quoted) -> None:
        """Offer these names for completion. `spell` writes one as it must be typed."""
        self._names, self._spell = names, spell

    def show_text(self, text: str) -> None:
        """Set the text without emitting `edited`."""
        self.point_at(None)
        if text != self.toPlainText():
            self._setting = True
            self.setPlainText(text)
            self._setting = False

    def point_at(self, mistake: Exception | None) -> None:
        """Mark the box, and the characters at fault if it is a FormulaError. None clears both."""
        with_role(self, "" if mistake is None else "invalid")
        marks = []
        if isinstance(mistake, FormulaError):
            text, cursor, look = self.toPlainText(), self.textCursor(), QTextCharFormat()
            start = min(mistake.start, max(len(text.rstrip()) - 1, 0))
            cursor.setPosition(_units(text[:start]))
            cursor.setPosition(
                _units(text[: max(mistake.end, start + 1)]), cursor.MoveMode.KeepAnchor
            )
            look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            look.setUnderlineColor(colour("bad"))
            look.setBackground(colour("bad_tint"))
            mark = QTextEdit.ExtraSelection()
            mark.cursor, mark.format = cursor, look
            marks.append(mark)
        self.setExtraSelections(marks)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self._completer.popup()
        assert popup is not None
        if popup.isVisible() and event.key() in _ACCEPTING:
            popup.hide()
            if event.key() == Qt.Key.Key_Tab or popup.currentIndex().isValid():
                self._complete(self._matches.stringList()[max(popup.currentIndex().row(), 0)])
                return
        if event.key() in ENTER:
            self.submitted.emit()
            return
        super().keyPressEvent(event)
        word = self._word().removeprefix("`").casefold() if event.text() else ""
        matches = [name for name in self._names if word and name.casefold().startswith(word)]
        if not matches or matches == [self._word()]:
            popup.hide()
            return
        self._matches.setStringList(matches[:50])
        self._completer.complete()
        popup.setCurrentIndex(popup.rootIndex())

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Let Tab take a name while names are on offer."""
        popup = self._completer.popup()
        return not (popup and popup.isVisible()) and super().focusNextPrevChild(forwards)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_height()

    def _fit_height(self, *_: object) -> None:
        lines = min(max(self.document().lineCount(), self._lines), self._max_lines)
        self.setFixedHeight(self.fontMetrics().lineSpacing() * lines + 15)

    def _text_changed(self) -> None:
        if not self._setting:
            self.edited.emit()

    def _word(self) -> str:
        """Find the name being typed, with its opening backtick if it has one."""
        cursor = self.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.Start, QTextCursor.MoveMode.KeepAnchor)
        before = cursor.selectedText()
        if before.count("`") % 2:
            return before[before.rindex("`") :]
        found = _WORD_AT_END.search(before[-200:])
        return found.group() if found else ""

    def _complete(self, name: str) -> None:
        cursor = self.textCursor()
        cursor.setPosition(cursor.position() - _units(self._word()), cursor.MoveMode.KeepAnchor)
        cursor.insertText(self._spell(name))


def _units(text: str) -> int:
    """Measure a text in UTF-16 units, as Qt does."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
