"""Recognising a table that needs stacking or filling down before it can be fitted."""

import re
from collections.abc import Sequence

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Column, Dataset, Kind
from linreg_gui.data.reshape.headings import Series, read_headings, runs_in
from linreg_gui.data.reshape.stack import year_column

_SAMPLE = 2000  # rows
_MAX_COLUMNS = 5000
_MAX_GROUPS = 12
_LEADING = 3  # columns, among which one may name its groups only once
_CONTROL = re.compile(r"(?<![a-z])(?:control|ctrl|placebo|untreated|vehicle|sham)(?![a-z])", re.I)
_GROUP = re.compile(r"(?:group|treatment|trt|condition|diet|method)[ _.]*\w{1,3}", re.I)


def likely_to_stack(dataset: Dataset) -> list[str]:
    """Guess the columns to stack, for a user who has asked to."""
    numeric = [column.name for column in _numeric(dataset)]
    only_numbers = numeric if len(numeric) == len(dataset.columns) else []
    return stackable(dataset) or next(iter(runs_in(numeric)), only_numbers)


def stackable(dataset: Dataset) -> list[str]:
    """Name the columns that plainly hold one measure side by side, if there are any."""
    numeric = _numeric(dataset)
    if not len(dataset) or len(dataset.columns) > _MAX_COLUMNS:
        return []
    if len(numeric) == len(dataset.columns) and _are_groups(numeric):
        return list(dataset.names)
    names = [column.name for column in dataset.columns if column.kind is not Kind.DATE]
    runs = [run for run in runs_in(names) if _are_measured(dataset, run)]
    if not runs or (runs[1:] and len(runs[1]) == len(runs[0])):  # several measures, each repeated
        return []
    run = [dataset[name] for name in runs[0]]
    measures = [column for column in run if column.kind is Kind.NUMBER]
    if 2 * len(measures) < len(numeric):
        return []
    chosen, series = set(runs[0]), read_headings(runs[0]).series
    others = [column for column in dataset.columns if column.name not in chosen]
    adjacent = names.index(runs[0][-1]) - names.index(runs[0][0]) < len(run)
    if series is Series.REPLICATES and not adjacent:  # a heading that recurs under other titles
        return []
    return runs[0] if _is_one_measure(measures, others, series) else []


def fillable(dataset: Dataset) -> list[str]:
    """Name the leading columns in which a group is named on its first row only."""
    first = np.arange(min(len(dataset), _SAMPLE))
    gaps = np.array([column.at(first).gaps() for column in dataset.columns[:40]])
    found: list[str] = []
    for at, column in enumerate(dataset.columns[: min(_LEADING, len(gaps) - 1)]):
        empty, starts = gaps[at], np.flatnonzero(~gaps[at])
        if len(starts) < 2 or empty[0] or column.unread or 5 * empty.sum() < 2 * len(empty):
            continue
        lengths, values = np.diff(starts, append=len(empty)), column.values[starts]
        rest_is_filled = (gaps[at + 1 :, empty].mean(axis=1) < 0.1).any()
        in_blocks = (lengths > 1).mean() > 0.6 and (values[1:] != values[:-1]).all()
        if column.kind is not Kind.CATEGORY:  # or it is a measurement that was not always made
            steps = np.diff(values)
            numbered = not (values % 1).any() and len(set(values.tolist())) == len(values)
            labels = (steps > 0).all() or (steps < 0).all() or numbered
            in_blocks &= bool(labels and (at == 0 or found))
        elif at and not found:  # or it holds remarks
            in_blocks &= len(set(values.tolist())) == len(values) and (lengths > 1).all()
        if rest_is_filled and in_blocks:
            found.append(column.name)
    return found


def _are_measured(dataset: Dataset, names: Sequence[str]) -> bool:
    """Whether nearly all hold numbers, unlike the flags that may stand beside each year."""
    return 5 * sum(dataset[name].kind is Kind.NUMBER for name in names) >= 4 * len(names)


def _numeric(dataset: Dataset) -> list[Column]:
    return [column for column in dataset.columns[:_MAX_COLUMNS] if column.kind is Kind.NUMBER]


def _is_one_measure(run: Sequence[Column], others: Sequence[Column], series: Series) -> bool:
    values = _sample(run)
    if np.isin(values[~np.isnan(values)], (0, 1)).all():  # dummy variables, or nothing yet
        return False
    match series:
        case Series.YEARS | Series.DATES | Series.MONTHS | Series.TIMES:
            return len(run) >= 3
        case Series.QUARTERS:  # or four questions of a survey
            return year_column(others) is not None
        case Series.REPLICATES:
            return _on_one_scale(values)
        case Series.AMOUNTS:  # beside other numbers, such as a spectrum's, they are predictors
            headed = all(column.kind is not Kind.NUMBER for column in others[1:])
            bare = not any(letter.isalpha() for letter in run[0].name)
            return 3 <= len(run) <= 48 and bool(others) and headed and bare
        case Series.NUMBERED:
            return len(run) >= 3 and len(others) in (1, 2) and _agree(values)
        case Series.GROUPS:
            return False


def _are_groups(columns: Sequence[Column]) -> bool:
    """Whether each column is one group's values: so named, or each a list of its own length."""
    if not 2 <= len(columns) <= _MAX_GROUPS or len(columns[0]) > _SAMPLE:
        return False
    values = _sample(columns)
    counts = (~np.isnan(values)).sum(axis=1)
    from_the_top = all(not np.isnan(line[:n]).any() for line, n in zip(values, counts, strict=True))
    names = [column.name for column in columns]
    named = any(map(_CONTROL.search, names)) or all(map(_GROUP.fullmatch, names))
    ragged = from_the_top and len(set(counts.tolist())) > 1 and year_column(columns) is None
    return bool(counts.min() >= 2 and (named or ragged) and _on_one_scale(values))


def _sample(columns: Sequence[Column]) -> Floats:
    """Return some rows' finite values, with a line for each column."""
    values = np.array([column.values[:: len(column) // _SAMPLE + 1] for column in columns])
    return np.where(np.isfinite(values), values, np.nan)


def _on_one_scale(values: Floats) -> bool:
    sizes = [np.nanmean(np.abs(line)) for line in values if not np.isnan(line).all()]
    return bool(max(sizes) / 4 <= min(sizes))


def _agree(values: Floats) -> bool:
    """Whether a row's cells differ far less than the rows do, as replicates do."""
    full = values[:, ~np.isnan(values).any(axis=0)]
    full = full / np.abs(full).max(initial=1e-300)
    return full.shape[1] >= 3 and bool(full.var(axis=0, ddof=1).mean() < 0.05 * full.mean(0).var())
