"""A scored table: its notices, the table on screen, and the table that is saved."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import overload

import numpy as np

from linreg_gui import progress
from linreg_gui.advice.naming import name_column
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data import arrow
from linreg_gui.data.dataset import GAP, Column, Dataset, Kind, date_text, recoded
from linreg_gui.data.edits import free_name
from linreg_gui.data.reading import counted
from linreg_gui.model.expression import Name, label
from linreg_gui.model.inverse import invert, is_linear
from linreg_gui.present import format as show
from linreg_gui.present.table import Field, Table, words
from linreg_gui.stats.predict import Prediction
from linreg_gui.stats.sample import LeftOut, listed, row_list
from linreg_gui.stats.saved_model import SavedModel
from linreg_gui.stats.scope import Input
from linreg_gui.stats.scoring import Scored, accuracy

_MOST_NOTICES = 8
_MOST_REASONS = 3  # in one row's note
_MOST_INPUTS = 30  # beside the predictions on screen


def prediction_columns(prediction: Prediction) -> dict[str, Floats]:
    keys = ("fit", "ci_low", "ci_high", "pi_low", "pi_high")
    return {key: getattr(prediction, key) for key in keys}


def turns_back(saved: SavedModel) -> bool:
    """Whether predictions can be given in the response column's own units."""
    return (
        invert(saved.model.spec.formula.response, np.ones(1), saved.model.design.learned)
        is not None
    )


def is_median(saved: SavedModel) -> bool:
    """Undoing a curved transform keeps the middle of a distribution, but not its mean."""
    return turns_back(saved) and not is_linear(saved.model.spec.formula.response)


def predicted_name(saved: SavedModel) -> str:
    if not turns_back(saved):
        return label(saved.model.spec.formula.response)
    return ("median " if is_median(saved) else "") + saved.responses[0].name


def predicted_kind(saved: SavedModel) -> Kind:
    return saved.responses[0].kind if turns_back(saved) else Kind.NUMBER


def predicted_text(saved: SavedModel, value: float) -> str:
    seen = saved.responses[0]
    if predicted_kind(saved) is Kind.DATE and np.isfinite(value):
        return date_text(round(value) if seen.whole else round(value * 86_400) / 86_400)
    return value_text(seen, value)


def value_text(seen: Input, value: float) -> str:
    """Four figures, and as many more as all the column's fitted values have in common."""
    shared = abs(seen.typical) / (seen.high - seen.low) if seen.high > seen.low else 0
    return show.number(value, 4 + int(np.log10(np.clip(shared, 0.1, 1e10)) + 1))


def row_notes(scored: Scored) -> Column:
    """Why each row has no prediction, or one to doubt. A row with nothing to note is a gap."""
    codes = np.full(len(scored.dataset), GAP, np.int32)
    notes: list[tuple[str, ...]] = []
    for each in (*_refusals(scored), *scored.doubts):
        progress.check()
        earlier, places = np.unique(codes[each.rows], return_inverse=True)
        for at, code in enumerate(earlier.tolist()):
            reasons = () if code == GAP else notes[code]
            if len(reasons) <= _MOST_REASONS:
                notes.append(
                    (*reasons, each.reason if len(reasons) < _MOST_REASONS else "and more")
                )
                earlier[at] = len(notes) - 1
        codes[each.rows] = earlier[places]
    refusals = {each.reason for each in _refusals(scored)}
    texts = [
        f"{'No prediction' if reasons[0] in refusals else 'Extrapolated'}: {'; '.join(reasons)}."
        for reasons in notes
    ]
    return recoded("note", codes, arrow.strings(texts))


def scored_dataset(scored: Scored) -> Dataset:
    """The table as it came, and after it the columns that `linreg predict --json` has."""
    kind = predicted_kind(scored.saved)
    added = [
        Column(key, Kind.NUMBER if scored.original else kind, values)
        for key, values in prediction_columns(scored.prediction).items()
    ]
    if scored.original is not None:
        added += [
            Column(f"original_{key}", kind, values)
            for key, values in prediction_columns(scored.original).items()
        ]
    if scored.errors is not None:
        added.append(Column("error", Kind.NUMBER, scored.errors))
    named = (
        Column(free_name(scored.dataset, each.name), each.kind, each.values, each.levels)
        for each in (*added, row_notes(scored))
    )
    return Dataset((*scored.dataset.columns, *named))


