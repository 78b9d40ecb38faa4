"""Results per row: what leaving each one out would do, in closed form. NaN at leverage 1."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.stats.result import Fit


@dataclass(frozen=True, eq=False)
class Influence:
    leverage: Floats
    std_residual: Floats
    student_residual: Floats
    cooks_d: Floats
    dffits: Floats


def influence(fit: Fit, positions: Ints | slice = slice(None)) -> Influence:
    """Measure the influence of one case of each row on a least-squares fit."""
    h, df = fit.leverage[positions], fit.df_residual
    standard = standardised_residuals(fit, positions)
    with np.errstate(divide="ignore", invalid="ignore"):
        student = standard * np.sqrt((df - 1) / np.maximum(df - standard**2, 0))
        odds = h / (1 - h)
        return Influence(
            h, standard, student, standard**2 * odds / fit.rank, student * np.sqrt(odds)
        )


def row_results(fit: Fit) -> dict[str, Floats]:
    """Collect by name all that the fit's method gives for each row."""
    results = {"fitted": fit.fitted, "residual": fit.residuals}
    if not fit.is_least_squares:
        return results
    return (
        results | {"residual": np.where(fit.leverage < 1, fit.residuals, 0)} | vars(influence(fit))
    )


def standardised_residuals(fit: Fit, positions: Ints | slice = slice(None)) -> Floats:
    """Divide the residuals by their own SDs, or by sigma alone if not least squares."""
    sigma = np.nan if fit.model.perfect else fit.model.sigma
    scaled: Floats = fit.weighted_residuals[positions] / sigma
    return scaled / np.sqrt(_one_minus_leverage(fit, positions)) if fit.is_least_squares else scaled


def dfbeta(fit: Fit, positions: Ints) -> Floats:
    """Find the estimates less those without each row: a line per design column."""
    matrix, root, weights = (
        fit.problem.matrix.take(positions),
        fit.factor.root,
        fit.problem.precisions,
    )
    scores = fit.residuals[positions] / _one_minus_leverage(fit, positions)
    if weights is not None:
        scores *= weights[positions]
    changes, original = np.empty((matrix.width, len(positions))), fit.factor.original_root
    for span, block in matrix.blocks():
        changes[:, span] = original @ (root.T @ block) * scores[span]
    return changes


def dfbetas(fit: Fit, positions: Ints) -> Floats:
    """Find `dfbeta` in standard errors, with sigma estimated without the row."""
    unit = np.linalg.norm(fit.factor.original_root, axis=1, keepdims=True)
    own = fit.weighted_residuals[positions] ** 2 / _one_minus_leverage(fit, positions)
    changes = dfbeta(fit, positions)
    with np.errstate(divide="ignore", invalid="ignore"):
        changes /= unit
        changes /= np.sqrt((fit.rss - own) / (fit.df_residual - 1))
    return changes


def _one_minus_leverage(fit: Fit, positions: Ints | slice) -> Floats:
    leverage = fit.leverage[positions]
    return np.where(leverage < 1, 1 - leverage, np.nan)
