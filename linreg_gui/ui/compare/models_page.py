"""The kept models and the present one, side by side."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from linreg_gui.errors import LinregError
from linreg_gui.present.compare.tables import cautions, optimism, side_by_side, verdict
from linreg_gui.present.table import Table
from linreg_gui.progress import Cancelled
from linreg_gui.project.choosing import FitOf, compare_models, models_of, share_rows
from linreg_gui.project.project import Project
from linreg_gui.stats.result import Fit
from linreg_gui.ui.compare.model_list import ModelList
from linreg_gui.ui.panes import ProjectPane, page_layout
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.banners import Banners
from linreg_gui.ui.widgets.basic import column
from linreg_gui.ui.widgets.controls import Banner, Offer
from linreg_gui.ui.widgets.tables import TableCard

_ALONE = "Keep this model, then change the predictors or the method to see the two side by side."


@dataclass(frozen=True, eq=False)
class Shown:
    tables: list[Table]
    caution: str
    news: str
    can_refit: bool
    refitted: bool


def fitter(session: Session, project: Project) -> FitOf | None:
    """Give what fits any of the project's models, or None while the present one is being fitted."""
    fits, failure = session.fits, session.failure
    if project.spec is not None and session.fit is None and failure is None:
        return None

    def fit_of(model: Project) -> Fit:
        if failure is not None and model.key == project.key:
            raise LinregError(str(failure) or "Its fit was cancelled.")
        return fits.fit(model)

    return fit_of


def rows_offer(session: Session, common: bool) -> Offer:
    """Offer to compare on the common rows, or not. The models themselves keep their own rows."""

    def choose() -> None:
        if session.project is not None:
            session.edit("choose the rows to compare", replace(session.project, common_rows=common))

    return "Refit on the common rows" if common else "Use each model's own rows", choose


class ModelsPage(ProjectPane[Shown]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Comparing")
        self._caution, self._news = Banner(), Banner()
        self._cards = [TableCard(session, whole=16) for _ in range(3)]
        self.body.setLayout(
            column(Banners(self._caution, self._news), *self._cards, None, spacing=10)
        )
        self.setLayout(page_layout(ModelList(session), self.content))

    def inputs(self, project: Project) -> Hashable:
        models = tuple((name, model.key) for name, model in models_of(project).items())
        cancelled = isinstance(self.session.failure, Cancelled)
        return (models, project.common_rows, cancelled) if models else None

    def job(self, project: Project) -> Callable[[], Shown] | None:
        fit_of = fitter(self.session, project)
        if fit_of is None:
            return None

        def work() -> Shown:
            found = compare_models(project, fit_of, project.common_rows)
            news = verdict(found) + optimism(project) if len(models_of(project)) > 1 else [_ALONE]
            caution = " ".join(cautions(found))
            can_refit = not found.same_rows and share_rows([entry.fit for entry in found.entries])
            return Shown(side_by_side(found), caution, " ".join(news), can_refit, found.refitted)

        return work

    def present(self, result: Shown) -> None:
        refit, back = rows_offer(self.session, True), rows_offer(self.session, False)
        self._caution.say(result.caution, "caution", [refit] if result.can_refit else [])
        self._news.say(result.news, "note", [back] if result.refitted else [])
        for index, card in enumerate(self._cards):
            card.setVisible(index < len(result.tables))
            if index < len(result.tables):
                card.show_table(result.tables[index])
