"""The response, the predictors and the formula. Every change refits at once."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Slot
from PySide6.QtWidgets import QLineEdit, QWidget

from linreg_gui.data.dataset import Column, Dataset, Kind
from linreg_gui.data.row_labels import counts_rows, labels_rows
from linreg_gui.model.formula.edits import ticking, with_new_response, without_term
from linreg_gui.model.formula.expression import Name, columns_in, label
from linreg_gui.model.spec import ModelSpec
from linreg_gui.project.edits import is_blank
from linreg_gui.project.project import Project
from linreg_gui.ui.model.formula_box import FormulaBox
from linreg_gui.ui.model.options import OptionsPanel
from linreg_gui.ui.model.predictor_list import Entry, PredictorList
from linreg_gui.ui.model.term_menus import (
    ask_interaction,
    column_menu,
    edit_formula,
    is_unwieldy,
    response_menu,
    wants_dummies,
)
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import (
    Choice,
    button,
    check_box,
    column,
    described,
    row,
    text_label,
    tool_button,
)
from linreg_gui.words import quoted

_SEARCH_FROM = 12  # columns


class ModelPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._make_controls()
        layout = column(
            text_label("Response", "heading"),
            row(self.response, self._transform, spacing=2),
            row(text_label("Predictors", "heading"), None, self._all, self._none, spacing=0),
            self._search,
            self.predictors,
            row(self._intercept, None, self._interaction),
            text_label("Formula", "heading"),
            self.formula,
            OptionsPanel(session),
            margins=(12, 10, 12, 8),
        )
        layout.setStretchFactor(self.predictors, 1)
        self.setLayout(layout)
        self.predictors.toggled.connect(self._toggle)
        self.predictors.menu_wanted.connect(self._show_column_menu)
        self._search.textChanged.connect(self._list)
        session.opened.connect(self._search.clear)
        session.changed.connect(self._mirror)

    def _make_controls(self) -> None:
        session = self._session
        self.response = Choice("Response", "The column that you want to explain", self._respond)
        self.response.setPlaceholderText("Choose a column…")
        self._transform = tool_button(
            "function", "Transform the response", "Log, square root and more", self._show_forms
        )
        self._all = button(
            "All", "Tick all the columns listed, but for IDs", self._tick_all, "link"
        )
        self._none = button("None", "Untick all the columns listed", self._untick_all, "link")
        self._search = described(QLineEdit(), "Search columns", "List only the names that match")
        self._search.setPlaceholderText("Search columns")
        self.predictors = PredictorList()
        self._intercept = check_box(
            "Intercept",
            "Without it, the fit is forced through 0",
            lambda on: edit_formula(
                session, "intercept", lambda formula: formula.with_intercept(on)
            ),
        )
        self._interaction = button(
            "Interaction…",
            "Let the effect of one ticked column depend on others",
            partial(ask_interaction, session, self),
            "link",
        )
        self.formula = FormulaBox(session)

    def choose_response(self) -> None:
        self.response.setFocus()
        self.response.showPopup()

    @Slot()
    def _mirror(self) -> None:
        project, spec = self._session.project, self._session.spec
        columns = () if project is None else project.dataset.columns
        texts = {entry.name: entry.name for entry in columns if entry.is_numeric}
        chosen = None if spec is None else columns_in(spec.formula.response)[0]
        if spec is not None and chosen is not None:
            texts[chosen] = label(spec.formula.response)
        self.response.offer(((text, name) for name, text in texts.items()), chosen)
        for control in (self._transform, self._all, self._none, self._intercept, self.predictors):
            control.setEnabled(spec is not None)
        self._interaction.setEnabled(spec is not None and len(spec.formula.predictors) > 1)
        self._intercept.setChecked(spec is None or spec.formula.intercept)
        self._search.setVisible(len(columns) > _SEARCH_FROM or bool(self._search.text()))
        self._list()

    @Slot()
    def _list(self) -> None:
        project = self._session.project
        dataset = Dataset(()) if project is None else project.dataset
        current, scrolled = (
            self.predictors.currentIndex().row(),
            self.predictors.verticalScrollBar(),
        )
        place, items = scrolled.value(), self.predictors.items
        items.show(dataset, self._session.formula, self._search.text().strip().casefold())
        if not self.predictors.currentIndex().isValid() and 0 <= current < len(items.entries):
            self.predictors.setCurrentIndex(items.index(current))
            scrolled.setValue(place)

    def _respond(self, name: str) -> None:
        project, spec = self._session.project, self._session.spec
        if project is None or (spec is not None and spec.formula.response == Name(name)):
            return
        formula = with_new_response(self._session.formula, name)
        changed = (
            ModelSpec.starting(formula, project.dataset)
            if spec is None
            else spec.with_formula(formula)
        )
        self._session.edit("choice of response", replace(project, spec=changed, remedies=()))
        emptied = not formula.terms and (spec is None or bool(spec.formula.terms))
        if emptied and (other := _only_other(project.dataset, name)) is not None:
            edit_formula(self._session, "tick", partial(ticking, names=[other]))

    def _toggle(self, entry: Entry) -> None:
        session = self._session
        if not isinstance(entry, Column):
            edit_formula(session, "untick", partial(without_term, term=entry))
        elif self.predictors.items.is_ticked(entry):
            edit_formula(session, "untick", lambda formula: formula.without_columns([entry.name]))
        elif not is_unwieldy(entry) or wants_dummies(self, entry.name, f"{entry.level_count:,}"):
            edit_formula(session, "tick", partial(ticking, names=[entry.name]))

    def _listed(self) -> list[Column]:
        return [entry for entry in self.predictors.items.entries if isinstance(entry, Column)]

    def _tick_all(self) -> None:
        listed, skipped = self._listed(), list[str]()

        def change(project: Project) -> Project:
            if (spec := project.spec) is None:
                return project
            usable = [c for c in listed if not _is_label(c) and c.name != spec.counts]
            usable = [entry for entry in usable if not counts_rows(entry)] or usable
            names = [entry.name for entry in usable if entry.name in project.dataset]
            ticked = spec.with_formula(ticking(spec.formula, names))
            used = set(ticked.formula.predictors)
            skipped[:] = [entry.name for entry in listed if entry.name not in {*used, spec.counts}]
            return project if ticked == spec else replace(project, spec=ticked)

        def done() -> None:
            if skipped:
                self._session.tell(f"Left unticked, as labels of the rows: {quoted(skipped)}.")

        self._session.edit_in_worker("tick all", change, done)

    def _untick_all(self) -> None:
        names = [entry.name for entry in self._listed()]
        edit_formula(self._session, "untick all", lambda formula: formula.without_columns(names))

    def _show_forms(self) -> None:
        corner = self._transform.mapToGlobal(self._transform.rect().bottomLeft())
        response_menu(self._session, self).popup(corner)

    def _show_column_menu(self, column: Column, at: QPoint) -> None:
        column_menu(self._session, self, column).popup(at)


def _is_label(column: Column) -> bool:
    return is_unwieldy(column) or labels_rows(column)


def _only_other(dataset: Dataset, response: str) -> str | None:
    """The one column of numbers that could explain the response, if there is nothing else."""
    if len(dataset.columns) > _SEARCH_FROM:
        return None
    others = [other for other in dataset.columns if other.name != response and not is_blank(other)]
    others = [other for other in others if not _is_label(other)]
    return others[0].name if [other.kind for other in others] == [Kind.NUMBER] else None
