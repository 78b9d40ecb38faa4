"""New rows in a model's terms: each column is read as the kind that it had in the fit."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import msgspec
import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.data import arrow
from linreg_gui.data.dataset import (
    Column,
    Dataset,
    Kind,
    Unread,
    matching_name,
    no_such_column,
    numbers,
)
from linreg_gui.data.edits import rename_column, rename_levels, replace_column
from linreg_gui.data.entry import entered_column
from linreg_gui.data.read.options import AUTOMATIC, Note, Reading, ReadOptions
from linreg_gui.data.read.types.category_columns import ONLY_SPELLING, plain_spellings
from linreg_gui.data.read.types.coded_numbers import is_missing_code
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import ROW, columns_in, label
from linreg_gui.model.terms.variables import lags_in
from linreg_gui.present.predict.typed_cases import typical_column, usual_sizes, with_known_spellings
from linreg_gui.stats.prediction.lags import with_lags
from linreg_gui.stats.prediction.saved_model import SavedModel
from linreg_gui.stats.prediction.scope import Input
from linreg_gui.words import few, quoted


class MissingColumns(LinregError):
    """A table lacks predictors. The error holds the reading, as another sheet may have them."""

    def __init__(self, message: str, reading: Reading) -> None:
        super().__init__(message)
        self.reading = reading


def read_cases(
    saved: SavedModel, read: Callable[[ReadOptions], Reading], options: ReadOptions = AUTOMATIC
) -> Reading:
    """Read a file or pasted text with the model's kinds, so that a level “4” stays a level.

    Every row is a case, unless the options ask to keep the empty ones: then totals and notes go.
    """
    former = _former_names(saved)
    named = former | {seen.name: seen for seen in saved.inputs}
    kinds = tuple(
        (name, Kind.CATEGORY if seen.value_labels else seen.kind) for name, seen in named.items()
    )
    if any("%" in (seen.unit, seen.label) for seen in saved.inputs):  # 12% was 12, not 0.12
        options = msgspec.structs.replace(options, percent_as_fraction=False)
    every = options.keep_all_rows or not options.keep_empty_rows
    orders = {seen.origin.minutes_first for seen in saved.predictors} - {None}
    if options.minutes_first is None and len(orders) == 1:
        options = msgspec.structs.replace(options, minutes_first=orders.pop())
    # Spellings are matched with the model's own levels, and codes that it fitted are numbers.
    fitted = any(is_missing_code(end) for seen in saved.inputs for end in (seen.low, seen.high))
    options = msgspec.structs.replace(
        options, keep_spellings=True, keep_codes=options.keep_codes or fitted
    )
    reading = read(msgspec.structs.replace(options, kinds=kinds, keep_all_rows=every))
    reading = _recased(_renamed(reading, former), saved)
    reading = respelled(saved, reading)
    reading = replace(reading, dataset=with_lags(saved, reading.dataset))
    _require_predictors(saved, reading)
    return reading


def respelled(saved: SavedModel, reading: Reading) -> Reading:
    """Spell the levels as the model does, with a note of those that change."""
    dataset, merged, taken = reading.dataset, list[tuple[str, str]](), list[tuple[str, str]]()
    for seen in saved.inputs:
        if seen.kind is Kind.NUMBER and seen.value_labels and seen.name in dataset:
            dataset = replace_column(dataset, seen.name, _coded(dataset[seen.name], seen))
        if seen.kind is Kind.CATEGORY and seen.name in dataset:
            dataset = replace_column(
                dataset, seen.name, with_known_spellings(dataset[seen.name], seen)
            )
            for find, found in ((_merged, merged), (_alike, taken)):
                if new_names := find(dataset[seen.name], seen):
                    dataset = rename_levels(dataset, seen.name, new_names)
                    found += new_names.items()
    notes = _took(merged, ", as in the fitted table") + _took(taken, f": they {ONLY_SPELLING}")
    return replace(reading, dataset=dataset, notes=reading.notes + notes)


def unanswered(dataset: Dataset, saved: SavedModel) -> tuple[Dataset, Ints]:
    """Take the rows of the fitted table whose response is blank, with their places in it."""
    rows = np.flatnonzero(np.any([dataset[seen.name].gaps() for seen in saved.responses], axis=0))
    columns = [_taken(column, rows) for column in dataset.columns]
    if label(ROW) in saved.model.design.kinds and label(ROW) not in dataset:
        columns.append(numbers(label(ROW), rows + 1))
    return Dataset(tuple(columns)), rows


def _taken(column: Column, rows: Ints) -> Column:
    progress.check()
    unread = column.unread
    if unread is not None:
        kept = np.isin(unread.rows, rows)
        unread = Unread(np.searchsorted(rows, unread.rows[kept]), arrow.take(unread.texts, kept))
    return replace(column, values=column.values[rows], unread=unread)


def _former_names(saved: SavedModel) -> dict[str, Input]:
    """Map the inputs' old names to them, but none that another input has or had."""
    names = Counter(name for seen in saved.inputs for name in {seen.name, seen.origin.name})
    return {
        seen.origin.name: seen
        for seen in saved.inputs
        if seen.origin.name and names[seen.origin.name] == 1
    }


