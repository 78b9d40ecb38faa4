"""The table for a paper: of the models, the groups or the correlations, as it will be printed."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QTextBrowser

from linreg_gui.errors import LinregError
from linreg_gui.export.grid.latex import grid_latex
from linreg_gui.export.grid.save import GRID_FORMATS, save_grid
from linreg_gui.export.grid.text import grid_markdown, grid_page, grid_tsv
from linreg_gui.formats import dialog_kinds
from linreg_gui.present.publish.descriptives import descriptive_grid
from linreg_gui.present.publish.grid import Grid
from linreg_gui.present.publish.model_table import MAX_MODELS, model_grid, term_choices
from linreg_gui.project.by_group import is_split, labelled_fits
from linreg_gui.project.choosing import FitOf, fit_models, numbered_models, share_rows
from linreg_gui.project.project import Project
from linreg_gui.stats.selection.comparison import uncommon_rows
from linreg_gui.ui.compare.models_page import ModelsPage, fitter, rows_offer
from linreg_gui.ui.compare.paper_controls import StyleControls
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.panes import ProjectPane
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import (
    Choice,
    add_action,
    button,
    column,
    described,
    passing_menu,
    pop_up_under,
    row,
    tool_button,
    with_role,
)
from linreg_gui.ui.widgets.controls import Banner
from linreg_gui.ui.widgets.pickers import pick_to_save

_PREVIEW_CELLS = 450  # more would hold up the window while Qt lays them out


class Kind(Enum):
    MODELS = "Models"
    GROUPS = "Groups or responses"
    DESCRIPTIVES = "Means and correlations"


@dataclass(frozen=True, eq=False)
class Printed:
    grid: Grid
    preview: str
    terms: dict[str, str]
    caution: str
    can_refit: bool


class PaperPage(ProjectPane[Printed]):
    def __init__(self, session: Session, models: ModelsPage) -> None:
        super().__init__(session, "Setting the table")
        self._models, self._asked_kind = models, Kind.MODELS
        self._grid: Grid | None = None
        self._copying = Lane(session.jobs, self)
        self._kind = Choice("Table of", "What the table is of", self._show_kind)
        self._kind.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self._controls, self._caution = StyleControls(session), Banner()
        copy = button("Copy", "Copy the table, to paste into Word", self._copy_table, icon="copy")
        self._more = tool_button("more", "Copy as", "Copy as LaTeX or Markdown", self._offer_copies)
        tip = "Save the table as Word, LaTeX, HTML or Markdown"
        self._outputs = copy, self._more, button("Save table…", tip, self._save, "primary", "save")
        self.preview = with_role(described(QTextBrowser(), "Preview of the table"), "paper")
        self.preview.setToolTip("")
        self.preview.document().setDocumentMargin(12)
        self.body.setLayout(column(self._caution, self.preview))
        top = row(self._kind, self._controls.title, *self._outputs)
        top.setStretch(1, 1)
        layout = column(top, self._controls, self.content, margins=(12, 2, 12, 8))
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def inputs(self, project: Project) -> Hashable:
        if (models := self._models.inputs(project)) is None:
            return None
        titles = tuple((each.label, each.unit) for each in project.dataset.columns)
        return models, project.table_style, project.split, self._kind_for(project), titles

    def start(self) -> None:
        self._enable(False)
        if (project := self.session.project) is not None:
            kinds = (kind for kind in Kind if kind is not Kind.GROUPS or is_split(project))
            self._kind.offer(((kind.value, kind) for kind in kinds), self._kind_for(project))
            self._controls.show_style(project.table_style)
            self._controls.suit(self._kind.value is not Kind.DESCRIPTIVES)
        super().start()

    def job(self, project: Project) -> Callable[[], Printed] | None:
        if (fit_of := fitter(self.session, project)) is None:
            return None
        return partial(_printed, project, self._kind_for(project), fit_of)

    def present(self, result: Printed) -> None:
        self._grid, self._controls.terms = result.grid, result.terms
        offers = [rows_offer(self.session, True)] if result.can_refit else []
        self._caution.say(result.caution, "caution", offers)
        place = self.preview.verticalScrollBar().value()
        self.preview.setHtml(result.preview)
        self.preview.verticalScrollBar().setValue(place)
        self._enable(True)

    def _kind_for(self, project: Project) -> Kind:
        is_gone = self._asked_kind is Kind.GROUPS and not is_split(project)
        return Kind.MODELS if is_gone else self._asked_kind

    def _show_kind(self, kind: Kind) -> None:
        self._asked_kind = kind
        self.follow()

    def _enable(self, enabled: bool) -> None:
        for output in self._outputs:
            output.setEnabled(enabled)

    def _offer_copies(self) -> None:
        menu = passing_menu(self)
        add_action(menu, "Copy as LaTeX", partial(self._copy, grid_latex))
        add_action(menu, "Copy as Markdown", partial(self._copy, grid_markdown))
        pop_up_under(self._more, menu)

    def _copy_table(self) -> None:
        self._copy(grid_tsv, grid_page)

    def _copy(self, text: Callable[[Grid], str], html: Callable[[Grid], str] | None = None) -> None:
        def done(written: tuple[str, str | None]) -> None:
            content = QMimeData()
            content.setText(written[0])
            if written[1] is not None:
                content.setHtml(written[1])
            QGuiApplication.clipboard().setMimeData(content)
            self.session.tell("Copied the table.")

        if (grid := self._grid) is not None:
            self._copying.run("Copying", lambda: (text(grid), html(grid) if html else None), done)

    def _save(self) -> None:
        grid, kinds = self._grid, dialog_kinds(GRID_FORMATS)
        if grid is not None and (path := pick_to_save(self, "Save the table", grid.title, kinds)):
            self.session.save(path, partial(save_grid, grid, path))


def _printed(project: Project, kind: Kind, fit_of: FitOf) -> Printed:
    style, cautions, can_refit = project.table_style, [], False
    if kind is Kind.DESCRIPTIVES:
        fits = {"": fit_of(project)}
    elif kind is Kind.GROUPS:
        fits = labelled_fits(project, MAX_MODELS)
        if len(fits) == MAX_MODELS:
            cautions.append(f"A table holds the first {MAX_MODELS} fits at most.")
    else:
        fits, failures, _ = fit_models(numbered_models(project), fit_of, project.common_rows)
        cautions += (f"{name} cannot be fitted. {why}" for name, why in failures.items())
        can_refit = share_rows(fits.values()) and len(uncommon_rows(list(fits.values()))) > 0
        if can_refit:
            cautions.append("The models use different rows, so R² cannot be compared.")
    if not fits:
        raise LinregError(" ".join(cautions) or "No group could be fitted. Try a smaller model.")
    is_described = kind is Kind.DESCRIPTIVES
    grid = descriptive_grid(fits[""], style) if is_described else model_grid(fits, style)
    if len(grid.lines) > (most := _PREVIEW_CELLS // len(grid.headings)):
        cautions.append(f"The preview stops at line {most}. A copy has all {len(grid.lines):,}.")
    preview = grid_page(replace(grid, lines=grid.lines[:most]))
    terms = term_choices(list(fits.values()), style)
    return Printed(grid, preview, terms, " ".join(cautions), can_refit)
