"""A table with its predictions: on the screen, and as it is saved."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import overload

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Column, Dataset, Kind
from linreg_gui.data.edits import free_name
from linreg_gui.data.row_labels import caption_column
from linreg_gui.model.formula.expression import label
from linreg_gui.present import format as show
from linreg_gui.present.centre import centre_of, original_centre
from linreg_gui.present.predict.predicted import (
    predicted_kind,
    predicted_name,
    predicted_text,
)
from linreg_gui.present.predict.scored_notices import SMEARED, row_notes
from linreg_gui.present.table import Field, Table, words
from linreg_gui.stats.prediction.predict import Prediction
from linreg_gui.stats.prediction.scoring import Scored, accuracy

_MAX_INPUTS = 30  # beside the predictions on screen


def prediction_columns(prediction: Prediction, mean: Floats | None = None) -> dict[str, Floats]:
    keys = ("fit", "ci_low", "ci_high", "pi_low", "pi_high")
    columns = {key: getattr(prediction, key) for key in keys}
    return columns if mean is None else columns | {"mean": mean}


def scored_dataset(scored: Scored) -> Dataset:
    """Give the table as it came, followed by its `result_columns`."""
    return _extended(scored.dataset, result_columns(scored))


def result_columns(scored: Scored) -> list[Column]:
    """Give the predictions under the names that `linreg predict --json` has."""
    kind = predicted_kind(scored.saved)
    added = [
        Column(key, Kind.NUMBER if scored.original else kind, values)
        for key, values in prediction_columns(scored.prediction).items()
    ]
    if scored.original is not None:
        added += [
            Column(f"original_{key}", kind, values)
            for key, values in prediction_columns(scored.original, scored.mean).items()
        ]
    if scored.errors is not None:
        added.append(Column("error", Kind.NUMBER, scored.errors))
    return [*added, row_notes(scored)]


def exported_dataset(scored: Scored) -> Dataset:
    """Give the table and its predictions under the screen's names, own units first."""
    saved, kind = scored.saved, predicted_kind(scored.saved)
    level, centre = show.level(saved.model.spec.level), original_centre(saved.model)

    def columns(found: Prediction, kind: Kind, name: str, centre: str, scale: str) -> list[Column]:
        ends = (f"{scale}{level} {of} {end}" for of in ("case", centre) for end in ("from", "to"))
        bounds = found.pi_low, found.pi_high, found.ci_low, found.ci_high
        known = (pair for pair in zip(ends, bounds, strict=True) if not np.isnan(pair[1]).all())
        return [Column(n, kind, values) for n, values in [(f"Predicted {name}", found.fit), *known]]

    added = columns(scored.shown, kind, predicted_name(saved), centre, "")
    if scored.mean is not None:
        added.append(Column(f"Predicted mean {saved.responses[0].name}", kind, scored.mean))
    if scored.errors is not None and accuracy(scored):
        added.append(Column("Error", Kind.NUMBER, scored.errors))
    added.append(replace(row_notes(scored), name="Note"))
    if scored.original is not None:
        response = label(saved.model.spec.formula.response)
        added += columns(
            scored.prediction, Kind.NUMBER, response, centre_of(saved.model), f"{response}: "
        )
    return _extended(scored.dataset, added)


def _extended(dataset: Dataset, added: list[Column]) -> Dataset:
    named = (Column(free_name(dataset, c.name), c.kind, c.values, c.levels) for c in added)
    return Dataset((*dataset.columns, *named))


def scored_table(scored: Scored, rows: Ints | None = None) -> Table:
    """Tabulate the predictions. Give `rows` if the cases are rows of the open table."""
    saved, shown = scored.saved, scored.shown
    level, centre = show.level(saved.model.spec.level), original_centre(saved.model).capitalize()

    def field(heading: str, values: Floats, tip: str) -> Field:
        return Field(heading, values, lambda value: predicted_text(saved, value), tip)

    numbers = (np.arange(len(scored.dataset)) if rows is None else rows).astype(float) + 1
    naming = caption_column(scored.dataset)
    names = [naming] if naming and naming.name not in saved.model.design.kinds else []
    fields = [
        Field("Row", numbers, show.count),
        *(words(column.name, _Cells(column)) for column in names),
        field("Predicted", shown.fit, f"The predicted {predicted_name(saved)}."),
    ]
    if scored.mean is not None:
        fields.append(field("Mean", scored.mean, f"The mean of such cases, {SMEARED}."))
    if (notes := row_notes(scored)).level_count:
        fields.append(words("Flag", _Cells(notes, brief=True), "The last column says why."))
    if not np.isnan(shown.pi_low).all():
        tip = f"The {level} prediction interval: where this one case is likely to fall."
        fields += [field("Case from", shown.pi_low, tip), field("to", shown.pi_high, tip)]
    if not np.isnan(shown.ci_low).all():
        tip = f"The {level} confidence interval for the {centre.lower()} of all such cases."
        fields += [field(f"{centre} from", shown.ci_low, tip), field("to", shown.ci_high, tip)]
    if scored.observed is not None and scored.errors is not None and accuracy(scored):
        fields.append(field("Observed", scored.observed, "The response in this table."))
        fields.append(Field("Error", scored.errors, tip="Observed less predicted."))
    fields += [_input_field(scored.dataset[seen.name]) for seen in saved.predictors[:_MAX_INPUTS]]
    if notes.level_count:
        fields.append(words("Note", _Cells(notes)))
    note = (
        f"The {level} intervals are for the one case, and for the {centre.lower()} of all like it."
    )
    if np.isnan(shown.pi_low).all():
        note = ""
    return Table(f"Predicted {predicted_name(saved)}", tuple(fields), note, rows)


def _input_field(column: Column) -> Field:
    if column.kind is Kind.NUMBER and column.unread is None:
        return Field(column.name, column.values, lambda value: show.brief(value, 7))
    return words(column.name, _Cells(column))


@dataclass(frozen=True)
class _Cells(Sequence[str]):
    """A column's texts, made only as they are looked at."""

    column: Column
    brief: bool = False  # only as far as the first colon

    def __len__(self) -> int:
        return len(self.column)

    @overload
    def __getitem__(self, at: int) -> str: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[str]: ...
    def __getitem__(self, at: int | slice) -> str | Sequence[str]:
        if isinstance(at, slice):
            return [self[row] for row in range(len(self))[at]]
        text = self.column.text(at)
        return text.partition(":")[0] if self.brief else text
