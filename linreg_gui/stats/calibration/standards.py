"""How well a calibration gives back its own standards."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.stats.calibration.curve import Curve, back_calculate
from linreg_gui.stats.result import Fit


@dataclass(frozen=True, eq=False)
class Standards:
    """The back-calculated standards, with an entry for each value of the predictor."""

    nominal: Floats
    count: Floats
    signal: Floats  # the mean of its readings, in the response's own units
    found: Floats  # the mean of its rows' back-calculated values
    recovery: Floats  # found over nominal; NaN for a blank
    relative_sd: Floats  # of the back-calculated values


def standards(curve: Curve, fit: Fit) -> Standards:
    nominal, groups = np.unique(_nominal_values(curve, fit), return_inverse=True)
    x = np.concatenate(
        [back_calculate(curve, fit.problem.y[s]) for s in fit.problem.matrix.spans(1 << 17)]
    )
    count = np.bincount(groups).astype(float)
    found = np.bincount(groups, x) / count
    variance = np.bincount(groups, (x - found[groups]) ** 2) / np.where(
        count > 1, count - 1, np.nan
    )
    blank = (nominal == 0) | (found == 0)
    recovery = found / np.where(nominal == 0, np.nan, nominal)
    relative_sd = np.sqrt(variance) / np.where(blank, np.nan, np.abs(found))
    readings = fit.problem.used(fit.problem.dataset[curve.saved.responses[0].name].values)
    return Standards(
        nominal, count, np.bincount(groups, readings) / count, found, recovery, relative_sd
    )


def _nominal_values(curve: Curve, fit: Fit) -> Floats:
    """Return the predictor in the rows in use."""
    return fit.problem.used(fit.problem.input(curve.predictor.name).values)
