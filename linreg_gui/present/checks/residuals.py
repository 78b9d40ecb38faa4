"""What every residual plot shares: its rows, the worst of them by name, and the excluded ones."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.judged import Unjudgeable, judged
from linreg_gui.advice.naming import row_names
from linreg_gui.arrays import Floats, Ints, largest
from linreg_gui.present.figure import Labels, Layer, Points
from linreg_gui.present.fit.figures import excluded_rows, observed_against_predicted
from linreg_gui.stats.result import Fit

_NAMED = 3


@dataclass(frozen=True, eq=False)
class Excluded:
    rows: Ints
    fitted: Floats
    residuals: Floats  # weighted like the others


@dataclass(frozen=True, eq=False)
class Residuals:
    case: Case

    @staticmethod
    def of(fit: Fit) -> Residuals | None:
        """Return the residuals that are judged, or else the fit's own, unless only rounding."""
        try:
            fit = judged(fit)
        except Unjudgeable:
            return Residuals(Case(fit)) if fit.model.sigma > 0 else None
        return Residuals(Case(fit)) if fit.testable else None

    @property
    def fit(self) -> Fit:
        return self.case.fit

    @property
    def rows(self) -> Ints:
        return self.fit.problem.sample.rows

    @property
    def title(self) -> str:
        return "Residual" if self.fit.problem.precisions is None else "Weighted residual"

    @property
    def has_influence(self) -> bool:
        """Tell whether a least-squares fit still has a residual once a row is left out."""
        return self.fit.is_least_squares and 0 < self.fit.rank < self.fit.n - 1

    @cached_property
    def worst(self) -> Ints:
        """Positions of the few largest, if they are large."""
        sizes = np.abs(self.case.z)
        large = np.flatnonzero(sizes > 2)
        if len(large) > _NAMED:
            large = large[largest(sizes[large], _NAMED)]
        return large[np.argsort(-sizes[large])]

    @cached_property
    def excluded(self) -> Excluded | None:
        if not len(rows := excluded_rows(self.fit)):
            return None
        layers = observed_against_predicted(self.fit).layers
        crosses = next(each for each in layers if isinstance(each, Points) and each.crossed)
        residuals, weights = crosses.y - crosses.x, self.fit.spec.weight_expression
        if weights is not None:
            own = self.fit.problem.evaluator.numbers(weights)[rows]
            residuals *= np.sqrt(np.where(own > 0, own, np.nan))
        return Excluded(rows, crosses.x, residuals)

    def cloud(self, x: Floats, y: Floats) -> Points:
        return Points(x, y, self.rows)

    def labels(self, x: Floats, y: Floats, positions: Ints | None = None) -> Layer:
        at = self.worst if positions is None else positions
        return Labels(x[at], y[at], tuple(row_names(self.fit.problem.dataset, self.rows[at])))
