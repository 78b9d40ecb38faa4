"""Samples from a known line, whose errors break the four assumptions by chosen amounts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui.advice.finding import Check, Finding
from linreg_gui.advice.review import review
from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import dataset_of
from linreg_gui.model.formula.expression import Name
from linreg_gui.model.formula.formula import Formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.present.learn.scatter import Scatter
from linreg_gui.solvers.least_squares import least_squares
from linreg_gui.solvers.matrix import Matrix
from linreg_gui.stats.fit import fit
from linreg_gui.stats.inference.distributions import t_critical

SAMPLES = 100
LEVEL = 0.95
_MAX_BEND = 1.3  # the SD of the curve about its line, in SDs of the errors
_MAX_CORRELATION = 0.9  # between neighbouring errors
_MAX_SKEW = 1.0  # the SD of the log of lognormal errors
_MAX_FAN = 1.8  # the log of the SD at the right end over that in the middle


@dataclass(frozen=True, eq=False)
class Population:
    """A true line, the SD of the errors about it, and the ascending x at which it is sampled."""

    x: Floats
    theta: Floats
    sigma: float
    x_title: str = "x"
    y_title: str = "y"

    @staticmethod
    def example() -> Population:
        return Population(np.linspace(0.1, 10, 100), np.array([5, 0.6]), 1.5)

    @staticmethod
    def like(scatter: Scatter) -> Population | None:
        """Take the points' own line and scatter to be the truth. None if they are too few."""
        if scatter.best is None or len(scatter) < 3:
            return None
        residuals = scatter.y - scatter.best[0] - scatter.best[1] * scatter.x
        sigma = max(np.sqrt(residuals @ residuals / (len(scatter) - 2)), 1e-3 * scatter.height)
        return Population(np.sort(scatter.x), scatter.best, sigma, scatter.x_title, scatter.y_title)

    @cached_property
    def basis(self) -> Floats:
        """R such that X R has orthonormal columns, from the solver's factor."""
        return least_squares(Matrix.of(self.x[:, None]), self.line).factor.original_root

    @property
    def line(self) -> Floats:
        return np.asarray(self.theta[0] + self.theta[1] * self.x)

    @cached_property
    def design(self) -> Floats:
        return np.column_stack([np.ones(len(self.x)), self.x])

    @cached_property
    def places(self) -> Floats:
        """x, from −1 at the left end to 1 at the right."""
        return np.asarray(2 * (self.x - self.x[0]) / np.ptp(self.x) - 1)

    @cached_property
    def bend(self) -> Floats:
        """A parabola of SD 1 with no straight part, so that it leaves the true slope as it is."""
        orthonormal, square = self.design @ self.basis, self.places**2
        curve = square - orthonormal @ (square @ orthonormal)
        return np.asarray(curve / curve.std() if curve.std() > 1e-9 else 0 * curve)


@dataclass(frozen=True, eq=False)
class Simulation:
    """The same seed gives the same draws, so the samples change smoothly with the faults."""

    population: Population
    faults: Mapping[Check, float]  # from 0, where the assumption holds, to 1
    seed: int

    @cached_property
    def truth(self) -> Floats:
        """The true mean of y at each x."""
        size = _MAX_BEND * self.faults[Check.LINEARITY] * self.population.sigma
        return self.population.line - size * self.population.bend

    @cached_property
    def samples(self) -> Floats:
        """The responses, with a column for each sample."""
        places = self.population.places
        errors = np.random.default_rng(self.seed).normal(size=(len(places), SAMPLES))
        if rho := _MAX_CORRELATION * self.faults[Check.INDEPENDENCE]:
            errors[1:] *= np.sqrt(1 - rho**2)
            for row in range(1, len(errors)):
                errors[row] += rho * errors[row - 1]
        if skew := _MAX_SKEW * self.faults[Check.NORMALITY]:
            errors = np.expm1(skew * errors - skew**2 / 2) / np.sqrt(np.expm1(skew**2))
        spread = np.exp(_MAX_FAN * self.faults[Check.EQUAL_VARIANCE] * places)
        spread *= self.population.sigma / np.sqrt(np.mean(spread**2))
        return np.asarray(self.truth[:, None] + spread[:, None] * errors)

    @cached_property
    def estimates(self) -> Floats:
        """The intercept and the slope, with a column for each sample."""
        basis = self.population.basis
        return np.asarray(basis @ ((self.population.design @ basis).T @ self.samples))

    @cached_property
    def residuals(self) -> Floats:
        return self.samples - self.population.design @ self.estimates

    def intervals(self, contrast: Floats) -> tuple[Floats, Floats]:
        """Estimate a mix of the intercept and slope in each sample, with its CI's half-width."""
        df = len(self.truth) - 2
        sigmas = np.sqrt(np.sum(self.residuals**2, axis=0) / df)
        unit = t_critical(LEVEL, df) * np.linalg.norm(contrast @ self.population.basis)
        return contrast @ self.estimates, unit * sigmas

    def verdicts(self) -> dict[Check, Finding]:
        """Check the first sample as any table is checked, with its rows in the order of x."""
        dataset = dataset_of({"x": self.population.x, "y": self.samples[:, 0].copy()})
        spec = ModelSpec(Formula(Name("y"), [(Name("x"),)]), in_order=True)
        return {finding.check: finding for finding in review(fit(dataset, spec))}
