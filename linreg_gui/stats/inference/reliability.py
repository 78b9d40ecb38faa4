"""How well the items of a scale agree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats

_BLOCK = 20_000  # rows


@dataclass(frozen=True, eq=False)
class Items:
    cases: int  # the rows that answer every item
    covariance: Floats  # on those rows
    low: float  # the least and greatest answer to any item
    high: float

    def alpha(self, signs: Floats) -> float:
        """Find Cronbach's α, with the items of sign −1 reversed. NaN if the total is constant."""
        count, total = len(signs), signs @ self.covariance @ signs
        if not total > 0:
            return np.nan
        return float(count / (count - 1) * (1 - np.trace(self.covariance) / total))

    def opposed(self, signs: Floats) -> list[int]:
        """Find the items that run against the first principal component, as most do not."""
        scales = signs * np.sqrt(np.diag(self.covariance))
        if not np.all(np.abs(scales) > 0):
            return []
        loadings = np.linalg.eigh(self.covariance / np.outer(scales, scales))[1][:, -1]
        usual = np.sign(np.sign(loadings).sum() or loadings[0])
        return np.flatnonzero(loadings * usual < 0).tolist()


def summarise_items(columns: Sequence[Floats]) -> Items:
    low = min(float(np.fmin.reduce(values, initial=np.inf)) for values in columns)
    high = max(float(np.fmax.reduce(values, initial=-np.inf)) for values in columns)
    cases, sums, cross = 0, np.zeros(len(columns)), np.zeros((len(columns), len(columns)))
    for start in range(0, len(columns[0]) if np.isfinite(high - low) else 0, _BLOCK):
        progress.check()
        block = np.array([values[start : start + _BLOCK] for values in columns]) - low
        block = block[:, np.isfinite(block).all(axis=0)]
        cases, sums, cross = (
            cases + block.shape[1],
            sums + block.sum(axis=1),
            cross + block @ block.T,
        )
    if cases < 2:
        return Items(cases, cross * np.nan, low, high)
    return Items(cases, (cross - np.outer(sums, sums) / cases) / (cases - 1), low, high)
