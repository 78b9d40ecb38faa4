"""The questions that suit a model: one for each predictor, and the ways to vary it."""

from typing import NamedTuple

from msgspec.structs import replace

from linreg_gui.errors import LinregError
from linreg_gui.model.design import Design
from linreg_gui.model.formula.expression import Expr
from linreg_gui.stats.questions.predictors import (
    find_focus,
    foci,
    is_category,
    is_straight,
    name_of,
    partners,
    text_of,
)
from linreg_gui.stats.questions.question import (
    At,
    Importance,
    Means,
    Pairs,
    Question,
    Regions,
    Slope,
)

_MAX_PARTNER_LEVELS = 12  # with more, the first answer is averaged over them
_MAX_PARTNERS = 40


class Option(NamedTuple):
    text: str
    question: Question


def topics(design: Design) -> dict[str, Expr]:
    """Name each predictor that there is to ask about."""
    return {name_of(focus): focus for focus in foci(design)}


def first_question(design: Design, focus: Expr) -> Question:
    """Ask for a category's means or a number's slope, at values of what it interacts with."""
    others = partners(design, focus)
    few = [x for x in others if len(design.levels_of(x) or ()) <= _MAX_PARTNER_LEVELS]
    at = (At(text_of(few[0])),) if few else ()
    return (Means if is_category(design, focus) else Slope)(text_of(focus), at)


def subject(design: Design, question: Question) -> Expr | None:
    """Find the predictor that a question is about, if the model can still answer for it."""
    if not isinstance(question, Means | Pairs | Slope | Regions):
        return None
    wants_levels = isinstance(question, Means | Pairs)
    try:
        focus = find_focus(design, question.predictor, wants_levels)
    except LinregError:
        return None
    suits = isinstance(question, Regions) or is_category(design, focus) == wants_levels
    return focus if suits else None


def views(design: Design, question: Question) -> list[Option]:
    """List the other kinds of answer about the same thing, which keep its values where they can."""
    if isinstance(question, Importance):
        return [Option("Type II", Importance(2)), Option("Type III", Importance(3))]
    if (focus := subject(design, question)) is None:
        return []
    name, levels = text_of(focus), design.levels_of(focus)
    at = getattr(question, "at", getattr(first_question(design, focus), "at", ()))
    found = [Option("Slope", Slope(name, at))]
    if levels is not None:
        found = [Option("Means", Means(name, at)), Option("Differences", Pairs(name, at))]
    numbers = [text_of(x) for x in _conditions(design, focus) if not is_category(design, x)]
    if numbers and (levels is None or len(levels) == 2):
        along = next((item.predictor for item in at if item.predictor in numbers), numbers[0])
        found.append(Option("Johnson-Neyman", Regions(name, along)))
    return [Option(t, question if type(q) is type(question) else q) for t, q in found]


def conditions(design: Design, question: Question) -> list[Option]:
    """List the same question at, or along, each thing that its answer depends on."""
    focus = subject(design, question)
    if focus is None or not isinstance(question, Means | Pairs | Slope | Regions):
        return []
    others = _conditions(design, focus)
    if isinstance(question, Regions):
        numbers = (x for x in others if not is_category(design, x))
        return [Option(f"Along {name_of(x)}", replace(question, along=text_of(x))) for x in numbers]
    found = [Option("On average", replace(question, at=()))]
    crossed = [others[:2]] if len(others) > 1 and focus not in others[:2] else []
    for group in [*([x] for x in others), *crossed]:
        at = tuple(At(text_of(x)) for x in group)
        is_present = [item.predictor for item in at] == [item.predictor for item in question.at]
        text = "By " + " and ".join(map(name_of, group))
        found.append(Option(text, question if is_present else replace(question, at=at)))
    return found if others else []


def typed_values(design: Design, question: Question) -> At | None:
    """Return the one number that a question is asked at, whose values can be typed."""
    if not isinstance(question, Means | Pairs | Slope) or len(question.at) != 1:
        return None
    numbers = (x for x in foci(design) if not is_category(design, x))
    return question.at[0] if question.at[0].predictor in map(text_of, numbers) else None


def _conditions(design: Design, focus: Expr) -> list[Expr]:
    is_curved = not is_category(design, focus) and not is_straight(design, focus)
    return partners(design, focus)[:_MAX_PARTNERS] + ([focus] if is_curved else [])
