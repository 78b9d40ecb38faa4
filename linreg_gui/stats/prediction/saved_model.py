"""A model with all that it needs to predict on its own. It holds no rows."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.model.clock import Clock
from linreg_gui.model.formula.expression import columns_in
from linreg_gui.model.spec import CovarianceType
from linreg_gui.stats.absorbed import Absorbed
from linreg_gui.stats.inference.measures import measures
from linreg_gui.stats.prediction.levels import Levels, links_of
from linreg_gui.stats.prediction.raw_inputs import Computed, with_raw_inputs
from linreg_gui.stats.prediction.scope import Hull, Input, hull_of, input_of
from linreg_gui.stats.prediction.smearing import smearing
from linreg_gui.stats.prediction.spread import spread_along
from linreg_gui.stats.result import Fit, Model

_MAX_FOR_DF = 50_000  # numbers. With more, CR2 predictions take the fewest df of any coefficient
_MAX_LOADINGS = 2_000_000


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
    smearing: float | None = None  # for a logged response: see `smearing.smearing`
    lagged: tuple[Input, ...] = ()  # the other columns from which a table's lags are worked out
    clock: Clock | None = None  # by which they are

    @property
    def inputs(self) -> tuple[Input, ...]:
        return self.predictors + self.responses + self.weighting + self.lagged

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
    if errors and errors.satterthwaite and errors.satterthwaite.size > _MAX_FOR_DF:
        model = replace(model, covariance=replace(errors, satterthwaite=None))
    if model.levels is not None and problem.absorbed is not None:
        model = replace(model, levels=_completed(model.levels, problem.absorbed, fit))
    weights = model.spec.weight_expression
    predictors, responses = tuple(model.design.kinds), columns_in(fit.spec.formula.response)
    weighting = [] if weights is None else columns_in(weights)
    weighting = [name for name in weighting if name not in predictors + responses]
    if weighting and problem.precisions is not None:
        model = replace(model, spread=spread_along(fit.fitted, problem.precisions, problem.shares))
    timeline, named = problem.evaluator.timeline, {*predictors, *responses, *weighting}
    lagged = [name for name in model.spec.columns if name not in named] if model.spec.lagged else []
    return SavedModel(
        model,
        tuple(input_of(problem.input(name), problem) for name in predictors),
        tuple(input_of(problem.input(name), problem) for name in responses),
        tuple(input_of(problem.input(name), problem) for name in weighting),
        problem.mean_row,
        hull,
        fit.n,
        measures(fit).r_squared,
        smearing(fit),
        tuple(input_of(problem.dataset[name], problem) for name in lagged),
        timeline.clock if timeline and model.spec.lagged and model.spec.order else None,
    )


def _completed(levels: Levels, absorbed: Absorbed, fit: Fit) -> Levels:
    """Add which levels are linked and, where they can be had, the variances of their effects."""
    absorber, hat = absorbed.absorber, absorbed.hat
    count = absorber.starts[-1]
    if hat.rank <= count - len(absorber.sizes):
        levels = replace(levels, links=links_of(absorber))
    is_small = hat.is_exact and count * hat.loadings_width <= _MAX_LOADINGS
    if fit.spec.errors is not CovarianceType.CLASSICAL or not is_small:
        return levels
    own = np.pad(absorber.inverse_totals, (0, count - absorber.sizes[0]))
    return replace(levels, own=own, loadings=hat.loadings)


def _is_classical(model: Model, root: Floats) -> bool:
    errors = model.covariance
    return errors is not None and np.array_equal(errors.root, root * model.sigma)
