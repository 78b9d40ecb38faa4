"""Finding outliers, even those that mask each other, and fitting without them."""

from dataclasses import dataclass
from functools import cached_property
from math import lgamma

import numpy as np

from linreg_gui import progress
from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import ALARM, HINT
from linreg_gui.advice.linearity.curves import is_curved
from linreg_gui.advice.naming import without_repeats
from linreg_gui.advice.remedies.trials import Trials
from linreg_gui.advice.rivals.conclusions import Shift, shifts
from linreg_gui.arrays import Bools, Floats, Ints
from linreg_gui.scratch import arrays as scratch
from linreg_gui.solvers.robust.mm import MM, mm
from linreg_gui.stats.diagnostics.moments import moments
from linreg_gui.stats.diagnostics.residual_tests import jarque_bera
from linreg_gui.stats.inference.distributions import t_critical

JOINT_MOVE_TOLERANCE = 2.0  # standard errors, when several rows are left out together
_SHIFT_TOLERANCE = 0.25  # of the fitted values, in the other rows' residual SDs
_FAR = 3.0  # robust SDs
_MIN_DF = 8
_SEARCHED_ROWS, _MAX_SUBSETS = (400, 1000), 60
_CHEAP_WORK = 2e5  # rows × columns²
_MAX_SEARCHED_COLUMNS = 40


@dataclass(frozen=True, eq=False)
class OutlyingRows:
    """Rows that lie far from the fit to the others."""

    positions: Ints  # worst first
    before: Case  # on the rows that the trials see
    rest: Case  # the same, without the outliers

    @cached_property
    def shift(self) -> Shift | None:
        """The estimate that changes most without them."""
        return next(iter(shifts(self.before, self.rest)), None)

    @cached_property
    def matters(self) -> bool:
        """Whether they move an estimate far or change a conclusion, and the fit visibly."""
        if not self.rest.fit.testable:
            return True
        if (shift := self.shift) is None:
            return False
        # In a long table a negligible change is many standard errors, so it is also sized.
        size = shift.move * self.before.fit.model.sigma / np.sqrt(self.before.fit.n)
        is_visible = size >= _SHIFT_TOLERANCE * self.rest.fit.model.sigma
        return shift.changes_conclusion or bool(shift.move >= JOINT_MOVE_TOLERANCE and is_visible)

    @cached_property
    def gain(self) -> float:
        """The fall in BIC from a spread or a mean of their own, less the cost of naming them."""
        whole, rest = self.before.fit, self.rest.fit
        n, count = whole.n, whole.n - rest.n
        if not count or not rest.testable or rest.rss >= whole.rss:
            return np.inf
        apart = rest.n * np.log(rest.rss / rest.n) + count * np.log((whole.rss - rest.rss) / count)
        shifted = n * np.log(max(whole.rss - self._shared_shift(), rest.rss) / n)
        choices = lgamma(n + 1) - lgamma(count + 1) - lgamma(rest.n + 1)
        return float(n * np.log(whole.rss / n) - min(apart, shifted) - 2 * choices - np.log(n))

    def _shared_shift(self) -> float:
        """Find the sum of squares that one indicator for all of them would explain."""
        fit, problem = self.before.fit, self.before.problem
        at = np.flatnonzero(~np.isin(problem.sample.rows, self.rest.problem.sample.rows))
        weights = np.ones(len(at)) if problem.weights is None else problem.weights[at]
        inside = fit.factor.root.T @ (problem.matrix.take(at).whole() @ weights)
        outside = max(weights.sum() - inside @ inside, 1e-9 * weights.sum())
        return float((weights @ fit.residuals[at]) ** 2 / outside)


def outlying_rows(trials: Trials) -> OutlyingRows | None:
    """Find the outliers, even those that hide each other from a least-squares fit."""
    case = trials.case
    positions = find_outliers(case, HINT)
    if _is_worth_searching(case):
        masked = _far_from_the_bulk(case)
        if case.fit.n > _searched_rows(case) or not len(masked):
            masked = without_repeats(np.append(masked, positions))
        positions = masked
    if not len(positions) or (rest := trials.without(case.problem.sample.rows[positions])) is None:
        return None
    return OutlyingRows(positions, trials.before, rest)


