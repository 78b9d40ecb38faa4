"""A Problem's design held whole, for the estimators that search among its rows."""

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.size_limits import check_memory
from linreg_gui.model.methods import Method
from linreg_gui.solvers.robust.dense import Dense
from linreg_gui.stats.problem import Problem, Unfittable
from linreg_gui.stats.result import Fit

MAX_WIDTH = 500  # a search's time grows with the rows, times the square of this or more


def require_narrow(problem: Problem, subject: str) -> None:
    if (width := problem.design.width) > MAX_WIDTH:
        raise Unfittable(
            f"{subject} takes at most {MAX_WIDTH:,} coefficients, and this model has {width:,}. "
            "Huber's fit also resists outliers, and takes thousands of levels.",
            ("Use Huber's fit", problem.spec.replace(method=Method.HUBER)),
        )


def kept_basis(start: Fit) -> Floats:
    """Give the basis that picks the columns which least squares did not drop."""
    return np.eye(start.model.design.width)[:, start.factor.kept]


def in_memory(problem: Problem, basis: Floats) -> Dense:
    """Build the design in a basis, with each row multiplied by the root of its weight."""
    check_memory(8 * problem.n * (2 * basis.shape[1] + 10))
    x, y = np.empty((basis.shape[1], problem.n)), problem.y
    for span, block in problem.matrix.blocks():
        x[:, span] = basis.T @ block
    if problem.precisions is not None:
        roots = np.sqrt(problem.precisions)
        x *= roots
        y = y * roots
    return Dense(x, y, np.ones(problem.n) if problem.counts is None else problem.counts)
