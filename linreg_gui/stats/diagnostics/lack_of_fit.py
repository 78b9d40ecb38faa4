"""The test of a fit against a mean for each set of replicates: rows with the same predictors."""

from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.model.terms.variables import inputs_of
from linreg_gui.stats.inference.distributions import f_p_value
from linreg_gui.stats.result import Fit

_SAMPLED_ROWS = 5000  # rows


@dataclass(frozen=True)
class LackOfFit:
    sum_sq: float  # of the replicates' means about the fit
    df: int
    pure_sum_sq: float  # of the replicates about their means
    df_pure: float

    @property
    def f(self) -> float:
        return self.sum_sq / self.df / (self.pure_sum_sq / self.df_pure)

    @property
    def p(self) -> float:
        return f_p_value(self.f, self.df, self.df_pure)


def lack_of_fit(fit: Fit) -> LackOfFit | None:
    """Test the scatter of the replicates' means about the fit against that within each set.

    None if there are no replicates, or the model already has a coefficient for each set.
    """
    if not fit.testable or (sets := _replicate_sets(fit)) is None:
        return None
    count = int(sets.max()) + 1
    df, df_pure = count - fit.rank, fit.cases - count
    if df < 1 or df_pure < 1:
        return None
    weights = fit.problem.weights_or_ones
    totals = np.bincount(sets, weights)
    means = np.bincount(sets, weights * fit.residuals) / totals
    pure = float(weights @ (fit.residuals - means[sets]) ** 2)
    if pure <= 1e-20 * fit.rss:  # the replicates are copies, and say nothing about the noise
        return None
    return LackOfFit(float(totals @ means**2), df, pure, df_pure)


def _replicate_sets(fit: Fit) -> Ints | None:
    """Number the distinct combinations of the predictors, or give None if next to none repeats."""
    problem = fit.problem
    inputs = dict.fromkeys(part for term in fit.spec.formula.inputs for part in inputs_of(term))
    columns = [problem.evaluator.column(expr).values for expr in inputs]
    rows = problem.sample.rows
    if fit.n > 4 * _SAMPLED_ROWS:  # a sample spares a long table of measurements the sorting
        some = np.random.default_rng(0).choice(rows, _SAMPLED_ROWS, replace=False)
        if _numbered(columns, some).max() == _SAMPLED_ROWS - 1:
            return None
    return _numbered(columns, rows)


def _numbered(columns: list[Floats], rows: Ints) -> Ints:
    sets = np.zeros(len(rows), np.intp)
    for values in columns:
        progress.check()
        distinct, codes = np.unique(values[rows], return_inverse=True)
        found, sets = np.unique(sets * len(distinct) + codes, return_inverse=True)
        if len(found) == len(rows):
            break
    return sets
