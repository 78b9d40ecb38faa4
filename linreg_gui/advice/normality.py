"""Are the errors normal enough for the intervals to hold?"""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import (
    HINT,
    UPPER,
    Check,
    Evidence,
    Finding,
    Remedy,
    Verdict,
    allowed_for,
    decide,
    quiet,
    worst,
)
from linreg_gui.advice.naming import opening, rows_text
from linreg_gui.advice.remedies.robust_fits import huber_gain, robust_remedy
from linreg_gui.advice.remedies.trials import Trials
from linreg_gui.advice.response_kinds import is_binary, is_rating, is_small_count
from linreg_gui.advice.rivals.outliers import find_outliers
from linreg_gui.advice.rivals.rescalings import new_responses
from linreg_gui.arrays import Floats, Ints
from linreg_gui.model.formula.expression import label
from linreg_gui.model.spec import CovarianceType, Method
from linreg_gui.scratch import arrays as scratch
from linreg_gui.stats.diagnostics import shapiro
from linreg_gui.stats.diagnostics.moments import moments
from linreg_gui.stats.diagnostics.residual_tests import jarque_bera
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.covariance import COVARIANCES, Fault

TAIL_TOLERANCE = 1.5  # percentage points by which a 2.5% tail may be off
FAR_TOLERANCE = 0.5  # percent beyond 3.29 SD, where a normal has 0.1
_EFFICIENCY_TOLERANCE = 1.2  # the variance of least-squares estimates over that of Huber's
_CHECK = Check.NORMALITY
_MAX_TO_RESAMPLE = 20
_ROWS_A_COEFFICIENT = 15  # with as many, and 100 in all, averaging makes the estimates normal


@dataclass(frozen=True)
class _Shape:
    evidence: tuple[Evidence, ...]
    skew: float
    kurtosis: float  # 0 for a normal

    @property
    def mostly_skew(self) -> bool:
        """Whether skewness has the larger part in the Jarque-Bera statistic."""
        return 2 * abs(self.skew) > abs(self.kurtosis)

    @property
    def short_tailed(self) -> bool:
        return self.kurtosis < 0 and not self.mostly_skew


def check_normality(case: Case, trials: Trials) -> Finding:
    if is_binary(case.problem.y):
        return _binary(case)
    shape = _shape(case.z)
    if shape is None:
        return Finding(_CHECK, Verdict.NOT_CHECKED, "Too few residuals differ to show a shape.")
    finding = _judge(case, trials, shape)
    if not is_small_count(case):
        return finding
    name = label(case.spec.formula.response)
    advice = f"{name} looks like a small count, which Poisson regression suits better."
    return replace(finding, consequence=f"{finding.consequence} {advice}".strip())


def _judge(case: Case, trials: Trials, shape: _Shape) -> Finding:
    if worst(shape.evidence) is None:
        well = "The errors are close to normal."
        return quiet(_CHECK, shape.evidence, case.fit.n, well, "some non-normality")
    verdict = decide(shape.evidence)
    blamed = case.problem.sample.rows[_blamed(case)]
    message, consequence = _describe(case, shape, verdict), _consequence(case, shape)
    if len(blamed):
        names = opening(rows_text(case.problem.dataset, blamed))
        verb, them = ("lies", "it") if len(blamed) == 1 else ("lie", "them")
        message = f"{names} {verb} far outside the other errors."
        consequence = f"That widens every interval, most of all for predictions. Check {them}."
    if verdict is not Verdict.PROBLEM:
        off = (
            "prediction intervals are off"
            if case.has_standard_errors
            else "the residual SD misleads"
        )
        consequence = f"It could be chance. If not, {off}."
    remedies = _remedies(case, trials, shape, reshape=not len(blamed))
    if shape.short_tailed or (_estimates_are_safe(case) and not remedies):
        verdict = Verdict.UNCLEAR  # the estimates and tests hold, and no rival does better
    finding = Finding(_CHECK, verdict, message, consequence, remedies, shape.evidence, rows=blamed)
    if Fault.NON_NORMALITY in COVARIANCES[case.errors].answers and not len(blamed):
        consequence = allowed_for(case.errors)
    elif ESTIMATORS[case.spec.method].resists_outliers and shape.kurtosis > 0:
        consequence = "The robust fit allows for that, though single cases can still land far off."
    else:
        return finding
    return replace(finding, verdict=Verdict.FINE, consequence=consequence, answered=True)


def _shape(z: Floats) -> _Shape | None:
    z = z[~np.isnan(z)] if np.isnan(z.sum()) else z
    n = len(z)
    if n < 3 or np.ptp(z) < 1e-6:
        return None
    shape = moments(z)
    p = shapiro.shapiro_wilk(z)[1] if n <= shapiro.MAX_ROWS else jarque_bera(shape).p

    def tails(span: slice) -> Ints:
        some = (np.asarray(z[span]) - shape.mean) / shape.sd
        return np.array([*map(np.count_nonzero, (some < -1.96, some > 1.96, abs(some) > 3.29))])

    low, high, far = (100 / n * scratch.summed(tails, n)).tolist()
    off = max(abs(low - 2.5), abs(high - 2.5))

    def margin(share: float) -> float:
        return float(UPPER * np.sqrt(share * (100 - share) / n))

    evidence = (
        Evidence(
            "Points by which a 2.5% tail is off",
            off,
            off + margin(max(low, high, 2.5)),
            TAIL_TOLERANCE,
            p,
        ),
        Evidence("Percent beyond 3.29 SD", far, far + margin(max(far, 0.1)), FAR_TOLERANCE, p),
    )
    return _Shape(evidence, shape.skewness, shape.kurtosis)


