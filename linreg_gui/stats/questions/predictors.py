"""What a question can be about. A focus is a column, or a variable that is read as a whole."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Kind, date_text, matching_name, number_text
from linreg_gui.errors import LinregError
from linreg_gui.model.design import Design, TermColumns
from linreg_gui.model.formula.expression import Expr, label, source
from linreg_gui.model.terms.inverse import is_linear
from linreg_gui.model.terms.variables import inputs_of, without_basis, without_factor
from linreg_gui.stats.result import Fit, Model
from linreg_gui.words import few, quoted

Values = NDArray[Any]  # numbers, or places among a category's levels
Settings = Mapping[Expr, Values]  # for each focus, its value in every setting


def estimated_terms(model: Model) -> list[TermColumns]:
    """List the terms that have a coefficient left."""
    dropped = {gone.column for gone in model.dropped}
    return [term for term in model.design.terms if not dropped.issuperset(term.columns)]


def focus_of(design: Design, variable: Expr) -> Expr:
    """Find what a variable is plotted against: the column under a transform, if it has just one."""
    if design.levels_of(variable) is not None:
        return variable
    inputs = inputs_of(variable)
    if len(inputs) == 1 and design.kinds[label(inputs[0])] is not Kind.CATEGORY:
        return inputs[0]
    return without_basis(variable)


def foci(design: Design) -> list[Expr]:
    """List the focus of every variable, in the formula's order."""
    return list(dict.fromkeys(focus_of(design, v) for v in design.formula.variables))


def partners(design: Design, focus: Expr) -> list[Expr]:
    """List the foci that share a term with this one, so that its effect depends on them."""
    found: dict[Expr, None] = {}
    for term in design.formula.terms:
        together = [focus_of(design, variable) for variable in term]
        if focus in together:
            found |= dict.fromkeys(together)
    return [other for other in found if other != focus]


def name_of(focus: Expr) -> str:
    """Name a focus for people: Diet for factor(Diet)."""
    return label(without_factor(focus))


def text_of(focus: Expr) -> str:
    """Name a focus as a saved question does, in text that parses."""
    return source(without_factor(focus))


def find_focus(design: Design, name: str, category: bool | None = None) -> Expr:
    """Find the focus of a name. Where it is both a number and a category, `category` chooses."""
    inputs = (name for variable in design.formula.variables for name in inputs_of(variable))
    numbers = [x for x in inputs if design.kinds[label(x)] is not Kind.CATEGORY]
    known = [*foci(design), *numbers]
    wanted = matching_name(name, {name_of(focus) for focus in known})
    matches = [x for x in known if wanted in (name_of(x), text_of(x), label(x), source(x))]
    if not matches:
        names = few([name_of(focus) for focus in foci(design)], 8)
        listing = f" Its predictors are {names}." if names else ""
        raise LinregError(f"The model has no predictor “{name}”.{listing}")
    return min(matches, key=lambda focus: is_category(design, focus) != bool(category))


def is_category(design: Design, focus: Expr) -> bool:
    return design.levels_of(focus) is not None


def is_straight(design: Design, focus: Expr) -> bool:
    """Tell whether a number enters only as itself, shifted or scaled, so that it has one slope."""
    uses = (v for v in design.formula.variables if focus in (focus_of(design, v), *inputs_of(v)))
    return all(variable == focus or is_linear(variable) for variable in uses)


def is_date(design: Design, focus: Expr) -> bool:
    return design.kinds.get(label(focus)) is Kind.DATE


def observed(fit: Fit, focus: Expr) -> Values:
    """Evaluate a focus on the rows used, in the form that Settings take."""
    problem = fit.problem
    if not is_category(problem.design, focus):
        return problem.used(problem.evaluator.numbers(focus))
    return problem.used(problem.design.codes(focus, problem.evaluator))


def extent(fit: Fit, focus: Expr) -> tuple[float, float]:
    """Find a number's least and greatest value on the rows used."""
    return fit.memo(_extent, focus)


def commonest(fit: Fit, focus: Expr, most: int) -> tuple[Ints, Floats]:
    """Find the places of a category's commonest levels, in order, and the cases that each has."""
    counts = fit.memo(_cases_by_level, focus)
    places = np.sort(np.argsort(-counts, kind="stable")[:most])
    return places, counts[places]


def usual_values(fit: Fit, focus: Expr) -> Values:
    """Choose every level, or a number's mean and 1 SD either side, kept within its range.

    A number that has only two values takes those.
    """
    if (levels := fit.model.design.levels_of(focus)) is not None:
        return np.arange(len(levels))
    return fit.memo(_around_the_mean, focus)


def read_values(design: Design, focus: Expr, texts: tuple[str, ...]) -> Values:
    """Read typed values: levels, dates or numbers."""
    name = name_of(focus)
    if (levels := design.levels_of(focus)) is None:
        return np.array([_read_number(name, text, is_date(design, focus)) for text in texts])
    places = {level: place for place, level in enumerate(levels)}
    spelled = [matching_name(text, places) for text in texts]
    if unknown := [text for text in spelled if text not in places]:
        raise LinregError(
            f"{name} has no level {quoted(unknown[:1])} in the rows used. "
            f"It has {quoted(levels, 8)}."
        )
    return np.array([places[text] for text in spelled])


def value_text(design: Design, focus: Expr, value: float, digits: int = 6) -> str:
    """Write one of a focus's values: a level, a date, or a number with at least one decimal."""
    if (levels := design.levels_of(focus)) is not None:
        return levels[int(value)]
    if is_date(design, focus):
        return date_text(value)
    return number_text(float(f"{value:.{max(digits, len(f'{value:.0f}') + 1)}g}"))


def _read_number(name: str, text: str, dated: bool) -> float:
    try:
        if dated:
            days = np.datetime64(text.strip(), "ms") - np.datetime64(0, "ms")
            value = float(days / np.timedelta64(1, "D"))
        else:
            value = float(text.replace("−", "-").replace(",", "."))
    except ValueError:
        value = np.nan
    if not np.isfinite(value):
        kind = "a date, as in 2024-03-31" if dated else "a number"
        raise LinregError(f"A value of {name} must be {kind}, and “{text}” is not.")
    return value


def _cases_by_level(fit: Fit, focus: Expr) -> Floats:
    return np.bincount(observed(fit, focus), fit.problem.counts).astype(float)


def _extent(fit: Fit, focus: Expr) -> tuple[float, float]:
    values = observed(fit, focus)
    return float(values.min()), float(values.max())


def _around_the_mean(fit: Fit, focus: Expr) -> Floats:
    values, counts, (low, high) = observed(fit, focus), fit.problem.counts, extent(fit, focus)
    if not ((values > low) & (values < high)).any():
        return np.unique([low, high])
    mean = np.average(values, weights=counts)
    variance = np.average((values - mean) ** 2, weights=counts) * fit.cases / (fit.cases - 1)
    around: Floats = np.clip(mean + np.sqrt(variance) * np.array([-1, 0, 1]), low, high)
    return np.round(around) if is_date(fit.model.design, focus) and high - low > 30 else around
