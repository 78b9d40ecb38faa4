"""Whether training rows that leave some coefficients open can still predict a fold."""

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Bools, Floats, Ints
from linreg_gui.solvers.factor import Factor
from linreg_gui.stats.problem import Problem

_MAX_OPEN_SHARE = 0.02  # of all the rows, in one fold: the few that a rare level's own slope has
_NEGLIGIBLE = 1e-9  # of a direction's sum of squares, which is 1


def can_predict(
    problem: Problem, factor: Factor, undecided: Floats, held: Ints, predicted: Ints
) -> bool:
    """Tell a new level, which counts as the average one, from a curve that is not determined.

    `undecided` has the directions that the rows other than `held` leave open, in the basis of
    `factor.root`. Any guess at a curve would be tamer than the model, and so flatter it.
    """
    exposure = problem.matrix.take(predicted).squared_norms(factor.root @ undecided)
    if problem.weights is not None:
        exposure *= problem.weights[predicted]
    rows = predicted[exposure > _NEGLIGIBLE]
    training = np.delete(np.arange(len(problem.y)), held)
    if len(rows):
        rows = rows[~_has_new_levels(problem, training, rows)]
    if len(rows):
        rows = rows[~_leaves_a_constant(problem, training, rows)]
    if not len(rows):
        return True
    few = len(rows) <= _MAX_OPEN_SHARE * len(problem.y)
    return few and not _is_open_in_numbers(problem, factor, undecided)


def _has_new_levels(problem: Problem, training: Ints, rows: Ints) -> Bools:
    """Mark the rows that have a level, or a term's combination of levels, that training lacks."""
    design, new = problem.design, np.zeros(len(rows), bool)
    for term in design.terms:
        progress.check()
        cells = None
        for variable in term.term:
            if (levels := design.levels_of(variable)) is not None:
                codes = problem.used(design.codes(variable, problem.evaluator))
                cells = codes if cells is None else cells * len(levels) + codes
        if cells is not None:
            new |= ~np.isin(cells[rows], cells[training])
    return new


def _leaves_a_constant(problem: Problem, training: Ints, rows: Ints) -> Bools:
    """Mark the rows in which a number that never varied in training, such as a flag, differs."""
    differs = np.zeros(len(rows), bool)
    strips = (strip for strip in problem.matrix.strips if strip.codes is None)
    for column in (column for strip in strips for column in strip.factors):
        progress.check()
        values = problem.used(column)
        if np.ptp(values[training[:100]]) == 0 and np.ptp(values[training]) == 0:
            differs |= values[rows] != values[training[0]]
    return differs


def _is_open_in_numbers(problem: Problem, factor: Factor, undecided: Floats) -> bool:
    """Whether an open direction lies wholly among the columns that involve no category."""
    parts = problem.design.parts
    numeric = [k for k in factor.kept if all(part.level is None for part in parts[k])]
    if not numeric:
        return False
    span = np.linalg.qr(factor.r[:, numeric]).Q
    return bool(np.linalg.norm(span.T @ undecided, 2) > 1 - 1e-6)
