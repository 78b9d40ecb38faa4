"""Predicting held-out rows of a model with absorbed effects."""

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.solvers.least_squares import least_squares
from linreg_gui.stats.absorbed import absorb
from linreg_gui.stats.problem import Problem


def predicted_without(problem: Problem, held: Ints, predicted: Ints) -> Floats:
    """Absorb and fit again without some rows. A level that the others lack is an average one.

    It gives NaN if they leave open a slope that the whole table decides, unless that is of a
    column that never varies in them, such as a new level's dummy.
    """
    whole = problem.absorbed
    assert whole is not None
    training = np.delete(np.arange(problem.n), held)
    absorber = whole.absorber.take(training)
    groupings = dict(
        zip(whole.variables, zip(absorber.codes, absorber.sizes, strict=True), strict=True)
    )
    part = absorb(groupings, whole.raw.take(training), problem.y[training], absorber.weights)
    solved = least_squares(part.matrix, part.y, absorber.weights)
    tangled = [k for k in solved.factor.redundant if solved.factor.r[:, k].any()]
    if (
        tangled
        and np.isin(
            tangled, least_squares(whole.matrix, whole.y, problem.weights).factor.kept
        ).any()
    ):
        return np.full(len(predicted), np.nan)
    centred, raw = solved.centred, whole.raw.take(predicted)
    means = raw.times(centred) + (raw.shift - part.matrix.shift) @ centred
    levels = part.effects[:, 0] - part.effects[:, 1:] @ centred[1:]
    for codes, start in zip(whole.absorber.codes, absorber.starts, strict=False):
        means += levels[codes[predicted] + start]
    return np.asarray(means)
