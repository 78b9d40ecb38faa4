"""A type II test for each term: what it adds to all the terms that do not contain it."""

from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.model.design import TermColumns
from linreg_gui.solvers.factor import Factor
from linreg_gui.stats.estimators.ols import fit_ols_estimates
from linreg_gui.stats.inference.distributions import f_p_value
from linreg_gui.stats.inference.wald import wald_test, wide_wald_test
from linreg_gui.stats.result import Fit

_MANY = 100  # columns in one term


@dataclass(frozen=True)
class TermTest:
    name: str
    df: int
    sum_sq: float  # under classical errors only
    f: float
    p: float


def term_tests(fit: Fit) -> tuple[TermTest, ...]:
    """Test each term that has an estimate, under the chosen errors, as car::Anova does."""
    errors = fit.model.covariance
    if errors is None or fit.model.perfect:
        return ()
    factor = fit.factor if fit.is_least_squares else fit_ols_estimates(fit.problem).factor
    terms = [(term, kept) for term, kept in kept_columns(fit) if len(kept)]
    interactions = [(set(term.term), kept) for term, kept in terms if len(term.term) > 1]
    tests = []
    for term, own in terms:
        progress.check()
        above = [kept for variables, kept in interactions if variables > set(term.term)]
        given = np.concatenate([np.empty(0, int), *above])
        estimates, root = fit.model.estimates[own], errors.root[own]
        contrasts: Floats | Ints = np.concatenate([given, own])
        if len(factor.redundant):
            free = _testable(factor, term, own, [t for t, _ in terms])
            estimates, root = free @ estimates, free @ root
            contrasts = np.zeros((len(given) + len(free), len(errors.root)))
            contrasts[np.arange(len(given)), given], contrasts[len(given) :, own] = 1, free
        if df := len(estimates):
            widest = len(own) > max(factor.rank / 2, _MANY) and not len(factor.redundant)
            if widest and not len(given) and (quick := wide_wald_test(fit, own)) is not None:
                f = quick
            elif errors.withheld[own].any() or errors.withheld[given].any():
                f = np.nan
            else:
                together = np.concatenate([fit.model.estimates[given], estimates])
                f = wald_test(together, np.concatenate([errors.root[given], root]), df)
            sum_sq = f * df * fit.model.sigma**2 if fit.is_classical else np.nan
            f, df_residual = errors.joint_test(f, contrasts, df)
            tests.append(TermTest(term.name, df, sum_sq, f, f_p_value(f, df, df_residual)))
    return tuple(tests)


def kept_columns(fit: Fit) -> list[tuple[TermColumns, Ints]]:
    """Pair each term with those of its columns that have an estimate."""
    kept = np.ones(fit.model.design.width, bool)
    kept[[dropped.column for dropped in fit.model.dropped]] = False
    return [
        (term, term.columns.start + np.flatnonzero(kept[term.columns.start : term.columns.stop]))
        for term in fit.model.design.terms
    ]


def _testable(factor: Factor, term: TermColumns, own: Ints, live: list[TermColumns]) -> Floats:
    """Find the contrasts of a term that other terms' dropped columns could not stand in for."""
    others = [k for other in live if not set(other.term) >= set(term.term) for k in other.columns]
    lengths = np.linalg.norm(factor.r, axis=0)
    rivals = np.isin(factor.redundant, others) & (lengths[factor.redundant] > 0)
    shares = factor.relations()[own][:, rivals] * lengths[own, None]
    vectors, sizes, _ = np.linalg.svd(shares / lengths[factor.redundant[rivals]])
    contrasts: Floats = vectors[:, np.count_nonzero(sizes > 1e-7) :].T * lengths[own]
    return contrasts
