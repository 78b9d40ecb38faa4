"""A table of each column's count, gaps, spread and shape."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from linreg_gui import progress
from linreg_gui.data.dataset import Column, Kind, date_text
from linreg_gui.data.summary import Summary, summarise
from linreg_gui.present import format as show
from linreg_gui.present.data.scope import Scope
from linreg_gui.present.table import Field, Table, words
from linreg_gui.project.project import Project
from linreg_gui.words import counted

SHAPE, FIRST_STATISTIC = "Distribution", "Mean"
_QUARTILES = {
    "Min": "The smallest value",
    "Q1": "A quarter of the values are below it",
    "Median": "Half of the values are below it",
    "Q3": "Three quarters of the values are below it",
    "Max": "The largest value",
}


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
        values = [
            _cell(c, pick(summary), heading) for c, summary in zip(columns, found, strict=True)
        ]
        return Field(heading, values, lambda value: show.brief(value, 4), tip)

    def quartile(at: int) -> Callable[[Summary], float | None]:
        return lambda summary: None if summary.quartiles is None else summary.quartiles[at]

    fields = (
        words("Column", project.dataset.names),
        words(
            "Kind", [_kind(column, summary) for column, summary in zip(columns, found, strict=True)]
        ),
        words(SHAPE, [""] * len(found), "A histogram, or the commonest levels' counts"),
        Field("Count", [summary.count for summary in found], show.count, "Cells that have a value"),
        Field(
            "Missing",
            [summary.gaps for summary in found],
            show.count,
            "Cells that are empty or unread",
        ),
        statistic(FIRST_STATISTIC, "The average", lambda summary: summary.mean),
        statistic("SD", "The standard deviation", lambda summary: summary.sd),
        *(statistic(*named, quartile(at)) for at, named in enumerate(_QUARTILES.items())),
    )
    table = Table("Columns", fields, scope.note)
    return Overview(table, [summary.histogram for summary in found], list(map(_commonest, found)))


def _cell(column: Column, value: float | None, heading: str) -> float | str:
    if value is None or column.kind is not Kind.DATE:
        return "" if value is None else value
    return f"{show.brief(value)} days" if heading == "SD" else date_text(value)[:10]


def _kind(column: Column, summary: Summary) -> str:
    count = summary.level_count
    return counted(count, "level") if column.levels is not None else str(column.kind)


def _commonest(summary: Summary) -> str:
    listed = [f"{show.shortened(name, 24)} ({size:,})" for name, size in summary.top_levels[:5]]
    return ", ".join([*listed, "…"] if summary.level_count > 5 else listed)
