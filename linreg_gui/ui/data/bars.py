"""The bars that open above the grid: to find, to filter, and to compute a column."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QWidget

from linreg_gui.data.edits import free_name
from linreg_gui.errors import LinregError
from linreg_gui.model.terms.functions import FUNCTIONS, NAMES
from linreg_gui.project.editing import computed
from linreg_gui.project.editing.edits import rename_column
from linreg_gui.project.project import Project
from linreg_gui.ui.data.editor import Editor
from linreg_gui.ui.data.viewer import Viewer
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import (
    Item,
    button,
    column,
    described,
    row,
    text_label,
    tool_button,
)
from linreg_gui.ui.widgets.controls import IconLabel
from linreg_gui.ui.widgets.expression_edit import ExpressionEdit

_LANGUAGE = (
    'Use + - * / ^, comparisons, & and |, and "quotes" around a level or a date. Functions: '
    + ", ".join(name for name in NAMES if FUNCTIONS[name].listed)
    + "."
)


class _Bar(QFrame):
    """A bar above the grid. Escape or its cross closes it, and gives the grid the keyboard."""

    def __init__(self, grid: QWidget) -> None:
        super().__init__()
        self._grid, self.mistake = grid, text_label(role="bad", wrap=True)
        self.hide()

    def lay_out(self, icon: str, closing: str, *items: Item) -> None:
        line = row(IconLabel(icon), *items, tool_button("close", closing, act=self.dismiss))
        self.setLayout(column(line, self.mistake, spacing=2, margins=(4, 0, 0, 0)))
        self.mistake.hide()

    def dismiss(self) -> None:
        self.hide()
        self._grid.setFocus()

    def escape(self) -> None:
        self.dismiss()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.escape()
        else:
            super().keyPressEvent(event)


class FindBar(_Bar):
    def __init__(self, grid: QWidget, viewer: Viewer) -> None:
        super().__init__(grid)
        self._viewer = viewer
        self._text = QLineEdit(placeholderText="Find a value, then press Enter")
        described(self._text, "Value to find", "Part of a cell, in any letter case")
        self._text.returnPressed.connect(self._return)
        back = tool_button(
            "up", "Find previous", "Previous (Shift+Enter)", partial(self._find, True)
        )
        on = tool_button("down", "Find next", "Next (Enter)", partial(self._find, False))
        self.lay_out("search", "Close the search", self._text, back, on)

    def open(self) -> None:
        self.show()
        self._text.setFocus()
        self._text.selectAll()

    def _return(self) -> None:
        self._find(bool(QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier))

    def _find(self, backwards: bool) -> None:
        if text := self._text.text().strip():
            self._viewer.find(text, backwards)


class _ExpressionBar(_Bar):
    def __init__(self, session: Session, grid: QWidget, name: str, example: str) -> None:
        super().__init__(grid)
        self._session, self.box = session, ExpressionEdit(name, _LANGUAGE, lines=1)
        self.box.setPlaceholderText(f"such as {example}")
        self.box.edited.connect(self.point_at)

    def start(self, text: str) -> None:
        if (project := self._session.project) is not None:
            self.box.set_columns(project.dataset.names)
            self.box.show_text(text)
            self.point_at()
            self.show()
            self.box.setFocus()
            self.box.moveCursor(QTextCursor.MoveOperation.End)

    def point_at(self, mistake: Exception | None = None) -> None:
        self.box.point_at(mistake)
        self.mistake.setText(str(mistake or ""))
        self.mistake.setVisible(mistake is not None)

    def attempt(
        self, label: str, change: Callable[[Project], Project], done: Callable[[], object]
    ) -> None:
        """Make an edit, or show its mistake under the box, where it can be mended."""
        mistakes: list[LinregError] = []

        def trying(project: Project) -> Project:
            mistakes.clear()
            try:
                return change(project)
            except LinregError as error:
                mistakes.append(error.with_traceback(None))
                return project

        self._session.edit_in_worker(
            label, trying, lambda: self.point_at(mistakes[0]) if mistakes else done()
        )


class FilterBar(_ExpressionBar):
    """The filter's condition, in view for as long as there is one."""

    def __init__(self, session: Session, grid: QWidget) -> None:
        super().__init__(session, grid, "Filter condition", 'age >= 18 & site == "North"')
        self._shown: str | None = None
        apply = button("Apply", "Use only the rows that meet the condition", self._apply)
        self.lay_out("filter", "Remove the filter", text_label("Use rows where"), self.box, apply)
        self.box.submitted.connect(self._apply)
        session.changed.connect(self.follow)
        session.opened.connect(self._reset)

    def open(self, more: str = "") -> None:
        """Show the bar. `more` starts a further condition."""
        now = self._shown or ""
        now = f"({now})" if more and "|" in now else now
        self.start(" & ".join(filter(None, [now, more])))

    def dismiss(self) -> None:
        self._session.edit_in_worker("remove the filter", partial(computed.set_filter, text=""))
        super().dismiss()

    def escape(self) -> None:
        self._reset()
        self._grid.setFocus()

    def _apply(self) -> None:
        change = partial(computed.set_filter, text=self.box.toPlainText())
        self.attempt("filter rows", change, self.escape)

    @Slot()
    def follow(self) -> None:
        if (project := self._session.project) is not None:
            self.box.set_columns(project.dataset.names)
            if project.filter != self._shown:
                self._reset()

    @Slot()
    def _reset(self) -> None:
        self._shown = self._session.project.filter if self._session.project else None
        self.box.show_text(self._shown or "")
        self.point_at()
        self.setVisible(self._shown is not None)


class ComputeBar(_ExpressionBar):
    def __init__(self, session: Session, grid: QWidget, editor: Editor) -> None:
        super().__init__(session, grid, "Expression", "weight / height^2")
        self._editor, self._editing = editor, ""
        self._name = described(QLineEdit(), "Name of the computed column")
        self._name.setMaximumWidth(self.fontMetrics().height() * 9)
        apply = button("Compute", "The column then follows those that it is made of", self._apply)
        self.lay_out("function", "Close", self._name, text_label("="), self.box, apply)
        self._name.returnPressed.connect(self.box.setFocus)
        self.box.submitted.connect(self._apply)
        session.opened.connect(self.hide)

    def open(self, name: str = "") -> None:
        """Show the bar, for a new column or to change the named one's expression."""
        if (project := self._session.project) is not None:
            self._editing = name
            self._name.setText(name or free_name(project.dataset, "computed"))
            self.start(dict(project.computed).get(name, ""))

    def _apply(self) -> None:
        old, name, text = self._editing, self._name.text(), self.box.toPlainText()

        def change(project: Project) -> Project:
            if old not in dict(project.computed):
                return computed.add_computed(project, name, text)
            return rename_column(computed.redefine(project, old, text), old, name)

        def done() -> None:
            self.dismiss()
            if not old:
                self._editor.show_last_column()

        self.attempt("compute a column", change, done)
