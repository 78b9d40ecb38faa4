"""Each group's mean, standard deviation and count."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data import arrow, size_limits
from linreg_gui.data.dataset import Column, Dataset, Kind, numbers
from linreg_gui.data.edits import add_column, free_name
from linreg_gui.data.reshape.stack import without_unused_levels
from linreg_gui.errors import LinregError


@dataclass(frozen=True)
class Groups:
    """Rows that agree in some columns, sorted by those columns. A gap is a value, the last."""

    codes: Ints  # each row's group
    firsts: Ints  # each group's first row

    @staticmethod
    def of(columns: Sequence[Column]) -> "Groups":
        codes: Ints = np.zeros(len(columns[0]), np.int64)
        count = 1
        for column in columns:
            progress.check()
            if column.levels is None:
                own, size = _ranks(np.where(column.gaps(), np.nan, column.values + 0.0))
            else:
                size = column.level_count + 1
                own = column.values.astype(np.int64) % size  # which puts a gap last
            codes, count = codes * size + own, count * size
            if count > len(codes):
                codes, count = _ranks(codes)
        firsts = np.full(count, len(codes))
        np.minimum.at(firsts, codes, np.arange(len(codes)))
        occurs = firsts < len(codes)
        return Groups((np.cumsum(occurs) - 1)[codes], firsts[occurs])

    def moments(self, values: Floats, cases: Floats) -> tuple[Floats, Floats, Floats]:
        """Return each group's mean, SD and count. A row stands for `cases`, and a gap for none."""
        progress.check()
        known = ~np.isnan(values) & (cases > 0)
        codes, values, cases, size = (
            self.codes[known],
            values[known],
            cases[known],
            len(self.firsts),
        )
        counts = np.bincount(codes, cases, size).astype(float)
        centres = np.zeros(size)
        centres[codes] = values  # one of the group's own, so that equal values have an SD of 0
        with np.errstate(all="ignore"):
            offsets = values - centres[codes]
            shifts = np.bincount(codes, cases * offsets, size) / counts
            squares = np.bincount(codes, cases * (offsets - shifts[codes]) ** 2, size)
            sds = np.where(counts > 1, np.sqrt(squares / (counts - 1)), np.nan)
        return centres + shifts, sds, counts


def _ranks(values: Floats | Ints) -> tuple[Ints, int]:
    """Number the distinct values in ascending order, and count them. Only those are sorted."""
    encoded = arrow.from_numpy(values).dictionary_encode()
    ranks = np.argsort(np.argsort(arrow.to_numpy(encoded.dictionary)))
    return ranks[arrow.to_numpy(encoded.indices)], len(ranks)


def cases_of(dataset: Dataset, counts: str | None) -> Floats:
    """Return how many cases each row stands for, by a column of frequency weights."""
    if counts is None:
        return np.ones(len(dataset))
    if not dataset[counts].is_numeric:
        raise LinregError(f"“{counts}” does not hold numbers, so it cannot count cases.")
    return dataset[counts].as_numbers().values


def summarise(
    dataset: Dataset, rows: Ints, by: Sequence[str], names: Sequence[str], counts: str | None = None
) -> Dataset:
    """Make a row for each group among these rows, with x_mean, x_sd and x_n for each column x."""
    if not by or not names:
        raise LinregError("Tick a column that makes the groups, and another to summarise.")
    if not len(rows):
        raise LinregError(
            "Every row is excluded or filtered out, so there is nothing to summarise."
        )
    keys = [dataset[name].at(rows) for name in by]
    groups, cases = Groups.of(keys), cases_of(dataset, counts)[rows]
    size_limits.check_table(len(groups.firsts), len(by) + 3 * len(names))
    heads = (replace(key.at(groups.firsts), counts_cases=False) for key in keys)
    summary = Dataset(tuple(map(without_unused_levels, heads)))
    for name in names:
        column = dataset[name].as_numbers()
        if column.kind is not Kind.NUMBER:
            raise LinregError(f"“{name}” does not hold numbers, so it has no mean.")
        moments = groups.moments(column.values[rows], cases)
        units = (column.unit, column.unit, "")
        for ending, values, unit in zip(("mean", "sd", "n"), moments, units, strict=True):
            made = numbers(free_name(summary, f"{name}_{ending}"), values)
            summary = add_column(summary, replace(made, unit=unit))
    return summary
