"""The upper part of a table of models: the coefficients that share each line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from linreg_gui.model.design import Part, TermColumns
from linreg_gui.model.formula.expression import Expr
from linreg_gui.model.terms.variables import base_of, is_smooth
from linreg_gui.present.compare.line_names import line_names
from linreg_gui.present.publish.names import Names
from linreg_gui.stats.inference.anova import term_tests
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.inference.standardised import standardised
from linreg_gui.stats.result import Fit

INTERCEPT = "Intercept"


class Estimate(NamedTuple):
    kind: Literal["number", "curve", "reference", "omitted"]
    value: float = np.nan
    std_error: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan  # for a curve, that of the whole
    beta: float = np.nan


@dataclass
class TermLines:
    name: str  # as `TableStyle.hidden` has it
    title: str
    order: int  # the number of variables in it
    is_category: bool = False  # its lines are levels, which stand under its title
    lines: dict[str, dict[int, Estimate]] = field(default_factory=dict)  # by label, then by model

    def is_in(self, model: int) -> bool:
        return any(model in line for line in self.lines.values())


def term_lines(fits: Sequence[Fit], names: Names) -> list[TermLines]:
    """Gather the models' estimates by term: the intercept, main effects, and then interactions."""
    terms: dict[frozenset[Expr], TermLines] = {}
    qualified = line_names([fit.model.design for fit in fits])
    written: dict[frozenset[Part], str] = {}  # so that a:b and b:a share a line
    for model, fit in enumerate(fits):
        design, estimates = fit.model.design, _estimates(fit)
        # What a line's name adds where the models disagree on a reference level.
        asides = [
            own.removeprefix(n) for own, n in zip(qualified[model], design.names, strict=True)
        ]
        if design.formula.intercept and not design.formula.absorbed:
            own = terms.setdefault(frozenset(), TermLines(INTERCEPT, INTERCEPT, 0))
            own.lines.setdefault(INTERCEPT + asides[0], {})[model] = estimates[0]
        for term in (term for term in design.terms if term.columns):
            levels = design.levels_of(term.term[0]) if len(term.term) == 1 else None
            new = TermLines(term.name, names.term(term.term), len(term.term), levels is not None)
            own = terms.setdefault(frozenset(term.term), new)
            if any(map(is_smooth, term.term)):
                own.lines.setdefault(own.title, {})[model] = _curve(fit, term, estimates)
                continue
            for line, estimate in _reference(levels, term):
                own.lines.setdefault(line, {})[model] = estimate
            for column in term.columns:
                parts = design.parts[column]
                line = written.setdefault(frozenset(parts), names.coefficient(parts))
                line = str(parts[0].level) if own.is_category else line
                own.lines.setdefault(line + asides[column], {})[model] = estimates[column]
    return _told_apart(_in_order(terms))


def _in_order(terms: dict[frozenset[Expr], TermLines]) -> list[TermLines]:
    """Put main effects before interactions, and a power after the first term of its base."""
    bases = {key: frozenset(base_of(variable)[0] for variable in key) for key in terms}
    places = {base: at for at, base in enumerate(dict.fromkeys(bases.values()))}
    return [terms[key] for key in sorted(terms, key=lambda key: (len(key), places[bases[key]]))]


def _estimates(fit: Fit) -> list[Estimate]:
    """Give each design column's estimate."""
    found, estimates = coefficients(fit.model), [Estimate("omitted")] * fit.model.design.width
    columns = np.array([found.estimate, found.std_error, found.low, found.high, found.p])
    if fit.model.perfect:  # its errors are rounding
        columns[1:] = np.nan
    betas = standardised(fit).tolist()
    for column, values in zip(found.columns, columns.T.tolist(), strict=True):
        estimates[column] = Estimate("number", *values)._replace(beta=betas[column])
    return estimates


def _reference(levels: tuple[str, ...] | None, term: TermColumns) -> Iterator[tuple[str, Estimate]]:
    if levels is not None and len(term.columns) < len(levels):
        yield levels[0], Estimate("reference")


def _curve(fit: Fit, term: TermColumns, estimates: list[Estimate]) -> Estimate:
    if all(estimates[column].kind == "omitted" for column in term.columns):
        return Estimate("omitted")
    tests = {test.name: test.p for test in fit.memo(term_tests)}
    return Estimate("curve", p=tests.get(term.name, np.nan))


def _told_apart(terms: list[TermLines]) -> list[TermLines]:
    """Fall back on the formula's own names for terms that would read alike, as x and factor(x)."""
    seen: set[str] = set()
    for term in terms:
        if term.title in seen:
            term.lines = {
                term.name if line == term.title else line: own for line, own in term.lines.items()
            }
            term.title = term.name
        seen.add(term.title)
    return terms
