"""Reading a one-predictor model backwards: from a measured response to the predictor."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Dataset, Kind, numbers
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import label
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.distributions import t_critical
from linreg_gui.stats.prediction.predict import case_weights, cases_of
from linreg_gui.stats.prediction.saved_model import SavedModel
from linreg_gui.stats.prediction.scope import Input

_REFINEMENTS = 60
_MAX_DISTANCE = 0.25  # between the ends of the two intervals, in half-widths


@dataclass(frozen=True, eq=False)
class Curve:
    """The stretch of a model over which it only rises or only falls, on the left side's scale."""

    saved: SavedModel
    x: Floats  # ascending; it runs far beyond the standards where the model allows
    y: Floats
    twice: tuple[float, float]  # heights that the curve also has elsewhere among the standards

    @property
    def predictor(self) -> Input:
        return self.saved.predictors[0]


@dataclass(frozen=True)
class Estimate:
    """The predictor's value read off for one sample. NaN stands for what is unknown."""

    readings: int
    y: float  # their mean, on the scale of the formula's left side
    x: float
    scatter: float  # their SD, over that expected from the standards
    std_error: float = np.nan
    interval: tuple[float, float] = (np.nan, np.nan)  # x ± t × its standard error
    # Every x whose prediction interval holds y. An end may be infinite.
    exact: tuple[float, float] = (np.nan, np.nan)

    @property
    def is_lopsided(self) -> bool:
        """Whether the exact interval is so unlike x ± t × SE that the latter would mislead."""
        half_width = (self.interval[1] - self.interval[0]) / 2
        distance = np.abs(np.subtract(self.exact, self.interval)).max()
        return bool(distance > _MAX_DISTANCE * half_width + 1e-9 * abs(self.x))


def can_calibrate(saved: SavedModel) -> bool:
    inputs = saved.predictors + saved.responses
    return (
        len(saved.predictors) == len(saved.responses) == 1
        and all(seen.kind is Kind.NUMBER for seen in inputs)
        and inputs[0].name != inputs[1].name
        and inputs[0].low < inputs[0].high
        and not saved.model.design.levels
    )


def curve_of(saved: SavedModel) -> Curve:
    if not can_calibrate(saved):
        raise LinregError(
            "Calibration reads a model backwards, from a measured response to the predictor. "
            "It needs exactly one predictor, a column of numbers such as a concentration."
        )
    if saved.model.spec.formula.absorbed:
        raise LinregError(
            "Calibration needs one curve, and absorbed effects give each level its own."
        )
    if (counts := saved.model.spec.counts) is not None:
        raise LinregError(
            "Calibration judges the noise by the standards' own readings, so it needs a row for "
            f"each, and not the counts in {counts}."
        )
    seen = saved.predictors[0]
    x = _grid(seen)
    y = height(saved, x)
    directions = np.nan_to_num(np.sign(np.diff(y)))
    stretch = np.cumsum(np.diff(directions, prepend=directions[0]) != 0)
    inside = (seen.low <= x) & (x <= seen.high)
    widths = np.bincount(stretch, np.diff(x) * inside[1:] * inside[:-1] * np.abs(directions))
    if widths.max() < 0.2 * (seen.high - seen.low):
        raise LinregError(f"The model does not rise or fall steadily with {seen.name}.")
    steps = np.flatnonzero(stretch == widths.argmax())
    kept = slice(steps[0], steps[-1] + 2)
    inside[kept] = False
    others = y[inside & np.isfinite(y)]
    return Curve(saved, x[kept], y[kept], (others.min(initial=np.inf), others.max(initial=-np.inf)))


def height(saved: SavedModel, x: Floats) -> Floats:
    cases = cases_of(saved.model, Dataset((numbers(saved.predictors[0].name, x),)))
    y = np.full(len(x), np.nan)
    with np.errstate(all="ignore"):
        y[cases.rows] = cases.matrix.times(saved.model.centred)
    return np.where(np.isfinite(y), y, np.nan)


def back_calculate(curve: Curve, y: Floats) -> Floats:
    """Find the x of each height: NaN if the curve never has it, or twice among the standards."""
    order = slice(None, None, 1 if curve.y[-1] > curve.y[0] else -1)
    xs, ys = curve.x[order], curve.y[order]
    once = (ys[0] <= y) & (y <= ys[-1]) & ~((curve.twice[0] <= y) & (y <= curve.twice[1]))
    wanted = y[once]
    above = np.searchsorted(ys, wanted).clip(1)
    x = np.full(len(y), np.nan)
    x[once] = _root(lambda at: height(curve.saved, at) - wanted, xs[above - 1], xs[above])
    return x


