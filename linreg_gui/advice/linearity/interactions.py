"""A missed interaction: one predictor's effect changes with another, though nothing bends."""

from itertools import combinations

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import Evidence
from linreg_gui.advice.linearity.curves import TOLERANCE
from linreg_gui.arrays import Floats
from linreg_gui.model.design import TermColumns
from linreg_gui.model.formula.formula import Term, term_name
from linreg_gui.model.terms.variables import base_of
from linreg_gui.solvers.absorb.absorber import NOISE
from linreg_gui.solvers.matrix import Matrix
from linreg_gui.stats.inference.distributions import chi2_p_value

_MIN_DF = 20
_MAX_COLUMNS = 100
_MAX_LEVELS = 10


def plain_terms(case: Case) -> list[TermColumns]:
    """List the terms that an interaction could be made of."""
    return [
        each
        for each in case.problem.design.terms
        if len(each.term) == 1
        and 0 < len(each.columns) <= _MAX_LEVELS
        and base_of(each.term[0])[1] == 1
    ]


def missed_interaction(case: Case) -> tuple[Term, Evidence] | None:
    """Find the clearest missed interaction, if it shows. A sample of a long table is plenty."""
    fit, weights = case.fit, case.problem.weights
    if fit.df_residual < _MIN_DF or fit.model.design.width > _MAX_COLUMNS:
        return None
    present = {frozenset(term) for term in case.spec.formula.terms}
    both = combinations(plain_terms(case), 2)
    if not (pairs := [(a, b) for a, b in both if frozenset(a.term + b.term) not in present]):
        return None
    at = case.some
    block, errors = (
        case.problem.matrix.take(at).block(slice(0, len(at))),
        fit.weighted_residuals[at],
    )
    roots = np.ones(len(at)) if weights is None else np.sqrt(weights[at])
    raw = block if case.problem.absorbed is None else case.problem.raw_matrix.take(at).whole()
    centred = raw - raw.mean(axis=1, keepdims=True)
    # Units do not matter here, and products of very large or small ones would not be numbers.
    centred /= np.abs(centred).max(axis=1, keepdims=True).clip(1e-300)
    errors, roots = errors / max(np.abs(errors).max(), 1e-300), roots / roots.max()
    first, second = _likeliest(pairs, centred, errors * roots)
    products = (centred[first.columns, None] * centred[second.columns]).reshape(-1, len(at))
    if (absorbed := case.problem.absorbed) is not None:
        products = _within(case, absorbed.raw, first, second)[:, at]
    size, p = _score_test(block * roots, products * roots, errors)
    term = first.term + second.term
    line = Evidence(f"Adding {term_name(term)}", size, np.nan, TOLERANCE, min(p * len(pairs), 1))
    return (term, line) if line.shows() else None


def _within(case: Case, raw: Matrix, first: TermColumns, second: TermColumns) -> Floats:
    """Multiply two terms' columns on every row, and take the absorbed effects out of that."""
    lines = np.empty((len(first.columns) * len(second.columns), raw.height))
    for span, block in raw.blocks():
        lines[:, span] = (block[first.columns, None] * block[second.columns]).reshape(
            len(lines), -1
        )
    sizes = np.abs(lines).max(axis=1, keepdims=True).clip(1e-300)
    lines = case.problem.within(lines / sizes)
    return np.where(np.abs(lines).max(axis=1, keepdims=True) > NOISE, lines, 0)


def _likeliest(
    pairs: list[tuple[TermColumns, TermColumns]], centred: Floats, errors: Floats
) -> tuple[TermColumns, TermColumns]:
    """Pick the likeliest pair, by a rough χ² for the product of every two columns."""
    scaled = centred * errors
    chi2 = (scaled @ centred.T) ** 2 / (scaled**2 @ (centred**2).T).clip(1e-300)
    lines = (chi2 - 1).tolist()
    return max(pairs, key=lambda p: sum(lines[j][k] for j in p[0].columns for k in p[1].columns))


def _score_test(block: Floats, products: Floats, errors: Floats) -> tuple[float, float]:
    """Size what the products explain, in residual SDs, and give a robust p-value."""
    block = block / np.linalg.norm(block, axis=1, keepdims=True).clip(1e-300)
    shares = np.linalg.lstsq(block @ block.T, block @ products.T)[0]
    _, lengths, new = np.linalg.svd(products - shares.T @ block, full_matrices=False)
    new = new[lengths > 1e-6 * np.linalg.norm(products)]
    if not len(new):
        return 0.0, 1.0
    along, scores = new @ errors, new * errors
    chi2 = float(along @ np.linalg.lstsq(scores @ scores.T, along)[0])
    explained = float(along @ along)
    noise = max(float(errors @ errors) - explained, 1e-12 * explained, 1e-300) / len(errors)
    size = np.sqrt(max(explained / noise - len(new), 0) / len(errors))
    return float(size), chi2_p_value(chi2 * (1 - len(block) / len(errors)), len(new))
