"""The mean, spread, skewness and kurtosis of many values, with no copy of them all."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.scratch import arrays as scratch


@dataclass(frozen=True)
class Moments:
    """The plain moments, which divide by n. A normal distribution has a kurtosis of 0."""

    n: float
    mean: float
    sd: float
    skewness: float
    kurtosis: float


def moments(values: Floats, counts: Floats | None = None) -> Moments:
    n = len(values) if counts is None else counts.sum()
    mean = float(values.sum() if counts is None else values @ counts) / n

    reach = max(values.max() - mean, mean - values.min())  # a fourth power could overflow
    if not reach > 0:
        return Moments(n, mean, 0, np.nan, np.nan)

    def powers(span: slice) -> Floats:
        centred = (np.asarray(values[span]) - mean) / reach
        squares = centred * centred
        counted = squares if counts is None else squares * counts[span]
        return np.array([counted.sum(), counted @ centred, counted @ squares])

    second, third, fourth = scratch.summed(powers, len(values)) / n
    return Moments(n, mean, reach * second**0.5, third / second**1.5, fourth / second**2 - 3)