def _renamed(reading: Reading, former: Mapping[str, Input]) -> Reading:
    dataset, pairs = reading.dataset, []
    for name, seen in former.items():
        if name in dataset and seen.name not in dataset:
            dataset = rename_column(dataset, name, seen.name)
            pairs.append((name, seen.name))
    notes = _took(pairs, ", as the column was renamed in the fitted table")
    return replace(reading, dataset=dataset, notes=reading.notes + notes)


def _recased(reading: Reading, saved: SavedModel) -> Reading:
    """Give the model's name to a column that has it in another letter case."""
    dataset, wanted = reading.dataset, [seen.name for seen in saved.inputs]
    for name in wanted:
        found = matching_name(name, dataset.names)
        if found != name and matching_name(found, wanted) == name:
            dataset = rename_column(dataset, found, name)
    return replace(reading, dataset=dataset)


def _coded(column: Column, seen: Input) -> Column:
    """Turn a column of labels, codes or both into the codes of a labelled number."""
    if column.is_numeric:
        return replace(column.as_numbers(), value_labels=seen.value_labels)
    levels = entered_column(typical_column(seen), column.level_names(), usual_sizes(seen))
    values = np.append(levels.values, np.nan)[column.values]
    unread = None
    if levels.unread is not None:
        rows = np.flatnonzero(np.isin(column.values, levels.unread.rows))
        unread = Unread(rows, arrow.take(column.levels, column.values[rows]))
    return replace(levels, values=values, unread=unread)


def _took(pairs: Sequence[tuple[str, str]], why: str) -> tuple[Note, ...]:
    said = [f"{quoted([old])} for {quoted([new]) if new else 'missing'}" for old, new in pairs]
    return (Note(f"Took {few(said, 3)}{why}.", ambiguous=True),) if pairs else ()


def lag_needs(saved: SavedModel) -> str:
    """Say what a table needs for a model's lags, or nothing if it has none."""
    spec = saved.model.spec
    if not (lags := lags_in(spec.formula.variables)):
        return ""
    sources = [name for lag in lags for name in columns_in(lag)]
    names = dict.fromkeys([*sources, *filter(None, [spec.order, spec.cluster])])
    order = "" if spec.order else ", in time order"
    return (
        f"This model looks back in time, so give it the columns {quoted(names, 8)} with the "
        f"earlier periods too{order}, or a column for each lag, such as {quoted([label(lags[0])])}."
    )


def _require_predictors(saved: SavedModel, reading: Reading) -> None:
    dataset = reading.dataset
    missing = [seen for seen in saved.predictors if seen.name not in dataset]
    if not missing:
        return
    if missing[0].name == label(ROW):
        raise MissingColumns(
            f"The model has a trend in the row's number, which ran up to {missing[0].high:,.0f}. "
            f"Add a column named {label(ROW)} that gives each new row's place in that sequence.",
            reading,
        )
    if missing[0].name in map(label, saved.model.spec.lagged):
        raise MissingColumns(f"The table lacks {missing[0].name}. {lag_needs(saved)}", reading)
    spare = set(dataset.names).difference(seen.name for seen in saved.inputs)
    others = f" It also needs {quoted((seen.name for seen in missing[1:]), 8)}."
    raise MissingColumns(
        f"The table lacks a predictor of the model. {no_such_column(missing[0].name, spare)}"
        f"{others if missing[1:] else ''} The table's columns are {quoted(dataset.names, 8)}.",
        reading,
    )


def _merged(column: Column, seen: Input) -> dict[str, str]:
    """Find the levels that the user renamed: none if an old name is in use again."""
    moves = dict(seen.origin.levels)
    if not moves.keys().isdisjoint(seen.levels):
        return {}
    return {level: moves[level] for level in column.level_names() if level in moves}


def _alike(column: Column, seen: Input) -> dict[str, str]:
    """Find the unseen levels that match just one known level but for their spelling."""
    known: dict[str, list[str]] = {}
    plain = plain_spellings(arrow.strings(seen.levels)).to_pylist()
    for key, level in zip(plain, seen.levels, strict=True):
        known.setdefault(key, []).append(level)
    levels = column.level_names()
    matches = (known.get(key, []) for key in plain_spellings(arrow.strings(levels)).to_pylist())
    pairs = zip(levels, matches, strict=True)
    return {level: some[0] for level, some in pairs if len(some) == 1 and some[0] != level}
