"""What a model says of one or two predictors, with the rest averaged over the rows used.

An effect at a value is the mean prediction that the rows would get if they all had that value.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linreg_gui import progress
from linreg_gui.arrays import Bools, Floats
from linreg_gui.data import arrow
from linreg_gui.data.dataset import Column, Dataset, Kind, numbers
from linreg_gui.model.design import Design, TermColumns
from linreg_gui.model.formula.expression import Expr, Name, label, source, substitute
from linreg_gui.model.formula.formula import Formula
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.model.terms.variables import inputs_of, without_basis
from linreg_gui.solvers.matrix import Matrix
from linreg_gui.stats.estimators.ols import fit_ols_estimates
from linreg_gui.stats.inference.distributions import t_critical
from linreg_gui.stats.result import Fit, Model

# For each focus, its values: numbers, or places among a category's levels.
Values = NDArray[Any]
Settings = Mapping[Expr, Values]


@dataclass(frozen=True, eq=False)
class Effect:
    """NaN for what the rows cannot tell, and for the errors of a fit that has none."""

    mean: Floats
    std_error: Floats
    low: Floats
    high: Floats


def estimated_terms(model: Model) -> list[TermColumns]:
    """The terms that have a coefficient left."""
    dropped = {each.column for each in model.dropped}
    return [term for term in model.design.terms if not dropped.issuperset(term.columns)]


def focus_of(design: Design, variable: Expr) -> Expr:
    """What a variable is plotted against: the column under a transform, if there is just one."""
    if design.levels_of(variable) is not None:
        return variable
    inputs = inputs_of(variable)
    if len(inputs) == 1 and design.kinds[label(inputs[0])] is not Kind.CATEGORY:
        return inputs[0]
    return without_basis(variable)


def observed(fit: Fit, focus: Expr) -> Values:
    """A focus on the rows used, in the form that Settings take."""
    problem = fit.problem
    if problem.design.levels_of(focus) is None:
        return problem.used(problem.evaluator.numbers(focus))
    return problem.used(problem.design.codes(focus, problem.evaluator))


def effect(fit: Fit, settings: Settings) -> Effect:
    model = fit.model
    with np.errstate(all="ignore"):  # a transform may be undefined between two rows' values
        rows = _design_rows(fit, settings)
        rows[~np.isfinite(rows).all(axis=1)] = np.nan
    mean = np.where(_estimable(fit, rows), rows @ model.centred, np.nan)
    error = reach = np.full(len(mean), np.nan)
    if model.covariance is not None:
        variances = model.covariance.variances(lambda root: np.sum((rows @ root) ** 2, axis=1))
        error = np.sqrt(variances) + 0 * mean
        reach = t_critical(model.spec.level, model.covariance.df) * error
    return Effect(mean, error, mean - reach, mean + reach)


def added_variable(fit: Fit, column: int) -> tuple[Floats, Floats] | None:
    """A design column, and the response, less what the other columns account for.

    The fit's estimate is the slope between them, and its residuals are theirs. None if the column
    is a combination of the others.
    """
    factor = (fit if fit.is_least_squares else fit_ols_estimates(fit.problem)).factor
    line = factor.root[column]
    if not line.any():
        return None
    # Column j of Z (Z'WZ)⁻¹ is the residual of column j, over its own sum of squares.
    x = fit.problem.matrix.times(factor.root @ line / (line @ line))
    return x, fit.residuals + fit.model.estimates[column] * x


def _design_rows(fit: Fit, settings: Settings) -> Floats:
    """For each setting, the mean row of the shifted design matrix."""
    problem, count = fit.problem, len(next(iter(settings.values())))
    rows = np.tile(_column_means(problem.matrix), (count, 1))
    for term in problem.design.terms:
        progress.check()
        moving = [each for each in term.term if _moves(problem.design, each, settings)]
        if moving and term.columns:
            span = slice(term.columns.start, term.columns.stop)
            rows[:, span] = _term_rows(fit, term, moving, settings) - problem.matrix.shift[span]
    return rows


def _moves(design: Design, variable: Expr, settings: Settings) -> bool:
    if focus_of(design, variable) in settings:
        return True
    return design.levels_of(variable) is None and any(n in settings for n in inputs_of(variable))


def _term_rows(fit: Fit, term: TermColumns, moving: Sequence[Expr], settings: Settings) -> Floats:
    """The moving variables at each setting, times the mean product of the term's others."""
    axis = {variable: place for place, variable in enumerate(term.term, 1)}
    sizes = {variable: len(parts) for variable, parts in zip(term.term, term.choices, strict=True)}
    operands: list[object] = []
    for variable in moving:
        operands += [_parts_at(fit, variable, settings)[:, -sizes[variable] :], [0, axis[variable]]]
    if others := [each for each in term.term if each not in moving]:
        without_references = tuple(slice(-sizes[each], None) for each in others)
        operands += [_mean_products(fit, others)[without_references], [axis[v] for v in others]]
    products: Floats = np.einsum(*operands, [0, *reversed(axis.values())])  # type: ignore[call-overload]
    return products.reshape(len(products), -1)


