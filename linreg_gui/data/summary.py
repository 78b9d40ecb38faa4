"""What a column holds at a glance, and how the number columns go together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data import arrow
from linreg_gui.data.dataset import Column

_BINS = 20
_TOP_LEVELS = 10
_CELLS_A_BLOCK = 1 << 18


@dataclass(frozen=True)
class Summary:
    """Dates are in days. Infinities count as values, but are in none of the statistics."""

    count: int
    gaps: int
    mean: float | None = None
    sd: float | None = None
    quartiles: tuple[float, ...] | None = None  # least, first, median, third, greatest
    level_count: int = 0
    top_levels: tuple[tuple[str, int], ...] = ()  # the commonest, with their counts
    histogram: tuple[int, ...] = ()  # for a category, the counts of `top_levels`


@dataclass(frozen=True, eq=False)
class Correlations:
    names: tuple[str, ...]
    r: Floats  # NaN where a column does not vary over the rows that the pair shares
    pairs: Ints  # how many rows each pair shares


def summarise(column: Column) -> Summary:
    progress.check()
    count, gaps = len(column) - column.gap_count, column.gap_count
    if column.levels is not None:
        counts = np.bincount(column.values + 1, minlength=column.level_count + 1)[1:]
        top = np.argsort(-counts, kind="stable")[: min(_TOP_LEVELS, np.count_nonzero(counts))]
        sizes = tuple(counts[top].tolist())
        levels = tuple(zip(arrow.take(column.levels, top).to_pylist(), sizes, strict=True))
        level_count = int(np.count_nonzero(counts))
        return Summary(count, gaps, level_count=level_count, top_levels=levels, histogram=sizes)
    values = np.sort(
        column.values if column.complete else column.values[np.isfinite(column.values)]
    )
    if len(values) == 0:
        return Summary(count, gaps)
    scale = _scale(values[0], values[-1])
    scaled = values / scale
    mean = scaled.mean() if values[0] < values[-1] else scaled[0]
    scaled -= mean
    sd = (
        float(np.sqrt(np.square(scaled).sum() / (len(values) - 1))) * scale
        if len(values) > 1
        else None
    )
    places = np.linspace(0, len(values) - 1, 5)
    below, above = values[np.floor(places).astype(int)], values[np.ceil(places).astype(int)]
    quartiles = (below / scale + (above / scale - below / scale) * (places % 1)) * scale
    edges = _edges(values, scale)
    histogram = np.diff(np.searchsorted(values, edges[:-1]), append=len(values))
    return Summary(
        count,
        gaps,
        float(mean) * scale,
        sd,
        tuple(quartiles.tolist()),
        histogram=tuple(histogram.tolist()),
    )


def _scale(low: float, high: float) -> float:
    """Choose a power of two to divide by, so that squares neither overflow nor vanish."""
    return float(np.ldexp(1.0, int(np.frexp(max(abs(low), abs(high)))[1]) - 1))


def _edges(values: Floats, scale: float) -> Floats:
    low, high = float(values[0]), float(values[-1])
    if low == high:
        return np.array([low - 0.5, high + 0.5])
    if high - low < _BINS and (values == np.rint(values)).all():  # a bar for each whole number
        return low - 0.5 + np.arange(high - low + 2)
    bins = min(_BINS, max(3, round(2 * len(values) ** (1 / 3))))
    return np.linspace(low / scale, high / scale, bins + 1) * scale


def correlations(columns: Sequence[Column]) -> Correlations:
    """Compute Pearson's r of the number and date columns, over the rows that each pair has."""
    columns = [column for column in columns if column.levels is None]
    width, length = len(columns), len(columns[0]) if columns else 0
    centres, scales = np.array([_centre(column) for column in columns]).reshape(width, 2).T
    complete = all(column.complete for column in columns)
    products, sums, squares, pairs = np.zeros((4, width, width))
    step = max(256, _CELLS_A_BLOCK // max(width, 1))
    for start in range(0, length, step):
        progress.report("Correlating", start / length)
        block = np.array([column.values[start : start + step] for column in columns])
        block /= scales[:, None]
        block -= centres[:, None]
        if complete:
            sums += block.sum(axis=1)[:, None]
        else:
            known = np.isfinite(block)
            block[~known] = 0
            present = known.astype(float)
            pairs += np.dot(present, present.T)
            sums += np.dot(block, present.T)
            squares += np.dot(block * block, present.T)
        products += np.dot(block, block.T)  # unlike @, it frees the GIL for a small result
    if complete:
        pairs += length
        squares += np.diag(products)[:, None]
    with np.errstate(all="ignore"):
        spread = squares - sums**2 / pairs
        spread[~(spread > 1e-13 * squares)] = np.nan
        r = (products - sums * sums.T / pairs) / np.sqrt(spread * spread.T)
    return Correlations(tuple(c.name for c in columns), r.clip(-1, 1), pairs.astype(np.int64))


def _centre(column: Column) -> tuple[float, float]:
    """Return the mean in units of the scale, and the scale."""
    progress.check()
    values = column.values if column.complete else column.values[np.isfinite(column.values)]
    if len(values) == 0:
        return 0.0, 1.0
    scale = _scale(values.min(), values.max())
    return float((values / scale).mean()), scale
