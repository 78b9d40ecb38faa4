"""A fit before and after a remedy: the telling plot, the verdicts, and the error in prediction."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.advice.collinearity.vifs import vifs
from linreg_gui.advice.finding import Check, Finding, Verdict
from linreg_gui.advice.judged import by_least_squares, judged
from linreg_gui.advice.remedies.trials import reshapes
from linreg_gui.advice.sensitivity import Estimates
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Expr, columns_in, walk
from linreg_gui.model.spec import CovarianceType
from linreg_gui.present import format as show
from linreg_gui.present.checks.figures import residual_figure
from linreg_gui.present.checks.influence import inflation_figure
from linreg_gui.present.checks.pages import check_figures
from linreg_gui.present.checks.residuals import Residuals
from linreg_gui.present.checks.sensitivity import interval_figure
from linreg_gui.present.figure import Figure
from linreg_gui.present.fit.figures import fit_figure
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.inference.covariance import estimate_covariance
from linreg_gui.stats.result import Fit
from linreg_gui.stats.selection.folds import fold_setter, make_folds
from linreg_gui.stats.selection.validation import cross_validate
from linreg_gui.words import listed

SIDES = "Now", "After"
_NOTICEABLE = 0.01
_NAME_LENGTHS = range(40, 4, -1)


@dataclass(frozen=True, eq=False)
class Contrast:
    figures: Sequence[Figure]  # before and after, or one that holds both
    errors: tuple[float, float]  # cross-validated, in the response column's own units
    summary: str


def contrast(before: Fit, after: Fit, finding: Finding) -> Contrast:
    same_model = not reshapes(before.spec, after.spec)
    if same_model and judged(before).testable:
        figures = [_intervals(before, after)]
    else:
        figures = _side_by_side(before, after, finding)
    first = held_out_error(before, (before, after))
    errors_only = same_model and before.spec.method is after.spec.method
    second = first if errors_only else held_out_error(after, (before, after))
    if errors_only:
        summary = (
            "The estimates and predictions stay as they are. Only intervals and p-values change."
        )
    else:
        summary = error_change(first, second, after)
    if after.model.covariance is None and before.model.covariance is not None:
        summary += " It gives no intervals or p-values."
    if after.n != before.n:
        summary += f" It uses {after.n:,} rows, where the present model has {before.n:,}."
    return Contrast(figures, (first, second), summary)


def verdict_change(check: Check, before: Sequence[Finding], after: Sequence[Finding]) -> str:
    """Say what a remedy does to its own check, and name any new problem in another."""
    pairs = list(zip(before, after, strict=True))
    was, own = next(pair for pair in pairs if pair[0].check is check)
    others = ((old, new) for old, new in pairs if new is not own and new.is_firm)
    worse = [new.title.lower() for old, new in others if old.verdict is not Verdict.PROBLEM]
    appears = f"A problem appears in {listed(worse)}." if worse else ""
    return f"{_what_remains(was, own)} {appears}".strip()


def _what_remains(was: Finding, now: Finding) -> str:
    """Say what the check finds afterwards, which may be a fault in another predictor."""
    check = f"The {now.title.lower()} check"
    if now.verdict is Verdict.NOT_CHECKED:
        return now.message
    if not now.shows and now.verdict is not Verdict.PROBLEM:
        is_cured = was.consequence and not now.consequence
        return f"{check} no longer finds a fault." if is_cured else ""
    if was.culprit is not None and (now.culprit is None or was.culprit not in walk(now.culprit)):
        return f"{check} now points elsewhere, so the plot may not show it. {now.message}"
    what = "a fault" if now.is_firm else "cause for doubt"
    return f"{check} {'still' if was.shows else 'now'} finds {what}. {now.message}"


def remedy_text(label: str, columns: Sequence[str], fits: Callable[[str], bool]) -> str:
    """Shorten a label for a button, by cutting the columns' names first."""
    names = sorted((each for each in columns if each in label), key=len, reverse=True)
    pattern = "|".join(map(re.escape, names))
    parts = re.split(f"({pattern})", label) if names else [label]
    for most in _NAME_LENGTHS:
        text = "".join(
            show.shortened(each, most) if k % 2 else each for k, each in enumerate(parts)
        )
        if fits(text):
            break
    return text


def held_out_error(fit: Fit, both: Sequence[Fit]) -> float:
    folds = make_folds(fold_setter(fit.problem, [side.problem for side in both]))
    try:
        return cross_validate(fit.problem, folds).rmse_original
    except LinregError:
        return np.nan


def error_change(first: float, second: float, after: Fit) -> str:
    """Say how the held-out error changes, and why a rise may be no fault of the new model."""
    if not (first > 0 and np.isfinite(second)):
        return "The error on new rows cannot be compared for these two models."
    change = second / first - 1
    how = "about as well"
    if abs(change) >= _NOTICEABLE:
        share = "over 99%" if change < -0.99 else f"{abs(change):.0%}"
        how = f"with {share} {'more' if change > 0 else 'less'} error"
    spec, excuse = after.spec, ""
    if change >= _NOTICEABLE and ESTIMATORS[spec.method].resists_outliers:
        excuse = " That counts the outliers, which a robust fit does not try to predict."
    elif change >= _NOTICEABLE and spec.cluster in spec.formula.predictors:
        excuse = f" Each {spec.cluster} is held out whole, so its own level cannot help."
    response = show.shortened(columns_in(spec.formula.response)[0])
    return f"On rows that it has not seen, it predicts {response} {how}.{excuse}"


def _intervals(before: Fit, after: Fit) -> Figure:
    exact = by_least_squares(before)
    found = coefficients(exact.model)
    unit = estimate_covariance(exact, CovarianceType.CLASSICAL).std_errors[found.columns]
    sides = zip(SIDES, (before, after), strict=True)
    versions = [(name, Estimates.of(fit.model, found.names)) for name, fit in sides]
    return interval_figure(before, found.names, versions, unit)


def _side_by_side(before: Fit, after: Fit, finding: Finding) -> list[Figure]:
    """Plot both fits, on one scale where they measure the same thing, so that sizes compare."""
    figures = [_telling_figure(each, finding) for each in (before, after)]
    measured = {
        (fit.spec.formula.response, fit.spec.weights, each.y.title)
        for fit, each in zip((before, after), figures, strict=True)
    }
    x, y = (
        (min(each.frame[k][0] for each in figures), max(each.frame[k][1] for each in figures))
        for k in (0, 1)
    )
    if all(each.y.categories for each in figures):  # variance inflation, which runs across
        figures = [replace(each, x=replace(each.x, range=x)) for each in figures]
    elif len(measured) == 1:
        figures = [replace(each, y=replace(each.y, range=y)) for each in figures]
    return [
        replace(each, title=f"{side}: {each.title}")
        for side, each in zip(SIDES, figures, strict=True)
    ]


def _telling_figure(fit: Fit, finding: Finding) -> Figure:
    residuals = Residuals.of(fit)
    if finding.check is Check.COLLINEARITY and (found := vifs(judged(fit))):
        return inflation_figure(found)
    if residuals is None or finding.check is Check.COLLINEARITY:
        return fit_figure(fit)
    against = _successor(residuals, finding.culprit)
    figures = check_figures(residuals, finding, against) or [residual_figure(residuals)]
    return figures[0 if against is None else -1]


def _successor(residuals: Residuals, culprit: Expr | None) -> Expr | None:
    """Find the culprit itself, or what a remedy has made of it."""
    return next((each for each in residuals.case.predictors if culprit in tuple(walk(each))), None)
