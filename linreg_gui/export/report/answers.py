"""The part of a report that answers what was typed in the Predict tab."""

from dataclasses import replace
from itertools import zip_longest
from typing import Annotated

import msgspec
import numpy as np

from linreg_gui.arrays import Ints
from linreg_gui.data.dataset import Kind
from linreg_gui.errors import LinregError
from linreg_gui.present.calibration.analytes import Readings
from linreg_gui.present.calibration.assessment import Assessment, assess
from linreg_gui.present.calibration.detection_limits import limits_caution, limits_table
from linreg_gui.present.calibration.samples import Unknown, typed_unknowns
from linreg_gui.present.calibration.unknowns import signal_style, unknowns_table
from linreg_gui.present.figure import Figure
from linreg_gui.present.forecast.future_values import Outlook
from linreg_gui.present.forecast.outlook import outcome
from linreg_gui.present.predict.batch import Batch, Predicted, predicted_batch, predicted_blanks
from linreg_gui.present.predict.one_case import case_answer
from linreg_gui.present.predict.predicted import predicted_kind
from linreg_gui.present.predict.typed_cases import typed_case
from linreg_gui.present.summary import Headline
from linreg_gui.present.table import Field, Table, words
from linreg_gui.stats.prediction.raw_inputs import Computed
from linreg_gui.stats.prediction.saved_model import SavedModel, saved_model
from linreg_gui.stats.prediction.scoring import score
from linreg_gui.stats.result import Fit

_MANY_ROWS, _CALIBRATION, _SOLVE = 1, 2, 4
_MAX_LINES = 500  # of a table of rows
_MAX_FIELDS = 10
_READINGS_A_LINE = 6


class Asked(msgspec.Struct, frozen=True):
    """The state of the Predict tab."""

    page: Annotated[int, msgspec.Meta(ge=0, le=_SOLVE)] = 0
    values: dict[str, str] = msgspec.field(default_factory=dict)
    readings: str = ""
    weights: dict[str, str] = msgspec.field(default_factory=dict)
    batch: Batch | None = None  # none for the open table's rows with a blank response
    forecast: Outlook | None = None
    shelved: tuple[Readings, ...] = ()  # typed for other responses, sheets or groups of rows


def prediction_blocks(fit: Fit, computed: Computed, asked: Asked) -> list[str | Table]:
    many = asked.batch is not None or asked.page == _MANY_ROWS
    if not asked.values and not many:
        return []
    saved = saved_model(fit, computed)
    return _case_blocks(saved, asked.values) + (
        _batch_blocks(saved, fit, asked.batch) if many else []
    )


def _case_blocks(saved: SavedModel, values: dict[str, str]) -> list[str | Table]:
    if not any(predictor.name in values for predictor in saved.predictors):
        return []
    case = typed_case(saved, values)
    answer = case_answer(score(saved, case))
    inputs = [Headline(c.name, c.text(0), "as given") for c in case.columns if c.text(0)]
    lines = [*inputs, Headline(answer.title, answer.value, ""), *answer.lines]
    return [_facts("The case", lines, f"{answer.warning} {answer.remark}".strip())]


def _batch_blocks(saved: SavedModel, fit: Fit, batch: Batch | None) -> list[str | Table]:
    dataset = fit.problem.dataset
    try:
        found = predicted_batch(saved, batch) if batch else predicted_blanks(saved, dataset, fit)
    except LinregError as error:
        return [f"The table of new cases was not predicted. {error}"]
    if found is None:
        return []
    notices = [*found.cautions, found.accuracy, *(note.text for note in found.notes)]
    text = " ".join(filter(None, notices))
    return [text, _first_lines(found)] if text else [_first_lines(found)]