def estimate(curve: Curve, readings: Floats, weighting: Dataset) -> Estimate:
    """Read off a sample from its replicates. `weighting` has a row of the weights' columns."""
    model, heights = curve.saved.model, _transformed(curve.saved, readings)
    y = float(heights.mean())
    at = back_calculate(curve, np.array([y]))
    x = float(at[0])
    if np.isnan(x):
        twice = curve.twice[0] <= y <= curve.twice[1]
        raise LinregError(
            f"The curve turns, so more than one {curve.predictor.name} gives this reading."
            if twice
            else f"No {curve.predictor.name} gives this reading: the curve never reaches it."
        )
    noise = reading_spread(curve, x, weighting) ** 2 / len(readings)
    judged = len(readings) > 1 and noise > 0 and not model.perfect
    scatter = float(np.sqrt(heights.var() / (len(readings) - 1) / noise)) if judged else np.nan
    is_off_centre = ESTIMATORS[model.spec.method].fits_quantile and model.spec.quantile != 0.5
    if model.covariance is None or np.isnan(noise) or is_off_centre:
        return Estimate(len(readings), y, x, scatter)
    if np.isnan(cases_of(model, Dataset((numbers(curve.predictor.name, at),))).variance[0]):
        return Estimate(len(readings), y, x, scatter)
    critical, root = t_critical(model.spec.level, model.covariance.df), model.covariance.root

    def spread(places: Floats) -> Floats:
        cases = cases_of(model, Dataset((numbers(curve.predictor.name, places),)))
        return np.sqrt(cases.matrix.squared_norms(root) + noise)

    def excess(places: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.abs(height(curve.saved, places) - y) - critical * spread(places)

    error = float(spread(at)[0]) / abs(slope(curve, x))
    exact = (
        _first_crossing(excess, np.append(x, curve.x[curve.x < x][::-1]), -np.inf),
        _first_crossing(excess, np.append(x, curve.x[curve.x > x]), np.inf),
    )
    interval = x - critical * error, x + critical * error
    return Estimate(len(readings), y, x, scatter, error, interval, exact)


def reading_spread(curve: Curve, x: float, weighting: Dataset) -> float:
    """Find the standard deviation of one reading at x.

    Beyond the standards it is no less than at the nearest: 1/x² would have it vanish towards 0.
    """
    seen, weight = curve.predictor, np.nan
    for place in {x, min(max(x, seen.low), seen.high)}:
        at = np.array([place])
        case = Dataset((numbers(seen.name, at), *weighting.columns))
        weight = np.fmin(weight, case_weights(curve.saved.model, case, height(curve.saved, at))[0])
    return float(curve.saved.model.sigma / np.sqrt(weight))


def slope(curve: Curve, x: float) -> float:
    seen = curve.predictor
    span = seen.high - seen.low
    # A step in proportion to x suits a logarithm, but must not vanish where x is 0.
    step = 1e-5 * np.clip(abs(x), 1e-2 * min(span, seen.low if seen.low > 0 else span), span)
    ends = np.clip([x - step, x + step], curve.x[0], curve.x[-1])
    return float(np.diff(height(curve.saved, ends))[0] / (ends[1] - ends[0]))


def _transformed(saved: SavedModel, readings: Floats) -> Floats:
    model, measured = saved.model, Dataset((numbers(saved.responses[0].name, readings),))
    response = model.spec.formula.response
    values = Evaluator(measured, None, dict(model.design.learned)).numbers(response)
    if not np.isfinite(values).all():
        raise LinregError(f"{label(response)} is undefined for this reading.")
    return values


def _grid(seen: Input) -> Floats:
    span = seen.high - seen.low
    beyond = span * np.geomspace(1e-3, 1e6, 400)
    parts = [seen.low - beyond, np.linspace(seen.low, seen.high, 1025), seen.high + beyond]
    if seen.low > 0:  # standards are often a dilution series, and a logarithm is steep near 0
        parts.append(np.geomspace(seen.low * 1e-6, seen.high, 600))
    x = np.unique(np.concatenate(parts))
    # Between points that all but coincide, rounding would look like a turn.
    return x[np.diff(x, prepend=-np.inf) > 1e-7 * np.minimum(np.abs(x), span)]


def _first_crossing(excess: Callable[[Floats], Floats], outwards: Floats, none: float) -> float:
    [out] = np.nonzero(excess(outwards) > 0)
    if len(out) == 0 or out[0] == 0:
        return float(outwards[0]) if len(out) else none
    return float(_root(excess, outwards[out[:1] - 1], outwards[out[:1]])[0])


def _root(function: Callable[[Floats], Floats], a: Floats, b: Floats) -> Floats:
    """Find the zero between each a and b, by false position in its Illinois form."""
    at_a, at_b = function(a), function(b)
    enough = 1e-11 * np.abs(at_b - at_a)
    for _ in range(_REFINEMENTS):
        if (settled := np.abs(at_b) <= enough).all():
            break
        x = np.where(settled, b, b - at_b * (b - a) / np.where(at_b == at_a, np.inf, at_b - at_a))
        at_x = function(x)
        crossed = np.sign(at_x) != np.sign(at_b)
        a, at_a = np.where(crossed, b, a), np.where(crossed, at_b, at_a / 2)
        b, at_b = x, at_x
    return b
