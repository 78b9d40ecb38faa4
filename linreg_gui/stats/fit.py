"""The one way to fit."""

from collections.abc import Sequence

from linreg_gui.data.dataset import Dataset
from linreg_gui.model.formula.expression import call
from linreg_gui.model.spec import Method, ModelSpec
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.covariance import COVARIANCES
from linreg_gui.stats.preparation import prepare
from linreg_gui.stats.problem import Problem, Unfittable
from linreg_gui.stats.result import Fit
from linreg_gui.stats.sample import LeftOut


def fit(dataset: Dataset, spec: ModelSpec, omitted: Sequence[LeftOut] = ()) -> Fit:
    """Fit on every row that is not `omitted` and has the values that the model needs."""
    return solve(prepare(dataset, spec, omitted))


def solve(problem: Problem) -> Fit:
    """Fit by the spec's estimator, and hold the result to what its record promises."""
    spec, estimator = problem.spec, ESTIMATORS[problem.spec.method]
    if not estimator.absorbs:
        require_nothing_absorbed(spec, f"A fit by {estimator.phrase}")
    if estimator.covariances and spec.errors not in estimator.covariances:
        usual = estimator.covariances[0]
        raise Unfittable(
            f"A fit by {estimator.phrase} cannot have {COVARIANCES[spec.errors].word} errors.",
            (f"Use {COVARIANCES[usual].word} errors", spec.replace(errors=usual)),
        )
    result = estimator.fit(problem)
    assert isinstance(result.details, estimator.details)
    assert estimator.least_squares or not result.is_least_squares
    if estimator.own_errors and not estimator.own_errors.serve_for(spec):
        return result.with_covariance(None)
    return result


def require_nothing_absorbed(spec: ModelSpec, subject: str) -> None:
    """Refuse absorbed effects, and offer least squares or a dummy for each level."""
    formula = spec.formula
    if formula.absorbed:
        dummies = formula.with_absorbed(()).adding(
            *((call("factor", e),) for e in formula.absorbed)
        )
        raise Unfittable(
            f"{subject} cannot absorb effects, as taking out each level's mean suits only "
            "ordinary least squares. It can have a coefficient for each level instead.",
            ("Use least squares", spec.replace(method=Method.NORMAL)),
            ("Give each level a coefficient", spec.with_formula(dummies)),
        )