def _first_lines(found: Predicted) -> Table:
    """Cut the predictions to suit a page, and write their dates out as text."""
    table, dated = found.table, predicted_kind(found.scored.saved) is Kind.DATE
    lines = range(min(len(table), _MAX_LINES))
    shown = list(table.fields)
    if len(shown) > _MAX_FIELDS:  # a flagged row keeps its note, in place of the flag
        inputs = {predictor.name for predictor in found.scored.saved.predictors}
        shown = [f for f in shown if f.heading != "Flag" and (f.tip or f.heading not in inputs)]
    fields = (
        replace(field, values=list(map(field.text, lines)) if dated else field.values[: len(lines)])
        for field in shown
    )
    return Table(table.title, tuple(fields), f"{_cut(len(table))} {table.note}".strip())


def forecast_blocks(fit: Fit, computed: Computed, asked: Asked) -> list[str | Figure | Table]:
    """Give the forecast, if one was made and the rows still have a time order."""
    if asked.forecast is None or not fit.spec.is_sequence:
        return []
    try:
        found = outcome(fit, computed, asked.forecast)
    except LinregError as error:
        return [f"No forecast was made. {error}"]
    if found.figure is None or (table := found.table) is None:
        return ["No forecast was made. " + " ".join(found.notices)]
    given = found.forecast.paths.future.columns if found.forecast else {}
    lines = range(min(len(table), _MAX_LINES))
    fields = list(table.head(_MAX_LINES).fields)
    fields += [words(name, list(map(given[name].text, lines))) for name in found.future.asked]
    table = Table(table.title, tuple(fields), f"{_cut(len(table))} {table.note}".strip())
    return [found.figure, " ".join(found.notices), table]


def is_calibrated(asked: Asked) -> bool:
    return asked.page == _CALIBRATION or bool(asked.readings.strip())


def calibration_of(fit: Fit, asked: Asked, among: Ints | None = None) -> Assessment | None:
    """Assess the calibration and its unknowns, if the user has treated the fit as one."""
    if not is_calibrated(asked):
        return None
    try:
        found = assess(saved_model(fit), fit, among)
    except LinregError:  # the model has changed to one that cannot be read backwards
        return None
    typed, _ = typed_unknowns(found.curve, asked.readings, asked.weights)
    return found._replace(unknowns=typed + found.unknowns)


def calibration_tables(found: Assessment, with_replicates: bool = True) -> list[Table]:
    assert found.standards is not None
    curve, unknowns = found.curve, found.unknowns
    tables = [unknowns_table(curve, unknowns, found.used)] if unknowns else []
    tables.append(
        _facts(
            "Limits and lack of fit",
            list(found.quality),
            limits_caution(curve.predictor, found.limits),
        )
    )
    if found.limits:
        tables.append(limits_table(curve.predictor, found.limits))
    tables.append(found.standards)
    replicated = [unknown for unknown in unknowns if len(unknown.readings) > 1]
    if replicated and with_replicates:
        tables.append(_replicates(replicated))
    return tables


def _replicates(unknowns: list[Unknown]) -> Table:
    """Tabulate each unknown's readings, on several lines if it has many."""
    lines = [
        (unknown.name, unknown.readings[start : start + _READINGS_A_LINE])
        for unknown in unknowns
        for start in range(0, len(unknown.readings), _READINGS_A_LINE)
    ]
    names, readings = zip(*lines, strict=True)
    style = signal_style(np.concatenate(readings), averaged=False)
    columns = enumerate(zip_longest(*readings, fillvalue=np.nan), 1)
    fields = (Field(f"Reading {number}", values, style) for number, values in columns)
    return Table("Replicates of the unknowns", (words("Sample", names), *fields))


def _cut(count: int) -> str:
    return f"These are the first {_MAX_LINES} of {count:,} rows." if count > _MAX_LINES else ""


def _facts(title: str, lines: list[Headline], note: str = "") -> Table:
    fields = (
        words("Result", [line.name for line in lines]),
        words("Value", [line.value for line in lines]),
        words("Meaning", [line.meaning for line in lines]),
    )
    return Table(title, fields, note)
