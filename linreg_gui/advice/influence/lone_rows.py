"""Rows that alone decide a coefficient, as the only row of a level does."""

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import Check, Finding, Verdict
from linreg_gui.advice.influence.sentences import names_of
from linreg_gui.advice.naming import coefficient, opening
from linreg_gui.advice.rivals.conclusions import watched_columns
from linreg_gui.arrays import Ints
from linreg_gui.model.spec import CovarianceType
from linreg_gui.stats.inference.distributions import t_p_value

_CHECK = Check.INFLUENCE
_MAX_EXAMINED = 60


def lone_rows(case: Case) -> Finding | None:
    """Report on the rows of leverage 1, each of which has a coefficient to itself."""
    fit, design, weights = case.fit, case.problem.design, case.problem.weights
    lone = np.flatnonzero(fit.leverage == 1)
    if case.problem.absorbed is not None:  # a row that only links absorbed levels decides no slope
        slopes = case.problem.matrix.take(lone).squared_norms(fit.factor.root[:, 1:])
        lone = lone[slopes * (1 if weights is None else weights[lone]) > 1e-12]
    if not len(lone):
        return None
    some, root = lone[:_MAX_EXAMINED], fit.factor.root
    shares = np.abs(root @ (root.T @ case.problem.matrix.take(some).block(slice(None))))
    shares /= np.linalg.norm(root, axis=1).clip(1e-300)[:, None]
    shares[: int(design.formula.intercept)] = 0
    columns = shares.argmax(axis=0)
    is_slope = [all(part.level is None for part in design.parts[k]) for k in columns]
    first = int(np.argmax(is_slope))
    if not is_slope[first] and (finding := _significant_level(case, some)):
        return finding
    rows = case.problem.sample.rows[np.roll(lone, -first)]
    if len(lone) > 1 and not is_slope[first]:
        message = f"{len(lone):,} rows are each alone in their group, and are fitted exactly."
        return Finding(_CHECK, Verdict.UNCLEAR, message, "Those groups' estimates rest on one row.")
    name = opening(names_of(case, some[first : first + 1]))
    message = f"{name} alone decides {coefficient(design, int(columns[first]))}."
    if is_slope[first]:
        consequence = "No other row can confirm it, and without that row it cannot be estimated."
        return Finding(_CHECK, Verdict.PROBLEM, message, consequence, rows=rows)
    consequence = "It is the only row of its kind. The other estimates do not depend on it."
    return Finding(_CHECK, Verdict.UNCLEAR, message, consequence, rows=rows)


def _significant_level(case: Case, lone: Ints) -> Finding | None:
    """Report an estimate that passes for significant on the strength of one row.

    Robust errors withhold such a p-value, so only classical ones are at issue.
    """
    fit, columns = case.fit, watched_columns(case.fit)
    if case.errors is not CovarianceType.CLASSICAL:
        return None
    root = fit.factor.original_root[columns]
    errors = np.linalg.norm(root, axis=1)
    directions = fit.factor.root.T @ case.problem.matrix.take(lone).whole()
    shares = np.abs(root @ directions) / np.linalg.norm(directions, axis=0) / errors[:, None]
    t = fit.model.estimates[columns] / errors / fit.model.sigma
    p = np.where(shares.max(axis=1) > 0.5, t_p_value(t, fit.df_residual), 1)
    if p[worst := int(p.argmin())] >= 1 - case.spec.level:
        return None
    position = lone[[shares[worst].argmax()]]
    name = coefficient(case.problem.design, int(columns[worst]))
    return Finding(
        _CHECK,
        Verdict.PROBLEM,
        f"{opening(names_of(case, position))} alone makes {name} significant.",
        "It is the only row of its kind, so nothing tells a real effect from one stray value.",
        rows=case.problem.sample.rows[position],
    )
