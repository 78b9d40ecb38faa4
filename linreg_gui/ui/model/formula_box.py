"""The formula, which mirrors the ticks and refits as it is typed."""

from PySide6.QtCore import QEvent, QObject, QTimer, Slot
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QApplication, QWidget

from linreg_gui.errors import FormulaError
from linreg_gui.model.formula.edits import brief_text
from linreg_gui.model.formula.expression import Expr
from linreg_gui.model.formula.formula import Formula
from linreg_gui.model.formula.parser import parse_with_responses
from linreg_gui.model.spec import ModelSpec
from linreg_gui.project.by_group import responses_of, with_responses
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import column, text_label
from linreg_gui.ui.widgets.expression_edit import ExpressionEdit

_TIP = (
    "The model in R's syntax, such as y ~ log(x) + group.\n"
    "a:b is an interaction, a * b is a + b + a:b, a dot is every other column, "
    "and - 1 removes the intercept.\ncbind(a, b) ~ x fits each of several responses."
)
_PAUSE = 700  # ms of no typing after which the formula is tried


class FormulaBox(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: tuple[Formula | None, tuple[str, ...], tuple[Expr, ...]] | None = None
        self._typing = False  # the last edit came from here, so the next joins it in undo
        self.edit = ExpressionEdit("Formula", _TIP, lines=2, max_lines=9)
        self.edit.setPlaceholderText("y ~ x + z")
        self._mistake = text_label(role="bad", wrap=True)
        self._mistake.hide()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self.setLayout(column(self.edit, self._mistake, spacing=3))
        self.edit.edited.connect(self._pause.start)
        self.edit.submitted.connect(self._submit)
        self.edit.installEventFilter(self)
        self._pause.timeout.connect(self._apply)
        session.changed.connect(self._mirror)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        left = isinstance(event, QFocusEvent) and event.lostFocus() and self._pause.isActive()
        if left and QApplication.activePopupWidget() is None:
            self._apply()
        return False

    @Slot()
    def _mirror(self) -> None:
        project = self._session.project
        names, responses = (project.dataset.names, responses_of(project)) if project else ((), ())
        now = self._session.formula, names, responses
        if now != self._shown:
            self._shown, self._typing = now, False
            self._pause.stop()
            self._mistake.hide()
            self.edit.set_columns(now[1])
            self.edit.show_text("" if now[0] is None else brief_text(now[0], names, responses))

    @Slot()
    def _submit(self) -> None:
        if self._apply():
            self._shown = None
            self._mirror()
            self.edit.moveCursor(self.edit.textCursor().MoveOperation.End)
            if (project := self._session.project) is not None and responses_of(project):
                self._session.tab_wanted.emit("Compare")

    @Slot()
    def _apply(self) -> bool:
        self._pause.stop()
        project, text = self._session.project, self.edit.toPlainText()
        self._mistake.hide()
        self.edit.point_at(None)
        if project is None or not text.strip():
            return True
        try:
            counts = (project.spec or project.dataset).counts
            formula, responses = parse_with_responses(text, project.dataset.names, counts)
        except FormulaError as mistake:
            self.edit.point_at(mistake)
            self._mistake.setText(str(mistake))
            self._mistake.show()
            return False
        if project.spec is not None and project.spec.formula.response in responses:
            formula = formula.with_response(project.spec.formula.response)
        spec = (
            ModelSpec.starting(formula, project.dataset)
            if project.spec is None
            else project.spec.with_formula(formula)
        )
        changed = with_responses(project.with_spec(spec), responses)
        self._shown = formula, project.dataset.names, responses_of(changed)
        if (changed.spec, changed.split) != (project.spec, project.split):
            self._session.edit("formula change", changed, merge=self._typing)
        self._typing = True
        return True
