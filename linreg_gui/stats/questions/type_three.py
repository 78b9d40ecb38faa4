"""Type III tests of the terms, and their effect sizes."""

from dataclasses import replace
from functools import reduce

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats
from linreg_gui.model.design import Design, TermColumns
from linreg_gui.model.formula.expression import Expr
from linreg_gui.model.spec import CovarianceType
from linreg_gui.stats.inference.anova import TermTest, term_tests
from linreg_gui.stats.inference.covariance import estimate_covariance
from linreg_gui.stats.questions.answers import estimable, wald
from linreg_gui.stats.questions.predictors import estimated_terms, is_category
from linreg_gui.stats.result import Fit


def tests_of_type(fit: Fit, kind: int) -> tuple[TermTest, ...]:
    """Test each term by type 2 or type 3 sums of squares."""
    return fit.memo({2: term_tests, 3: _type_three}[kind])


def partial_eta_squared(fit: Fit, kind: int) -> dict[str, float]:
    """Give each term's SS / (SS + RSS), by its classical sum of squares whatever the errors."""
    if not fit.testable:
        return {}
    tests = tests_of_type(fit if fit.is_classical else fit.memo(_classical), kind)
    return {test.name: test.sum_sq / (test.sum_sq + fit.rss) for test in tests}


def _classical(fit: Fit) -> Fit:
    spec = fit.spec.replace(errors=CovarianceType.CLASSICAL)
    covariance = estimate_covariance(fit, CovarianceType.CLASSICAL)
    return fit.replace(model=replace(fit.model, spec=spec, covariance=covariance))


def _type_three(fit: Fit) -> tuple[TermTest, ...]:
    """Test each term's coefficients as sum-to-zero contrasts would give them, with no refit."""
    design, live = fit.model.design, estimated_terms(fit.model)
    second = {test.name: test for test in tests_of_type(fit, 2)}
    in_live_term = [k for term in live for k in term.columns]
    crossed = [term for term in live if len(term.term) > 1]
    tests = []
    for term in live if second else ():
        progress.check()
        contained = any(set(other.term) > set(term.term) for other in crossed)
        if not contained and not any(_has_every_level(design, term, v) for v in term.term):
            tests += [second[term.name]] if term.name in second else []
            continue
        rows = type_three_rows(fit, term)
        test = wald(fit, rows, np.zeros(len(rows)))
        f, p = (test.f, test.p) if estimable(fit, rows, in_live_term).all() else (np.nan, np.nan)
        sum_sq = f * test.df * fit.model.sigma**2 if fit.is_classical else np.nan
        tests.append(TermTest(term.name, test.df, sum_sq, f, p))
    return tuple(tests)


def _has_every_level(design: Design, term: TermColumns, variable: Expr) -> bool:
    return len(term.choices[term.term.index(variable)]) == len(design.levels_of(variable) or ())


def type_three_rows(fit: Fit, term: TermColumns) -> Floats:
    """Compare the term's levels, with equal weight on the levels of every other category.

    Other numbers are at 0, so only the terms with the same numbers take part.
    """
    design = fit.model.design
    own: dict[Expr, Floats] = {}
    for variable, parts in zip(term.term, term.choices, strict=True):
        own[variable] = np.eye(len(parts))
        if is_category(design, variable) and not _has_every_level(design, term, variable):
            own[variable] = np.column_stack([-np.ones(len(parts)), own[variable]])
    numbers = {variable for variable in term.term if not is_category(design, variable)}
    rows = np.zeros((len(term.columns), design.width))
    for other in estimated_terms(fit.model):
        if {v for v in other.term if not is_category(design, v)} != numbers:
            continue
        sizes = dict(zip(other.term, map(len, other.choices), strict=True))
        factors = []
        for variable in sorted({*own, *sizes}, key=design.formula.variables.index, reverse=True):
            if variable not in sizes:
                factors.append(own[variable].sum(axis=1, keepdims=True))
            elif variable in own:
                factors.append(own[variable][:, -sizes[variable] :])
            else:
                share = 1 / len(design.levels_of(variable) or ())
                factors.append(np.full((1, sizes[variable]), share))
        rows[:, other.columns.start : other.columns.stop] = reduce(np.kron, factors)
    return rows
