"""The cost as a function of θ: a bowl, whose curvature decides how a descent fares."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats
from linreg_gui.solvers.descent.scaling import Scaling
from linreg_gui.solvers.factor import Factor

MAX_AXES_WIDTH = 2100  # finding the bowl's axes takes seconds here, and grows with the cube
Measure = Callable[[Floats], tuple[float, Floats]]  # θ to the cost above a floor, and its gradient


@dataclass(frozen=True, eq=False)
class QuadraticCost:
    """J(θ) = floor + ½‖aθ − b‖². Its size does not depend on the number of rows."""

    a: Floats
    b: Floats
    floor: float

    @staticmethod
    def of(factor: Factor, scaling: Scaling, rows: float) -> QuadraticCost:
        a = scaling.features(factor.r, factor.r[:, :1])
        return QuadraticCost(
            a / np.sqrt(rows), factor.effects / np.sqrt(rows), factor.rss / (2 * rows)
        )

    def measure(self, theta: Floats) -> tuple[float, Floats]:
        residuals = self.a @ theta - self.b
        return float(residuals @ residuals) / 2, residuals @ self.a

    @cached_property
    def axes(self) -> tuple[Floats, Floats] | None:
        """The eigenvalues of F'WF/m, largest first, and their directions as rows."""
        if len(self.b) > MAX_AXES_WIDTH:
            return None
        progress.report("Measuring the curvature")
        _, singular, directions = np.linalg.svd(self.a)
        return np.maximum(singular**2, singular[0] ** 2 * 1e-40), directions

    def batch_steps(self, gradient: Floats, rate: float, steps: int) -> Floats:
        """Find how far so many batch steps move θ in all, from where the gradient is as given.

        Each step multiplies the gradient's part along an axis by 1 − rate λ, so the moves along
        it are a geometric series.
        """
        assert self.axes is not None
        curvatures, directions = self.axes
        contraction = rate * curvatures
        gentle = -np.expm1(steps * np.log1p(-np.minimum(contraction, 0.5)))
        covered = np.where(contraction < 0.5, gentle, 1 - (1 - contraction) ** steps)
        move: Floats = (covered / curvatures * (directions @ gradient)) @ directions
        return move

    def decorrelating(self, scaling: Scaling) -> Scaling:
        """Find the scaling that makes the contours round, and changes the features least."""
        assert self.axes is not None
        curvatures, directions = self.axes
        return replace(
            scaling, turn=directions.T * np.sqrt(curvatures.mean() / curvatures) @ directions
        )


def largest_eigenvalue(measure: Measure, width: int) -> float:
    """Find the largest eigenvalue of F'WF/m, by Lanczos's method from gradients alone."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    progress.report("Measuring the curvature")
    cost, gradient = measure(np.zeros(width))
    distance = 1 + np.sqrt(cost)  # far enough that the difference of gradients keeps its digits

    def times(vector: Floats) -> Floats:
        progress.check()
        change: Floats = (measure(distance * vector)[1] - gradient) / distance
        return change

    if width == 1:
        return float(times(np.ones(1))[0])
    operator = LinearOperator((width, width), times, dtype=np.float64)
    start = np.random.default_rng(0).normal(size=width)
    return float(eigsh(operator, 1, v0=start, tol=3e-3, return_eigenvectors=False)[0])
