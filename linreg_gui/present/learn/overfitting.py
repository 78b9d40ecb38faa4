"""Polynomials of every degree, fitted to some of the points and tested on the others."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui.arrays import Bools, Floats
from linreg_gui.present import format as show
from linreg_gui.present.figure import Axis, Figure, Layer, Line, Points, Rule, Tone
from linreg_gui.present.learn.scatter import Scatter, cost_line
from linreg_gui.present.summary import Headline, Readout
from linreg_gui.solvers.least_squares import least_squares
from linreg_gui.solvers.matrix import Matrix
from linreg_gui.solvers.penalised.standardised import standardise
from linreg_gui.words import subscript, superscript

PROMPT = "Raise the degree. The training error only falls; see what the test error does."
TOO_FEW = "Click in the plot to add points. This takes two to train on and one to test."
MAX_DEGREE = 12
MIN_TRAINING = 2
USUAL_TRAINING = 16
PENALTIES = (0.0, *(size * 10.0**power for power in range(-6, 1) for size in (1, 2, 5)))
_TRAINING, _TEST = 0, 1  # colours
_NEARLY = 1.15  # times the lowest test error; a few dozen points cannot tell finer


def wave(seed: int) -> Scatter:
    """Draw 60 noisy points from one smooth curve."""
    random = np.random.default_rng(seed)
    x = random.uniform(0.3, 9.7, 60)
    y = 5 + 2.8 * np.sin(0.68 * x - 0.2) + random.normal(0, 0.7, len(x))
    return Scatter(x, y.clip(0.1, 9.9))


def split(scatter: Scatter, count: int, seed: int) -> Bools:
    """Choose `count` training points at random. A larger count keeps those of a smaller one."""
    draws = np.random.default_rng([seed, 1]).random(len(scatter))
    return np.argsort(np.argsort(draws)) < count


@dataclass(frozen=True, eq=False)
class Polynomials:
    scatter: Scatter
    training: Bools
    penalty: float  # of ridge regression, on standardised powers

    @cached_property
    def coefficients(self) -> Floats:
        """A line for each degree from 0, up to the highest that the training points decide."""
        x, y = self.scatter.x[self.training], self.scatter.y[self.training]
        highest = MAX_DEGREE if self.penalty else min(MAX_DEGREE, len(np.unique(x)) - 1)
        matrix = Matrix.of(self._powers(x, highest)[:, 1:])
        centred = _ridge(matrix, y, self.penalty) if self.penalty else _nested(matrix, y)
        return matrix.to_original(centred).T

    @property
    def highest(self) -> int:
        return len(self.coefficients) - 1

    @cached_property
    def errors(self) -> Floats:
        """The root mean square errors of each degree: in training, and then in the test."""
        fitted = self.coefficients @ self._powers(self.scatter.x, self.highest).T
        squares = (fitted - self.scatter.y) ** 2
        return np.sqrt([squares[:, part].mean(axis=1) for part in (self.training, ~self.training)])

    def curve_figure(self, degree: int) -> Figure:
        grid = np.linspace(*self.scatter.x_range, 240)
        heights = self._powers(grid, self.highest) @ self.coefficients[degree]
        low, high = self.scatter.y_range
        heights = heights.clip(low - 2 * self.scatter.height, high + 2 * self.scatter.height)
        curve = Line(grid, heights, Tone.INK, 2.2)
        return self.scatter.figure(f"Degree {degree}", self._test_points, curve, self._trained_on)

    def error_figure(self, degree: int) -> Figure:
        top = 1.6 * float(self.scatter.y.std()) or 1
        degrees, shown = np.arange(self.highest + 1.0), np.minimum(self.errors, 20 * top)
        layers: list[Layer] = [Rule(x=degree, slope=np.inf, colour=Tone.INK)]
        for colour, name in (_TRAINING, "Training"), (_TEST, "Test"):
            here = np.minimum(shown[colour, [degree]], 0.98 * top)
            layers += [
                Line(degrees, shown[colour], colour, name=name),
                Points(degrees, shown[colour], colour=colour, size=0.7),
                Points(degrees[[degree]], here, colour=colour, size=1.6),
            ]
        across = Axis("Degree", tuple(map(str, range(MAX_DEGREE + 1))))
        up = Axis("Root mean square error", range=(-0.03 * top, top))
        return Figure("Error", across, up, tuple(layers), "Click to choose a degree.")

    def explanation(self, degree: int) -> str:
        training, test = (show.brief(error) for error in self._errors_at(degree))
        text = f"The error is {training} on the training points and {test} on the test points. "
        text += f"The test error is lowest at degree {self.errors[1].argmin()}.\n"
        rivals = np.hstack([self.errors, self._unpenalised.errors]) if self.penalty else self.errors
        best_training, best_test = rivals[:, rivals[1].argmin()]
        if self.errors[1, degree] <= _NEARLY * best_test + 1e-7 * self.scatter.height:
            return text + "A good fit: no other degree predicts the test points much better."
        if self.errors[0, degree] > best_training:
            cause = "degree or penalty" if self.penalty else "degree"
            return text + f"Under-fitting: this {cause} makes the curve too stiff for the pattern."
        mend = "a larger penalty" if self.penalty else "a ridge penalty"
        return text + f"Over-fitting: the curve follows noise. Try more training points, or {mend}."

    def readout(self, degree: int) -> Readout:
        count = int(self.training.sum())
        training, test = self._errors_at(degree) ** 2
        lines = [
            Headline("Training points (m)", f"{count:,}", "The curve is fitted to these alone."),
            cost_line(training * count, count),
            Headline("Test points", f"{len(self.scatter) - count:,}", "They are held back."),
            cost_line(test, 1, "Test cost"),
        ]
        return Readout(polynomial_text(degree), lines)

    def _errors_at(self, degree: int) -> Floats:
        errors = self.errors[:, degree]
        return np.where(errors > 1e-7 * self.scatter.height, errors, 0)  # or it is rounding

    @cached_property
    def _unpenalised(self) -> Polynomials:
        return replace(self, penalty=0)

    @cached_property
    def _trained_on(self) -> Points:
        x, y = self.scatter.x[self.training], self.scatter.y[self.training]
        return Points(x, y, colour=_TRAINING, size=1.25 if len(x) <= 60 else 1, name="Training")

    @cached_property
    def _test_points(self) -> Points:
        x, y = self.scatter.x[~self.training], self.scatter.y[~self.training]
        return Points(x, y, colour=_TEST, size=0.85, name="Test")

    def _powers(self, x: Floats, degree: int) -> Floats:
        """Raise x to every power, once the frame is mapped onto −1 to 1."""
        scaled = (x - np.mean(self.scatter.x_range)) / (self.scatter.width / 2)
        return np.vander(scaled, degree + 1, increasing=True)


def polynomial_text(degree: int) -> str:

    higher = (f"θ{subscript(k)}x{superscript(k)}" for k in range(2, degree + 1))
    terms = ["θ₀", "θ₁x", *higher][: degree + 1]
    return "h(x) = " + " + ".join(terms if degree < 6 else [*terms[:4], "…", terms[-1]])


def _nested(matrix: Matrix, y: Floats) -> Floats:
    """Fit the first column, the first two and so on, all from one triangular factor."""
    factor = least_squares(matrix, y).factor
    partial_sums = np.cumsum(factor.root * factor.effects, axis=1)
    return partial_sums[:, np.searchsorted(factor.kept, np.arange(matrix.width), "right") - 1]


def _ridge(matrix: Matrix, y: Floats, penalty: float) -> Floats:
    """Fit the same nested models with a ridge penalty."""
    found = standardise(matrix, y, None, [np.arange(len(y))], [])
    loss, fits = found.whole, []
    for last in range(matrix.width):
        active, solution = np.flatnonzero(found.scaling.columns <= last), np.zeros(len(loss.pull))
        if len(active):
            solution[active] = loss.solve(active, penalty, loss.pull[active])
        fits.append(found.centred(loss, solution))
    return np.array(fits).T
