"""What must be said beside any answer: how it was averaged, its errors, and why it has gaps."""

import numpy as np

from linreg_gui.model.formula.expression import Expr
from linreg_gui.present import format as show
from linreg_gui.present.standard_errors import errors_used, withheld_intervals
from linreg_gui.stats.questions.answers import Answers
from linreg_gui.stats.questions.ask import Reply
from linreg_gui.stats.questions.predictors import (
    Values,
    extent,
    is_category,
    name_of,
    usual_values,
    value_text,
)
from linreg_gui.stats.result import Fit
from linreg_gui.words import few, listed

_UNDEFINED = "A term has no value or no finite slope there, as log(x) and sqrt(x) have none at 0."


def averaged(fit: Fit, shown: int) -> str:
    more = len(fit.model.design.kinds) > shown
    return ", averaged over the other predictors" if more else ""


def value_names(fit: Fit, focus: Expr, values: Values) -> list[str]:
    """Write the values asked for, and say which are a number's mean and 1 SD either side."""
    design = fit.model.design
    texts = [value_text(design, focus, value, 4) for value in values]
    if is_category(design, focus) or len(usual := usual_values(fit, focus)) != 3:
        return texts
    if set(values.tolist()) != set(usual.tolist()):
        return texts
    marks = dict(zip(usual.tolist(), ("−1 SD", "mean", "+1 SD"), strict=True))
    marks |= dict(zip(extent(fit, focus), ("least", "greatest"), strict=True))
    return [f"{text} ({marks[value]})" for text, value in zip(texts, values.tolist(), strict=True)]


def place_text(fit: Fit, reply: Reply, place: int) -> str:
    """Say where one set of answers was asked for: “sex = F and age = 30”."""
    design = fit.model.design
    return listed(
        [f"{name_of(x)} = {value_text(design, x, at[place], 4)}" for x, at in reply.at.items()]
    )


def errors_note(fit: Fit) -> str:
    if fit.model.covariance is None:
        return "This fit has no standard errors, so there are no intervals or tests."
    return f"{errors_used(fit)}."


def interval_note(fit: Fit) -> str:
    if fit.model.covariance is None:
        return "This fit has no intervals."
    said = f"Intervals: {show.level(fit.spec.level)} confidence. {errors_used(fit)}."
    return f"{said} {withheld_intervals(fit.model)}".rstrip()


def caveats(fit: Fit, found: Answers) -> list[str]:
    """Give the reason for each kind of gap among some answers."""
    absent, said = np.isnan(found.estimate), []
    if found.undefined.any():
        said.append(f"{_opening(found.undefined.all())} {_UNDEFINED}")
    if (unknown := absent & ~found.undefined).any():
        said.append(f"{_opening(unknown.all())} {not_estimable(fit)}")
    if (np.isnan(found.std_error) & ~absent).any():
        said.append(withheld_intervals(fit.model))
    return list(filter(None, said))


def not_estimable(fit: Fit) -> str:
    names = few([fit.model.design.names[gone.column] for gone in fit.model.dropped], 3)
    return (
        "It rests on a combination that no row has, or on columns that always move together "
        f"(the fit has no estimate for {names})."
    )


def _opening(whole: bool | np.bool_) -> str:
    return "This cannot be estimated." if whole else "A dash marks what cannot be estimated."


def whisker_note(fit: Fit) -> str:
    """Say how to read estimates that are drawn with their intervals about a line at 0."""
    if fit.model.covariance is None:
        return interval_note(fit)
    return f"A line that crosses 0 leaves the direction open. {interval_note(fit)}"
