"""A first look at a table: each column's summary, correlations, and scatter plots.

All are of the rows that the user has neither excluded nor filtered out.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Column, Kind, date_text
from linreg_gui.data.summary import Correlations, Summary, correlations, summarise
from linreg_gui.errors import LinregError
from linreg_gui.model.evaluate import Evaluator
from linreg_gui.model.expression import columns_in
from linreg_gui.present import format as show
from linreg_gui.present.check_residuals import nudges
from linreg_gui.present.figure import Axis, Figure, Labels, Layer, Line, Points, Shading, segments
from linreg_gui.present.fit_figures import excluded_points
from linreg_gui.present.rows import is_identifier
from linreg_gui.present.table import Field, Table, words
from linreg_gui.project.project import Project
from linreg_gui.stats.sample import included_rows

SHAPE, FIRST_STATISTIC = "Distribution", "Mean"
MOST_CORRELATED = 16
_MOST_LEVELS = 40  # in one plot
_QUARTILES = {
    "Min": "The smallest value",
    "Q1": "A quarter of the values are below it",
    "Median": "Half of the values are below it",
    "Q3": "Three quarters of the values are below it",
    "Max": "The largest value",
}


@dataclass(frozen=True, eq=False)
class Scope:
    """The rows to explore, and the response on all rows, if there is one and it is numbers."""

    project: Project
    rows: Ints
    response: Column | None

    @staticmethod
    def of(project: Project) -> "Scope":
        included, response = included_rows(len(project.dataset), project.omitted), None
        if project.spec is not None:
            response = Evaluator(project.dataset, included).column(project.spec.formula.response)
        numeric = response is not None and response.levels is None
        return Scope(project, np.flatnonzero(included), response if numeric else None)

    def taken(self, column: Column) -> Column:
        progress.check()
        if len(self.rows) == len(column):
            return column
        return replace(column, values=column.values[self.rows], unread=None)

    @property
    def note(self) -> str:
        total = len(self.project.dataset)
        if len(self.rows) == total:
            return ""
        return f"Of the {len(self.rows):,} rows in {total:,} that are not excluded or filtered out."


class Overview(NamedTuple):
    table: Table
    histograms: list[tuple[int, ...]]  # for the SHAPE of each line
    levels: list[str]  # a category's commonest, which stand in place of its statistics


def overview(project: Project) -> Overview:
    scope, columns = Scope.of(replace(project, spec=None)), project.dataset.columns
    found = []
    for done, column in enumerate(columns):
        progress.report("Summarising", done / len(columns))
        found.append(summarise(scope.taken(column)))

    def statistic(heading: str, tip: str, pick: Callable[[Summary], float | None]) -> Field:
        values = [_cell(c, pick(each), heading) for c, each in zip(columns, found, strict=True)]
        return Field(heading, values, lambda value: show.brief(value, 4), tip)

    def quartile(at: int) -> Callable[[Summary], float | None]:
        return lambda each: None if each.quartiles is None else each.quartiles[at]

    fields = (
        words("Column", project.dataset.names),
        words("Kind", [_kind(column, each) for column, each in zip(columns, found, strict=True)]),
        words(SHAPE, [""] * len(found), "A histogram, or the commonest levels' counts"),
        Field("Count", [each.count for each in found], show.count, "Cells that have a value"),
        Field("Gaps", [each.gaps for each in found], show.count, "Cells that are empty or unread"),
        statistic(FIRST_STATISTIC, "The average", lambda each: each.mean),
        statistic("SD", "The standard deviation", lambda each: each.sd),
        *(statistic(*named, quartile(at)) for at, named in enumerate(_QUARTILES.items())),
    )
    table = Table("Columns", fields, scope.note)
    return Overview(table, [each.histogram for each in found], list(map(_commonest, found)))


def _cell(column: Column, value: float | None, heading: str) -> float | str:
    if value is None or column.kind is not Kind.DATE:
        return "" if value is None else value
    return f"{show.brief(value)} days" if heading == "SD" else date_text(value)[:10]


def _kind(column: Column, summary: Summary) -> str:
    count = summary.level_count
    return f"{count:,} level{'s' * (count != 1)}" if column.levels is not None else str(column.kind)


def _commonest(summary: Summary) -> str:
    listed = [f"{show.shortened(name, 24)} ({size:,})" for name, size in summary.top_levels[:5]]
    return ", ".join(listed + ["…"] * (summary.level_count > 5))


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


class HeatMap(NamedTuple):
    figure: Figure
    found: Correlations

    def pair_at(self, x: float, y: float) -> str:
        """A sentence on the square at a point of the figure, if there is one."""
        names, (one, other) = self.found.names, (round(x), len(self.found.names) - 1 - round(y))
        if not (0 <= one < len(names) and 0 <= other < len(names)):
            return ""
        r, count = show.fraction(self.found.r[one, other]), self.found.pairs[one, other]
        return f"“{names[one]}” and “{names[other]}”: r = {r}, over {count:,} rows."


def heat_map(project: Project) -> HeatMap:
    scope = Scope.of(project)
    columns, cut = _correlated(scope)
    if len(columns) < 2:
        raise LinregError("Correlations need two columns of numbers or dates.")
    found = correlations(columns)
    count, r = len(columns), found.r[:, ::-1]
    x, y = np.indices(r.shape).reshape(2, -1).astype(float)
    texts = tuple(map(_square_text, r.ravel()))
    span = -0.5, count - 0.5
    layers = Shading(np.nan_to_num(r), span, span), Labels(x, y, texts, centred=True)
    across = found.names if count <= 5 else tuple(str(k + 1) for k in range(count))
    down = tuple(f"{show.shortened(name, 20)} ({k + 1})" for k, name in enumerate(found.names))
    axes = Axis("", across), Axis("", (found.names if count <= 5 else down)[::-1])
    how = "Pearson's r, from -1 to 1, over the rows that each pair has. Click a square for details."
    caption = " ".join(filter(None, [how, cut, scope.note]))
    return HeatMap(Figure("Correlations", *axes, layers, caption), found)


def _square_text(r: float) -> str:
    if np.isnan(r):
        return show.DASH
    return "1" if r > 1 - 1e-12 else f"{round(r, 2) + 0.0:.2f}".replace("0.", ".")


def _correlated(scope: Scope) -> tuple[list[Column], str]:
    """The response first. Of too many others, the model's own and those closest to the response."""
    dataset, spec = scope.project.dataset, scope.project.spec
    first = [] if scope.response is None else [scope.taken(scope.response)]
    own = columns_in(spec.formula.response) if spec and first else ()
    names = [each.name for each in dataset.columns if each.levels is None and each.name not in own]
    total, cut = len(first) + len(names), ""
    if total > MOST_CORRELATED:
        cut = f"The first {MOST_CORRELATED} of {total:,} columns; choose a response to rank them."
        if spec and first:
            used = set(spec.formula.predictors)
            ranked = (each.name for each in candidates(scope) if dataset[each.name].levels is None)
            names = sorted(ranked, key=lambda name: name not in used)
            cut = f"Of {total:,} columns: the model's, then those closest to the response."
    return first + [
        scope.taken(dataset[name]) for name in names[: MOST_CORRELATED - len(first)]
    ], cut
