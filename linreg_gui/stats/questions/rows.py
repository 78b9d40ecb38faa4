"""The rows of L for means and slopes.

The mean at a setting is the mean prediction that the rows used would get if they all had its
values, and a slope is the mean derivative of those predictions. Counts weigh the average, and
weights do not.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product
from typing import Any

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Rows
from linreg_gui.data import arrow
from linreg_gui.data.dataset import Column, Dataset, Kind, numbers
from linreg_gui.model.design import Design, TermColumns
from linreg_gui.model.formula.expression import Expr, label
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.model.terms.variables import columns_of, inputs_of, without_factor
from linreg_gui.stats.questions.derivatives import derivatives
from linreg_gui.stats.questions.predictors import Settings, extent, focus_of, is_category, observed
from linreg_gui.stats.result import Fit

_BLOCK = 32_768  # rows
_MAX_EXACT_SETTINGS = 30  # beyond, a term that mixes set and other columns takes a sample of rows
_SAMPLE = 20_000

_Slope = tuple[Expr, Expr] | None  # a variable that is differentiated, and the focus it is by


def mean_rows(fit: Fit, settings: Settings) -> Floats:
    """Give each setting's mean row of the shifted design matrix."""
    problem, settings = fit.problem, _with_raw_columns(fit, settings)
    rows = np.tile(fit.memo(_column_means), (_count(settings), 1))
    for term in problem.design.terms:
        if term.columns and any(_moves(problem.design, v, settings) for v in term.term):
            span = slice(term.columns.start, term.columns.stop)
            rows[:, span] = _term_rows(fit, term, settings, None) - problem.matrix.shift[span]
    return rows


def slope_rows(fit: Fit, along: Expr, settings: Settings) -> Floats:
    """Give each setting's mean derivative of the design row. With no settings there is one row."""
    design, settings = fit.problem.design, _with_raw_columns(fit, settings)
    rows = np.zeros((_count(settings), design.width))
    for term in design.terms:
        for variable in term.term if term.columns else ():
            depends = along == focus_of(design, variable) or along in inputs_of(variable)
            if depends and not is_category(design, variable):
                span = slice(term.columns.start, term.columns.stop)
                rows[:, span] += _term_rows(fit, term, settings, (variable, along))
    return rows


def _count(settings: Settings) -> int:
    return max(map(len, settings.values()), default=1)


def _with_raw_columns(fit: Fit, settings: Settings) -> Settings:
    """Where factor(x) is set and other variables use x, set x too."""
    design, completed = fit.problem.design, dict(settings)
    for focus, places in settings.items():
        raw = without_factor(focus)
        if raw not in settings and any(
            v != focus and raw in inputs_of(v) for v in design.formula.variables
        ):
            firsts = np.unique(observed(fit, focus), return_index=True)[1]
            completed[raw] = fit.problem.used(fit.problem.evaluator.column(raw).values)[
                firsts[places]
            ]
    return completed


def _column_means(fit: Fit) -> Floats:
    problem = fit.problem
    is_plain = problem.precisions is None and problem.absorbed is None
    if fit.is_least_squares and problem.matrix.intercept and is_plain:  # the factor holds the sums
        return np.asarray(fit.factor.r[:, 0] @ fit.factor.r / (fit.factor.r[0, 0] ** 2))
    return problem.mean_row


def _moves(design: Design, variable: Expr, settings: Settings) -> bool:
    return focus_of(design, variable) in settings or any(x in settings for x in inputs_of(variable))


def _is_settled(design: Design, variable: Expr, settings: Settings) -> bool:
    """Tell whether the settings alone decide a variable, as they do not x/z if only x is set."""
    return focus_of(design, variable) in settings or all(x in settings for x in inputs_of(variable))


def _term_rows(fit: Fit, term: TermColumns, settings: Settings, slope: _Slope) -> Floats:
    """Multiply the variables that each setting decides by the mean product of the others."""
    progress.check()
    design, count = fit.problem.design, _count(settings)
    axis = {variable: place for place, variable in enumerate(term.term, 1)}
    sizes = {variable: len(parts) for variable, parts in zip(term.term, term.choices, strict=True)}
    others = tuple(v for v in term.term if not _is_settled(design, v, settings))
    operands: list[Any] = []
    with np.errstate(all="ignore"):  # a transform may be undefined at a setting
        for variable in (v for v in term.term if v not in others):
            parts = _settled_parts(fit, variable, settings, slope)
            operands += [parts[:, -sizes[variable] :], [0, axis[variable]]]
        own = slope if slope is not None and slope[0] in others else None
        if any(_moves(design, variable, settings) for variable in others):
            means = _mixed_means(fit, others, settings, own)
        else:
            means = fit.memo(_mean_product, others, own)[None].repeat(count, axis=0)
        without_references = (slice(None), *(slice(-sizes[v], None) for v in others))
        operands += [means[without_references], [0, *(axis[v] for v in others)]]
        products: Floats = np.einsum(*operands, [0, *reversed(axis.values())])
    return products.reshape(count, -1)


