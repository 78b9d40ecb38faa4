"""The settings that a model's inputs can take. A point has a coordinate for each input."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Column, Dataset
from linreg_gui.stats.prediction.predict import cases_of
from linreg_gui.stats.prediction.saved_model import SavedModel


@dataclass(frozen=True, eq=False)
class Dimension:
    """A number between two ends, or else a place among the rows of `column`, if it is `listed`."""

    column: Column
    low: float
    high: float
    listed: bool = False
    log: bool = False  # its steps are even ratios

    @property
    def is_continuous(self) -> bool:
        return not self.listed and self.high > self.low

    def at(self, shares: Floats) -> Floats:
        """Find the coordinates at shares, from 0 to 1, of the way along."""
        if self.listed:
            return np.minimum(np.floor(shares * len(self.column)), self.high)
        inside = self.low * (1 - shares) + self.high * shares
        if self.log:
            inside = self.low ** (1 - shares) * self.high**shares
        return np.clip(inside, self.low, self.high)

    def share_of(self, value: float) -> float:
        if self.log:
            return float(np.log(value / self.low) / np.log(self.high / self.low))
        return (value - self.low) / (self.high - self.low)

    def steps(self, count: int) -> Floats:
        if self.is_continuous:
            return self.at(np.linspace(0, 1, count))
        return np.arange(self.high + 1) if self.listed else np.array([self.low])

    def values(self, coordinates: Floats) -> Column:
        values = self.column.values[coordinates.astype(int)] if self.listed else coordinates
        return replace(self.column, values=np.ascontiguousarray(values), unread=None)


def listed(column: Column) -> Dimension:
    """Make a dimension of a column's rows. With one row, the input is held."""
    return Dimension(column, 0, len(column) - 1, listed=True)


def table_at(dimensions: Sequence[Dimension], points: Floats) -> Dataset:
    return Dataset(tuple(d.values(points[:, at]) for at, d in enumerate(dimensions)))


def varied(point: Floats, sweeps: Sequence[Floats]) -> Floats:
    """Stack copies of a point, in which one coordinate after another runs through its sweep."""
    points = np.tile(point, (sum(map(len, sweeps)), 1))
    owners = np.repeat(np.arange(len(sweeps)), [*map(len, sweeps)])
    points[np.arange(len(points)), owners] = np.concatenate(sweeps)
    return points


def heights(saved: SavedModel, dimensions: Sequence[Dimension], points: Floats) -> Floats:
    """Predict at each point on the fitted scale. NaN has no value, or cannot be estimated."""
    found = np.full(len(points), np.nan)
    with np.errstate(all="ignore"):
        cases = cases_of(saved.model, table_at(dimensions, points))
        found[cases.rows] = cases.means
        for pattern in saved.hull.patterns if saved.hull else ():
            found[cases.rows[np.abs(cases.matrix.times(pattern.relation)) > 1]] = np.nan
    return np.where(np.isfinite(found), found, np.nan)
