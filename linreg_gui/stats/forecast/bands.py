"""How uncertain forecasts are, as errors and the coefficients' own doubt pass down the lags.

Each forecast's error is a sum of independent parts: one for each column of the covariance's root,
and one for the new error of each period so far. Their sizes are exact where the lags enter
linearly, and are taken from the slopes along the forecast where they do not.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats
from linreg_gui.data import size_limits
from linreg_gui.model.terms.shifted import Shift
from linreg_gui.stats.forecast.paths import Paths

_NUDGE = 1e-3  # of the residual SD, by which slopes are measured


class Parts(NamedTuple):
    """The SDs of the parts of each forecast's error, with a line for each forecast."""

    estimates: Floats
    errors: Floats


def error_parts(paths: Paths) -> tuple[Parts, Parts]:
    """Find the parts on the scale of the formula's left side, and on that of its level."""
    estimates, horizons = _from_estimates(paths), paths.future.horizons
    size_limits.check_memory(32 * len(horizons) * (estimates.shape[1] + int(horizons.max())))
    left = np.hstack([estimates, _from_errors(paths)])
    level = left
    if paths.fed and paths.undoing is not None:
        left, level = _passed_on(paths, left)
    width = estimates.shape[1]
    return Parts(left[:, :width], left[:, width:]), Parts(level[:, :width], level[:, width:])


def _from_estimates(paths: Paths) -> Floats:
    model, found = paths.model, paths.forecasts
    assert model.covariance is not None
    root, cases = model.covariance.root, found.cases
    parts = np.full((len(found.left), root.shape[1] + 1), np.nan)
    for span, block in cases.matrix.blocks():
        parts[cases.rows[span], :-1] = block.T @ root
    # What the slopes do not explain of a mean's variance, such as an absorbed level's. NaN stays.
    rest = cases.variance - np.sum(parts[cases.rows, :-1] ** 2, axis=1)
    parts[cases.rows, -1] = np.sqrt(np.maximum(rest, 0))
    if not model.rho:
        return parts
    (last, since), problem = paths.anchors, paths.fit.problem
    share = paths.carried / np.sqrt(found.weights)
    scale = share if problem.precisions is None else share * np.sqrt(problem.precisions[last])
    parts[:, :-1] -= scale[:, None] * (problem.matrix.take(last).block(slice(None)).T @ root)
    slope = np.where(np.isinf(since), 0, since) * share / model.rho
    rho_sd = np.sqrt((1 - model.rho**2) / problem.n)
    return np.column_stack([parts, slope * paths.fit.weighted_residuals[last] * rho_sd])


def _from_errors(paths: Paths) -> Floats:
    """Give each period's new error a column. Under AR(1) it stays, shrinking, in later ones."""
    rho, horizons = paths.model.rho, paths.future.horizons
    ages = horizons[:, None] - np.arange(1, horizons.max() + 1)
    parts = np.where(ages >= 0, rho ** np.maximum(ages, 0), 0.0)
    if rho:  # the first also holds those of any periods since the last fitted one
        unseen = paths.anchors[1] - horizons + 1
        parts[:, 0] *= np.sqrt((1 - abs(rho) ** (2 * unseen)) / (1 - rho**2))
    scaled: Floats = parts * (paths.model.sigma / np.sqrt(paths.forecasts.weights))[:, None]
    return scaled


def _passed_on(paths: Paths, own: Floats) -> tuple[Floats, Floats]:
    """Add to each forecast's own parts those that reach it through the response's lags."""
    found, horizons = paths.forecasts, paths.future.horizons
    nudge = _NUDGE * paths.model.sigma / np.sqrt(found.weights)
    nudge = np.maximum(nudge, 1e-9 * np.abs(found.left) + 1e-300)
    gain = (paths.step(paths.lagged, error=nudge).level - found.level) / nudge
    slopes = {shift: _slopes(paths, shift, nudge * gain) for shift in paths.fed}
    left, level = own.copy(), own * gain[:, None]
    for horizon in range(2, horizons.max() + 1):
        progress.check()
        now = np.flatnonzero(horizons == horizon)
        for shift, (on_left, on_level) in slopes.items():
            at = now[paths.fed[shift][now] >= 0]
            earlier = level[paths.fed[shift][at]]
            left[at] += on_left[at, None] * earlier
            level[at] += on_level[at, None] * earlier
    return left, level


def _slopes(paths: Paths, shift: Shift, nudges: Floats) -> tuple[Floats, Floats]:
    """Measure how each forecast, and its level, moves with the level of one earlier period."""
    places = paths.fed[shift]
    level, nudge = paths.forecasts.level[places], nudges[places]
    up, down = (
        paths.step(paths.lagged | {shift: replace(paths.lagged[shift], values=values)})
        for values in (paths.own_units(level + nudge), paths.own_units(level - nudge))
    )
    return (up.left - down.left) / (2 * nudge), (up.level - down.level) / (2 * nudge)
