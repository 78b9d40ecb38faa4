"""The response, the predictors and the formula. Every change refits at once."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Slot
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QWidget

from linreg_gui.data.dataset import Column, Dataset, Kind
from linreg_gui.data.row_labels import counts_rows, labels_rows
from linreg_gui.model.formula.edits import ticking, with_new_response, without_term
from linreg_gui.model.formula.expression import Name, columns_in, label
from linreg_gui.model.formula.formula import Formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.project.editing.edits import is_blank
from linreg_gui.project.project import Project
from linreg_gui.project.series import with_date_ticked
from linreg_gui.ui.model.formula_box import FormulaBox
from linreg_gui.ui.model.interaction_dialog import ask_interaction
from linreg_gui.ui.model.options import OptionsPanel
from linreg_gui.ui.model.predictor_list import Entry, PredictorList, entries_of, matching
from linreg_gui.ui.model.term_menus import (
    add_many_levels,
    column_menu,
    edit_formula,
    is_unwieldy,
    response_menu,
)
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import (
    Choice,
    button,
    check_box,
    column,
    described,
    panel,
    pop_up_under,
    row,
    text_label,
    tool_button,
)
from linreg_gui.ui.widgets.controls import Section
from linreg_gui.words import quoted

_SEARCH_FROM = 12  # columns


class ModelPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._make_controls()
        tip = "Type the model, as in y ~ log(x) + group (Ctrl+L)"
        self._formula_section = Section("Formula", tip, self.formula)
        self._extras = panel(row(self._intercept, None, self._interaction, margins=(6, 0, 0, 0)))
        self._others_heading = panel(_heading("Other columns", self._all))
        layout = column(
            text_label("Response", "heading"),
            row(self.response, self._transform, spacing=2),
            _heading("In the model", self._none),
            self._empty,
            self.used,
            self._extras,
            self._others_heading,
            self._search,
            self.others,
            None,
            self._formula_section,
            self.options,
            spacing=4,
            margins=(12, 10, 12, 8),
        )
        layout.setStretchFactor(self.used, 4000)
        layout.setStretchFactor(self.others, 1000)
        self.setLayout(layout)
        self.used.toggled.connect(self._untick)
        self.others.toggled.connect(self._tick)
        for listing in (self.used, self.others):
            listing.menu_wanted.connect(self._show_column_menu)
        self._search.textChanged.connect(self._list)
        self._search.returnPressed.connect(self._tick_first_match)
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
        self._search = described(
            QLineEdit(), "Search columns", "List only the names that match. Enter ticks the first"
        )
        self._search.setPlaceholderText("Search columns")
        self._search.setClearButtonEnabled(True)
        self._empty = text_label(role="muted", wrap=True)
        self.used = PredictorList("In the model", ticked=True)
        self.others = PredictorList("Other columns", ticked=False)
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
        self.formula, self.options = FormulaBox(session), OptionsPanel(session)

    def choose_response(self) -> None:
        self.response.setFocus()
        self.response.showPopup()

    def focus_predictors(self) -> None:
        (self.used if self.others.isHidden() else self.others).setFocus()

    def focus_formula(self) -> None:
        self._formula_section.unfold(True)
        self.formula.edit.setFocus()

    @Slot()
    def _mirror(self) -> None:
        project, spec = self._session.project, self._session.spec
        columns = () if project is None else project.dataset.columns
        texts = {entry.name: entry.name for entry in columns if entry.is_numeric}
        chosen = None if spec is None else columns_in(spec.formula.response)[0]
        if spec is not None and chosen is not None:
            texts[chosen] = label(spec.formula.response)
        self.response.offer(((text, name) for name, text in texts.items()), chosen)
        for control in (self._transform, self._all, self._extras, self.others):
            control.setEnabled(spec is not None)
        self._interaction.setVisible(spec is not None and len(spec.formula.predictors) > 1)
        self._intercept.setChecked(spec is None or spec.formula.intercept)
        self._intercept.setEnabled(spec is not None and not spec.formula.absorbed)
        self._search.setVisible(len(columns) > _SEARCH_FROM or bool(self._search.text()))
        self._list()

    @Slot()
    def _list(self) -> None:
        project, formula = self._session.project, self._session.formula
        used, others = entries_of(Dataset(()) if project is None else project.dataset, formula)
        search = self._search.text().strip().casefold()
        had_focus = self.used.hasFocus() or self.others.hasFocus()
        is_long = len(used) > _SEARCH_FROM  # a short model stays in view during a search
        self.used.show_entries(matching(used, search) if is_long else used, formula, len(used))
        self.others.show_entries(matching(others, search), None, len(others))
        self._empty.setText("Tick the predictors below." if formula else "First choose a response.")
        self._empty.setVisible(not used)
        for widget in (self.used, self._none):
            widget.setVisible(bool(used))
        for part in (self.others, self._others_heading):
            part.setVisible(bool(others))
        if had_focus and not (used and others):
            self.focus_predictors()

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

    def _tick(self, entry: Column) -> None:
        tick = partial(ticking, names=[entry.name])
        if is_unwieldy(entry):
            add_many_levels(self._session, self, entry, f"{entry.level_count:,}", tick)
        elif entry.kind is Kind.DATE:
            self._session.edit_in_worker("tick", partial(with_date_ticked, name=entry.name))
        else:
            edit_formula(self._session, "tick", tick)

    def _tick_first_match(self) -> None:
        """Tick the column of that name, or else the first listed, and be ready for the next."""
        typed, listed = self._search.text().strip().casefold(), _listed(self.others)
        if typed and listed and self.others.isEnabled():
            self._search.clear()
            self._tick(min(listed, key=lambda entry: entry.name.casefold() != typed))

    def _untick(self, entry: Entry) -> None:
        if isinstance(entry, Column):
            change = partial(Formula.without_columns, names=[entry.name])
        else:
            change = partial(without_term, term=entry)
        edit_formula(self._session, "untick", change)

    def _tick_all(self) -> None:
        listed, skipped = _listed(self.others), list[str]()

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
        names = [entry.name for entry in _listed(self.used)]
        edit_formula(self._session, "untick all", lambda formula: formula.without_columns(names))

    def _show_forms(self) -> None:
        pop_up_under(self._transform, response_menu(self._session, self))

    def _show_column_menu(self, column: Column, at: QPoint) -> None:
        column_menu(self._session, self, column).popup(at)


def _heading(text: str, action: QWidget) -> QBoxLayout:
    return row(text_label(text, "heading"), None, action, spacing=0, margins=(0, 8, 0, 0))


def _listed(listing: PredictorList) -> list[Column]:
    return [entry for entry in listing.items.entries if isinstance(entry, Column)]


def _is_label(column: Column) -> bool:
    return is_unwieldy(column) or labels_rows(column)


def _only_other(dataset: Dataset, response: str) -> str | None:
    """Find the one column of numbers that could explain the response, if there is nothing else."""
    if len(dataset.columns) > _SEARCH_FROM:
        return None
    others = [other for other in dataset.columns if other.name != response and not is_blank(other)]
    others = [other for other in others if not _is_label(other)]
    return others[0].name if [other.kind for other in others] == [Kind.NUMBER] else None
