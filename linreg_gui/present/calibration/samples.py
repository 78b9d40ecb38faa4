"""Samples whose predictor is to be read off a calibration: typed, or rows of the fitted table."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.read.typed_headings import is_number
from linreg_gui.data.read.typed_samples import split_samples
from linreg_gui.data.read.types import decimal_marks
from linreg_gui.data.read.types.missing_marks import ALWAYS_MISSING
from linreg_gui.errors import LinregError
from linreg_gui.present.predict.typed_cases import typed_case, typed_readings
from linreg_gui.stats.calibration.curve import Curve, Estimate, estimate

MAX_UNKNOWNS = 500  # from each source
_NOT_MEASURED = "|".join([r"n[./]?a\.?|k\.a\.|missing", *map(re.escape, sorted(ALWAYS_MISSING))])
# A dash must have a cell to itself, or it could be a sign or a range.
_GAP = re.compile(
    rf"(?<![^\s;])(?:{_NOT_MEASURED})(?![^\s;,])|(?<![^\t;])[-–—]+(?![^\t;])", re.IGNORECASE
)
_CENSORED = re.compile(r"[<>≤≥]|\b(?:n[./]? ?[dn]|bdl|l?lo[dq]|blq|none|nil)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Unknown:
    name: str
    found: Estimate | None
    fault: str = ""  # why nothing was found
    readings: tuple[float, ...] = ()  # none if they could not be read
    skipped: bool = False  # a replicate was marked as missing


def typed_unknowns(
    curve: Curve, text: str, weights: Mapping[str, str]
) -> tuple[list[Unknown], str]:
    """Read off typed samples, each a line with perhaps a name and then its replicates.

    With them comes a hint: how the lines were read, and how to mend the first that was not.
    """
    saved, case = curve.saved, typed_case(curve.saved, weights)
    weighting = Dataset(tuple(case[seen.name] for seen in saved.weighting))
    try:
        lines, remark = split_samples(text, saved.responses[0].name)
    except LinregError as error:
        return [Unknown("", None, str(error))], ""
    if len(lines) > MAX_UNKNOWNS:
        return [Unknown("", None, f"Read off at most {MAX_UNKNOWNS} samples at a time.")], ""
    unknowns, advice = [], ""
    for number, (given, cells) in enumerate(lines, 1):
        progress.check()
        name, (cells, gaps) = given or f"Sample {number}", _GAP.subn("", cells)
        try:
            readings = typed_readings(saved.responses[0], cells)
            unknowns.append(replace(_unknown(curve, name, readings, weighting), skipped=gaps > 0))
        except LinregError as error:
            unknowns.append(Unknown(name, None, str(error)))
            advice = advice or _advice(cells)
    return unknowns, f"{remark} {advice}".strip()


def _advice(cells: str) -> str:
    pieces = cells.replace(";", " ").split()
    if _CENSORED.search(cells):
        biased = "A reading beyond a limit is not skipped, since that would bias the mean."
        return biased if any(map(is_number, pieces)) else ""
    if all(map(is_number, pieces)):
        return decimal_marks.ADVICE if any(map(decimal_marks.doubt, pieces)) else ""
    return "Put a colon after a name, and spaces between readings."


def unknown_rows(curve: Curve, dataset: Dataset) -> Ints:
    """Find the rows with a reading, and a blank for the predictor."""
    name, readings = curve.predictor.name, dataset[curve.saved.responses[0].name].values
    if name not in dataset:
        return np.empty(0, np.int64)
    return np.flatnonzero(dataset[name].gaps() & np.isfinite(readings))


def row_unknown(curve: Curve, dataset: Dataset, row: int, name: str) -> Unknown:
    saved, rows = curve.saved, np.array([row])
    weighting = Dataset(tuple(dataset[seen.name].at(rows) for seen in saved.weighting))
    return _unknown(curve, name, dataset[saved.responses[0].name].values[rows], weighting)


def _unknown(curve: Curve, name: str, readings: Floats, weighting: Dataset) -> Unknown:
    try:
        found, fault = estimate(curve, readings, weighting), ""
    except LinregError as error:
        found, fault = None, str(error)
    return Unknown(name, found, fault, tuple(readings.tolist()))
