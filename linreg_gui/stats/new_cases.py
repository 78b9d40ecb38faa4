"""New rows in a model's terms: each column is read as the kind that it had in the fit."""

from collections.abc import Callable
from dataclasses import replace

import msgspec

from linreg_gui.data.dataset import Column, Dataset, Kind, no_such_column
from linreg_gui.data.edits import rename_levels, replace_column
from linreg_gui.data.marks import MISSING
from linreg_gui.data.reading import AUTOMATIC, Reading, ReadOptions, quoted
from linreg_gui.errors import LinregError
from linreg_gui.model.expression import ROW, label
from linreg_gui.stats.saved_model import SavedModel
from linreg_gui.stats.scope import Input


def read_cases(
    saved: SavedModel, read: Callable[[ReadOptions], Reading], options: ReadOptions = AUTOMATIC
) -> Reading:
    """`read` opens a file or pasted text. Left to itself it would take a level “4” for a number."""
    kinds = tuple((each.name, each.kind) for each in saved.inputs)
    reading = read(msgspec.structs.replace(options, kinds=kinds, keep_all_rows=True))
    dataset = reading.dataset
    _require_predictors(saved, dataset)
    for each in saved.inputs:
        if each.kind is Kind.CATEGORY and each.name in dataset:
            dataset = replace_column(dataset, each.name, _respelled(dataset[each.name], each))
    return replace(reading, dataset=dataset)


def _require_predictors(saved: SavedModel, dataset: Dataset) -> None:
    missing = [each for each in saved.predictors if each.name not in dataset]
    if not missing:
        return
    if missing[0].name == label(ROW):
        raise LinregError(
            f"The model has a trend in the row's number, which ran up to {missing[0].high:,.0f}. "
            f"Add a column named {label(ROW)} that gives each new row's place in that sequence."
        )
    spare = set(dataset.names).difference(each.name for each in saved.inputs)
    others = f" It also needs {quoted((each.name for each in missing[1:]), 8)}."
    raise LinregError(
        f"The table lacks a predictor of the model. {no_such_column(missing[0].name, spare)}"
        f"{others if missing[1:] else ''} The table's columns are {quoted(dataset.names, 8)}."
    )


def _respelled(column: Column, seen: Input) -> Column:
    """NA and the like are gaps unless they were levels, and 4.0 is the level 4."""
    known, spellings = set(seen.levels), {}
    for level in set(column.level_names()) - known:
        if level in MISSING:
            spellings[level] = ""
        elif (whole := level.removesuffix(".0")) in known and whole.lstrip("-").isdecimal():
            spellings[level] = whole
    return rename_levels(Dataset((column,)), column.name, spellings)[column.name]
