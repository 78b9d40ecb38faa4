"""Replicates drawn as their mean, with an error bar."""

from dataclasses import replace

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.present.figure import Figure, Layer, Line, Points, Tone, segments
from linreg_gui.project.figure_style import ErrorBars
from linreg_gui.stats.inference.distributions import t_criticals

MAX_MEANS = 500
_APART = 0.12  # of a category's room, between its groups' means


def has_replicates(figure: Figure) -> bool:
    """Tell whether the rows in a plot share a few values of x."""
    return any(_sets(figure, layer) is not None for layer in figure.layers)


def with_means(figure: Figure, bars: ErrorBars, points: bool) -> Figure:
    """Draw the mean of the rows at each x, and with `points` the rows themselves in grey.

    Where the model has logged y, they are the means of the logarithms.
    """
    layers: list[Layer] = []
    means: list[Layer] = []
    for layer in figure.layers:
        if not isinstance(layer, Points) or (sets := _sets(figure, layer)) is None:
            layers.append(layer)
            continue
        means += _means(figure, layer, sets, bars)
        if points:
            layers.append(replace(layer, colour=Tone.GUIDE, groups=None, size=0.7, name=""))
    if means and figure.x.categories and not any(map(_is_grouped, means)):
        # The model's own estimates and intervals would lie under them, and be taken for theirs.
        layers = [layer for layer in layers if isinstance(layer, Points) and layer.rows is not None]
    averaged = replace(figure, layers=(*layers, *means))
    if figure.y.range is None:
        return averaged
    low, high = replace(figure, y=replace(figure.y, range=None), layers=(*means,)).frame[1]
    wider = min(low, figure.y.range[0]), max(high, figure.y.range[1])
    return replace(averaged, y=replace(figure.y, range=wider)) if means else averaged


def _is_grouped(layer: Layer) -> bool:
    return isinstance(layer, Points) and layer.groups is not None


def _across(figure: Figure, points: Points) -> Floats:
    return points.x.round() if figure.x.categories else points.x  # without the jitter


def _counts(figure: Figure) -> Floats | None:
    return None if figure.fit is None else figure.fit.problem.counts


def _sets(figure: Figure, layer: Layer) -> Ints | None:
    """Number each row's set of replicates, unless there are none or too many."""
    if not isinstance(layer, Points) or layer.rows is None or layer.crossed:
        return None
    if (counts := _counts(figure)) is not None and len(counts) != len(layer.x):
        return None  # these are not the fit's rows, so their counts are unknown
    x = _across(figure, layer)
    if figure.y.categories or len(np.unique(x[: 10 * MAX_MEANS])) > MAX_MEANS:
        return None
    values = np.unique(x)
    codes = np.searchsorted(values, x)
    if layer.groups is not None:
        codes = codes + len(values) * layer.groups.astype(np.int64)
    if len(values) > MAX_MEANS or not 0 < np.count_nonzero(np.bincount(codes)) < len(x):
        return None
    return codes


def _means(figure: Figure, points: Points, sets: Ints, bars: ErrorBars) -> list[Layer]:
    known, cases = np.isfinite(points.y), _counts(figure)
    y, counts = np.where(known, points.y, 0), np.where(known, 1.0 if cases is None else cases, 0)
    n = np.bincount(sets, counts).astype(np.float64)
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = np.bincount(sets, counts * y) / n
        sd = np.sqrt(np.bincount(sets, counts * (y - mean[sets]) ** 2) / (n - 1))
        half = np.where(n > 1, sd if bars is ErrorBars.SD else sd / np.sqrt(n), np.nan)
    if bars is ErrorBars.CI:
        half[n > 1] *= t_criticals(0.95, n[n > 1] - 1)
    x, groups = np.zeros(len(n)), np.zeros(len(n), np.int64)
    x[sets] = _across(figure, points)
    if points.groups is not None:
        groups[sets] = points.groups
        if figure.x.categories:
            x += _APART * (groups - groups.max() / 2)
    layers: list[Layer] = []
    for group in np.unique(groups[n > 0]).tolist():
        own = (groups == group) & (n > 0)
        colour = points.colour if points.groups is None else group
        at, middle = np.tile(x[own], 2), np.tile(mean[own], 2)
        ends = middle + np.concatenate([half[own], -half[own]])
        layers.append(Line(*segments(at, middle, at, ends), colour, 1.1, capped=True))
    name = f"Geometric mean with {bars.value}" if figure.y.log else f"Mean ± {bars.value}"
    grouped = None if points.groups is None else groups[n > 0]
    return [*layers, Points(x[n > 0], mean[n > 0], None, grouped, points.colour, name=name)]
