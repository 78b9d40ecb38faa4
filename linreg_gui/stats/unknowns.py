"""Samples whose predictor is to be read off a calibration: typed, or rows of the fitted table."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Dataset
from linreg_gui.errors import LinregError
from linreg_gui.stats.calibration import Curve, Estimate, estimate
from linreg_gui.stats.new_cases import typed_case, typed_readings
from linreg_gui.stats.typed_samples import split_samples

MOST_UNKNOWNS = 500  # from each source


@dataclass(frozen=True)
class Unknown:
    name: str
    found: Estimate | None
    fault: str = ""  # why nothing was found
    readings: tuple[float, ...] = ()  # none if they could not be read


def typed_unknowns(curve: Curve, text: str, weights: Mapping[str, str]) -> list[Unknown]:
    """A line for each sample: perhaps its name, and then its replicates."""
    saved, case = curve.saved, typed_case(curve.saved, weights)
    weighting = Dataset(tuple(case[each.name] for each in saved.weighting))
    lines = split_samples(text).lines
    if len(lines) > MOST_UNKNOWNS:
        return [Unknown("", None, f"Read off at most {MOST_UNKNOWNS} samples at a time.")]
    unknowns = []
    for number, (given, cells) in enumerate(lines, 1):
        progress.check()
        name = given or f"Sample {number}"
        try:
            readings = typed_readings(saved.responses[0], cells)
            unknowns.append(_unknown(curve, name, readings, weighting))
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
    return _unknown(curve, name, dataset[saved.responses[0].name].values[rows], weighting)


def _unknown(curve: Curve, name: str, readings: Floats, weighting: Dataset) -> Unknown:
    try:
        found, fault = estimate(curve, readings, weighting), ""
    except LinregError as error:
        found, fault = None, str(error)
    return Unknown(name, found, fault, tuple(readings.tolist()))
