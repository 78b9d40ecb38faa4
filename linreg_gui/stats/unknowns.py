"""Samples whose predictor is to be read off a calibration: typed, or rows of the fitted table."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.data.dataset import Dataset
from linreg_gui.errors import LinregError
from linreg_gui.stats.calibration import Curve, Estimate, estimate
from linreg_gui.stats.new_cases import typed_case, typed_readings

MOST_UNKNOWNS = 500  # from each source
# “QC low: 0.52”, or a line from a spreadsheet whose first cell has a word and is not like 1e-3.
_NAMED = re.compile(r"(.*):(.*)|(?![-+]?[\d.,]+[eE][-+]?\d+\t)([^\t]*?[^\W\d][^\t]*+)\t(.*)")


@dataclass(frozen=True)
class Unknown:
    name: str
    found: Estimate | None
    fault: str = ""  # why nothing was found


def typed_unknowns(curve: Curve, text: str, weights: Mapping[str, str]) -> list[Unknown]:
    """A line for each sample: perhaps its name, and then its replicates."""
    saved, case = curve.saved, typed_case(curve.saved, weights)
    weighting = Dataset(tuple(case[each.name] for each in saved.weighting))
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) > MOST_UNKNOWNS:
        return [Unknown("", None, f"Read off at most {MOST_UNKNOWNS} samples at a time.")]
    unknowns = []
    for number, line in enumerate(lines, 1):
        progress.check()
        named = _NAMED.fullmatch(line[:2000])
        name, readings = (
            (each for each in named.groups() if each is not None) if named else ("", line)
        )
        name = name.strip() or f"Sample {number}"
        try:
            found = estimate(curve, typed_readings(saved.responses[0], readings), weighting)
            unknowns.append(Unknown(name, found))
        except LinregError as error:
            unknowns.append(Unknown(name, None, str(error)))
    return unknowns


def unknown_rows(curve: Curve, dataset: Dataset) -> Ints:
    """Those with a reading, and a blank for the predictor."""
    name, readings = curve.predictor.name, dataset[curve.saved.responses[0].name].values
    if name not in dataset:
        return np.empty(0, np.int64)
    return np.flatnonzero(dataset[name].gaps() & np.isfinite(readings))


def row_unknown(curve: Curve, dataset: Dataset, row: int, name: str) -> Unknown:
    saved, rows = curve.saved, np.array([row])
    weighting = Dataset(tuple(dataset[each.name].at(rows) for each in saved.weighting))
    try:
        return Unknown(
            name, estimate(curve, dataset[saved.responses[0].name].values[rows], weighting)
        )
    except LinregError as error:
        return Unknown(name, None, str(error))
