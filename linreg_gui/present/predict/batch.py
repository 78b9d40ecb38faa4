"""Many cases at once: where they come from, and their predictions with all that must be said."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from linreg_gui.arrays import Ints
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.read.options import AUTOMATIC, Note, Reading, ReadOptions
from linreg_gui.data.read.reader import read_table, read_text
from linreg_gui.data.write.guard import spare
from linreg_gui.errors import LinregError
from linreg_gui.present.predict.new_cases import MissingColumns, read_cases, respelled, unanswered
from linreg_gui.present.predict.scored import scored_table
from linreg_gui.present.predict.scored_notices import (
    accuracy_notice,
    interval_notice,
    scale_notice,
    tally_notices,
)
from linreg_gui.present.table import Table
from linreg_gui.project.project import Source
from linreg_gui.stats.prediction.saved_model import SavedModel
from linreg_gui.stats.prediction.scoring import Scored, score
from linreg_gui.stats.result import Fit
from linreg_gui.words import counted

_MAX_SHEETS = 12  # that are searched for the predictors
_LOCAL = re.compile(r"[A-Za-z]:[\\/]|/(?![\\/?]|net/)")


class Batch(msgspec.Struct, frozen=True, omit_defaults=True):
    """A file, or else a pasted block. It is kept with the project."""

    path: Annotated[str, msgspec.Meta(pattern=r"^[^\x00]*$")] = ""
    pasted: str = ""
    options: ReadOptions = AUTOMATIC
    waiting: bool = False  # for the user's word that it may be read

    @property
    def source(self) -> Source:
        path = Path(self.path)
        return Source(path.name, path) if self.path else Source("the pasted block")

    def restored(self) -> "Batch":
        """Return the batch for a reopened project. To look at a network path signs in to it."""
        local = not self.path or _LOCAL.match(os.path.normpath(self.path))
        return msgspec.structs.replace(self, waiting=not local)

    def read(self, options: ReadOptions) -> Reading:
        if self.waiting:
            raise LinregError(f"“{self.path}” may be on the network, so it has not been read.")
        spare(*self.source.files)
        return (
            read_table(Path(self.path), options) if self.path else read_text(self.pasted, options)
        )


class Predicted(NamedTuple):
    reading: Reading
    scored: Scored
    table: Table
    notes: list[Note]  # those of the reader's decisions that bear on the rows
    accuracy: str
    cautions: list[str]


def predicted_batch(saved: SavedModel, batch: Batch, fitted: Source | None = None) -> Predicted:
    return _predicted(saved, _best_sheet(saved, batch, fitted), batch.source.name, None)


def predicted_blanks(
    saved: SavedModel, dataset: Dataset, fit: Fit | None = None
) -> Predicted | None:
    """Predict the rows of the open table that lack a response. Their lags come from its `fit`."""
    lags = [] if fit is None else [fit.problem.evaluator.column(lag) for lag in fit.spec.lagged]
    dataset = Dataset((*dataset.columns, *(lag for lag in lags if lag.name not in dataset)))
    cases, rows = unanswered(dataset, saved)
    if len(rows) == 0:
        return None
    return _predicted(saved, respelled(saved, Reading(cases)), "the open table", rows)


def _best_sheet(saved: SavedModel, batch: Batch, fitted: Source | None) -> Reading:
    """Read the sheet asked for, or else one with the predictors that is not the one fitted."""
    read = partial(_cases, saved, batch)
    if batch.options.sheet is not None or not batch.path:
        return read(batch.options)
    try:
        first = read(batch.options)
    except MissingColumns as error:
        if (other := _other_sheet(saved, batch, error.reading)) is None:
            raise
        return other
    same = (
        fitted and fitted.path == Path(batch.path) and fitted.decided.sheet == first.options.sheet
    )
    return (same and _other_sheet(saved, batch, first)) or first


def _other_sheet(saved: SavedModel, batch: Batch, tried: Reading) -> Reading | None:
    for sheet in tried.sheets[:_MAX_SHEETS]:
        if sheet != tried.options.sheet:
            with suppress(LinregError):
                return _cases(saved, batch, ReadOptions(sheet=sheet))
    return None


def _cases(saved: SavedModel, batch: Batch, options: ReadOptions) -> Reading:
    return read_cases(saved, batch.read, msgspec.structs.replace(options, keep_empty_rows=True))


def _predicted(saved: SavedModel, reading: Reading, name: str, rows: Ints | None) -> Predicted:
    scored = score(saved, reading.dataset)
    table = scored_table(scored, rows)
    sheet = f", sheet “{reading.options.sheet}”" if len(reading.sheets) > 1 else ""
    title = f"{table.title}, for {counted(len(table), 'row')} of {name}{sheet}"
    note = " ".join(filter(None, [table.note, interval_notice(scored), scale_notice(saved)]))
    used = {None, *(name for seen in saved.inputs for name in (seen.name, seen.origin.name))}
    notes = [
        note
        for note in reading.notes
        if note.column in used and (note.ambiguous or (note.other and note.other.keep_all_rows))
    ]
    table = replace(table, title=title, note=note)
    return Predicted(
        reading, scored, table, notes, accuracy_notice(scored), tally_notices(scored, rows)
    )
