"""Adding a trend, seasons or lags to a project's model, with the time order that they need."""

from collections.abc import Callable
from dataclasses import replace

from linreg_gui.data.dataset import Kind
from linreg_gui.data.edits import free_name
from linreg_gui.model.formula.edits import ticking
from linreg_gui.model.formula.expression import Name, call, columns_in, source
from linreg_gui.model.formula.formula import Formula
from linreg_gui.model.terms.variables import is_season
from linreg_gui.model.time_columns import ordered_by, time_columns, usual_seasons, year_and_month
from linreg_gui.project.editing.computed import add_computed
from linreg_gui.project.project import Project


def with_time_order(project: Project, name: str | None = None) -> Project:
    """Declare the time order, if none is declared and the table makes it plain.

    It is that of the named column, or of the table's only date or only time. A year and a month
    make a date, which is added as a computed column.
    """
    spec, dataset = project.spec, project.dataset
    if spec is None or spec.order is not None or spec.in_order or spec.counts is not None:
        return project
    times = time_columns(dataset)
    dates = [time for time in times if dataset[time].kind is Kind.DATE]
    parts = year_and_month(dataset)
    if parts is not None and not dates and name in (None, *parts):
        name = free_name(dataset, "date")
        project = add_computed(project, name, source(call("date", *map(Name, parts))))
    elif name is None:
        if len(dates or times) != 1:
            return project
        name = (dates or times)[0]
    ordered = ordered_by(spec, project.dataset, name) or spec.replace(order=name)
    return replace(project, spec=ordered)


def with_date_ticked(project: Project, name: str) -> Project:
    """Add a date as a predictor. If it has one row for each period, it is the time order too."""
    if (spec := project.spec) is None:
        return project
    project = replace(project, spec=spec.with_formula(ticking(spec.formula, [name])))
    ordered = ordered_by(spec, project.dataset, name)
    is_series = ordered is not None and ordered.cluster is None
    return with_time_order(project, name) if is_series else project


def with_series_terms(project: Project, change: Callable[[Formula], Formula]) -> Project:
    """Change the formula, and declare the time order if it now looks back."""
    if (spec := project.spec) is None:
        return project
    spec = spec.with_formula(change(spec.formula))
    project = replace(project, spec=spec)
    return with_time_order(project) if spec.needs_order else project


def with_calendar(project: Project, name: str, trend: bool, season: str | None) -> Project:
    """Add a trend in a time column and a season: the one named, or with "" those that it has."""
    project = with_time_order(project, name)
    if (spec := project.spec) is None:
        return project
    formula, parts = spec.formula, year_and_month(project.dataset)
    if parts and name in parts and spec.order is not None and spec.order in dict(project.computed):
        formula, name = formula.without_columns(parts), spec.order
    time = Name(name)
    has_trend = any(name in columns_in(v) and not is_season(v) for v in formula.variables)
    if trend and not has_trend:
        formula = formula.adding((time,))
    seasons = usual_seasons(project.dataset[name]) if season == "" else filter(None, [season])
    formula = formula.adding(*((call(function, time),) for function in seasons))
    return replace(project, spec=spec.with_formula(formula))
