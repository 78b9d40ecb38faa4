"""Too many points to draw one by one, counted on a grid instead."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from linreg_gui import progress
from linreg_gui.arrays import Bools, Floats, Ints
from linreg_gui.present.figure import Figure, Points, Range

MAX_DOTS = 5000
_MAX_LONE = 1200
_BLOCK = 1 << 16


@dataclass(frozen=True, eq=False)
class Density:
    """Counts of the points in view, on a grid. Arrays are indexed [x, y]."""

    x: Range
    y: Range
    counts: Ints
    member: Ints  # one of the cell's points, or -1
    lone: Ints  # points with few neighbours, which would be hard to see as one cell

    def near(self, x: Range, y: Range) -> Ints:
        """Pick a point from each cell that touches the rectangle."""
        cuts = []
        for wanted, whole, size in zip((x, y), (self.x, self.y), self.counts.shape, strict=True):
            first, last = (np.array(wanted) - whole[0]) / (whole[1] - whole[0]) * size
            cuts.append(slice(int(np.clip(first, 0, size)), int(np.clip(last + 1, 0, size))))
        members = self.member[tuple(cuts)]
        return members[members >= 0]


def is_dense(layer: object) -> bool:
    return isinstance(layer, Points) and len(layer.x) > MAX_DOTS


def densities(
    figure: Figure, view: tuple[Range, Range], pixels: tuple[int, int]
) -> dict[Points, Density]:
    dense = (layer for layer in figure.layers if isinstance(layer, Points) and is_dense(layer))
    return {layer: density(layer, view, pixels) for layer in dense}


def density(
    points: Points, view: tuple[Range, Range], pixels: tuple[int, int], among: Bools | None = None
) -> Density:
    """Bin the points in view. With `among`, a mask of the dataset's rows, bin only those."""
    cell = 2 if len(points.x) > 50_000 else 3
    width, height = (max(side // cell, 8) for side in pixels)
    # A border of cells takes all that is out of view, so that no block needs filtering.
    counts = np.zeros((width + 2) * (height + 2), np.int64)
    member = np.full(len(counts), -1)
    for start in range(0, len(points.x), _BLOCK):
        progress.check()
        part = slice(start, start + _BLOCK)
        cells = _cells(points.x[part], view[0], width) * (height + 2)
        cells += _cells(points.y[part], view[1], height)
        if among is not None and points.rows is not None:
            cells *= among[points.rows[part]]
        np.add.at(counts, cells, 1)
        member[cells] = np.arange(start, start + len(cells))
    counts, member = (grid.reshape(width + 2, -1)[1:-1, 1:-1] for grid in (counts, member))
    return Density(*view, counts, member, _lone(counts, member))


def within(points: Points, x: Range, y: Range) -> Ints:
    inside = (points.x >= x[0]) & (points.x <= x[1]) & (points.y >= y[0]) & (points.y <= y[1])
    return np.flatnonzero(inside)


def _cells(values: Floats, span: Range, count: int) -> Ints:
    place = (values - span[0]) * (count / (span[1] - span[0])) + 1
    np.fmin(np.fmax(place, 0, out=place), count + 1, out=place)
    return place.astype(np.intp)


def _lone(counts: Ints, member: Ints) -> Ints:
    filled = counts > 0
    if np.count_nonzero(filled) <= _MAX_LONE:
        return member[filled & (counts <= 3)]
    across = sliding_window_view(np.pad(counts, 2), 5, axis=0).sum(axis=-1)
    crowd = sliding_window_view(across, 5, axis=1)[filled].sum(axis=-1)
    limit = min(np.partition(crowd, _MAX_LONE)[_MAX_LONE], 4)
    return member[filled].compress(crowd < limit)
