"""The controls that vary the present question. Each appears only when the model gives it a use."""

from msgspec.structs import replace
from PySide6.QtCore import QTimer, Signal, Slot
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QSizePolicy, QWidget

from linreg_gui.model.design import Design
from linreg_gui.model.formula.statements import typed_name
from linreg_gui.present.effects import topics
from linreg_gui.stats.questions.adjust import ADJUSTERS
from linreg_gui.stats.questions.question import (
    Adjustment,
    At,
    Hypothesis,
    Importance,
    Means,
    Pairs,
    Question,
    Slope,
    split_values,
)
from linreg_gui.ui.widgets.basic import Choice, described, panel, row
from linreg_gui.ui.widgets.expression_edit import ExpressionEdit
from linreg_gui.ui.widgets.segments import Segments

_VIEWS = {
    "Means": "Each level's mean, adjusted for the other predictors",
    "Differences": "The difference between each pair of levels",
    "Slope": "How the prediction changes per unit, averaged over the rows",
    "Johnson-Neyman": "The values of another number at which this effect is clear of 0",
    "Type II": "Test each term after the terms that do not contain it",
    "Type III": "Test each term after all the others, as SPSS and SAS do",
}
_ADJUST = {Adjustment.NONE: "Unadjusted"}
_TEST_TIP = (
    "A statement about the coefficients, such as a = 2*b. Separate several with commas to test "
    "them together. Names are completed as you type."
)
_PAUSE = 700  # ms of no typing after which a test is tried


class QuestionBar(QWidget):
    asked = Signal(object)

    def __init__(self, first: QWidget) -> None:
        super().__init__()
        self._question: Question = Importance()
        self._views: dict[str, Question] = {}
        self._segments = Segments(list(_VIEWS.items()), self._choose_view)
        self._where = Choice("Where", "What the answer is given for", self.asked.emit)
        self._where.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        tip = "Values to answer at, with commas between. Left empty, the mean and 1 SD either side."
        self._values = described(QLineEdit(placeholderText="mean ± 1 SD"), "At values", tip)
        self._values.editingFinished.connect(self._type_values)
        self._segments.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self._adjust = Choice("Adjustment", "How to allow for comparing every pair", self._readjust)
        self._adjust.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.statement = ExpressionEdit("Statement to test", _TEST_TIP, lines=1, max_lines=3)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self.statement.edited.connect(self._pause.start)
        for signal in (self.statement.submitted, self._pause.timeout):
            signal.connect(self._type_statement)
        self._details = panel(row(self._where, self._values, self._adjust, None))
        kind = row(first, self._segments, self.statement)
        kind.addStretch(0)
        kind.setStretch(2, 1)
        self._box = row(kind, self._details)
        self._box.setStretch(1, 1)
        self.setLayout(self._box)

    def stack(self, stacked: bool) -> None:
        """Set the controls in two rows, or in one."""
        ways, line = QBoxLayout.Direction, self.fontMetrics().height()
        self._where.setMaximumWidth(12 * line)
        self._values.setMaximumWidth(7 * line)
        self._box.setDirection(ways.TopToBottom if stacked else ways.LeftToRight)

    def show_question(self, design: Design, question: Question) -> None:
        self._question, self._views = question, dict(topics.views(design, question))
        for at, (name, segment) in enumerate(zip(_VIEWS, self._segments.buttons, strict=True)):
            segment.setVisible(name in self._views)
            if self._views.get(name) == question:
                self._segments.show_index(at)
        self._segments.setVisible(len(self._views) > 1)
        conditions = topics.conditions(design, question)
        self._where.offer(conditions, question)
        self._where.setVisible(len(conditions) > 1)
        typed = topics.typed_values(design, question)
        self._values.setVisible(typed is not None)
        if typed is not None and split_values(self._values.text()) != typed.values:
            self._values.setText(
                ("; " if "," in "".join(typed.values) else ", ").join(typed.values)
            )
        focus = topics.subject(design, question)
        has_family = focus is not None and len(design.levels_of(focus) or ()) > 2
        self._adjust.setVisible(isinstance(question, Pairs) and has_family)
        if isinstance(question, Pairs):
            options = ((_ADJUST.get(key, way.label), key) for key, way in ADJUSTERS.items())
            self._adjust.offer(options, question.adjust)
        self.statement.setVisible(isinstance(question, Hypothesis))
        if isinstance(question, Hypothesis):
            self._show_statement(design, question)
        details = self._where, self._values, self._adjust
        self._details.setVisible(not all(control.isHidden() for control in details))

    def _show_statement(self, design: Design, question: Hypothesis) -> None:
        names = design.names[bool(design.formula.absorbed) :]
        self.statement.set_columns(names, typed_name)
        slopes = [typed_name(name) for name in design.names[design.formula.intercept :][-2:]]
        self.statement.setPlaceholderText("such as " + " = ".join([*slopes, "0"][:2]))
        if not self._pause.isActive():
            self.statement.show_text(question.text)

    def _choose_view(self, index: int) -> None:
        self.asked.emit(self._views[list(_VIEWS)[index]])

    def _readjust(self, adjust: Adjustment) -> None:
        self.asked.emit(replace(self._question, adjust=adjust))

    @Slot()
    def _type_values(self) -> None:
        if (
            isinstance(question := self._question, Means | Pairs | Slope)
            and self._values.isModified()
        ):
            self._values.setModified(False)
            at = At(question.at[0].predictor, split_values(self._values.text()))
            self.asked.emit(replace(question, at=(at,)))

    @Slot()
    def _type_statement(self) -> None:
        self._pause.stop()
        if isinstance(self._question, Hypothesis):
            self.asked.emit(Hypothesis(self.statement.toPlainText()))
