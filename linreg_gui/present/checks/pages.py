"""What the Checks tab shows on each of its pages."""

from collections.abc import Sequence
from dataclasses import dataclass

from linreg_gui.advice.case import Case
from linreg_gui.advice.collinearity.vifs import vifs
from linreg_gui.advice.finding import Check, Finding, Verdict
from linreg_gui.advice.judged import Unjudgeable, judged, set_aside
from linreg_gui.advice.review import no_residuals
from linreg_gui.advice.sensitivity import sensitivity
from linreg_gui.model.formula.expression import Expr
from linreg_gui.present.checks import figures as plots
from linreg_gui.present.checks.influence import (
    cook_figure,
    inflation_figure,
    leverage_figure,
    pair_figure,
)
from linreg_gui.present.checks.residuals import Residuals
from linreg_gui.present.checks.sensitivity import sensitivity_figure, sensitivity_table
from linreg_gui.present.checks.shape import histogram_figure, quantile_figure
from linreg_gui.present.checks.tables import evidence_table, influential_table
from linreg_gui.present.figure import Figure
from linreg_gui.present.fit.tables import residual_test_table
from linreg_gui.present.table import Table
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.result import Fit

_JUDGED_BY = "The checks judge the least-squares fit of the same model."
_NO_TESTS = (
    "These tests need an unweighted least-squares fit with some scatter left over. "
    "The other pages judge this fit."
)
_CENTRING = (
    "Powers and interactions overlap with their own parts, which is harmless but makes their "
    "estimates hard to read. Centring parts them, and leaves the fit as it is."
)
_HOW_TO_DECLARE = (
    "If the rows follow each other in time or fall into groups, set Time order or Cluster by "
    "under “Method, errors”."
)


@dataclass(frozen=True, eq=False)
class Page:
    figures: Sequence[Figure] = ()
    tables: Sequence[Table] = ()
    finding: Finding | None = None
    predictors: tuple[Expr, ...] = ()  # that the second plot can be drawn against
    against: Expr | None = None
    note: str = ""
    headline: str = ""  # the upshot, for a page that has no finding


def overview_page(fit: Fit) -> Page:
    residuals = Residuals.of(fit)
    if residuals is None:
        return Page(note=_why_empty(fit))
    return Page(plots.overview_figures(residuals), note=_whose(fit, residuals))


def sensitivity_page(fit: Fit, findings: Sequence[Finding]) -> Page:
    flagged = next(each.rows for each in findings if each.check is Check.INFLUENCE)
    residuals = Residuals.of(fit)
    found = sensitivity(fit, flagged) if residuals and residuals.fit.is_least_squares else None
    if residuals is None or found is None:
        return Page(note=_why_empty(fit))
    figure, table = sensitivity_figure(fit, found), sensitivity_table(fit, found, findings)
    return Page([figure], [table], note=_whose(fit, residuals), headline=table.note)


def classical_tests_page(fit: Fit) -> Page:
    table = residual_test_table(fit)
    return Page(note=_NO_TESTS) if table is None else Page(tables=[table])


def check_page(fit: Fit, finding: Finding, against: Expr | None = None) -> Page:
    """Make a check's page, against the predictor that the user chose or else the one at fault."""
    residuals, tables = Residuals.of(fit), [evidence_table(finding)]
    if finding.check is Check.COLLINEARITY:
        note = _CENTRING if finding.verdict is Verdict.FINE and finding.remedies else ""
        return Page(_collinearity_figures(fit), list(filter(None, tables)), finding, note=note)
    if residuals is None:
        return Page(finding=finding)
    by_predictor = finding.check in (Check.LINEARITY, Check.EQUAL_VARIANCE)
    predictors = residuals.case.predictors if by_predictor else ()
    wishes = (against, finding.culprit, *predictors)
    against = next((each for each in wishes if each in predictors), None)
    if finding.check is Check.INFLUENCE and residuals.has_influence:
        found = sensitivity(fit, finding.rows) if len(finding.rows) else None
        matter = None if found is None else sensitivity_table(fit, found)
        tables = [influential_table(residuals.fit), matter, *tables]
    figures = check_figures(residuals, finding, against)
    shown = [each for each in tables if each is not None]
    note = _whose(fit, residuals)
    if finding.check is Check.INDEPENDENCE and not (fit.spec.is_sequence or fit.spec.cluster):
        note = f"{_HOW_TO_DECLARE} {note}".strip()
    return Page(figures, shown, finding, predictors, against, note)


def check_figures(residuals: Residuals, finding: Finding, against: Expr | None) -> list[Figure]:
    """Draw the plots for a check of the residuals."""
    spec, check = residuals.fit.spec, finding.check
    if finding.partner is not None and against == finding.culprit:
        split = plots.split_figure(residuals, against, finding.partner)
        return [plots.residual_figure(residuals), split]
    if check in (Check.LINEARITY, Check.EQUAL_VARIANCE):
        draw = plots.residual_figure if check is Check.LINEARITY else plots.spread_figure
        if against is not None and len(residuals.case.predictors) == 1:
            # The fitted values would only repeat it.
            return [
                make(residuals, against) for make in dict.fromkeys((plots.residual_figure, draw))
            ]
        return [draw(residuals, each) for each in dict.fromkeys((None, against))]
    if check is Check.NORMALITY:
        return [quantile_figure(residuals), histogram_figure(residuals)]
    if check is Check.INFLUENCE:
        makers = (leverage_figure, cook_figure) if residuals.has_influence else ()
        return [make(residuals) for make in makers]
    if spec.cluster is None:
        return [plots.order_figure(residuals), plots.autocorrelation_figure(residuals)]
    second = plots.autocorrelation_figure if spec.is_sequence else plots.order_figure
    return [plots.group_figure(residuals, spec.cluster), second(residuals)]


def _collinearity_figures(fit: Fit) -> list[Figure]:
    try:
        case = Case(judged(fit))
    except Unjudgeable:
        return []
    if not (found := vifs(case.fit)):
        return []
    return [each for each in (inflation_figure(found), pair_figure(case, found[0])) if each]


def _whose(fit: Fit, residuals: Residuals) -> str:
    """Say whose residuals these are, if not the fit's own, or else how to read them."""
    if len(set_aside(fit)):
        return "The checks judge the least-squares fit of the rows that the MM fit keeps."
    if residuals.fit is not fit and not (fit.spec.counts and fit.is_least_squares):
        return _JUDGED_BY
    if ESTIMATORS[fit.spec.method].penalised:
        return "A penalty tilts the residuals upwards with the fitted values."
    return ""


def _why_empty(fit: Fit) -> str:
    try:
        return no_residuals(judged(fit))
    except Unjudgeable as error:
        return str(error)
