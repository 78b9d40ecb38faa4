"""Names for coefficients side by side, alike only where their reference levels are alike too."""

from collections import defaultdict
from collections.abc import Sequence

from linreg_gui.model.design import Design, TermColumns
from linreg_gui.model.formula.expression import Expr, columns_in, label

References = dict[Expr, str]  # the reference level of each category


def line_names(designs: Sequence[Design]) -> list[list[str]]:
    """Name each design's columns, adding the reference levels on which the designs disagree.

    So “g[b] (vs a)” stands apart from “g[b] (vs c)”, and “Intercept (g = a)” from that at c.
    """
    disputed = _disputed_columns(designs)
    return [_names(design, disputed) for design in designs]


def _disputed_columns(designs: Sequence[Design]) -> set[str]:
    """Find the table's columns that two designs code from different levels, or one from none."""
    codings: dict[str, set[frozenset[str]]] = defaultdict(set)
    for design in designs:
        levels: dict[str, set[str]] = defaultdict(set)
        for term in design.terms:
            references = _references(design, term)
            for variable in filter(design.levels_of, term.term):
                for column in columns_in(variable):
                    levels[column].add(references.get(variable, ""))
        for column, found in levels.items():
            codings[column].add(frozenset(found))
    return {column for column, found in codings.items() if len(found) > 1}


def _references(design: Design, term: TermColumns) -> References:
    """Give the level that each of a term's categories leaves out, for those that leave one out."""
    return {
        variable: levels[0]
        for variable, parts in zip(term.term, term.choices, strict=True)
        if (levels := design.levels_of(variable)) and len(parts) < len(levels)
    }


def _names(design: Design, disputed: set[str]) -> list[str]:
    def in_dispute(references: References) -> References:
        return {
            variable: level
            for variable, level in references.items()
            if disputed.intersection(columns_in(variable))
        }

    # A term's coefficient is its effect at the reference of each category that it is crossed with.
    held_at: dict[frozenset[Expr], References] = defaultdict(dict)
    for term in design.terms:
        for variable, level in in_dispute(_references(design, term)).items():
            held_at[frozenset(term.term) - {variable}][variable] = level
    names = list(design.names)
    if design.formula.intercept:
        names[0] += _qualifier({}, held_at[frozenset()])
    for term in design.terms:
        against, variables = _references(design, term), frozenset(term.term)
        # A category with all its levels stands in for the term without it, such as the intercept.
        whole = set(filter(design.levels_of, variables)) - against.keys()
        held = held_at[variables - whole] | held_at[variables]
        qualifier = _qualifier(in_dispute(against), held)
        for column in term.columns:
            names[column] += qualifier
    return names


def _qualifier(against: References, held: References) -> str:
    phrases = [f"vs {' and '.join(against.values())}"] if against else []
    phrases += sorted(f"{label(variable)} = {level}" for variable, level in held.items())
    return f" ({', '.join(phrases)})" if phrases else ""
