"""The dialog in which a report's length, sections, title and subject are chosen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Slot
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFormLayout, QGridLayout, QLineEdit, QPlainTextEdit, QWidget

from linreg_gui.export.report.answers import Asked
from linreg_gui.export.report.content import usual_title
from linreg_gui.export.report.sections import SECTIONS, chosen_sections
from linreg_gui.export.report.summary import results_paragraph
from linreg_gui.project.project import Project
from linreg_gui.project.publishing import Length, ReportOptions
from linreg_gui.stats.questions.predictors import foci, name_of, text_of
from linreg_gui.stats.result import Fit
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import (
    Choice,
    button,
    check_box,
    column,
    described,
    row,
    text_label,
)
from linreg_gui.ui.widgets.dialog import Dialog

_LENGTHS = {
    "Brief: one page": Length.BRIEF,
    "Standard: up to three pages": Length.STANDARD,
    "Full record: every table and plot": Length.FULL,
}


class ReportDialog(Dialog):
    """Keeps the choices in the project when it is confirmed, and then calls `save`."""

    def __init__(
        self, parent: QWidget, session: Session, asked: Asked, save: Callable[[], object]
    ) -> None:
        super().__init__(parent, "Report options", "Save report…", "Keep these choices, and save")
        project, fit = session.project, session.fit
        assert project is not None and fit is not None
        self._session, self._lane, options = session, Lane(session.jobs, self), project.report
        self._write = partial(_paragraph, project, fit, asked)
        self._length = Choice("Length", "How much each section holds", self._tick_for)
        self._length.offer(_LENGTHS.items(), options.length)
        self._about = Choice("About", "The predictor of the finding", lambda _: self._rewrite())
        offered = {text_of(focus): name_of(focus) for focus in foci(fit.model.design)}
        self._about.offer(
            [("The predictor that matters most", ""), *((n, text) for text, n in offered.items())],
            options.about if options.about in offered else "",
        )
        self._title = described(QLineEdit(options.title), "Title")
        self._title.setPlaceholderText(usual_title(project, fit))
        self._author = described(QLineEdit(options.author), "Author")
        self._notes = described(QPlainTextEdit(), "Notes", "They follow the summary")
        self._notes.setPlainText(options.notes)
        self._notes.setFixedHeight(self.fontMetrics().height() * 4)
        self._ticks = {
            kind.title: check_box(kind.title, kind.tip, lambda _: self._check())
            for kind in SECTIONS
        }
        self._text = described(QPlainTextEdit(readOnly=True), "Results paragraph")
        self._copy = button("Copy paragraph", "Copy it, to paste into a paper", self._copy_text)
        self._lay_out(button("Keep", "Keep these choices without saving a report", self._keep))
        self._show_sections(options)
        self._rewrite()
        self.accepted.connect(self._commit)
        self.accepted.connect(save)
        self.finished.connect(lambda: self._lane.cancel())

    def _lay_out(self, keep: QWidget) -> None:
        ticks, form = QGridLayout(), QFormLayout()
        for at, tick in enumerate(self._ticks.values()):
            ticks.addWidget(tick, at // 5, at % 5)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("Length", self._length)
        form.addRow("Sections", ticks)
        for field in (self._title, self._author, self._notes, self._about):
            form.addRow(field.accessibleName(), field)
        for text in (self._notes, self._text):
            text.setTabChangesFocus(True)
        self.buttons.insertWidget(2, keep)
        heading = row(text_label("Results paragraph"), None, self._copy)
        self.setLayout(column(form, heading, self._text, self.buttons, spacing=8, margins=14))
        self.resize(self.fontMetrics().height() * 50, self.fontMetrics().height() * 36)

    def _options(self) -> ReportOptions:
        length = self._length.value
        ticked = tuple(title for title, tick in self._ticks.items() if tick.isChecked())
        usual = tuple(kind.title for kind in chosen_sections(ReportOptions(length)))
        return ReportOptions(
            length,
            None if ticked == usual else ticked,
            self._title.text().strip(),
            self._author.text().strip(),
            self._notes.toPlainText().strip(),
            self._about.value,
        )

    def _tick_for(self, length: Length) -> None:
        self._show_sections(ReportOptions(length))

    def _show_sections(self, options: ReportOptions) -> None:
        chosen = chosen_sections(options)
        for kind in SECTIONS:
            self._ticks[kind.title].setChecked(kind in chosen)
        self._check()

    def _check(self) -> None:
        self.confirm.setEnabled(any(tick.isChecked() for tick in self._ticks.values()))

    def _rewrite(self) -> None:
        def done(text: str) -> None:
            self._text.setPlainText(text)
            self._copy.setEnabled(True)

        self._copy.setEnabled(False)
        self._text.setPlainText("Writing…")
        work = partial(self._write, self._options())
        self._lane.run("Writing", work, done, lambda error: self._text.setPlainText(str(error)))

    def _copy_text(self) -> None:
        QGuiApplication.clipboard().setText(self._text.toPlainText())
        self._session.tell("Copied the results paragraph.")

    def _keep(self) -> None:
        self._commit()
        self.reject()

    @Slot()
    def _commit(self) -> None:
        project, options = self._session.project, self._options()
        if project is not None and options != project.report:
            self._session.edit("change the report's options", replace(project, report=options))


def _paragraph(project: Project, fit: Fit, asked: Asked, options: ReportOptions) -> str:
    return results_paragraph(replace(project, report=options), fit, asked)
