"""Variance inflation by predictor, not counting a predictor's own powers and interactions."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.advice.judged import by_least_squares
from linreg_gui.arrays import Floats
from linreg_gui.model.formula.expression import Call, columns_in, label
from linreg_gui.model.formula.formula import Term, term_columns
from linreg_gui.solvers.factor import Factor, by_cholesky, by_eigenvalues
from linreg_gui.stats.diagnostics.collinearity import gvif
from linreg_gui.stats.inference.anova import kept_columns
from linreg_gui.stats.result import Fit

_MANY_COLUMNS = 200  # a larger category's overlap shows in the other predictors' inflation
_PARTNERS = 3


@dataclass(frozen=True)
class Vif:
    name: str
    terms: tuple[Term, ...]
    vif: float  # the GVIF to the power 1/df, which is the VIF of a single column
    partners: tuple[str, ...] = ()  # those that it overlaps most; found for the worst alone


def vifs(fit: Fit) -> list[Vif]:
    """Find each predictor's VIF, largest first. There are none with under two predictors."""
    terms: dict[tuple[str, ...], list[Term]] = {}
    columns: dict[tuple[str, ...], list[int]] = {}
    for term, kept in kept_columns(fit):
        if len(kept) and not _is_product(term.term):
            terms.setdefault(key := term_columns(term.term), []).append(term.term)
            columns.setdefault(key, []).extend(kept.tolist())
    if len(terms) < 2:
        return []
    fit = fit if fit.is_least_squares else by_least_squares(fit)
    factor, place = _main_effects(fit, [k for group in columns.values() for k in group])
    names = [label(own[0][0]) if len(own) == 1 else ", ".join(key) for key, own in terms.items()]
    blocks = [[place[k] for k in group if k in place] for group in columns.values()]
    vifs = [
        gvif(factor, np.array(block)) ** (1 / len(block))
        if 0 < len(block) <= _MANY_COLUMNS
        else 1.0
        for block in blocks
    ]
    top = int(np.argmax(vifs))
    partners = tuple(names[k] for k in _partners(factor, blocks, top))
    found = [
        Vif(name, tuple(own), vif, partners if k == top else ())
        for k, (name, own, vif) in enumerate(zip(names, terms.values(), vifs, strict=True))
    ]
    return sorted(found, key=lambda each: -each.vif)


def _is_product(term: Term) -> bool:
    by_hand = isinstance(term[0], Call) and term[0].function == "*" and len(columns_in(term[0])) > 1
    return len(term) > 1 or by_hand


def _main_effects(fit: Fit, columns: list[int]) -> tuple[Factor, dict[int, int]]:
    """Factor a constant and these columns, and find the place of each that it keeps."""
    factor, matrix = fit.factor, fit.problem.matrix
    if matrix.intercept and len(columns) == factor.rank - 1:
        return factor, {k: k for k in columns}
    if matrix.intercept:
        r = factor.r[:, [0, *columns, 0]]
        cross = r.T @ r
    else:
        picked = [matrix.width, *columns, matrix.width]
        cross = matrix.cross(fit.problem.weights, [np.ones(fit.n)])[np.ix_(picked, picked)]
    shift = np.zeros(len(columns) + 1)
    smaller = by_cholesky(cross, shift)
    if smaller is None or smaller.inflation > 1e12:
        smaller = by_eigenvalues(cross, shift)
    return smaller, {columns[k - 1]: k for k in smaller.kept[1:].tolist()}


def _partners(factor: Factor, blocks: list[list[int]], top: int) -> list[int]:
    """Rank the other blocks by their part in predicting the top one, and keep the main ones."""
    if not blocks[top]:
        return []
    slopes: Floats = factor.root @ factor.root[blocks[top][0]]
    parts = np.array([np.linalg.norm(factor.r[1:, block] @ slopes[block]) for block in blocks])
    parts[top] = 0
    ranked = np.argsort(-parts)[:_PARTNERS]
    return [int(k) for k in ranked if k != top and parts[k] >= 0.3 * parts.max()]
