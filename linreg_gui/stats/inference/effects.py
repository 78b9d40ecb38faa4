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
from linreg_gui.model.formula.expression import Expr, label
from linreg_gui.model.formula.formula import Formula
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.model.terms.variables import inputs_of, without_basis
from linreg_gui.solvers.matrix import Matrix
from linreg_gui.stats.estimators.ols import fit_ols_estimates
from linreg_gui.stats.inference.distributions import t_criticals
from linreg_gui.stats.result import Fit, Model

# For each focus, its values: numbers, or places among a category's levels.
Values = NDArray[Any]
Settings = Mapping[Expr, Values]
_MAX_AVERAGED = 20_000  # rows, where a term must be worked out anew at each setting


@dataclass(frozen=True, eq=False)
class Effect:
    """Mean predictions. NaN stands for what the rows cannot tell, and for absent errors."""

    mean: Floats
    std_error: Floats
    low: Floats
    high: Floats


def estimated_terms(model: Model) -> list[TermColumns]:
    """List the terms that have a coefficient left."""
    dropped = {gone.column for gone in model.dropped}
    return [term for term in model.design.terms if not dropped.issuperset(term.columns)]


def focus_of(design: Design, variable: Expr) -> Expr:
    """Find what a variable is plotted against: the column under a transform, if it has just one."""
    if design.levels_of(variable) is not None:
        return variable
    inputs = inputs_of(variable)
    if len(inputs) == 1 and design.kinds[label(inputs[0])] is not Kind.CATEGORY:
        return inputs[0]
    return without_basis(variable)


def observed(fit: Fit, focus: Expr) -> Values:
    """Evaluate a focus on the rows used, in the form that Settings take."""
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
        reach = t_criticals(model.spec.level, model.covariance.df_of(rows)) * error
    return Effect(mean, error, mean - reach, mean + reach)


def added_variable(fit: Fit, column: int) -> tuple[Floats, Floats] | None:
    """Give a design column and the response, less what the other columns account for.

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
    """Give each setting's mean row of the shifted design matrix."""
    problem, count = fit.problem, len(next(iter(settings.values())))
    rows = np.tile(problem.mean_row, (count, 1))
    for term in problem.design.terms:
        progress.check()
        moving = [v for v in term.term if _moves(problem.design, v, settings)]
        if moving and term.columns:
            span = slice(term.columns.start, term.columns.stop)
            rows[:, span] = _term_rows(fit, term, moving, settings) - problem.matrix.shift[span]
    return rows


def _moves(design: Design, variable: Expr, settings: Settings) -> bool:
    if focus_of(design, variable) in settings:
        return True
    return design.levels_of(variable) is None and any(n in settings for n in inputs_of(variable))


def _term_rows(fit: Fit, term: TermColumns, moving: Sequence[Expr], settings: Settings) -> Floats:
    """Multiply the moving variables at each setting by the mean product of the term's others."""
    if any(_mixes_inputs(fit.problem.design, variable, settings) for variable in moving):
        return _averaged_rows(fit, term, moving, settings)
    axis = {variable: place for place, variable in enumerate(term.term, 1)}
    sizes = {variable: len(parts) for variable, parts in zip(term.term, term.choices, strict=True)}
    operands: list[object] = []
    for variable in moving:
        operands += [_parts_at(fit, variable, settings)[:, -sizes[variable] :], [0, axis[variable]]]
    if others := [variable for variable in term.term if variable not in moving]:
        without_references = tuple(slice(-sizes[other], None) for other in others)
        operands += [_mean_products(fit, others)[without_references], [axis[v] for v in others]]
    products: Floats = np.einsum(*operands, [0, *reversed(axis.values())])  # type: ignore[call-overload]
    return products.reshape(len(products), -1)


def _mixes_inputs(design: Design, variable: Expr, settings: Settings) -> bool:
    """Tell whether a variable has both inputs that are set and others, as x/z has if x is set."""
    is_set = focus_of(design, variable) in settings
    return not is_set and any(name not in settings for name in inputs_of(variable))


