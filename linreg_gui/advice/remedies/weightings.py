"""Weights that might even out the spread of the errors."""

from collections.abc import Iterator

import numpy as np

from linreg_gui.advice.case import Case, Variable
from linreg_gui.advice.equal_variance.spreads import Spread, is_even, spreads
from linreg_gui.advice.finding import HINT, Remedy
from linreg_gui.advice.remedies.trials import Trials
from linreg_gui.advice.response_kinds import is_binary
from linreg_gui.arrays import Floats
from linreg_gui.model.formula.expression import (
    Expr,
    Name,
    Number,
    Text,
    call,
    columns_in,
    label,
    source,
)

_OFFSETS = np.outer(10.0 ** np.arange(-4, 1), [1, 2, 5]).ravel()  # in the range's power of ten
_ROUNDS = 3


def best_weighting(trials: Trials, found: list[Spread]) -> list[Remedy]:
    """Pick the plainest weights that even the spread, or else the best if they do much."""
    left = {}
    for remedy, after in trials.each(_weightings(trials, found)):
        if is_even(after):
            return [remedy]
        left[remedy] = widest_ratio(spreads(after))
    best = min(left, key=left.__getitem__, default=None)
    return [best] if best is not None and left[best] < np.sqrt(widest_ratio(found)) else []


def widest_ratio(found: list[Spread]) -> float:
    """Give the largest ratio of spreads that is at least hinted at, or else 1."""
    return max((each.evidence.size for each in found if each.evidence.shows(HINT)), default=1)


def _weightings(trials: Trials, found: list[Spread]) -> Iterator[Remedy]:
    case, present = trials.case, trials.case.spec.weight_expression
    if present is not None:
        yield Remedy("Remove the weights", case.spec.replace(weights=None))
    # Weights are known before the fit, so they cannot follow the fitted values.
    spread = next((each for each in found if each.against and each.evidence.shows(HINT)), None)
    if spread is None or (x := spread.against) is None:
        return
    if x in case.categories:
        if present is None and (weights := _by_level(case, x)) is not None:
            yield Remedy(f"Weight by the spread in {label(x)}", _weighted(case, weights).spec)
    elif present is None or set(columns_in(present)) <= {
        *columns_in(x),
        *columns_in(case.spec.formula.response),
    }:
        # Also for a bulge: in a steep fan, the line's own error can make one.
        tried = () if is_binary(case.problem.y) else _along(trials, x)
        yield from (each for each in tried if each.spec != case.spec)


def _along(trials: Trials, x: Expr) -> Iterator[Remedy]:
    """Yield 1/x² and 1/x, and then 1/(x + c)², which suits blanks and a floor of noise."""
    case, after = trials.case, trials.before
    low, high = _variable(case, x).ends
    _, rises = _shape(after, x, low, high)
    if low > 0:
        for power in (call("^", x, Number(2)), x):
            yield _weighted(case, call("/", Number(1), power) if rises else power)
    if _variable(case, x).is_date:
        return
    # Unweighted, the line's own error hides the narrow end's spread. So fit and look again.
    for _ in range(_ROUNDS):
        shift, rises = _shape(after, x, low, high)
        moved = call("+" if shift > 0 else "-", x, Number(abs(shift))) if shift else x
        power = call("^", moved, Number(2))
        remedy = _weighted(case, call("/", Number(1), power) if rises else power)
        if (refitted := trials.fit(remedy.spec)) is None or not refitted.fit.testable:
            return
        after, ends = refitted, _variable(refitted, x).ends  # with any rows that had no weight
        low, high = min(low, ends[0]), max(high, ends[1])
    yield remedy


def _shape(case: Case, x: Expr, low: float, high: float) -> tuple[float, bool]:
    """Fit a round c for an SD in proportion to x + c or to its inverse, and tell which.

    By likelihood. Of those that fit about as well, the largest c gives the mildest weights.
    """
    values, squares = _variable(case, x).at(case.some), case.z[case.some] ** 2
    if case.problem.weights is not None:
        squares /= case.problem.weights[case.some]
    values, squares = values[~np.isnan(squares)], squares[~np.isnan(squares)]
    offsets = _OFFSETS * 10 ** np.ceil(np.log10(high - low))
    places = -np.floor(np.log10(offsets) + 1e-9).astype(int)
    shifts = [
        round(float(offset - low), place)
        for offset, place in zip(offsets, places.tolist(), strict=True)
    ]
    variances = ((values - low) + offsets[:, None]) ** 2
    rising, falling = _deviances(squares, variances), _deviances(squares, 1 / variances)
    rises = bool(rising.min() <= falling.min())
    deviances = rising if rises else falling
    return shifts[np.flatnonzero(deviances <= deviances.min() + 1)[-1]], rises


def _deviances(squares: Floats, variances: Floats) -> Floats:
    """−2 log likelihood for each line of variances, which are known only up to a factor."""
    scales = (squares / variances).mean(axis=1).clip(1e-300)
    return np.asarray(len(squares) * np.log(scales) + np.log(variances).sum(axis=1))


def _variable(case: Case, x: Expr) -> Variable:
    return next(each for each in case.numbers if each.expr == x)


def _weighted(case: Case, weights: Expr) -> Remedy:
    return Remedy(f"Weight by {label(weights)}", case.spec.replace(weights=source(weights)))


def _by_level(case: Case, category: Expr) -> Expr | None:
    """Weight by one over each level's residual variance, if each has rows enough."""
    codes, levels, live = case.codes(category), case.categories[category], ~np.isnan(case.z)
    counts = np.bincount(codes, live, len(levels))
    if len(levels) > 6 or counts.min() < 10 or not isinstance(category, Name):
        return None
    variances = np.bincount(codes, np.where(live, case.z, 0) ** 2) / counts
    if variances.min() < 1e-6:
        return None
    first, *others = (Number(float(f"{1 / each:.2g}")) for each in variances)
    weights: Expr = first
    for level, weight in zip(levels[1:], others, strict=True):
        weights = call("ifelse", call("==", category, Text(level)), weight, weights)
    return weights
