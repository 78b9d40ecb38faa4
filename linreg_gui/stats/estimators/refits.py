"""A model's coefficients with some folds held out."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.solvers.robust.reweighting import Basis
from linreg_gui.stats.estimators.ols import fit_ols_estimates
from linreg_gui.stats.problem import Problem
from linreg_gui.stats.result import Fit
from linreg_gui.stats.selection.coverage import can_predict
from linreg_gui.stats.selection.folds import Folds

Refit = Callable[[Ints, Basis], Floats]  # given the training rows, and the directions they decide


def ols_refits(problem: Problem, folds: Folds) -> Iterator[Floats]:
    return refits_by(fit_ols_estimates(problem), folds, None)


def refits_by(fit: Fit, folds: Folds, refit: Refit | None) -> Iterator[Floats]:
    """Yield centred coefficients for each of `folds.splits`, given least squares on all the rows.

    With no `refit` they are those of least squares, found as corrections to that fit.
    """
    problem = fit.problem
    basis, matrix, weights = Basis.of(fit.factor), problem.matrix, problem.weights
    whole = np.eye(fit.rank), np.zeros(fit.rank)
    if not basis.plain:
        whole = basis.equations(matrix, weights, fit.residuals)
    for index, split in enumerate(folds.splits):
        held = folds.positions(split)
        part = basis.equations(matrix.take(held), _at(weights, held), fit.residuals[held])
        cross, right = whole[0] - part[0], whole[1] - part[1]
        decided, undecided = basis.split(cross, matrix.scattered)
        own = basis
        if undecided.size:
            predicted = folds.positions(folds.predicted(index))
            if not can_predict(problem, fit.factor, undecided, held, predicted):
                yield np.full(matrix.width, np.nan)
                continue
            cross, right = decided.T @ cross @ decided, right @ decided
            own = replace(basis, vectors=basis.vectors @ decided)
        if refit is None:
            centred = fit.model.centred + own.vectors @ np.linalg.solve(cross, right)
        else:
            with progress.quietly():
                centred = refit(np.delete(np.arange(problem.n), held), own)
        yield _averaged(fit, centred, basis.vectors @ undecided) if undecided.size else centred


def _at(weights: Floats | None, positions: Ints) -> Floats | None:
    return None if weights is None else weights[positions]


def _averaged(fit: Fit, centred: Floats, undecided: Floats) -> Floats:
    """Settle what the training rows leave open, so that each term varies as little as it can.

    A level that they lack then counts as the average level, whichever is the reference. Its rows
    are still scored: skipping them would flatter a model with many rare levels.
    """
    problem, r = fit.problem, fit.factor.r
    weights = problem.weights_or_ones
    sums = problem.matrix.transposed_times([weights])[:, 0] / np.sqrt(weights.sum())
    both = np.column_stack([undecided, centred])
    spread = np.zeros((both.shape[1],) * 2)
    for term in fit.model.design.terms:
        progress.check()
        own = slice(term.columns.start, term.columns.stop)
        share, mean = r[:, own] @ both[own], sums[own] @ both[own]
        spread += share.T @ share - np.outer(mean, mean)
    settled: Floats = centred - undecided @ np.linalg.lstsq(spread[:-1, :-1], spread[:-1, -1])[0]
    return settled
