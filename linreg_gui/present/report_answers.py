"""The part of a report that answers what was typed in the Predict tab."""

from typing import Annotated

import msgspec

from linreg_gui.errors import LinregError
from linreg_gui.present.calibration import assess
from linreg_gui.present.one_case import case_answer
from linreg_gui.present.summary import Headline
from linreg_gui.present.table import Table, words
from linreg_gui.present.unknowns import unknowns_table
from linreg_gui.stats.new_cases import typed_case
from linreg_gui.stats.raw_inputs import Computed
from linreg_gui.stats.result import Fit
from linreg_gui.stats.saved_model import saved_model
from linreg_gui.stats.scoring import score
from linreg_gui.stats.unknowns import typed_unknowns

_CALIBRATION = 2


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
    return [
        *([unknowns_table(found.curve, unknowns, found.limits)] if unknowns else []),
        _facts("Limits and lack of fit", list(found.quality)),
        found.standards,
    ]


def _facts(title: str, lines: list[Headline], note: str = "") -> Table:
    fields = (
        words("Result", [line.name for line in lines]),
        words("Value", [line.value for line in lines]),
        words("Meaning", [line.meaning for line in lines]),
    )
    return Table(title, fields, note)
