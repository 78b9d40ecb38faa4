"""Keeping saved questions in step with renamed columns and levels."""

import re
from collections.abc import Mapping
from functools import partial

from msgspec.structs import replace

from linreg_gui.errors import FormulaError
from linreg_gui.model.formula.expression import Name, source, substitute
from linreg_gui.model.formula.expression_parser import parse_expression
from linreg_gui.model.formula.statements import with_names_changed
from linreg_gui.stats.questions.question import Hypothesis, Question

_PREDICTORS = ("predictor", "along")  # the fields, in any question, that name one


def predictor_renamed(text: str, old: str, new: str) -> str:
    try:
        return source(substitute(parse_expression(text), Name(old), Name(new)))
    except FormulaError:
        return text


def coefficient_renamed(name: str, old: str, new: str) -> str:
    """Rename a column within the name of a coefficient or a term."""
    column = rf"(?<![\w.]){re.escape(old)}(?![\w.(])"
    return re.sub(rf"({column})|\[[^\]]*\]", lambda found: new if found[1] else found[0], name)


def with_column_renamed(question: Question, old: str, new: str) -> Question:
    predictor = partial(predictor_renamed, old=old, new=new)
    coefficient = partial(coefficient_renamed, old=old, new=new)

    if isinstance(question, Hypothesis):
        return Hypothesis(with_names_changed(question.text, coefficient, old))
    changes: dict[str, object] = {
        field: predictor(getattr(question, field))
        for field in _PREDICTORS
        if getattr(question, field, "")
    }
    if at := getattr(question, "at", ()):
        changes["at"] = tuple(replace(item, predictor=predictor(item.predictor)) for item in at)
    return replace(question, **changes)


def with_levels_renamed(question: Question, column: str, renamed: Mapping[str, str]) -> Question:
    def coefficient(name: str) -> str:
        before = rf"((?<![\w.]){re.escape(column)}\)?)"
        return re.sub(
            rf"{before}\[(.*?)\](?=:|$)", lambda m: f"{m[1]}[{renamed.get(m[2], m[2])}]", name
        )

    if isinstance(question, Hypothesis):
        return Hypothesis(with_names_changed(question.text, coefficient, column))
    if not (at := getattr(question, "at", ())):
        return question
    followed = (
        replace(item, values=tuple(dict.fromkeys(renamed.get(text, text) for text in item.values)))
        if item.predictor == source(Name(column))
        else item
        for item in at
    )
    return replace(question, at=tuple(followed))
