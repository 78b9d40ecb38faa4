"""A model with all that it needs to predict on its own. It holds no rows."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.model.expression import columns_in
from linreg_gui.stats.measures import measures
from linreg_gui.stats.result import Fit, Model
from linreg_gui.stats.scope import Hull, Input, hull_of, input_of


@dataclass(frozen=True, eq=False)
class SavedModel:
    model: Model
    predictors: tuple[Input, ...]  # the columns that a prediction needs
    responses: tuple[Input, ...]  # those of the formula's left side
    weighting: tuple[Input, ...]  # those that only the weights use
    means: Floats  # of the design's columns, less the model's shift
    hull: Hull | None
    rows_used: int
    r_squared: float

    @property
    def inputs(self) -> tuple[Input, ...]:
        return self.predictors + self.responses + self.weighting


def saved_model(fit: Fit) -> SavedModel:
    """The window predicts from this too, so saving changes no digit of a prediction."""
    problem, model, hull = fit.problem, fit.model, hull_of(fit)
    errors = model.uncertainty
    if errors and hull and fit.factor and is_scaled(errors.root, fit.factor.root, model.sigma):
        model = replace(model, uncertainty=replace(errors, root=hull.root * model.sigma))
    weights = fit.spec.weight_expression
    predictors, responses = tuple(model.design.kinds), columns_in(fit.spec.formula.response)
    weighting = [] if weights is None else columns_in(weights)
    weighting = [name for name in weighting if name not in predictors + responses]
    return SavedModel(
        model,
        tuple(input_of(problem.input(name), problem) for name in predictors),
        tuple(input_of(problem.input(name), problem) for name in responses),
        tuple(input_of(problem.input(name), problem) for name in weighting),
        problem.matrix.transposed_times([np.ones(fit.n)])[:, 0] / fit.n,
        hull,
        fit.n,
        measures(fit).r_squared,
    )


def is_scaled(covariance_root: Floats, leverage_root: Floats, sigma: float) -> bool:
    """Whether one matrix serves for both, as it does with classical standard errors."""
    return np.array_equal(covariance_root, leverage_root * sigma)
