"""A rival model beside the present one: how much better it fits, and why."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui import progress
from linreg_gui.advice.case import Case, Variable
from linreg_gui.advice.finding import Remedy
from linreg_gui.advice.remedies.trials import Trials
from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Dataset, numbers
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Name, columns_in
from linreg_gui.model.spec import Method
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.model.terms.inverse import invert
from linreg_gui.stats.estimators.ols import fit_ols_estimates
from linreg_gui.stats.result import Fit

FAR_BETTER = 10.0  # a gain in BIC that is usually called very strong evidence


@dataclass(frozen=True, eq=False)
class Rival:
    """Both fits are by least squares, on the rows that the trials see."""

    remedy: Remedy
    before: Case
    after: Case

    @cached_property
    def is_comparable(self) -> bool:
        """Whether both fits explain the same column, on the rows that the present one uses."""
        old, new = self.before, self.after
        if Method.AR1 in (old.spec.method, new.spec.method) and old.spec.method != new.spec.method:
            return False
        is_same = old.spec.formula.response == new.spec.formula.response
        return old.fit.n == new.fit.n and (is_same or (_has_inverse(old) and _has_inverse(new)))

    @cached_property
    def gain(self) -> float:
        """The fall in BIC, which compares across transforms and weights. NaN if not comparable."""
        if not self.is_comparable:
            return np.nan
        old, new = (adjusted_bic(c) - c.problem.log_precision for c in (self.before, self.after))
        return old - new if np.isfinite(old) else np.nan

    @property
    def is_far_better(self) -> bool:
        return self.gain >= FAR_BETTER

    @property
    def shape_gain(self) -> float:
        """The part of the gain that comes from a better shape for the mean."""
        return self._parts[0]

    @property
    def spread_gain(self) -> float:
        """The part of the gain that comes from a better account of the spread."""
        return self._parts[1]

    @cached_property
    def predicts_worse(self) -> bool:
        """Whether it is clearly worse at predicting each row from the others."""
        if not self.is_comparable or self.after.spec.method is Method.AR1:
            return False
        old, new = _held_out_errors(self.before), _held_out_errors(self.after)
        known = ~np.isnan(old) & ~np.isnan(new)
        if np.count_nonzero(known) < 3 or not 0 < (unit := old[known].max()) < np.inf:
            return False
        old, new = old[known] / unit, (new[known] / unit).clip(max=1e100)
        return bool(
            new.mean() > 2 * old.mean()
            or _exceeds(new, old, 1.1)
            or _exceeds(new * new, old * old, 1.1**2)
        )

    @cached_property
    def _parts(self) -> tuple[float, float]:
        """Split the gain, by giving the present formula the spread that the rival implies.

        What that gains is due to the spread. What the rival's mean then gains is due to the shape.
        The rest is due to the errors' distribution.
        """
        old, new = self.before, self.after
        if not np.isfinite(self.gain) or old.spec.formula.response == new.spec.formula.response:
            is_reweighted = old.spec.weights != new.spec.weights
            return (0.0, self.gain) if is_reweighted else (self.gain, 0.0)
        means, weights = _implied(old, new)
        if (reweighted := _reweighted(old, weights)) is None or not reweighted.rss > 0:
            return 0.0, 0.0
        n, y = old.fit.n, old.problem.y
        size = weights @ means**2
        left = y - means * (weights @ (y * means)) / size if size > 0 else y
        shape = n * np.log(reweighted.rss / max(float(weights @ left**2), 1e-12 * reweighted.rss))
        spread = n * np.log(old.fit.rss / reweighted.rss) + np.log(weights).sum()
        extra = (new.fit.rank - old.fit.rank) * np.log(n)
        return float(shape - extra), float(spread - old.problem.log_precision)


def rivals(trials: Trials, remedies: Iterable[Remedy]) -> list[Rival]:
    """Fit the remedies that can be fitted, in the order given."""
    return [Rival(remedy, trials.before, after) for remedy, after in trials.each(remedies)]


def remedies_of(found: Iterable[Rival]) -> tuple[Remedy, ...]:
    return tuple(rival.remedy for rival in found)


def fan_gain(case: Case, x: Variable) -> float:
    """Find the most that BIC gains from a spread in proportion to x, with or without a floor."""
    (low, high), n, gains = x.ends, case.fit.n, [0.0]
    if case.problem.weights is None and low >= 0:
        for floor in (0.0, 0.02 * high, 0.2 * high)[int(low == 0) :]:
            weights = (high / (x.at() + floor)) ** 2
            if (fit := _reweighted(case, weights)) is not None and fit.rss > 0:
                gains.append(n * np.log(case.fit.rss / fit.rss) + np.log(weights).sum())
    return float(max(gains))


def _exceeds(new: Floats, old: Floats, ratio: float) -> bool:
    """Whether paired losses are higher by a ratio, and by two standard errors."""
    excess = new - old
    is_clear = excess.mean() > 2 * excess.std(ddof=1) / np.sqrt(len(excess))
    return bool(is_clear and new.mean() > ratio * old.mean())


def _has_inverse(case: Case) -> bool:
    return _in_own_units(case, case.problem.y[:1]) is not None


def _in_own_units(case: Case, values: Floats) -> Floats | None:
    return invert(case.spec.formula.response, values, case.problem.design.learned)


def _held_out_errors(case: Case) -> Floats:
    """Find the size of each leave-one-out error, in the response column's own units if it can."""
    fit, y = case.fit, case.problem.y
    errors = fit.residuals / np.where(fit.leverage < 1, 1 - fit.leverage, np.nan)
    both = _in_own_units(case, np.stack([y, y - errors]))
    return np.abs(errors if both is None else both[0] - both[1])


