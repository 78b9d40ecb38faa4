"""Residuals that are only the rounding of the response say nothing about its errors."""

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.stats.result import Fit

_NEAR_PERFECT = 1e-4  # the unexplained sum of squares, as a share of the explained
# Counts and scores are whole by nature, and not by rounding. They have few values, close together.
_MIN_VALUES = 8
_MIN_STEPS = 20  # between the quartiles


def rounded_to(fit: Fit) -> float | None:
    """Find the response's last decimal place, if rounding to it explains the residuals."""
    if not 0 < fit.rss <= _NEAR_PERFECT * fit.explained:
        return None
    y, residuals, df = fit.problem.y, fit.residuals, fit.df_residual
    # Rounding is uniform over one step, so its SD is a step over √12, give or take chance.
    typical = np.sqrt(residuals @ residuals / df) / (1 + 1.5 / np.sqrt(df))
    least = max(typical * np.sqrt(12), np.abs(residuals).max())
    some = y[:: max(len(y) // 4096, 1)]
    step = 10.0 ** np.ceil(np.log10(np.abs(some).max() + least))
    while step >= least and not (_on_grid(some, step) and _on_grid(y, step)):
        step /= 10
    spread = np.ptp(np.quantile(some, (0.25, 0.75)))
    is_measured = spread >= _MIN_STEPS * step and len(np.unique(some)) >= _MIN_VALUES
    return float(step) if step >= least and is_measured else None


def _on_grid(values: Floats, step: float) -> bool:
    steps = values / step
    return bool(np.abs(steps - steps.round()).max() < 1e-4)