def find_outliers(case: Case, level: float) -> Ints:
    """Find the positions, worst first, that pass Bonferroni's bound on studentised residuals."""
    df = case.fit.df_residual
    t = t_critical(1 - level / case.fit.n, df - 1)
    limit = t * np.sqrt(df / (df - 1 + t * t))  # the same, as a standardised residual
    found = np.flatnonzero((case.z > limit) | (case.z < -limit))
    return found[np.argsort(-np.abs(case.z[found]))]


def _is_worth_searching(case: Case) -> bool:
    """In a large table, a hidden group that mattered would still bend or skew the residuals."""
    fit, width = case.fit, case.problem.design.width
    if case.problem.absorbed is not None or width > _MAX_SEARCHED_COLUMNS:
        return False
    if fit.df_residual < max(_MIN_DF, fit.rank):
        return False
    if fit.n * width**2 <= _CHEAP_WORK:
        return True
    z = case.z[case.some]
    return is_curved(case) or jarque_bera(moments(z[~np.isnan(z)])).p < ALARM


def _far_from_the_bulk(case: Case) -> Ints:
    """Take the rows that an MM fit sets apart, and keep those that the rest cannot explain."""
    fit, problem = case.fit, case.problem
    count = min(_searched_rows(case), fit.n)
    at = np.sort(np.random.default_rng(0).choice(fit.n, count, replace=False))
    # In this basis the columns are orthonormal, and the residuals stand in for the response.
    roots = scratch.full(fit.n, 1) if problem.weights is None else np.sqrt(problem.weights)
    x = fit.factor.root.T @ problem.matrix.take(at).whole() * roots[at]
    y = fit.weighted_residuals / fit.model.sigma
    robust = brief_mm(x, y[at])
    if robust.scale < 1e-8:  # most rows lie exactly on it, as ties in a rating do
        return at[:0]
    is_far = np.abs(y[at] - robust.coefficients @ x) > _FAR * robust.scale
    is_far, estimates, limit = _confirmed(x, y[at], is_far)
    sizes = np.abs(y - problem.matrix.times(fit.factor.root @ estimates) * roots)
    found = np.flatnonzero(is_far if len(at) == fit.n else sizes > limit)
    return found[np.argsort(-sizes[found])] if np.any(is_far) else at[:0]


def _searched_rows(case: Case) -> int:
    """Give the size of the sample that is searched, which is smaller for a wider model."""
    return int(np.clip(_CHEAP_WORK / case.problem.design.width**2, *_SEARCHED_ROWS))


def brief_mm(x: Floats, y: Floats) -> MM:
    """Fit by MM with fewer random starts, and the fewer the larger the table."""
    subsets = int(np.clip(_MAX_SUBSETS * _CHEAP_WORK / 4 / (x.size * len(x)), 10, _MAX_SUBSETS))
    with progress.quietly():
        return mm(x, y, subsets=subsets, tolerance=1e-2)


def _confirmed(x: Floats, y: Floats, is_far: Bools) -> tuple[Bools, Floats, float]:
    """Take back each row that least squares on the rest predicts within Bonferroni's bound.

    Return the rows that stay out, the estimates without them, and that bound on a residual.
    """
    while True:
        kept = x[:, ~is_far]
        inverse = np.linalg.inv(kept @ kept.T + 1e-12 * np.eye(len(x)))
        estimates = inverse @ (kept @ y[~is_far])
        residuals, df = y - estimates @ x, max(kept.shape[1] - len(x), 1)
        sigma = np.sqrt(residuals[~is_far] @ residuals[~is_far] / df)
        # The more rows are set aside, the more ways chance had of making the rest look tight.
        level = HINT / len(y) / (1 + np.count_nonzero(is_far) * len(x) / df) ** 2
        limit = float(t_critical(1 - level, df) * sigma)
        stays = is_far & (np.abs(residuals) > limit * np.sqrt(1 + np.vecdot(x.T @ inverse, x.T)))
        if np.array_equal(stays, is_far):
            return is_far, estimates, limit
        is_far = stays
