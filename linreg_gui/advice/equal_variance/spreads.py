"""Koenker's test of the residuals' spread against the fitted values, predictors and categories."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.advice.case import Case, Variable
from linreg_gui.advice.finding import HINT, UPPER, Evidence
from linreg_gui.arrays import Bools, Floats
from linreg_gui.model.formula.expression import Expr, label
from linreg_gui.stats.inference.distributions import chi2_p_value

TOLERANCE = 1.5  # the ratio of two standard deviations
_LEADERS = 4
_SHORT = 100  # rows
_MIN_GROUP = 4
_MAX_NAMED_LEVELS = 12


@dataclass(frozen=True)
class Spread:
    against: Expr | None  # None for the fitted values
    evidence: Evidence
    wider: str  # where the spread is widest: “high”, “low”, “ends”, “middle” or a level's name
    narrower: str


@dataclass(frozen=True, eq=False)
class _Squares:
    """Squared standardised residuals less their mean; 0 where a row has no residual."""

    excess: Floats
    live: Bools
    mean: float
    variance: float  # of one of them, enlarged for what the fit has made them share
    probes: int

    def adjusted(self, chi2: float, df: int) -> float:
        return min(chi2_p_value(chi2, df) * self.probes, 1.0)

    def ratio(self, name: str, sums: Floats, counts: Floats, p: float) -> Evidence:
        """Compare the spread in the first set of rows with that in the second."""
        wide, narrow = np.maximum(sums / counts + self.mean, 1e-14)
        error = np.sqrt(self.variance * (1 / counts).sum()) / self.mean / 2
        size = float(np.sqrt(wide / narrow))
        return Evidence(name, size, size * float(np.exp(UPPER * error)), TOLERANCE, p)


def spreads(case: Case) -> list[Spread]:
    """Compare the spread along each variable, the clearest first. Empty if there is none."""
    return case.memo(_compared)


def _compared(case: Case) -> list[Spread]:
    numbers = [each for each in case.numbers if each.distinct > 1]
    if len(case.numbers) + len(case.categories) > 1 and case.fitted.distinct > 1:
        numbers.append(case.fitted)
    bendable = sum(each.distinct > 2 for each in numbers)
    squares = _squares(case, len(numbers) + bendable + len(case.categories))
    if squares is None:
        return []
    scores = _trend_scores(case, numbers, squares)
    if case.fit.n < _SHORT:
        scores[:, 0] = np.maximum(scores[:, 0], _rank_scores(case, numbers, squares))
    leaders = np.argsort(-scores.max(axis=1), kind="stable")[:_LEADERS]
    found = [_along(numbers[k], scores[k], squares) for k in leaders]
    found += [_between(case, category, squares) for category in case.categories]
    return sorted(filter(None, found), key=lambda each: (each.evidence.p, -each.evidence.size))


def is_even(case: Case) -> bool:
    """Tell whether there is not even a hint of unequal spread."""
    return not case.fit.testable or not any(each.evidence.shows(HINT) for each in spreads(case))


def _squares(case: Case, probes: int) -> _Squares | None:
    squares = case.z * case.z
    live = ~np.isnan(squares)
    count = np.count_nonzero(live)
    squares[~live] = 0
    # One extreme row is an outlier and not a pattern, so it counts as much as the runner-up.
    largest = int(squares.argmax())
    squares[largest] = 0
    squares[largest] = squares.max()
    mean = float(squares.sum()) / count
    np.subtract(squares, mean, out=squares, where=live)
    variance = float(squares @ squares) / case.fit.df_residual
    return _Squares(squares, live, mean, variance, probes) if variance > 1e-12 else None


def _trend_scores(case: Case, numbers: list[Variable], squares: _Squares) -> Floats:
    """Compute χ² for a trend and for a bulge along each number, with far values pulled in."""
    sums = np.zeros((len(numbers), 5))
    limits = [_limits(each) for each in numbers]
    for span in case.problem.matrix.spans(16_384):
        excess = squares.excess[span]
        for variable, (low, middle, high), total in zip(numbers, limits, sums, strict=True):
            x = variable.at(span).clip(low, high)
            x -= middle
            trend = x @ excess, x.sum(), x @ x
            np.abs(x, out=x)
            total += (*trend, x @ excess, x.sum())
    along, totals, square = sums[:, [0, 3]], sums[:, [1, 4]], sums[:, [2]]
    lengths = square - totals**2 / case.fit.n
    usable = lengths > 1e-9 * square
    usable[:, 1] &= np.array([each.distinct > 2 for each in numbers], bool)
    return along**2 / np.where(usable, lengths, np.inf) / squares.variance


def _rank_scores(case: Case, numbers: list[Variable], squares: _Squares) -> Floats:
    """Compute χ² for Spearman's correlation with the residuals' sizes.

    In a short table a steep fan leaves a few huge squares, which blind Koenker's test.
    """
    z = case.z[squares.live]
    sizes = _unit_ranks(np.abs(z - np.median(z)).round(9))  # about the median, in case of skew
    correlations = np.array([sizes @ _unit_ranks(each.at()[squares.live]) for each in numbers])
    chi2: Floats = case.fit.df_residual * -np.log1p(-(correlations**2).clip(max=0.999))
    return chi2 - 1.4  # which about doubles p, since this is a second try


def _unit_ranks(values: Floats) -> Floats:
    """Rank the values, centred and with a length of 1. Ties share their mean rank."""
    ordered = np.sort(values)
    ranks = ordered.searchsorted(values) + ordered.searchsorted(values, "right") - len(values)
    return ranks / (float(np.linalg.norm(ranks)) or 1.0)


def _limits(variable: Variable) -> tuple[float, float, float]:
    low, high = variable.quantile(0.05), variable.quantile(0.95)
    if low == high:
        low, high = variable.quantile(0), variable.quantile(1)
    return low, variable.quantile(0.5), high


def _along(variable: Variable, scores: Floats, squares: _Squares) -> Spread | None:
    """Compare the spread in a variable's outer fifths, or in those against the middle."""
    progress.check()
    x, low, high = variable.at(), variable.quantile(0.2), variable.quantile(0.8)
    if low < high:
        sets = {"low": x <= low, "high": x >= high}
    else:
        above = high < variable.quantile(1)
        sets = {"low": x <= low if above else x < low, "high": x > high if above else x >= high}
    if scores[1] > scores[0] + 3:  # a lopsided trend also looks a little like a bulge
        ends = sets["low"] | sets["high"]
        sets = {"ends": ends, "middle": ~ends}
    counts = np.array([np.count_nonzero(each & squares.live) for each in sets.values()], float)
    if counts.min() < 2:
        return None
    sums = np.array([np.einsum("i,i", squares.excess, each) for each in sets.values()])
    order = np.argsort(-sums / counts)
    p = squares.adjusted(scores[int("ends" in sets)], 1)
    evidence = squares.ratio(f"Spread ratio along {variable.name}", sums[order], counts[order], p)
    return Spread(variable.expr, evidence, *(list(sets)[k] for k in order))


