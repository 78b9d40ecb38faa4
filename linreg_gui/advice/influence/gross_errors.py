"""Outliers may be gross errors, such as typing mistakes, or the far end of a curve, fan or tail."""

from collections.abc import Iterator

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.equal_variance.spreads import spreads
from linreg_gui.advice.finding import HINT
from linreg_gui.advice.linearity.curves import curves, is_curved
from linreg_gui.advice.remedies.straightening import straighteners
from linreg_gui.advice.remedies.trials import Trials
from linreg_gui.advice.remedies.weightings import best_weighting
from linreg_gui.advice.rivals.outliers import OutlyingRows, find_outliers, outlying_rows
from linreg_gui.advice.rivals.rescalings import LEAD, rescalings
from linreg_gui.advice.rivals.rival import Rival, rivals

_TINY_DF = 6  # with so few, the rest of the rows could not show even a plain curve


def gross_errors(trials: Trials) -> OutlyingRows | None:
    """Return the outliers, unless some rival model accounts for them better than mistakes do."""
    if (outlying := _unexplained(trials)) is None or trials.is_sampled:
        return outlying
    # One gross error can swamp a fan or a curve, whose far end then looks outlying as well.
    plain = find_outliers(trials.case, HINT)
    if 0 < len(plain) < len(outlying.positions) and np.isin(plain, outlying.positions).all():
        rest = trials.without(trials.case.problem.sample.rows[plain])
        if rest is not None and rest.fit.testable:
            others = Trials(rest)
            if others.memo(outlying_rows) is not None and _unexplained(others) is None:
                return OutlyingRows(plain, outlying.before, rest)
    return outlying


def _unexplained(trials: Trials) -> OutlyingRows | None:
    if (outlying := trials.memo(outlying_rows)) is None:
        return None
    needed = max(outlying.gain, 2 * LEAD)
    better = (rival for rival in _explanations(trials, outlying) if rival.gain > needed)
    return None if any(_suits_the_rest(trials, outlying, rival) for rival in better) else outlying


def _suits_the_rest(trials: Trials, outlying: OutlyingRows, rival: Rival) -> bool:
    """Tell whether the other rows bear a rival out. One made for the outliers harms their fit.

    A change of scale is made for no row, and the others were chosen for suiting the present one.
    """
    if rival in trials.memo(rescalings):
        return True
    after = trials.without(trials.case.problem.sample.rows[outlying.positions], rival.remedy.spec)
    return after is None or not Rival(rival.remedy, outlying.rest, after).gain < -LEAD


def stays_curved(whole: Case, rest: Case) -> bool:
    """Tell whether the rest of the rows show a curve, or keep over half of the whole's."""
    if not rest.fit.testable:
        return False
    return is_curved(rest, HINT) or _missed(rest) > _missed(whole) / 2


def _missed(case: Case) -> float:
    """Find the root mean square of the largest missed curve, in the response's units."""
    size = max((curve.evidence.size for curve in curves(case)), default=0.0)
    return float(case.fit.model.sigma * size / np.hypot(1, size))


def _explanations(trials: Trials, outlying: OutlyingRows) -> Iterator[Rival]:
    case = trials.case
    if not np.isfinite(outlying.gain):
        return
    yield from trials.memo(rescalings)
    # A curve can be bent through any far-out row, so it counts only if the other rows bend too.
    shown = [curve for curve in curves(case) if curve.evidence.shows(HINT)]
    if shown and (case.fit.df_residual <= _TINY_DF or stays_curved(case, outlying.rest)):
        yield from straighteners(trials, shown[0])
    yield from rivals(trials, best_weighting(trials, spreads(case)))
