"""The response against each other column, the most closely related first."""

from typing import NamedTuple

import numpy as np
from numpy.polynomial import Polynomial, polyutils

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Column, Kind
from linreg_gui.data.row_labels import labels_rows
from linreg_gui.model.formula.expression import columns_in
from linreg_gui.present.data.scope import Scope
from linreg_gui.present.figure import Figure, Layer, Line, Points, segments
from linreg_gui.present.fit.figures import excluded_points
from linreg_gui.present.rows import nudges
from linreg_gui.present.titles import column_axis

_MAX_LEVELS = 40  # in one plot
_CLEARLY = 10  # the F ratio that a bend needs


class Candidate(NamedTuple):
    name: str
    strength: float  # the adjusted R² of its line, parabola or means; NaN where nothing varies


def candidates(scope: Scope) -> list[Candidate]:
    """Rank the columns that could be plotted against the response, the closest first."""
    project, found = scope.project, []
    assert project.spec is not None and scope.response is not None
    own, columns = columns_in(project.spec.formula.response), project.dataset.columns
    y = _scaled(scope.taken(scope.response).values)
    for done, column in enumerate(columns):
        progress.report("Correlating", done / len(columns))
        if (
            column.name not in own
            and column.level_count <= _MAX_LEVELS
            and not (column.kind is Kind.CATEGORY and labels_rows(column))
        ):
            column = scope.taken(column)
            if column.gap_count < len(column):
                found.append(Candidate(column.name, _strength(column, y)))
    return sorted(found, key=lambda each: np.inf if np.isnan(each.strength) else -each.strength)


def _scaled(values: Floats) -> Floats:
    """Scale to within ±1, so that squares can neither overflow nor vanish."""
    finite = values[np.isfinite(values)]
    return values / (np.abs(finite).max(initial=0) or 1)


def _pairs(column: Column, y: Floats) -> tuple[Floats, Floats, Ints | slice]:
    """Return the values where both have one, and those places."""
    both = np.isfinite(y)
    if not column.complete:
        both &= np.isfinite(column.values) & ~column.gaps()
    places: Ints | slice = slice(None) if both.all() else np.flatnonzero(both)
    return column.values[places], y[places], places


def _trend(x: Floats, y: Floats) -> Polynomial:
    """Fit a straight line, or a parabola if that is clearly better. Both must vary."""
    size = np.abs(y).max()
    ends, y = (x.min(), x.max()), y / size
    x = polyutils.mapdomain(x, ends, (-1, 1))
    squares, mean = x * x, y.mean()
    y = y - mean
    powers = len(x), x.sum(), squares.sum(), squares @ x, squares @ squares
    gram, products = (
        np.array([powers[k : k + 3] for k in range(3)]),
        np.array([0, x @ y, squares @ y]),
    )
    line, curve = (np.linalg.lstsq(gram[:k, :k], products[:k])[0] for k in (2, 3))
    gain, left = curve @ products - line @ products[:2], y @ y - curve @ products
    bends = gain * (len(x) - 3) > max(_CLEARLY * left, 0) and gain > 0.01 * (y @ y)
    found = curve if bends else line
    found[0] += mean
    return Polynomial(found * size, ends)


def _strength(column: Column, response: Floats) -> float:
    x, y, _ = _pairs(column, response)
    if len(x) < 3 or x.min() == x.max() or y.min() == y.max():
        return np.nan
    y = y - y.mean()
    if column.levels is None:
        trend = _trend(x, y)
        residuals, free = y - trend(x), len(x) - len(trend.coef)
        unexplained = residuals @ residuals / (y @ y)
    else:
        sizes, sums = np.bincount(x), np.bincount(x, y)
        free = len(x) - int(np.count_nonzero(sizes))
        unexplained = 1 - np.sum(sums**2 / np.maximum(sizes, 1)) / (y @ y)
    return float(1 - unexplained * (len(x) - 1) / free) if free else np.nan


def scatter(scope: Scope, candidate: Candidate) -> Figure:
    """Plot the points with their line or parabola, or with each level's mean."""
    assert scope.response is not None
    column, response = scope.project.dataset[candidate.name], scope.response
    x, y, places = _pairs(scope.taken(column), scope.taken(response).values)
    rows, layers = scope.rows[places], list[Layer]()
    if column.levels is not None:
        sizes = np.bincount(x)
        at = np.flatnonzero(sizes).astype(float)
        means = np.bincount(x, y)[sizes > 0] / sizes[sizes > 0]
        layers += [
            Points(x + nudges(rows) * 0.4, y, rows),
            Line(*segments(at - 0.3, means, at + 0.3, means)),
        ]
    else:
        layers.append(Points(x, y, rows))
        if not np.isnan(candidate.strength):
            across, up = np.array(_trend(x, y).linspace(60), float)
            layers.append(Line(across, up, framed=False))
    out = scope.project.excluded
    if len(out := out[~column.gaps()[out]]):
        across = column.values[out] + (0 if column.levels is None else nudges(out) * 0.4)
        layers.append(excluded_points(across, response.values[out], out))
    axes = column_axis(column, tuple(column.level_names())), column_axis(response)
    return Figure(_title(candidate), *axes, tuple(layers))


def _title(candidate: Candidate) -> str:
    name, strength = candidate
    return f"{name}: " + ("no variation" if np.isnan(strength) else f"{max(strength, 0):.0%}")