def looks_mixed(case: Case) -> bool:
    """Tell whether the errors have two heavy tails, as normal ones of mixed spread would."""
    shape = _shape(case.z[case.some])
    return shape is not None and shape.kurtosis > 0 and not _is_skewed(case, shape)


def looks_normal(case: Case) -> bool:
    shape = _shape(case.z) if case.fit.testable else None
    return shape is None or worst(shape.evidence) is None


def _blamed(case: Case) -> Ints:
    """Find the positions of a few outliers, if the rest are normal."""
    outliers = find_outliers(case, HINT)
    if not 0 < len(outliers) <= 3:
        return outliers[:0]
    rest = _shape(np.delete(case.z, outliers))
    if rest and len(case.z) >= 15 and (worst(rest.evidence) is not None or abs(rest.skew) > 0.6):
        return outliers[:0]
    return outliers


def _is_skewed(case: Case, shape: _Shape) -> bool:
    """Judge skew by the body of the errors too, since one far row can make any skewness."""
    low, middle, high = np.nanquantile(case.z[case.some], [0.03, 0.5, 0.97])
    lopsided = np.sign(shape.skew) * (low + high - 2 * middle) > 0.17 * (high - low)
    return shape.mostly_skew or (abs(shape.skew) > 0.4 and shape.kurtosis > 0 and bool(lopsided))


def _describe(case: Case, shape: _Shape, verdict: Verdict) -> str:
    sure = verdict is Verdict.PROBLEM
    if _is_skewed(case, shape):
        side = "above" if shape.skew > 0 else "below"
        return f"The errors {'are' if sure else 'look'} skewed, with a long tail {side} the fit."
    have = "have" if sure else "seem to have"
    if shape.kurtosis > 0:
        return f"The errors {have} heavy tails: large misses are too common."
    return f"The errors {have} short tails, or fall into separate clumps."


def _estimates_are_safe(case: Case) -> bool:
    return case.fit.n >= max(100, _ROWS_A_COEFFICIENT * case.fit.rank)


def _consequence(case: Case, shape: _Shape) -> str:
    if not case.has_standard_errors:
        return "The residual SD says little about how far off one prediction can be."
    if is_rating(case.problem.y) and (shape.short_tailed or _estimates_are_safe(case)):
        return "That is usual with so few values, and matters only for prediction intervals."
    if shape.short_tailed:
        return "That matters only for prediction intervals. Is a category missing?"
    if _estimates_are_safe(case):
        return "With this many rows, that matters mostly for prediction intervals."
    return "Intervals and p-values are only rough, and prediction intervals are off."


def _remedies(case: Case, trials: Trials, shape: _Shape, reshape: bool) -> tuple[Remedy, ...]:
    """List the cures. Without `reshape` the fault is an outlier, which a transform only hides."""
    spec, remedies = case.spec, []
    if reshape and abs(shape.skew) > 0.25:
        cures = (rival for rival in new_responses(trials) if _is_nearer_normal(rival.after, shape))
        remedies = [rival.remedy for rival in islice(cures, 1)]
    if decide(shape.evidence) is not Verdict.PROBLEM or shape.short_tailed:
        return tuple(remedies)
    # With many rows the bootstrap would only repeat the classical intervals.
    wanted = (
        reshape
        and case.has_standard_errors
        and case.errors in (CovarianceType.CLASSICAL, CovarianceType.HC3)
    )
    wanted &= not _estimates_are_safe(case) and case.fit.rank <= _MAX_TO_RESAMPLE
    if wanted and trials.changes(CovarianceType.BOOTSTRAP):
        remedies.append(
            Remedy("Use bootstrap intervals", spec.replace(errors=CovarianceType.BOOTSTRAP))
        )
    huber = robust_remedy(case, Method.HUBER) if shape.kurtosis > 1 else None
    if huber and not is_rating(case.problem.y) and trials.memo(huber_gain) > _EFFICIENCY_TOLERANCE:
        remedies.append(huber)
    return tuple(remedies)


def _is_nearer_normal(after: Case, before: _Shape) -> bool:
    shape = _shape(after.z) if after.fit.testable else None
    if shape is None:
        return True
    was_problem = decide(before.evidence) is Verdict.PROBLEM
    is_milder = abs(shape.skew) < abs(before.skew) / 2 and shape.kurtosis < before.kurtosis
    is_mended = decide(shape.evidence) is not Verdict.PROBLEM or is_milder
    return worst(shape.evidence) is None or (was_problem and is_mended)


def _binary(case: Case) -> Finding:
    name = label(case.spec.formula.response)
    return Finding(
        _CHECK,
        Verdict.PROBLEM,
        f"{name} takes only two values, so its errors cannot be normal.",
        "Logistic regression suits it better. Here, prediction intervals mean nothing.",
    )
