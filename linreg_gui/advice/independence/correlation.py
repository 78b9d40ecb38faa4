"""How alike the errors of neighbouring rows are, and those of rows in one group.

Fitting makes residuals a little unlike each other, and much so with a coefficient for each small
group. Both measures allow for that.
"""

from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import UPPER, Evidence
from linreg_gui.arrays import Bools, Floats, Ints, order_by
from linreg_gui.scratch import arrays as scratch
from linreg_gui.stats.groups import is_nested
from linreg_gui.stats.inference.distributions import f_p_value, normal_tail

TOLERANCE = 0.2
_DRAWS = 8


@dataclass(frozen=True)
class Correlation:
    correlation: float
    evidence: Evidence


def lag1_autocorrelation(
    case: Case, order: Ints | None, groups: Ints | None = None
) -> Correlation | None:
    """Find the lag-1 correlation in an order. With groups, each is a sequence of its own."""
    fit, order = case.fit, _group_by_group(order, groups)
    linked = _linked(order, groups, 1)
    pairs = fit.n - 1 if linked is None else int(np.count_nonzero(linked))
    if pairs < 4:
        return None
    total = _products(fit.weighted_residuals, order, linked) / fit.model.sigma**2
    if fit.rank > 0.1 * np.sqrt(pairs):
        total += _taken_by_fit(case, order, linked)
    correlation = float(np.clip(total / pairs, -1, 1))
    error = float(np.sqrt(1 / pairs))
    size, p = abs(correlation), 2 * float(normal_tail(abs(correlation) / error))
    upper = min(size + UPPER * error, 1)
    return Correlation(
        correlation, Evidence("Correlation of neighbours", size, upper, TOLERANCE, p)
    )


def intraclass_correlation(case: Case, groups: Ints) -> Correlation | None:
    """Find the intraclass correlation by analysis of variance. None if the model absorbs it."""
    fit, weights, counts = case.fit, case.problem.weights, np.bincount(groups)
    roots = np.ones(fit.n) if weights is None else np.sqrt(weights)
    sums = case.problem.matrix.group_sums(roots, groups, len(counts)) @ fit.factor.root
    df = len(counts) - float(np.vecdot(sums, sums) @ (1 / counts))
    if (absorbed := case.problem.absorbed) is not None:
        if any(is_nested(codes, groups) for codes in absorbed.absorber.codes):
            return None
        signs = np.random.default_rng(0).choice([-1.0, 1.0], (_DRAWS, len(counts)))
        df += (
            1
            - float(np.sum(_fitted_by_effects(case, (signs / np.sqrt(counts))[:, groups]) ** 2))
            / _DRAWS
        )
    df_within = fit.df_residual - df
    if df < 0.5 or df_within < 0.5:
        return None
    between = float(np.bincount(groups, fit.weighted_residuals) ** 2 @ (1 / counts))
    f = between / df / (max(fit.rss - between, 1e-12 * fit.rss) / df_within)
    typical = (fit.n - counts @ counts / fit.n) / (len(counts) - 1)
    bounds = np.array([f, max(f, 1) * np.exp(UPPER * np.sqrt(2 / df + 2 / df_within))])
    size, upper = np.maximum((bounds - 1) / (bounds - 1 + typical), 0)
    p = f_p_value(f, df, df_within)
    return Correlation(size, Evidence("Correlation within groups", size, upper, TOLERANCE, p))


def autocorrelations(case: Case, lags: int) -> Floats:
    """Correlate the residuals at each lag, in the declared order and within declared groups."""
    groups, values = case.problem.groups, case.fit.weighted_residuals
    order = _group_by_group(case.problem.sequence, groups)
    values = values if order is None else values[order]
    sums = [_products(values, None, _linked(order, groups, k), k) for k in range(1, lags + 1)]
    return np.asarray(np.divide(sums, values @ values))


def _group_by_group(order: Ints | None, groups: Ints | None) -> Ints | None:
    if groups is None:
        return order
    order = np.arange(len(groups)) if order is None else order
    return order[order_by(groups[order])]


def _linked(order: Ints | None, groups: Ints | None, lag: int) -> Bools | None:
    progress.check()
    if groups is None or order is None:
        return None
    linked: Bools = groups[order[lag:]] == groups[order[:-lag]]
    return linked


def _products(values: Floats, order: Ints | None, linked: Bools | None, lag: int = 1) -> float:
    values = values if order is None else values[order]
    return float(values[lag:] @ (values[:-lag] if linked is None else values[:-lag] * linked))


def _taken_by_fit(case: Case, order: Ints | None, linked: Bools | None) -> float:
    """Sum the hat matrix over neighbours: exactly for a small model, else by random signs."""
    factor, weights = case.fit.factor, case.problem.weights
    directions, taken = factor.root, 0.0
    if case.problem.absorbed is not None:
        directions, taken = directions[:, 1:], _taken_by_effects(case, order, linked)
    if factor.rank > _DRAWS:
        signs = np.random.default_rng(0).choice([-1.0, 1.0], (directions.shape[1], _DRAWS))
        directions = directions @ signs / np.sqrt(_DRAWS)
    roots = 1.0 if weights is None else np.sqrt(weights)
    return taken + sum(
        _products(case.problem.matrix.times(b) * roots, order, linked) for b in directions.T
    )


def _taken_by_effects(case: Case, order: Ints | None, linked: Bools | None) -> float:
    """Sum the absorbed effects' hat matrix over neighbours. A long table needs few draws."""
    draws = int(np.clip(200_000 // case.fit.n, 1, 200))
    bits = np.random.default_rng(0).integers(0, 2, (draws, case.fit.n), np.int8)
    signs = scratch.kept(bits) * 2.0 - 1
    return sum(_products(line, order, linked) for line in _fitted_by_effects(case, signs)) / draws


def _fitted_by_effects(case: Case, lines: Floats) -> Floats:
    """Multiply each line by the symmetric hat matrix of the absorbed effects."""
    roots = case.problem.root_weights
    return lines - case.problem.within(lines / roots) * roots
