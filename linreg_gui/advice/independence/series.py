"""One series in a declared order: seasons, a trend, and errors that follow one another."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import (
    HINT,
    Evidence,
    Finding,
    Remedy,
    Verdict,
    allowed_for,
    quiet,
    worst,
)
from linreg_gui.advice.independence.correlation import Correlation, lag1_autocorrelation
from linreg_gui.advice.independence.seasons import Seasons, seasons_in
from linreg_gui.advice.independence.spurious import has_other_series, in_changes, wanders
from linreg_gui.advice.independence.verdict import (
    CHECK,
    SE_RATIO_TOLERANCE,
    adding,
    dependence_finding,
    first_lost,
    with_covariance_type,
)
from linreg_gui.advice.naming import coefficient
from linreg_gui.advice.remedies.trials import MAX_ROWS, Trials
from linreg_gui.advice.rivals.conclusions import Shift, shifts
from linreg_gui.data.dataset import Kind
from linreg_gui.model.formula.expression import ROW, Expr, Name, Number, call
from linreg_gui.model.spec import CovarianceType, Method
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.sandwich import lags_used

_STRONG = 0.6  # a correlation under which a drift is a problem only if a conclusion rests on it
_HAC = CovarianceType.HAC


def check_series(case: Case, trials: Trials) -> Finding:
    found = _neighbours(case)
    if found is None:
        return Finding(CHECK, Verdict.NOT_CHECKED, "Too few rows follow one another to compare.")
    if (seasons := seasons_in(case, trials)) is not None:
        return _seasonal(found, seasons)
    if finding := _spurious(case, trials, found):
        return finding
    evidence, se_ratio = _evidence(found, trials)
    if worst(evidence) is None:
        well = "Each error is unrelated to the one before."
        return quiet(CHECK, evidence, case.fit.n, well, "some serial correlation")
    message, is_short = describe_neighbours(found, case.spec.order), _lags_fall_short(case, found)
    corrections = list(_corrections(case, trials, is_short, np.isfinite(se_ratio)))
    remedies = [*_trend(case, trials, found), *corrections]
    if wanders(case, found.correlation):
        remedies += [remedy for remedy, _ in trials.each([in_changes(case)])]
    lost = _lost(case, trials, corrections[0]) if corrections else None
    if case.errors is not _HAC:
        return dependence_finding(case, message, evidence, remedies, se_ratio, lost)
    answered = Finding(
        CHECK, Verdict.FINE, message, allowed_for(_HAC), tuple(remedies), tuple(evidence),
        answered=True,
    )  # fmt: skip
    if not is_short:
        return answered
    return replace(
        answered,
        verdict=Verdict.UNCLEAR if lost is None else Verdict.PROBLEM,
        consequence="That lasts too long for these Newey-West errors, which are still too small.",
        answered=False,
        overturns=lost is not None,
    )


def describe_neighbours(found: Correlation, order: str | None = None) -> str:
    pattern = "resembles" if found.correlation > 0 else "swings against"
    along = "" if order is None else f" in {order}"
    return f"Each error {pattern} the one before{along} (correlation {found.correlation:.2f})."


def _seasonal(found: Correlation, seasons: Seasons) -> Finding:
    """Report seasons. No choice of errors allows for them, as they are part of the mean."""
    consequence = "The model lacks those seasons, so its predictions are off by turns."
    evidence = (seasons.evidence, found.evidence)
    return Finding(CHECK, Verdict.PROBLEM, seasons.message, consequence, seasons.remedies, evidence)


def _spurious(case: Case, trials: Trials, found: Correlation) -> Finding | None:
    """Report series whose errors wander. Neither Newey-West nor AR(1) errors allow for that."""
    is_ar1, levels = case.spec.method is Method.AR1, case
    if not has_other_series(case):
        return None
    if is_ar1:
        levels = trials.fit(case.spec.replace(method=Method.NORMAL)) or case
        found = _neighbours(levels) or found
    if not (found.evidence.shows(HINT) and wanders(levels, found.correlation)):
        return None
    if (after := trials.fit((changes := in_changes(case)).spec)) is None:
        return None
    lost = first_lost(shifts(trials.before, after)) if case.has_standard_errors else None
    if lost is None and (is_ar1 or not found.evidence.shows() or found.correlation < _STRONG):
        return None
    consequence = "Two series that drift look related even if they are not."
    if lost is not None:
        name = coefficient(case.problem.design, lost.column)
        consequence += f" From one period to the next, {name} does not hold."
    others = [*_autoregressive(case, trials), *_trend(case, trials, found)]
    return Finding(
        CHECK,
        Verdict.PROBLEM,
        f"The errors drift, as a random walk would (correlation {found.correlation:.2f}).",
        consequence,
        (changes, *others),
        (found.evidence,),
        overturns=True,
    )


def _neighbours(case: Case) -> Correlation | None:
    return lag1_autocorrelation(case, case.problem.sequence)


def _evidence(found: Correlation, trials: Trials) -> tuple[list[Evidence], float]:
    """Give the correlation, and if it is real, the most that allowing for it widens an error."""
    line = found.evidence
    is_faint = line.upper < 0.05 and trials.case.fit.n > MAX_ROWS
    if line.p >= HINT or is_faint or (ratios := trials.se_ratio(_HAC)) is None:
        return [line], np.nan
    ratio = float(np.nanmax(ratios))
    name = "Corrected errors over classical"
    return [line, Evidence(name, ratio, np.nan, SE_RATIO_TOLERANCE, line.p)], ratio


def _lags_fall_short(case: Case, found: Correlation) -> bool:
    """Tell whether Newey-West's window misses much of the variance, were the scores AR(1)."""
    order, fitted = case.problem.sequence, case.fit.fitted
    fitted = (fitted if order is None else fitted[order]) - fitted.mean()
    is_flat = not case.spec.formula.terms or not fitted.any()
    persistence = 1.0 if is_flat else fitted[1:] @ fitted[:-1] / (fitted @ fitted)
    phi, lags = min(found.correlation * persistence, 0.999), lags_used(case.fit)
    steps = np.arange(1, lags + 1)
    seen = 1 + 2 * (1 - steps / (lags + 1)) @ phi**steps
    return bool((1 + phi) / (1 - phi) > seen * SE_RATIO_TOLERANCE**2)


