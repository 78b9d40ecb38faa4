"""R² as the share of the squares about the mean that a line removes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui.present import format as show
from linreg_gui.present.figure import Figure, Rule
from linreg_gui.present.learn.line_and_cost import Hypothesis
from linreg_gui.present.learn.scatter import TOO_FEW, Scatter, cost_line, hypothesis_text
from linreg_gui.present.summary import Headline, Readout

PROMPT = "Turn the line from the mean to the best fit, and watch the squares shrink."
MEAN_COLOUR = 1


@dataclass(frozen=True, eq=False)
class Shrinking:
    """A line that is some of the way from the mean, at `turn` 0, to the best line, at 1."""

    scatter: Scatter
    turn: float

    @cached_property
    def mean(self) -> Hypothesis:
        heights = self.scatter.y if len(self.scatter) else self.scatter.y_range
        return Hypothesis(self.scatter, np.array([np.mean(heights), 0]))

    @cached_property
    def line(self) -> Hypothesis:
        if self.scatter.best is None:
            return self.mean
        theta = self.mean.theta + self.turn * (self.scatter.best - self.mean.theta)
        return Hypothesis(self.scatter, theta)

    @property
    def removed(self) -> float:
        """The share of the squares that is gone, which is R² at the best line."""
        return max(1 - self.line.rss / self.mean.rss, 0) if self.mean.rss else np.nan

    def mean_figure(self) -> Figure:
        layers = *self.mean.squares(MEAN_COLOUR), self.mean.line(colour=MEAN_COLOUR)
        title = f"Squares about the mean: {show.brief(self.mean.rss, 4)}"
        return self.scatter.figure(title, *layers, self.scatter.points)

    def line_figure(self) -> Figure:
        mean = Rule(y=self.mean.theta[0], colour=MEAN_COLOUR)
        layers = *self.line.squares(), mean, self.line.line(), self.scatter.points
        title = f"Squares about the line: {show.brief(self.line.rss, 4)}"
        return self.scatter.figure(title, *layers)

    def shares(self) -> tuple[str, str]:
        """Name the two parts of the whole: what is removed, and what is left."""
        return f"Removed {show.percent(self.removed)}", f"Left {show.percent(1 - self.removed)}"

    def explanation(self) -> str:
        if self.scatter.best is None:
            return TOO_FEW
        if not self.mean.rss:
            return "All the points are at one height, so there is nothing to explain, and no R²."
        left, whole = show.brief(self.line.rss, 4), show.brief(self.mean.rss, 4)
        ratio = f"1 − {left} / {whole} = {show.fraction(self.removed)}"
        if self.turn == 0:
            return f"Without x, the best guess is the mean of y. Its squares add up to {whole}."
        if self.turn < 1:
            return f"Removed so far: {ratio}. Keep turning."
        return f"R² = {ratio}: the share of the squares that the best line removes."

    def readout(self) -> Readout:
        lines = [self.scatter.headline(), cost_line(self.line.rss, len(self.scatter))]
        if self.turn == 1:
            meaning = "The share of the squares about the mean that the line removes."
            lines.append(Headline("R²", show.fraction(self.removed), meaning))
        return Readout(hypothesis_text(self.line.theta), lines)