def _settled_parts(fit: Fit, variable: Expr, settings: Settings, slope: _Slope) -> Floats:
    """Give a line for each setting: the variable's columns, or an indicator for each level."""
    design, count = fit.problem.design, _count(settings)
    evaluator = _evaluator(fit, [variable], settings, slice(0))
    if (levels := design.levels_of(variable)) is not None:
        codes = design.codes(variable, evaluator)[:, None]
        return np.where(codes < 0, np.nan, codes == np.arange(len(levels)))
    columns = _numbers(fit, variable, evaluator, slope)
    return np.column_stack([np.broadcast_to(column, count) for column in columns])


def _mixed_means(
    fit: Fit, variables: tuple[Expr, ...], settings: Settings, slope: _Slope
) -> Floats:
    """Average a product anew for each setting."""
    count = _count(settings)
    each = (
        {focus: values[at : at + 1] for focus, values in settings.items()} for at in range(count)
    )
    sampled = count > _MAX_EXACT_SETTINGS
    return np.array([_mean_product(fit, variables, slope, setting, sampled) for setting in each])


def _mean_product(
    fit: Fit,
    variables: tuple[Expr, ...],
    slope: _Slope,
    setting: Settings | None = None,
    sampled: bool = False,
) -> Floats:
    """Average the product of some variables over the rows, with an axis for each one's columns."""
    problem, design, setting = fit.problem, fit.problem.design, setting or {}
    if not variables:
        return np.ones(())
    levels = {v: len(found) for v in variables if (found := design.levels_of(v)) is not None}
    widths = {v: len(columns_of(v, design.learned)) for v in variables if v not in levels}
    anew = [v for v in variables if _moves(design, v, setting) or (slope and slope[0] == v)]
    fitted = {v: design.codes(v, problem.evaluator) for v in levels if v not in anew}
    cells, cases = int(np.prod([*levels.values()])), 0.0
    sums = np.zeros((int(np.prod([*widths.values()])), cells))
    for rows, counts in _blocks(fit, sampled):
        here = {focus: values.repeat(len(counts)) for focus, values in setting.items()}
        evaluator = _evaluator(fit, anew, here, rows)
        cell: Any = 0
        for variable, size in levels.items():
            codes = (
                fitted[variable][rows] if variable in fitted else design.codes(variable, evaluator)
            )
            if codes.min() < 0:
                counts = counts * np.nan  # the setting makes a level that the model does not have
            cell = cell * size + np.maximum(codes, 0)
        factors = [
            _numbers(fit, v, evaluator, slope)
            if v in anew
            else [problem.evaluator.numbers(part)[rows] for part in columns_of(v, design.learned)]
            for v in widths
        ]
        for total, picks in zip(sums, product(*factors), strict=True):
            values = reduce(np.multiply, picks, counts)
            total += np.bincount(cell, values, cells) if levels else values.sum()
        cases += counts.sum()
    laid_out = [*widths, *levels]
    means = sums.reshape([*widths.values(), *levels.values()]) / cases
    return means.transpose([laid_out.index(variable) for variable in variables])


def _blocks(fit: Fit, sampled: bool) -> Iterator[tuple[Rows, Floats]]:
    """Yield the dataset's rows in use a block at a time, with their counts."""
    sample, counts = fit.problem.sample, fit.problem.counts
    if sampled and fit.n > _SAMPLE:
        some = np.sort(np.random.default_rng(0).choice(fit.n, _SAMPLE, replace=False))
        yield sample.rows[some], np.ones(_SAMPLE) if counts is None else counts[some]
        return
    for span in fit.problem.matrix.spans(_BLOCK):
        own = np.ones(span.stop - span.start) if counts is None else counts[span]
        yield span if sample.is_whole else sample.rows[span], own


def _numbers(fit: Fit, variable: Expr, evaluator: Evaluator, slope: _Slope) -> list[Any]:
    if slope is None or slope[0] != variable:
        return [evaluator.numbers(part) for part in columns_of(variable, evaluator.learned)]
    low, high = extent(fit, slope[1])
    return derivatives(variable, slope[1], evaluator, high - low)


def _evaluator(fit: Fit, variables: Sequence[Expr], settings: Settings, rows: Rows) -> Evaluator:
    """Make an evaluator of the variables on some rows, with the settings' columns overwritten."""
    design, columns = fit.problem.design, {}
    for variable in variables:
        focus = focus_of(design, variable)
        for name in (focus,) if focus in settings else inputs_of(variable):
            if name in settings:
                columns[name] = _set_column(fit, name, settings)
            else:
                whole = fit.problem.evaluator.column(name)
                columns[name] = replace(whole, values=whole.values[rows], unread=None)
    return Evaluator(Dataset((*columns.values(),)), None, dict(design.learned), assumed=columns)


def _set_column(fit: Fit, focus: Expr, settings: Settings) -> Column:
    design, column = fit.problem.design, fit.problem.evaluator.column(focus)
    if column.kind is not Kind.CATEGORY:
        return replace(numbers(label(focus), settings[focus]), kind=column.kind)
    names = design.levels_of(focus)
    levels = column.levels if names is None else arrow.strings(names)
    return replace(column, values=settings[focus].astype(np.int32), levels=levels, unread=None)
