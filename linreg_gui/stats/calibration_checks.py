"""How good a calibration is: recovery of its standards, lack of fit, and its lower limits."""

from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Dataset
from linreg_gui.stats.calibration import Curve, back_calculate, reading_spread, slope
from linreg_gui.stats.distributions import f_p_value
from linreg_gui.stats.result import Fit

DETECTION, QUANTITATION = 3.3, 10  # the multiples of s/S in the ICH Q2 guideline


@dataclass(frozen=True, eq=False)
class Standards:
    """One entry for each distinct value of the predictor."""

    nominal: Floats
    count: Floats
    found: Floats  # the mean of its rows' back-calculated values
    recovery: Floats  # found over nominal; NaN for a blank
    relative_sd: Floats  # of the back-calculated values


@dataclass(frozen=True)
class LackOfFit:
    f: float
    df: int
    df_pure: int
    p: float


@dataclass(frozen=True)
class Limits:
    spread: float  # of one reading at the lowest standard
    slope: float  # there
    detection: float
    quantitation: float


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
    return Standards(nominal, count, found, recovery, relative_sd)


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


def limits(curve: Curve, fit: Fit | None) -> Limits | None:
    """None where there is no noise to go by, or the predictor is not an amount."""
    model, lowest = curve.saved.model, curve.predictor.low
    if model.perfect or lowest < 0 or lowest < curve.x[0]:
        return None
    spread = reading_spread(curve, lowest, Dataset(()))
    if np.isnan(spread) and fit is not None and fit.problem.weights is not None:
        weights = fit.problem.weights[_predictor(curve, fit) == lowest]
        spread = model.sigma * float(np.sqrt(np.mean(1 / weights)))
    steepness = abs(slope(curve, lowest))
    if not (spread > 0 and steepness > 0):
        return None
    return Limits(spread, steepness, *(k * spread / steepness for k in (DETECTION, QUANTITATION)))


def _predictor(curve: Curve, fit: Fit) -> Floats:
    return fit.problem.used(fit.problem.input(curve.predictor.name).values)


def _levels(curve: Curve, fit: Fit) -> tuple[Floats, Ints]:
    progress.check()
    return np.unique(_predictor(curve, fit), return_inverse=True)