def _implied(old: Case, new: Case) -> tuple[Floats, Floats]:
    """Put the rival's fitted values, and the weights that it implies, on the present scale."""
    response, y = old.spec.formula.response, new.problem.y
    step = 1e-6 * float(np.ptp(y))
    # A root is flat at 0, where it would imply no spread at all.
    fitted = new.fit.fitted.clip(y[y > 0].min() / 2 if y.min() == 0 else y.min(), y.max() - step)
    values = _in_own_units(new, np.concatenate([fitted, fitted + step]))
    assert values is not None
    table = Dataset((numbers(columns_in(response)[0], values),))
    evaluator = Evaluator(table, None, dict(old.problem.design.learned))
    means, stepped = evaluator.numbers(response).reshape(2, -1)
    with np.errstate(all="ignore"):
        slopes = np.abs(stepped - means)
        weights = (np.median(slopes) / slopes) ** 2
    return means, weights if new.problem.weights is None else weights * new.problem.weights


def _reweighted(case: Case, weights: Floats) -> Fit | None:
    problem = case.problem
    if not (np.isfinite(weights).all() and weights.min() > 0):
        return None
    groupings = {} if problem.absorbed is None else problem.absorbed.groupings
    plain = replace(problem, matrix=problem.raw_matrix, precisions=weights, absorbed=None)
    try:
        with progress.quietly():
            return fit_ols_estimates(plain.absorbing(groupings))
    except LinregError:
        return None


def adjusted_bic(case: Case) -> float:
    """Compute the BIC of the response column itself, which compares across its transforms."""
    fit, problem = case.fit, case.problem
    y = problem.used(problem.evaluator.numbers(case.spec.formula.response))
    if fit.model.perfect:
        return -np.inf
    bic = float(fit.n * np.log(fit.rss / fit.n) + fit.rank * np.log(fit.n))
    if isinstance(case.spec.formula.response, Name):
        return bic
    # A root is infinitely steep at 0, so a 0 takes the slope of its neighbour.
    at, step = np.maximum(y, y[y > 0].min()) if y.min() == 0 else y, 1e-7 * np.ptp(y)
    ends = _in_own_units(case, np.stack([at, at + step]))
    with np.errstate(all="ignore"):
        stretch = 0.0 if ends is None else np.log(np.abs(ends[1] - ends[0]) / step).sum()
    return bic + 2 * float(stretch) if np.isfinite(stretch) else bic
