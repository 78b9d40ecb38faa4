"""A model's response and terms, and the edits that ticks and remedies make to them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from linreg_gui.model.formula.expression import (
    Expr,
    Name,
    columns_in,
    is_operation,
    label,
    quoted,
    source,
    substitute,
)

Term = tuple[Expr, ...]  # the variables that are multiplied; one, unless it is an interaction
MAX_ABSORBED = 3


class Formula:
    """A response and its terms. It is immutable, and equal to another with the same text.

    Terms stay in the order given. Within a term, variables are in order of first appearance.
    Absorbed effects stand after a bar. They are not among the variables, and imply an intercept.
    """

    def __init__(
        self,
        response: Expr,
        terms: Iterable[Term] = (),
        intercept: bool = True,
        absorbed: Iterable[Expr] = (),
    ) -> None:
        place: dict[Expr, int] = {}
        distinct: dict[Term, None] = {}
        self.absorbed = tuple(dict.fromkeys(absorbed))
        for term in terms:
            if len(term) == 1 and term[0] in self.absorbed:  # as a dot would bring it in
                continue
            for variable in term:
                place.setdefault(variable, len(place))
            ordered = term if len(term) == 1 else tuple(sorted(set(term), key=place.__getitem__))
            distinct[ordered] = None
        self.response = response
        self.terms = tuple(distinct)
        self.variables = tuple(place)
        self.intercept = intercept or bool(self.absorbed)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return f"Formula({self.text!r})"

    @cached_property
    def text(self) -> str:
        right = " + ".join(":".join(map(_variable_source, term)) for term in self.terms)
        if not self.intercept:
            right = f"{right} - 1" if right else "0"
        bar = " | " + " + ".join(map(_variable_source, self.absorbed)) if self.absorbed else ""
        return f"{_variable_source(self.response)} ~ {right or 1}{bar}"

    @property
    def shows_intercept(self) -> bool:
        """Whether the intercept is among the coefficients. Absorbed effects take its place."""
        return self.intercept and not self.absorbed

    @property
    def inputs(self) -> tuple[Expr, ...]:
        """The variables and the absorbed effects: all that a prediction needs."""
        return self.variables + self.absorbed

    @cached_property
    def predictors(self) -> tuple[str, ...]:
        """The columns that the right side uses."""
        names = (name for variable in self.inputs for name in columns_in(variable))
        return tuple(dict.fromkeys(names))

    def with_response(self, response: Expr) -> Formula:
        return Formula(response, self.terms, self.intercept, self.absorbed)

    def with_intercept(self, intercept: bool) -> Formula:
        return Formula(self.response, self.terms, intercept, self.absorbed)

    def with_terms(self, terms: Iterable[Term]) -> Formula:
        return Formula(self.response, terms, self.intercept, self.absorbed)

    def with_absorbed(self, absorbed: Iterable[Expr]) -> Formula:
        return Formula(self.response, self.terms, self.intercept, absorbed)

    def adding(self, *terms: Term) -> Formula:
        return self.with_terms(self.terms + terms)

    def without_columns(self, names: Iterable[str]) -> Formula:
        """Remove every term and absorbed effect that uses one of the columns."""
        gone = set(names)
        terms = (term for term in self.terms if gone.isdisjoint(term_columns(term)))
        absorbed = (effect for effect in self.absorbed if gone.isdisjoint(columns_in(effect)))
        return self.with_terms(terms).with_absorbed(absorbed)

    def replacing(self, old: Expr, new: Expr) -> Formula:
        """Put `new` wherever `old` stands in a term, also inside a function."""
        return self.with_terms(
            tuple(substitute(variable, old, new) for variable in term) for term in self.terms
        )


def term_name(term: Term) -> str:
    return ":".join(map(label, term))


def term_columns(term: Term) -> tuple[str, ...]:
    if len(term) == 1:
        return columns_in(term[0])
    return tuple(dict.fromkeys(name for variable in term for name in columns_in(variable)))


def _variable_source(variable: Expr) -> str:
    if isinstance(variable, Name):  # the common case, and there may be tens of thousands
        return quoted(variable.name)
    return f"I({source(variable)})" if is_operation(variable) else source(variable)