def _alone(design: Design, variables: Sequence[Expr]) -> Design:
    """The design of one term. With no intercept, it has a column for every level."""
    return replace(design, formula=Formula(design.formula.response, [tuple(variables)], False))


def _mean_products(fit: Fit, variables: Sequence[Expr]) -> Floats:
    """With an axis for each variable."""
    problem = fit.problem
    design = _alone(problem.design, variables)
    strips = design.strips(problem.evaluator)
    means = _column_means(Matrix.centred(strips, design.width, problem.sample.rows, False))
    return means.reshape([len(parts) for parts in design.terms[0].choices], order="F")


def _column_means(matrix: Matrix) -> Floats:
    return matrix.transposed_times([np.full(matrix.height, 1 / matrix.height)]).ravel()


def _parts_at(fit: Fit, variable: Expr, settings: Settings) -> Floats:
    """A line for each setting: the variable's powers, or an indicator for each of its levels."""
    design, count = fit.problem.design, len(next(iter(settings.values())))
    focus = focus_of(design, variable)
    if (levels := design.levels_of(variable)) is not None:
        return np.equal.outer(settings[focus], np.arange(len(levels))).astype(float)
    if focus in settings and focus not in inputs_of(variable):
        stand_in = Name(source(focus))
        variable, settings = substitute(variable, focus, stand_in), {stand_in: settings[focus]}
    columns = tuple(_input_at(fit, each, settings, count) for each in inputs_of(variable))
    alone = _alone(design, [variable])
    strips = alone.strips(Evaluator(Dataset(columns), None, dict(design.learned)))
    return Matrix.centred(strips, alone.width, np.arange(count), False).block(slice(0, count)).T


def _input_at(fit: Fit, name: Expr, settings: Settings, count: int) -> Column:
    """An input that is not set, like z in x/z, stays at its mean or its commonest level."""
    problem = fit.problem
    if name in settings and (levels := problem.design.levels_of(name)) is not None:
        return Column(label(name), Kind.CATEGORY, settings[name], arrow.strings(levels))
    if name in settings:
        kind = problem.design.kinds.get(label(name), Kind.NUMBER)
        return replace(numbers(label(name), settings[name]), kind=kind)
    column = problem.evaluator.column(name)
    values = problem.used(column.values)[~problem.used(column.gaps())]
    usual = np.bincount(values).argmax() if column.kind is Kind.CATEGORY else values.mean()
    return replace(column, values=np.full(count, usual), unread=None)


def _estimable(fit: Fit, rows: Floats) -> Bools:
    """False where the answer hangs on which of some redundant levels was dropped.

    That is so for a combination of levels that no row has.
    """
    if not fit.is_least_squares or not fit.model.dropped:
        return np.ones(len(rows), bool)
    parts = fit.model.design.parts
    of_levels = [any(p.level is not None for p in parts[k]) for k in fit.factor.redundant]
    relations = fit.factor.relations()[:, of_levels]
    tolerance = 1e-7 * (1 + np.abs(rows) @ np.abs(relations))
    return np.asarray((np.abs(rows @ relations) <= tolerance).all(axis=1))
