"""How well a model predicts rows that it was not fitted on."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.model.formula.expression import columns_in
from linreg_gui.scratch import arrays as scratch
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.prediction.own_units import in_own_units
from linreg_gui.stats.problem import Problem
from linreg_gui.stats.selection.absorbed_refits import predicted_without
from linreg_gui.stats.selection.folds import FOLDS, Folds, make_folds


@dataclass(frozen=True, eq=False)
class Validation:
    """Held-out errors, on the scale of the formula's left side and weighted as the fit is.

    The `original` ones are in the response column's own units, with every case counting the same,
    so they compare across transforms and weights. They are NaN if the transform has no inverse.
    Any error is NaN if one of its training sets does not determine the model.
    """

    folds: Folds
    predictions: Floats  # of each row, by the fit without its fold; NaN before a series' origin
    rmse: float
    rmse_original: float
    holdout_rmse: float
    holdout_rmse_original: float


def cross_validate(problem: Problem, folds: int | Folds = FOLDS) -> Validation:
    """Refit without each fold and score it. A descent is judged by its least-squares fit."""
    if not isinstance(folds, Folds):
        folds = make_folds(problem, folds)
    problem = folds.arranged(problem)
    predictions = scratch.full(len(problem.y), np.nan)
    refits = _held_out(problem, folds)
    for fold in folds.scored:
        progress.report("Cross-validating", fold.start / folds.count)
        predictions[folds.positions(fold)] = next(refits)
    held = folds.positions(folds.hold_out)
    held_out = next(refits)
    scored = folds.positions(range(folds.origin, folds.count))
    return Validation(
        folds,
        predictions,
        rmse=_rmse(problem, predictions[scored], scored),
        rmse_original=_original_rmse(problem, predictions[scored], scored),
        holdout_rmse=_rmse(problem, held_out, held),
        holdout_rmse_original=_original_rmse(problem, held_out, held),
    )


def _held_out(problem: Problem, folds: Folds) -> Iterator[Floats]:
    """Predict each scored fold, and then the hold-out set, from a refit without it."""
    predicted = (folds.positions(folds.predicted(index)) for index in range(len(folds.splits)))
    if problem.absorbed is not None:
        for split, positions in zip(folds.splits, predicted, strict=True):
            yield predicted_without(problem, folds.positions(split), positions)
        return
    refits = ESTIMATORS[problem.spec.method].refits(problem, folds)
    for centred, positions in zip(refits, predicted, strict=False):
        yield problem.matrix.take(positions).times(centred)


def _rmse(problem: Problem, predictions: Floats, positions: Ints) -> float:
    weights = None if problem.weights is None else problem.weights[positions]
    with np.errstate(over="ignore"):
        squares = (problem.y[positions] - predictions) ** 2
        return float(np.sqrt(np.average(squares, weights=weights)))


def _original_rmse(problem: Problem, predictions: Floats, positions: Ints) -> float:
    response = problem.spec.formula.response
    turned_back = in_own_units(problem, predictions, positions)
    if turned_back is None:
        return np.nan
    actual = problem.used(problem.dataset[columns_in(response)[0]].values)[positions]
    with np.errstate(over="ignore"):
        counts = None if problem.counts is None else problem.counts[positions]
        return float(np.sqrt(np.average((actual - turned_back) ** 2, weights=counts)))
