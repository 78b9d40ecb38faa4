"""How good a calibration is: the recovery of its standards, and its lack of fit."""

from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.stats.calibration import Curve, back_calculate
from linreg_gui.stats.distributions import f_p_value
from linreg_gui.stats.result import Fit


@dataclass(frozen=True, eq=False)
class Standards:
    """One entry for each distinct value of the predictor."""

    nominal: Floats
    count: Floats
    signal: Floats  # the mean of its readings, in the response's own units
    found: Floats  # the mean of its rows' back-calculated values
    recovery: Floats  # found over nominal; NaN for a blank
    relative_sd: Floats  # of the back-calculated values


@dataclass(frozen=True)
class LackOfFit:
    f: float
    df: int
    df_pure: int
    p: float


def standards(curve: Curve, fit: Fit) -> Standards:
    nominal, groups = _levels(curve, fit)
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


def lack_of_fit(curve: Curve, fit: Fit) -> LackOfFit | None:
    """The scatter of the standards' means about the curve, against that of their replicates."""
    nominal, groups = _levels(curve, fit)
    df, df_pure = len(nominal) - fit.rank, fit.n - len(nominal)
    if not fit.testable or df < 1 or df_pure < 1:
        return None
    weights = np.ones(fit.n) if fit.problem.weights is None else fit.problem.weights
    totals = np.bincount(groups, weights)
    means = np.bincount(groups, weights * fit.residuals) / totals
    pure = float(weights @ (fit.residuals - means[groups]) ** 2)
    if pure <= 1e-20 * fit.rss:  # the replicates are copies, and say nothing about the noise
        return None
    f = float(totals @ means**2) / df / (pure / df_pure)
    return LackOfFit(f, df, df_pure, f_p_value(f, df, df_pure))


def _levels(curve: Curve, fit: Fit) -> tuple[Floats, Ints]:
    progress.check()
    values = fit.problem.input(curve.predictor.name).values
    return np.unique(fit.problem.used(values), return_inverse=True)