def _averaged_rows(
    fit: Fit, term: TermColumns, moving: Sequence[Expr], settings: Settings
) -> Floats:
    """Work out a term on the rows themselves at each setting, and average it."""
    problem, count = fit.problem, len(next(iter(settings.values())))
    rows, shares = problem.sample.rows, problem.shares
    if len(rows) > _MAX_AVERAGED:
        some = np.sort(np.random.default_rng(0).choice(len(rows), _MAX_AVERAGED, replace=False))
        rows, shares = rows[some], shares[some] / shares[some].sum()
    inputs = dict.fromkeys(name for variable in term.term for name in inputs_of(variable))
    kept = {name: problem.evaluator.column(name).at(rows) for name in inputs}
    design = _alone(problem.design, term.term)
    axes = [len(parts) for parts in design.terms[0].choices]
    without_references = tuple(slice(-len(parts), None) for parts in term.choices)
    found = np.empty((count, len(term.columns)))
    for at in range(count):
        here = {focus: np.full(len(rows), values[at]) for focus, values in settings.items()}
        columns = kept | {name: _input_at(fit, name, here) for name in inputs if name in here}
        evaluator = Evaluator(Dataset((*columns.values(),)), None, dict(design.learned))
        for focus in {focus_of(design, variable) for variable in moving} & {*here} - {*inputs}:
            evaluator.assumed[focus] = _input_at(fit, focus, here)
        matrix = Matrix.centred(design.strips(evaluator), design.width, np.arange(len(rows)), False)
        means = _column_means(matrix, shares).reshape(axes, order="F")
        found[at] = means[without_references].ravel(order="F")
    return found


def _alone(design: Design, variables: Sequence[Expr]) -> Design:
    """Make the design of one term. With no intercept, it has a column for every level."""
    return replace(design, formula=Formula(design.formula.response, [tuple(variables)], False))


def _mean_products(fit: Fit, variables: Sequence[Expr]) -> Floats:
    """Average the product of some variables, with an axis for each one's columns."""
    problem = fit.problem
    design = _alone(problem.design, variables)
    strips = design.strips(problem.evaluator)
    means = _column_means(
        Matrix.centred(strips, design.width, problem.sample.rows, False), problem.shares
    )
    return means.reshape([len(parts) for parts in design.terms[0].choices], order="F")


def _column_means(matrix: Matrix, shares: Floats) -> Floats:
    return matrix.transposed_times([shares]).ravel()


def _parts_at(fit: Fit, variable: Expr, settings: Settings) -> Floats:
    """Give a line for each setting: the variable's columns, or an indicator for each level."""
    design, count = fit.problem.design, len(next(iter(settings.values())))
    focus = focus_of(design, variable)
    if (levels := design.levels_of(variable)) is not None:
        return np.equal.outer(settings[focus], np.arange(len(levels))).astype(float)
    given = (focus,) if focus in settings else inputs_of(variable)
    columns = tuple(_input_at(fit, name, settings) for name in given)
    evaluator = Evaluator(Dataset(columns), None, dict(design.learned))
    if focus in settings:
        evaluator.assumed[focus] = columns[0]
    alone = _alone(design, [variable])
    strips = alone.strips(evaluator)
    return Matrix.centred(strips, alone.width, np.arange(count), False).block(slice(0, count)).T


def _input_at(fit: Fit, focus: Expr, settings: Settings) -> Column:
    """Make a column of the values that a focus is set to."""
    design = fit.problem.design
    if (levels := design.levels_of(focus)) is not None:
        codes = settings[focus].astype(np.int32)
        column = fit.problem.evaluator.column(focus)
        return replace(column, values=codes, levels=arrow.strings(levels), unread=None)
    kind = design.kinds.get(label(focus), Kind.NUMBER)
    return replace(numbers(label(focus), settings[focus]), kind=kind)


def _estimable(fit: Fit, rows: Floats) -> Bools:
    """Mark as False the answers that hang on which of some redundant levels was dropped.

    That is so for a combination of levels that no row has.
    """
    if not fit.is_least_squares or not fit.model.dropped:
        return np.ones(len(rows), bool)
    parts = fit.model.design.parts
    of_levels = [any(p.level is not None for p in parts[k]) for k in fit.factor.redundant]
    relations = fit.factor.relations()[:, of_levels]
    tolerance = 1e-7 * (1 + np.abs(rows) @ np.abs(relations))
    return np.asarray((np.abs(rows @ relations) <= tolerance).all(axis=1))
