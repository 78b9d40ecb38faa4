"""The part of a report that answers what was typed in the Predict tab."""

from functools import partial
from typing import Annotated

import msgspec
import numpy as np

from linreg_gui.errors import LinregError
from linreg_gui.present import format as show
from linreg_gui.present.calibration import assess
from linreg_gui.present.limits import limits_caution, limits_table
from linreg_gui.present.one_case import case_answer
from linreg_gui.present.summary import Headline
from linreg_gui.present.table import Field, Table, words
from linreg_gui.present.unknowns import unknowns_table
from linreg_gui.stats.calibration import Curve
from linreg_gui.stats.new_cases import typed_case
from linreg_gui.stats.raw_inputs import Computed
from linreg_gui.stats.result import Fit
from linreg_gui.stats.saved_model import saved_model
from linreg_gui.stats.scoring import score
from linreg_gui.stats.unknowns import Unknown, typed_unknowns

_CALIBRATION = 2
_MOST_LINES = 500  # of a table of rows


class Asked(msgspec.Struct, frozen=True):
    """The state of the Predict tab."""

    page: Annotated[int, msgspec.Meta(ge=0, le=_CALIBRATION)] = 0
    values: dict[str, str] = msgspec.field(default_factory=dict)
    readings: str = ""
    weights: dict[str, str] = msgspec.field(default_factory=dict)


def prediction_blocks(fit: Fit, computed: Computed, asked: Asked) -> list[str | Table]:
    if not asked.values:
        return []
    saved = saved_model(fit, computed)
    if not any(each.name in asked.values for each in saved.predictors):
        return []
    case = typed_case(saved, asked.values)
    answer = case_answer(score(saved, case))
    inputs = words("Input", case.names), words("Value", [each.text(0) for each in case.columns])
    lines = [Headline(answer.title, answer.value, ""), *answer.lines]
    return [
        Table("The case", inputs),
        _facts("Its prediction", lines, f"{answer.warning} {answer.remark}".strip()),
    ]


def calibration_blocks(fit: Fit, asked: Asked) -> list[str | Table]:
    """Not every line is a calibration, so only if the user has treated it as one."""
    if asked.page != _CALIBRATION and not asked.readings.strip():
        return []
    try:
        found = assess(saved_model(fit), fit)
    except LinregError:  # the model has changed to one that cannot be read backwards
        return []
    assert found.standards is not None
    unknowns = typed_unknowns(found.curve, asked.readings, asked.weights) + found.unknowns
    curve, blocks = found.curve, list[str | Table]()
    if unknowns:
        blocks.append(unknowns_table(curve, unknowns, found.used))
    blocks.append(
        _facts("Limits and lack of fit", list(found.quality), limits_caution(found.limits))
    )
    if found.limits:
        blocks.append(limits_table(curve.predictor, found.limits))
    blocks += [found.standards, _standard_readings(curve, fit)]
    if replicated := [each for each in unknowns if len(each.readings) > 1]:
        blocks.append(_replicates(replicated))
    return blocks


def _standard_readings(curve: Curve, fit: Fit) -> Table:
    """Those that the fit left out are listed too, with the reason."""
    problem = fit.problem
    x, y = problem.input(curve.predictor.name), problem.dataset[curve.saved.responses[0].name]
    every = np.flatnonzero(np.isfinite(x.values) & np.isfinite(y.values))
    rows = every[:_MOST_LINES]
    reasons = np.full(len(rows), "", object)
    for each in problem.sample.left_out:
        reasons[np.isin(rows, each.rows)] = each.reason
    fields = (
        Field("Row", rows + 1.0, show.count),
        *(Field(each.name, each.values[rows], partial(show.brief, digits=10)) for each in (x, y)),
        *[words("Left out", reasons.tolist())] * any(reasons),
    )
    return Table("Readings of the standards", fields, _cut(len(every)))


def _replicates(unknowns: list[Unknown]) -> Table:
    readings = ["; ".join(show.brief(y, 10) for y in each.readings) for each in unknowns]
    fields = words("Sample", [each.name for each in unknowns]), words("Readings", readings)
    return Table("Replicates of the unknowns", fields)


def _cut(count: int) -> str:
    return f"These are the first {_MOST_LINES} of {count:,} rows." * (count > _MOST_LINES)


def _facts(title: str, lines: list[Headline], note: str = "") -> Table:
    fields = (
        words("Result", [line.name for line in lines]),
        words("Value", [line.value for line in lines]),
        words("Meaning", [line.meaning for line in lines]),
    )
    return Table(title, fields, note)
