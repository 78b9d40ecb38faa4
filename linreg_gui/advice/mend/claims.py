"""What a fit says about each predictor, in terms that compare across transforms."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.arrays import Ints
from linreg_gui.data.dataset import Kind
from linreg_gui.model.formula.expression import Call, Expr, Name, columns_in
from linreg_gui.model.formula.formula import term_columns
from linreg_gui.model.terms.variables import basis_of, is_season, looks_back
from linreg_gui.stats.inference.wald import joint_p_value
from linreg_gui.stats.result import Fit

_SAMPLE = 2000


@dataclass(frozen=True)
class Claim:
    """The test of all the terms in which a column appears."""

    p: float  # NaN if there is none
    is_significant: bool
    coefficient: str = ""  # its name, if there is only one; and then:
    estimate: float = np.nan
    direction: int = 0  # of the response's column, as the predictor's column rises


def claims(fit: Fit) -> dict[str, Claim]:
    """Give the claim about each column that has coefficients. Seasons count apart from a trend."""
    model, own = fit.model, columns_in(fit.spec.formula.response)
    dropped = {each.column for each in model.dropped}
    columns: dict[str, list[int]] = {}
    variables: dict[str, tuple[Expr, ...]] = {}
    for term in model.design.terms:
        names = (term.name,) if any(map(is_season, term.term)) else term_columns(term.term)
        for name in (name for name in names if name not in own):
            columns.setdefault(name, []).extend(k for k in term.columns if k not in dropped)
            variables[name] = term.term
    return {name: _claim(fit, np.array(at), variables[name]) for name, at in columns.items() if at}


def _claim(fit: Fit, columns: Ints, term: tuple[Expr, ...]) -> Claim:
    model, p = fit.model, joint_p_value(fit.model, columns)
    is_significant = bool(p < 1 - model.spec.level)
    if len(columns) > 1:
        return Claim(p, is_significant)
    estimate = float(model.estimates[columns[0]])
    directions = [_direction(fit, each) for each in (*term, fit.spec.formula.response)]
    direction = int(np.sign(estimate) * np.prod(directions))
    return Claim(p, is_significant, model.design.names[columns[0]], estimate, direction)


def _direction(fit: Fit, variable: Expr) -> int:
    """Give 1 if a variable rises with its column, −1 if it falls, and otherwise 0."""
    while isinstance(variable, Call) and looks_back(variable):
        variable = variable.arguments[0]
    if basis_of(variable):
        return 0
    evaluator, names = fit.problem.evaluator, columns_in(variable)
    if isinstance(variable, Name) or evaluator.column(variable).kind is Kind.CATEGORY:
        return 1
    if len(names) != 1:
        return 0
    rows = fit.problem.sample.rows[:: fit.n // _SAMPLE + 1]
    order = np.argsort(evaluator.column(Name(names[0])).values[rows])
    steps = np.diff(evaluator.numbers(variable)[rows][order])
    return int((steps >= 0).all()) - int((steps <= 0).all())
