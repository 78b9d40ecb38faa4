"""A calibration's limits of detection and quantitation, from each source of the noise."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Dataset
from linreg_gui.model.formula.expression import Name
from linreg_gui.stats.calibration.curve import Curve, reading_spread, slope
from linreg_gui.stats.result import Fit
from linreg_gui.stats.sample import included_rows

DETECTION, QUANTITATION = 3.3, 10  # the multiples of s/S in the ICH Q2 guideline
_MIN_DF = 2  # two readings alone may agree by luck


class Noise(Enum):
    BLANKS = auto()
    LOWEST = auto()  # the replicates of the lowest standard above 0
    POOLED = auto()  # those two together, where each has only a pair
    FIT = auto()  # the residual SD, over the root of the weight at the lowest standard


@dataclass(frozen=True)
class Limits:
    source: Noise
    readings: int  # behind `spread`
    df: float
    spread: float  # of one reading
    slope: float

    @property
    def detection(self) -> float:
        return DETECTION * self.spread / self.slope

    @property
    def quantitation(self) -> float:
        return QUANTITATION * self.spread / self.slope


def limits(curve: Curve, fit: Fit | None) -> tuple[Limits, ...]:
    """Find the limits from each source of noise, the best first: measured before modelled.

    There are none where there is no noise, or the predictor is not an amount.
    """
    lowest = curve.predictor.low
    if curve.saved.model.perfect or lowest < 0 or lowest < curve.x[0]:
        return ()
    found = [*(_measured(curve, fit) if fit else ()), _modelled(curve, fit)]
    usable = (limit for limit in found if limit.spread > 0 and limit.slope > 0)
    return tuple(sorted(usable, key=lambda each: each.df < _MIN_DF))


def _measured(curve: Curve, fit: Fit) -> Iterator[Limits]:
    found = [
        Limits(source, len(y), len(y) - 1, float(y.std(ddof=1)), abs(slope(curve, x)))
        for source, x, y in _replicates(curve, fit)
        if len(y) > 1 and np.ptp(y) > 0
    ]
    yield from found
    if [limit.df for limit in found] == [1, 1]:
        spread = float(np.sqrt(np.mean([limit.spread**2 for limit in found])))
        yield Limits(Noise.POOLED, 4, 2, spread, found[0].slope)


def _replicates(curve: Curve, fit: Fit) -> Iterator[tuple[Noise, float, Floats]]:
    """Yield the blanks, even if a weight such as 1/x left them out, and the lowest standard."""
    problem, lowest, response = fit.problem, curve.predictor.low, fit.spec.formula.response
    x = problem.input(curve.predictor.name).values
    if lowest == 0 or isinstance(response, Name):  # a log's noise at 0 is not that at the standard
        y = problem.evaluator.numbers(response)
        blank = (x == 0) & np.isfinite(y) & included_rows(len(x), problem.omitted)
        yield Noise.BLANKS, lowest, y[blank]
    used = problem.used(x)
    first = float(used[used > 0].min())
    yield Noise.LOWEST, first, problem.y[used == first]


def _modelled(curve: Curve, fit: Fit | None) -> Limits:
    saved, lowest = curve.saved, curve.predictor.low
    spread = reading_spread(curve, lowest, Dataset(()))
    if np.isnan(spread) and fit is not None and (problem := fit.problem).weights is not None:
        there = problem.used(problem.input(curve.predictor.name).values) == lowest
        spread = saved.model.sigma * float(np.sqrt(np.mean(1 / problem.weights[there])))
    df = saved.rows_used - saved.model.design.width
    return Limits(Noise.FIT, saved.rows_used, df, spread, abs(slope(curve, lowest)))
