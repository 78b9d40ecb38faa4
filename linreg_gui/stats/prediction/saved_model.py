"""A model with all that it needs to predict on its own. It holds no rows."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.model.formula.expression import columns_in
from linreg_gui.stats.inference.measures import measures
from linreg_gui.stats.prediction.raw_inputs import Computed, with_raw_inputs
from linreg_gui.stats.prediction.scope import Hull, Input, hull_of, input_of
from linreg_gui.stats.prediction.spread import spread_along
from linreg_gui.stats.result import Fit, Model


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

    @cached_property
    def classical(self) -> bool:
        """Whether the covariance's root is the hull's times sigma, so that one serves for both."""
        return self.hull is not None and _is_classical(self.model, self.hull.root)


def saved_model(fit: Fit, computed: Computed = ()) -> SavedModel:
    """Part a model from its rows. The window predicts from this too, so saving alters nothing."""
    problem, hull = fit.problem, hull_of(fit)
    model = with_raw_inputs(fit.model, problem, computed)
    errors = model.covariance
    if errors and hull and fit.is_least_squares and _is_classical(model, fit.factor.root):
        model = replace(model, covariance=replace(errors, root=hull.root * model.sigma))
    weights = model.spec.weight_expression
    predictors, responses = tuple(model.design.kinds), columns_in(fit.spec.formula.response)
    weighting = [] if weights is None else columns_in(weights)
    weighting = [name for name in weighting if name not in predictors + responses]
    if weighting and problem.precisions is not None:
        model = replace(model, spread=spread_along(fit.fitted, problem.precisions, problem.shares))
    return SavedModel(
        model,
        tuple(input_of(problem.input(name), problem) for name in predictors),
        tuple(input_of(problem.input(name), problem) for name in responses),
        tuple(input_of(problem.input(name), problem) for name in weighting),
        problem.matrix.transposed_times([problem.shares])[:, 0],
        hull,
        fit.n,
        measures(fit).r_squared,
    )


def _is_classical(model: Model, root: Floats) -> bool:
    errors = model.covariance
    return errors is not None and np.array_equal(errors.root, root * model.sigma)
