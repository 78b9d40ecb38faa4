"""Where to cut a number into bands, and how many rows each band would have."""

import math
from collections.abc import Sequence

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.model.terms.scores import band_names
from linreg_gui.present import format as show
from linreg_gui.present.table import Field, Table, words


def suggested_cuts(ascending: Floats, bands: int, *, equal_counts: bool) -> list[float]:
    """Suggest round cuts for bands of about equal counts or widths. Ties can leave fewer."""
    low, high = float(ascending[0]), float(ascending[-1])
    if equal_counts:
        edges = ascending[
            np.linspace(0, len(ascending), bands + 1).astype(int).clip(0, len(ascending) - 1)
        ]
    else:
        edges = np.linspace(low, high, bands + 1)
    edges = np.unique(edges)
    if len(edges) < 3:
        return [high]
    gaps = np.diff(edges)
    room = np.minimum(gaps[:-1], gaps[1:]).tolist()
    rounded = (
        round(cut, -math.floor(math.log10(gap / 2)))
        for cut, gap in zip(edges[1:-1].tolist(), room, strict=True)
    )
    return sorted(set(rounded))


def band_table(ascending: Floats, cuts: Sequence[float]) -> Table:
    counts = np.diff(np.searchsorted(ascending, cuts), prepend=0, append=len(ascending))
    fields = words("Band", band_names(cuts)), Field("Rows", counts.astype(float), show.count)
    return Table("Bands", fields)
