"""Each term's share of R²: its mean gain over the orders of entry (Lindeman, Merenda and Gold).

Only orders in which an interaction follows the terms that it contains count.
"""

from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import label
from linreg_gui.stats.result import Fit

MAX_EXACT_TERMS = 16
MAX_COLUMNS = 500
_MAX_CELLS = 20_000_000  # of the cross-products of all subsets
_MAX_ORDERS = 2000
_REDUNDANT = 1e-11  # of a column's sum of squares


@dataclass(frozen=True, eq=False)
class Shares:
    names: tuple[str, ...]
    shares: Floats  # they add up to R²
    orders: int  # the random orders that were averaged, or 0 if all orders were


def shares_of_r_squared(fit: Fit) -> Shares:
    """Share out R², or say why it cannot be."""
    if not fit.is_least_squares:
        raise LinregError("Shares of R² need a least-squares fit. Choose that method to see them.")
    if not any(term.columns for term in fit.model.design.terms):
        raise LinregError("The model has no predictor to give a share of R².")
    if fit.model.design.width > MAX_COLUMNS:
        raise LinregError(f"Shares of R² are found for models of up to {MAX_COLUMNS} coefficients.")
    return fit.memo(_shares)


def _shares(fit: Fit) -> Shares:
    terms = [term for term in fit.model.design.terms if term.columns]
    first, factor = int(fit.problem.matrix.intercept), fit.factor
    noise = 1e-9 * np.linalg.norm(factor.r, axis=0)
    blocks = [_orthonormal(factor.r[first:, t.columns], noise[t.columns]) for t in terms]
    y = factor.effects[first:] / np.sqrt(fit.explained + fit.rss)
    # The widest go first, so that the many later subsets have small matrices.
    order = sorted(range(len(terms)), key=lambda at: -blocks[at].shape[1])
    widths = [blocks[at].shape[1] for at in order]
    joined = np.column_stack([*(blocks[at] for at in order), y])
    sets = [set(terms[at].term) for at in order]
    before = [[k for k, other in enumerate(sets) if other < own] for own in sets]
    left = np.cumsum(widths[::-1])[::-1] + 1.0
    shares, orders = np.empty(len(terms)), 0
    if len(terms) <= MAX_EXACT_TERMS and max(2.0 ** np.arange(len(terms)) * left**2) < _MAX_CELLS:
        shares[order] = _over_all_orders(_subset_r_squared(joined.T @ joined, widths), before)
    else:
        orders = 2 * int(np.clip(1e8 / len(joined.T) ** 3, 50, _MAX_ORDERS / 2))
        shares[order] = _over_random_orders(joined, widths, before, orders)
    names = [term.name for term in terms]
    if absorbed := fit.spec.formula.absorbed:  # they enter first
        names.append(f"{' + '.join(map(label, absorbed))} (absorbed)")
        shares = np.append(shares, 1 - (fit.explained_within + fit.rss) / (fit.explained + fit.rss))
    return Shares(tuple(names), np.maximum(shares, 0), orders)


def _orthonormal(columns: Floats, noise: Floats) -> Floats:
    lengths = np.linalg.norm(columns, axis=0)
    varying = lengths > noise
    vectors, sizes, _ = np.linalg.svd(columns[:, varying] / lengths[varying], full_matrices=False)
    return np.asarray(vectors[:, sizes > 1e-12])


def _sweep(cross: Floats) -> Floats:
    """Take the first column out of the others, in a stack of cross-products."""
    pivot = cross[:, :1, :1]
    scaled = cross[:, :1, 1:] / np.where(pivot > _REDUNDANT, pivot, np.inf)
    return np.asarray(cross[:, 1:, 1:] - cross[:, 1:, :1] * scaled)


def _subset_r_squared(cross: Floats, widths: list[int]) -> Floats:
    """Find the R² of every subset of the terms, whose bit k says that it has term k."""
    stack = cross[None]
    for width in widths:
        entered = stack
        for _ in range(width):
            progress.check()
            entered = _sweep(entered)
        stack = np.concatenate([stack[:, width:, width:], entered])
    return np.asarray(cross[-1, -1] - stack[:, 0, 0])


def _over_all_orders(r_squared: Floats, before: list[list[int]]) -> Floats:
    """Weigh each gain by the orders that lead to its subset, times those that follow from it."""
    subsets, count = np.arange(len(r_squared)), len(before)
    sizes = np.bitwise_count(subsets)
    steps = []  # a term, and the subsets of one size that it may join
    for layer in (subsets[sizes == size] for size in range(count)):
        for term, needs in enumerate(before):
            needed = sum(1 << other for other in needs)
            steps.append((term, layer[layer & (needed | 1 << term) == needed]))
    leading, following, shares = np.zeros(len(subsets)), np.zeros(len(subsets)), np.zeros(count)
    leading[0] = following[-1] = 1
    for term, starts in steps:
        leading[starts | 1 << term] += leading[starts]
    for term, starts in reversed(steps):
        ends = starts | 1 << term
        following[starts] += following[ends]
        shares[term] += leading[starts] * following[ends] @ (r_squared[ends] - r_squared[starts])
    return np.asarray(shares / leading[-1])


def _over_random_orders(
    joined: Floats, widths: list[int], before: list[list[int]], orders: int
) -> Floats:
    """Average over seeded orders, drawn as times of entry by Gibbs sampling, in opposite pairs."""
    half = np.random.default_rng(0).random((30 if any(before) else 1, len(before), orders // 2))
    after = [[k for k, needs in enumerate(before) if term in needs] for term in range(len(before))]
    depths = np.array([len(needs) + 1.0 for needs in before])
    times = np.tile((depths / (depths.max() + 1))[:, None], orders)
    for draws in np.concatenate([half, 1 - half], axis=2):
        for term, draw in enumerate(draws):
            low, high = times[before[term]].max(0, initial=0), times[after[term]].min(0, initial=1)
            times[term] = low + draw * (high - low)
    owners, shares = np.repeat(np.arange(len(widths)), widths), np.zeros(len(widths))
    cross = joined.T @ joined + _REDUNDANT * np.eye(len(owners) + 1)
    for some in np.array_split(times.T, max(orders * cross.size // 500_000, 1)):
        progress.check()
        columns = np.argsort(some[:, owners], axis=1, kind="stable")
        picks = np.column_stack([columns, np.full(len(some), len(owners))])
        gains = np.linalg.cholesky(cross[picks[:, :, None], picks[:, None]])[:, -1, :-1] ** 2
        shares += np.bincount(owners[columns].ravel(), gains.ravel(), len(widths))
    return shares / orders
