"""Frequency weights: a row stands for as many cases as its count.

Estimates and their errors follow from the counts exactly. What must see single cases, such as a
check of the residuals, gets a problem with the rows really repeated, up to a bound.
"""

from dataclasses import replace

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.stats.problem import Problem

_MAX_REPEATED = 50_000  # cases, or for a long table
_MAX_MEAN_REPEATS = 4  # this many to a row


def repeats(counts: Floats) -> Ints:
    """Turn counts into whole numbers of at least 1, scaled down if they add up to too many."""
    most = max(_MAX_REPEATED, _MAX_MEAN_REPEATS * len(counts))
    scale = min(1.0, most / float(counts.sum()))
    return np.maximum(np.rint(counts * scale), 1).astype(np.int64)


def repeated(problem: Problem) -> Problem:
    """Give each case its own row. A problem without counts is returned as it is."""
    if problem.counts is None:
        return problem
    return shared_out(problem, np.repeat(np.arange(problem.n), repeats(problem.counts)), None)


def shared_out(problem: Problem, positions: Ints, counts: Floats | None) -> Problem:
    """List some rows several times, each time with some of its cases: one, without `counts`."""
    precisions = None if problem.precisions is None else problem.precisions[positions]
    known = {} if problem.absorbed is None else problem.absorbed.groupings
    groupings = {effect: (codes[positions], size) for effect, (codes, size) in known.items()}
    return replace(
        problem,
        sample=replace(problem.sample, rows=problem.sample.rows[positions], repeats=True),
        matrix=problem.raw_matrix.take(positions),
        y=problem.y[positions],
        precisions=precisions,
        counts=counts,
        absorbed=None,
    ).absorbing(groupings)
