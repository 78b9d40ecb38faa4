"""How flexible a smooth curve should be."""

import math
from collections.abc import Sequence

import numpy as np

from linreg_gui import progress
from linreg_gui.data.dataset import Dataset, numbers
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.edits import smoothing
from linreg_gui.model.formula.expression import ROW, Expr, label
from linreg_gui.model.spec import ModelSpec
from linreg_gui.stats.estimators.ols import fit_ols_estimates
from linreg_gui.stats.preparation import prepare
from linreg_gui.stats.sample import LeftOut, included_rows

FLEXIBILITIES = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20)
_MAX_ROWS = 20_000
_ROWS_PER_COLUMN = 5
_NEAR_ENOUGH = 4  # in AIC: a plainer curve this close to the best is preferred


def best_flexibility(
    dataset: Dataset, spec: ModelSpec, x: Expr, omitted: Sequence[LeftOut] = ()
) -> int:
    """Choose k for ns(x, k) in place of x's present forms: the least whose AICc is near the best.

    Each candidate is fitted by least squares. If none can be, the answer is the gentlest curve.
    """
    if spec.order is None and not spec.in_order:  # otherwise rows may lend values to each other
        dataset, omitted = _some_rows(dataset, spec, x, omitted)
    scores: dict[int, float] = {}
    for place, flexibility in enumerate(FLEXIBILITIES):
        progress.report("Choosing the curve", place / len(FLEXIBILITIES))
        candidate = spec.with_formula(smoothing(spec.formula, x, flexibility))
        try:
            with progress.quietly():
                fit = fit_ols_estimates(prepare(dataset, candidate, omitted))
        except LinregError:
            break
        n, parameters = fit.cases, fit.rank + 1
        if n <= parameters + 1 or n < _ROWS_PER_COLUMN * flexibility:
            break
        rss = max(fit.rss, 1e-12 * fit.problem.tss)
        scores[flexibility] = n * math.log(rss) + 2 * parameters * n / (n - parameters - 1)
    enough = min(scores.values(), default=0) + _NEAR_ENOUGH
    return next((k for k, score in scores.items() if score <= enough), FLEXIBILITIES[0])


def _some_rows(
    dataset: Dataset, spec: ModelSpec, x: Expr, omitted: Sequence[LeftOut]
) -> tuple[Dataset, Sequence[LeftOut]]:
    """Draw a seeded sample of a long table. The rows keep their numbers."""
    rows = np.flatnonzero(included_rows(len(dataset), omitted))
    if len(rows) <= _MAX_ROWS:
        return dataset, omitted
    rows = np.sort(np.random.default_rng(0).choice(rows, _MAX_ROWS, replace=False))
    names = spec.with_formula(spec.formula.adding((x,))).columns
    columns = [dataset[name].at(rows) for name in names if name != label(ROW)]
    return Dataset((*columns, numbers(label(ROW), rows + 1))), ()
