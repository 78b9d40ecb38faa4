"""Huber's robust fit of a Problem."""

from dataclasses import replace

import numpy as np

from linreg_gui.solvers.robust.huber import CUTOFF, Huber, huber
from linreg_gui.solvers.robust.reweighting import Basis
from linreg_gui.stats.estimators.ols import fit_ols_estimates
from linreg_gui.stats.problem import Problem
from linreg_gui.stats.result import Fit
from linreg_gui.words import counted, row_list


def fit_huber(problem: Problem) -> Fit:
    """Its `details` are the solver's `Huber` record, and its sigma is the robust scale."""
    start = fit_ols_estimates(problem)
    assert start.factor is not None
    matrix, model = problem.matrix, start.model
    if model.perfect:
        found = Huber(model.centred, 0.0, np.ones(problem.n), 0, True)
    else:
        found = huber(matrix, problem.y, problem.weights, Basis.of(start.factor), model.centred)
        estimates = matrix.to_original(found.centred)
        model = replace(model, estimates=estimates, centred=found.centred, sigma=found.scale)
    rss = problem.sum_of_squares(problem.y - matrix.times(found.centred))
    return Fit(
        problem, model, rss, problem.tss - rss, start.rank, None, _remarks(problem, found), found
    )


def huber_summary(fit: Fit) -> dict[str, object]:
    found = fit.details
    assert isinstance(found, Huber)
    return {
        "status": "converged" if found.converged else "limit",
        "iterations": found.iterations,
        "cutoff": CUTOFF,
        "scale": found.scale,
        "downweighted": int(np.count_nonzero(found.weights < 1)),
    }


def _remarks(problem: Problem, found: Huber) -> tuple[str, ...]:
    if lighter := int(np.count_nonzero(found.weights < 1)):
        rows = row_list(problem.sample.rows[found.lightest(3)])
        done = f"gave less weight to {counted(lighter, 'row')} with a large residual"
        done += f", least of all to {rows}" if lighter > 3 else f" ({rows})"
    else:
        done = "found no large residual, so it equals least squares"
    remarks = [
        f"Huber's fit {done}. It has no standard errors or p-values: the usual ones do not hold "
        "for weights that were chosen from the residuals."
    ]
    if found.scale == 0 and lighter:
        remarks.append(
            "More than half of the rows lie exactly on the fit, so the rest are ignored."
        )
    if not found.converged:
        remarks.append(
            f"The weights had not settled after {found.iterations} rounds, so the estimates are "
            "approximate."
        )
    return tuple(remarks)
