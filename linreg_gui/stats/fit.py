"""The one way to fit."""

from collections.abc import Sequence

from linreg_gui.data.dataset import Dataset
from linreg_gui.model.spec import Method, ModelSpec
from linreg_gui.stats.estimators.ols import fit_ols
from linreg_gui.stats.problem import Problem, prepare
from linreg_gui.stats.result import Fit
from linreg_gui.stats.sample import LeftOut


def fit(dataset: Dataset, spec: ModelSpec, omitted: Sequence[LeftOut] = ()) -> Fit:
    """Fit on every row that is not `omitted` and has the values that the model needs."""
    return solve(prepare(dataset, spec, omitted))


def solve(problem: Problem) -> Fit:
    method = problem.spec.method
    if method.descends:
        from linreg_gui.stats.estimators.descent.estimate import fit_by_descent

        return fit_by_descent(problem)
    if method.penalised:
        from linreg_gui.stats.estimators.penalised import fit_penalised

        return fit_penalised(problem)
    if method is Method.HUBER:
        from linreg_gui.stats.estimators.huber import fit_huber

        return fit_huber(problem)
    return fit_ols(problem)