def scored_table(scored: Scored, rows: Ints | None = None) -> Table:
    """`rows` are those of the open table, if that is where the cases came from."""
    saved, shown = scored.saved, scored.shown
    level, centre = show.level(saved.model.spec.level), "Median" if is_median(saved) else "Mean"

    def field(heading: str, values: Floats, tip: str) -> Field:
        return Field(heading, values, lambda value: predicted_text(saved, value), tip)

    numbers = (np.arange(len(scored.dataset)) if rows is None else rows).astype(float) + 1
    naming = name_column(scored.dataset)
    names = [naming] if naming and naming.name not in saved.model.design.kinds else []
    fields = [
        Field("Row", numbers, show.count),
        *(words(column.name, _Cells(column)) for column in names),
        field("Predicted", shown.fit, f"The predicted {predicted_name(saved)}."),
    ]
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
    fields += [_input_field(scored.dataset[each.name]) for each in saved.predictors[:_MOST_INPUTS]]
    if notes.level_count:
        fields.append(words("Note", _Cells(notes)))
    note = (
        f"The {level} intervals are for the one case, and for the {centre.lower()} of all like it."
    )
    note *= not np.isnan(shown.pi_low).all()
    return Table(f"Predicted {predicted_name(saved)}", tuple(fields), note, rows)


def scoring_notices(scored: Scored) -> list[str]:
    others = accuracy_notice(scored), interval_notice(scored), scale_notice(scored.saved)
    return row_notices(scored) + [notice for notice in others if notice]


def row_notices(scored: Scored, rows: Ints | None = None) -> list[str]:
    def notices(groups: Sequence[LeftOut], state: str) -> Iterator[str]:
        for each in groups[:_MOST_NOTICES]:
            where = row_list(each.rows if rows is None else rows[each.rows])
            yield f"{counted(len(each.rows), 'row')} {state}: {each.reason} ({where})."
        if len(groups) > _MOST_NOTICES:
            yield f"More rows are {state} for other reasons: see each row's note."

    return [*notices(_refusals(scored), "not predicted"), *notices(scored.doubts, "extrapolated")]


def accuracy_notice(scored: Scored) -> str:
    if (found := accuracy(scored)) is None:
        return ""
    level = show.level(scored.saved.model.spec.level)
    covered = f" {show.percent(found.covered, 0)} fall inside their {level} prediction interval."
    return (
        f"Error on the {counted(found.count, 'row')} with the response: RMSE "
        f"{show.brief(found.rmse, 4)}, MAE {show.brief(found.mae, 4)}, mean "
        f"{show.brief(found.bias, 4)}.{covered if np.isfinite(found.covered) else ''}"
    )


def interval_notice(scored: Scored) -> str:
    """Why an interval is missing, if one is."""
    model, prediction = scored.saved.model, scored.prediction
    if model.uncertainty is None:
        return "There are no intervals, since this fit has no standard errors."
    if model.spec.weights and (np.isnan(prediction.pi_low) & ~np.isnan(prediction.fit)).any():
        names = listed([each.name for each in scored.saved.weighting])
        how = f"Give {names} as well" if names else "It is missing here, or not above 0"
        return (
            "The model is weighted, so the interval for a single case needs that case's weight, "
            f"{model.spec.weights}. {how}."
        )
    if (np.isnan(scored.shown.pi_low) & ~np.isnan(scored.shown.fit)).any():
        response = label(model.spec.formula.response)
        return f"Where an interval reaches values that {response} cannot take, it is left out."
    return ""


def scale_notice(saved: SavedModel) -> str:
    response = saved.model.spec.formula.response
    if is_median(saved):
        return (
            f"Turned back from {label(response)}, a prediction is a median: half of such cases "
            "lie above it. Their mean is different."
        )
    if isinstance(response, Name) or turns_back(saved):
        return ""
    return f"Predictions are of {label(response)}, which cannot be turned back into one column."


def _refusals(scored: Scored) -> list[LeftOut]:
    lost = np.flatnonzero(np.isnan(scored.shown.fit) & ~np.isnan(scored.prediction.fit))
    reason = f"{label(scored.saved.model.spec.formula.response)} cannot take the value predicted"
    return [*scored.prediction.refused, *([LeftOut(reason, lost)] if len(lost) else [])]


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
