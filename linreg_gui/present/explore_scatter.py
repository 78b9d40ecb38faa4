"""The response against each other column, the most closely related first."""

from typing import NamedTuple

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Column, Kind
from linreg_gui.model.expression import columns_in
from linreg_gui.present.explore import Scope
from linreg_gui.present.figure import Axis, Figure, Layer, Line, Points, segments
from linreg_gui.present.fit_figures import excluded_points
from linreg_gui.present.rows import is_identifier, nudges

_MOST_LEVELS = 40  # in one plot


class Candidate(NamedTuple):
    name: str
    r: float  # for a category, the root of its adjusted R²; NaN where nothing varies


def candidates(scope: Scope) -> list[Candidate]:
    """The columns that could be plotted against the response, the most closely related first."""
    project, found = scope.project, []
    assert project.spec is not None and scope.response is not None
    own, columns = columns_in(project.spec.formula.response), project.dataset.columns
    y = _standardised(scope.taken(scope.response).values)
    for done, column in enumerate(columns):
        progress.report("Correlating", done / len(columns))
        if (
            column.name not in own
            and column.level_count <= _MOST_LEVELS
            and not is_identifier(column)
        ):
            column = scope.taken(column)
            if column.gap_count < len(column):
                found.append(Candidate(column.name, _strength(column, y)))
    return sorted(found, key=lambda each: -np.nan_to_num(abs(each.r), nan=-1))


def _standardised(values: Floats) -> Floats:
    """Within ±1, so that squares can neither overflow nor vanish."""
    finite = values[np.isfinite(values)]
    return values / (np.abs(finite).max(initial=0) or 1)


def _pairs(column: Column, y: Floats) -> tuple[Floats, Floats, Ints | slice]:
    """Where both have a value, and those places."""
    both = np.isfinite(y)
    if not column.complete:
        both &= np.isfinite(column.values) & ~column.gaps()
    places: Ints | slice = slice(None) if both.all() else np.flatnonzero(both)
    return column.values[places], y[places], places


def _strength(column: Column, response: Floats) -> float:
    x, y, _ = _pairs(column, response)
    if len(x) < 3 or x.min() == x.max() or y.min() == y.max():
        return np.nan
    y = y - y.mean()
    if column.levels is None:
        x = x / max(-x.min(), x.max())
        x -= x.mean()
        return float(np.clip(x @ y / np.sqrt((x @ x) * (y @ y)), -1, 1))
    sizes, sums = np.bincount(x), np.bincount(x, y)
    free = len(x) - np.count_nonzero(sizes)
    unexplained = 1 - np.sum(sums**2 / np.maximum(sizes, 1)) / (y @ y)
    return float(np.sqrt(max(1 - unexplained * (len(x) - 1) / free, 0))) if free else np.nan


def scatter(scope: Scope, candidate: Candidate) -> Figure:
    """With the straight line through the points, or each level's mean."""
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
        if not np.isnan(candidate.r):
            ends = np.array([x.min(), x.max()])
            with np.errstate(all="ignore"):
                line = y.mean() + candidate.r * y.std() * (ends - x.mean()) / x.std()
            layers.append(Line(ends, line, framed=False))
    out = scope.project.excluded
    if len(out := out[~column.gaps()[out]]):
        across = column.values[out] + (column.levels is not None) * nudges(out) * 0.4
        layers.append(excluded_points(across, response.values[out], out))
    return Figure(_title(column, candidate.r), _axis(column), _axis(response), tuple(layers))


def _title(column: Column, r: float) -> str:
    if np.isnan(r):
        return "Nothing to compare"
    return f"r = {r:.2f}" if column.levels is None else f"Adjusted R² = {r * r:.2f}"


def _axis(column: Column) -> Axis:
    return Axis(column.name, tuple(column.level_names()), dates=column.kind is Kind.DATE)