def _between(case: Case, category: Expr, squares: _Squares) -> Spread | None:
    progress.check()
    codes, levels = case.codes(category), case.categories[category]
    counts = np.bincount(codes, squares.live, len(levels)).astype(float)
    usable = np.flatnonzero(counts >= _MIN_GROUP)
    if (df := len(usable) - 1) < 1:
        return None
    sums = np.bincount(codes, squares.excess, len(levels)).astype(float)[usable]
    counts = counts[usable]
    chi2 = float(np.sum(sums**2 / counts) - sums.sum() ** 2 / counts.sum()) / squares.variance
    name, p = f"Spread ratio across {label(category)}", squares.adjusted(chi2, df)
    ends = np.argsort(sums / counts)[[-1, 0]]
    evidence = squares.ratio(name, sums[ends], counts[ends], p)
    if len(usable) > _MAX_NAMED_LEVELS:
        # The extremes of many levels are mostly chance. Size their true variation, as lognormal.
        beyond = max(chi2 - df, 0)
        bounds = np.array([beyond, beyond + UPPER * np.sqrt(2 * df + 4 * beyond)])
        variation = bounds * squares.variance / counts.sum() / squares.mean**2
        size, upper = np.exp(1.2816 * np.sqrt(np.log1p(variation)))
        evidence = Evidence(name, size, upper, TOLERANCE, p)
    return Spread(category, evidence, *(levels[usable[k]] for k in ends))