def _corrections(case: Case, trials: Trials, is_short: bool, has_hac: bool) -> Iterator[Remedy]:
    """Yield the cures. Newey-West errors keep the estimates, so they lead if they are enough."""
    is_exact = case.has_standard_errors and case.spec.method is not Method.AR1
    can_switch = is_exact and has_hac and case.errors is not _HAC
    newey_west = Remedy("Use Newey-West errors", case.spec.replace(errors=_HAC))
    if can_switch and not is_short:
        yield newey_west
    yield from _autoregressive(case, trials)
    if case.spec.method is Method.AR1 and not case.spec.lagged:
        lagged = adding(case.spec, call("lag", case.spec.formula.response))
        yield from (each for each, _ in trials.each([Remedy("Add the value before", lagged)]))
    if can_switch and is_short:
        yield newey_west


def _autoregressive(case: Case, trials: Trials) -> list[Remedy]:
    spec = case.spec
    if spec.method is not Method.NORMAL or spec.formula.absorbed:
        return []
    errors = spec.errors
    if errors not in ESTIMATORS[Method.AR1].covariances:
        errors = CovarianceType.CLASSICAL
    spec = spec.replace(method=Method.AR1, errors=errors, in_order=spec.order is None)
    return [remedy for remedy, _ in trials.each([Remedy("Use AR(1) errors", spec)])]


def _lost(case: Case, trials: Trials, remedy: Remedy) -> Shift | None:
    if remedy.spec.errors is _HAC:
        before, after = case, with_covariance_type(case, _HAC)
    else:
        before, after = trials.before, trials.fit(remedy.spec)
    return None if after is None else first_lost(shifts(before, after))


def _trend(case: Case, trials: Trials, found: Correlation) -> Iterator[Remedy]:
    spec, order = case.spec, case.spec.order
    if order is not None and case.problem.dataset[order].kind is Kind.CATEGORY:
        return
    time: Expr = ROW if order is None else Name(order)
    options = [
        Remedy("Add a trend" if order is None else f"Add a trend in {order}", adding(spec, time)),
        Remedy("Add a curved trend", adding(spec, time, call("^", time, Number(2)))),
    ]
    for remedy, after in trials.each(each for each in options if each.spec != spec):
        left = _neighbours(after) if after.fit.testable else None
        if left is None or left.evidence.size < 0.5 * found.evidence.size:
            yield remedy
            return
