"""Finding the columns that tell the time, and the time order where a table makes it plain."""

import re

import numpy as np

from linreg_gui.data.dataset import Column, Dataset, Kind
from linreg_gui.model.clock import YEARS, Unit, clock_of
from linreg_gui.model.spec import ModelSpec
from linreg_gui.model.terms.series import MONTHS
from linreg_gui.model.timeline import RepeatedTime, Timeline

_YEAR = re.compile(r"(?<![a-z])(year|yr|jahr|année|año|anno)(?![a-z])")
_TIME = re.compile(r"(time|t|period|week|day|date|wave)")
_MONTH = re.compile(r"(month|mon|mo|monat|mois|mes)")
_LONG_ENOUGH = 2  # rounds of a season, for it to be told from the trend
_SEASON_OF = {"quarter": "quarters", "half-year": "quarters"}
_MAX_TRIED = 8  # columns, as the one that tells a panel's series apart


def time_columns(dataset: Dataset) -> list[str]:
    """Name the dates, and then the numbers whose names or values say that they are times."""
    dates = [column.name for column in dataset.columns if column.kind is Kind.DATE]
    return dates + [
        column.name
        for column in dataset.columns
        if column.kind is Kind.NUMBER
        and (_TIME.fullmatch(column.name.casefold()) or is_years(column))
    ]


def is_years(column: Column) -> bool:
    """Tell whether a column holds years, whole or as in 1949.25."""
    name = column.name.casefold()
    if column.kind is not Kind.NUMBER or not (_YEAR.search(name) or _TIME.fullmatch(name)):
        return False
    first, last = np.fmin.reduce(column.values, initial=9e9), np.nanmax(column.values, initial=0)
    return bool(YEARS[0] < first < last < YEARS[1])


def usual_seasons(column: Column) -> list[str]:
    """Name the seasons that a time column is fine enough and long enough to show."""
    clock = clock_of(column.values, column.kind is Kind.DATE)
    span = float(column.values[~column.gaps()].max(initial=clock.first)) - clock.first
    noun, cycle = clock.rhythm
    if clock.unit in (Unit.MONTH, Unit.TWELFTH):
        rounds = (span / 365 if clock.unit is Unit.MONTH else span) + 1 / cycle
        return (
            [_SEASON_OF.get(noun, "months")] if cycle > 1 and rounds >= _LONG_ENOUGH - 0.02 else []
        )
    if clock.unit is Unit.NUMBER:
        return []
    rounds_in_days = {"hours": (1 / 3, 1), "weekdays": (1, 7), "months": (31, 365)}
    return [
        season
        for season, (coarsest, length) in rounds_in_days.items()
        if clock.step <= coarsest and span + clock.step >= _LONG_ENOUGH * length
    ]


def year_and_month(dataset: Dataset) -> tuple[str, str] | None:
    """Name a column of years and one of months, if the table has both."""
    years = (column.name for column in dataset.columns if is_years(column))
    months = (column.name for column in dataset.columns if _is_months(column))
    year, month = next(years, None), next(months, None)
    return None if year is None or month is None else (year, month)


def ordered_by(spec: ModelSpec, dataset: Dataset, name: str) -> ModelSpec | None:
    """Declare a time order, with a panel's groups if times repeat. None if they still do."""
    time = dataset[name]
    if _tells_apart(time, None if spec.cluster is None else dataset[spec.cluster]):
        return spec.replace(order=name, in_order=False)
    if spec.cluster is not None:
        return None
    others = [c for c in dataset.columns if c is not time and c.name not in spec.columns[:1]]
    others = [c for c in others if c.kind is not Kind.DATE and not _is_months(c)]
    for group in sorted(others, key=lambda column: column.levels is None)[:_MAX_TRIED]:
        if 2 * len(np.unique(group.values)) <= len(group) and _is_panel(time, group):
            return spec.replace(order=name, in_order=False, cluster=group.name)
    return None


def _is_panel(time: Column, group: Column) -> bool:
    """Tell whether a column could name a panel's series, and is not a season within the time."""
    is_season = re.search("quarter|qtr|season|week|day|hour", group.name.casefold())
    return not is_season and not (group.values % 1).any() and _tells_apart(time, group)


def _tells_apart(time: Column, group: Column | None) -> bool:
    try:
        return len(Timeline(len(time), time, group).sequence) > 0
    except RepeatedTime:
        return False


def _is_months(column: Column) -> bool:
    if column.kind is Kind.CATEGORY and not column.is_numeric:
        few = 1 < column.level_count <= 12
        return few and all(name.strip()[:3].title() in MONTHS for name in column.level_names())
    if column.kind is Kind.DATE or not _MONTH.fullmatch(column.name.casefold()):
        return False
    values = column.as_numbers().values
    return bool((np.isin(values, range(1, 13)) | np.isnan(values)).all())
