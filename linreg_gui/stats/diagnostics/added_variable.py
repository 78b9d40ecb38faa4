"""The points of an added-variable plot."""

from linreg_gui.arrays import Floats
from linreg_gui.stats.estimators.ols import least_squares_factor
from linreg_gui.stats.result import Fit


def added_variable(fit: Fit, column: int) -> tuple[Floats, Floats] | None:
    """Give a design column and the response, less what the other columns account for.

    The fit's estimate is the slope between them, and its residuals are theirs. None if the column
    is a combination of the others.
    """
    factor = least_squares_factor(fit)
    if factor is None or not (line := factor.root[column]).any():
        return None
    # Column j of Z (Z'WZ)⁻¹ is the residual of column j, over its own sum of squares.
    x = fit.problem.matrix.times(factor.root @ line / (line @ line))
    return x, fit.residuals + fit.model.estimates[column] * x
