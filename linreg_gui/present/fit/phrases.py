"""The phrases of a reading: a step in a predictor, a change in the response, a baseline."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from linreg_gui.data.dataset import Kind, date_text
from linreg_gui.model.design import Part, variable_values
from linreg_gui.model.formula.expression import (
    ROW,
    Call,
    Expr,
    Name,
    Number,
    call,
    columns_in,
    label,
)
from linreg_gui.model.terms.bases import knots_of
from linreg_gui.model.terms.inverse import invert, is_linear
from linreg_gui.model.terms.spline import Spline
from linreg_gui.model.terms.variables import (
    basis_of,
    is_smooth,
    is_truth,
    logarithm,
    without_factor,
)
from linreg_gui.present import format as show
from linreg_gui.present.centre import centre_of, is_quantile, original_centre
from linreg_gui.stats.result import Fit


class Step(NamedTuple):
    """A change in a predictor, which moves its design column by `size`."""

    words: str  # “each extra unit of x”, or “for type = prof”
    size: float = 1
    against: str = ""  # “for bc”, if the step is from one group to another


class Change(NamedTuple):
    """A change in `name` by `amount`: “3.7” or “4.2%”."""

    name: str
    amount: str
    up: bool
    relative: bool = False
    size: float = math.nan  # the amount with every digit

    @property
    def moved(self) -> str:
        return f"a {'rise' if self.up else 'fall'} of {self.amount}"

    @property
    def compared(self) -> str:
        return f"{self.amount} {'higher' if self.up else 'lower'}"


def change(fit: Fit, difference: float) -> Change:
    """Put a difference in the formula's left side in the plainest terms that hold."""
    response = fit.spec.formula.response
    if (log := logarithm(response)) and abs(difference * log[1]) < 20:
        share = math.expm1(difference * log[1])
        digits = 3 if share > -0.999 else 10  # a fall is never the whole 100%
        amount = f"{show.brief(abs(share) * 100, digits)}%"
        return Change(_subject(fit, label(log[0])), amount, share > 0, True, abs(share) * 100)
    name, unit = label(response), ""
    if is_linear(response):
        name = columns_in(response)[0]
        difference *= _units_in_one(response, fit.model.design.learned)
        unit = " days" if fit.problem.dataset[name].kind is Kind.DATE else ""
    size = abs(difference)
    return Change(_subject(fit, name), show.brief(size) + unit, difference > 0, size=size)


def _subject(fit: Fit, name: str) -> str:
    """Name the response, or the quantile of it that was fitted."""
    if not is_quantile(fit.model):
        return name
    is_turned_back = name != label(fit.spec.formula.response)
    return f"the {(original_centre if is_turned_back else centre_of)(fit.model)} of {name}"


def prediction(fit: Fit, value: float) -> str:
    """Phrase a prediction: “a typical price of 120”."""
    response, learned = fit.spec.formula.response, fit.model.design.learned
    if is_linear(response):
        name = columns_in(response)[0]
        return (
            f"{_subject(fit, name)} = {_value_text(fit, name, _undone(response, value, learned))}"
        )
    if (log := logarithm(response)) and abs(value * log[1]) < 50:
        name, size = label(log[0]), show.brief(math.exp(value * log[1]), 4)
        if is_quantile(fit.model):
            return f"{_subject(fit, name)} = {size}"
        return f"a typical {name} of {size}"
    return f"{_subject(fit, label(response))} = {show.brief(value, 4)}"


def step(fit: Fit, part: Part) -> Step:
    variable, name = part.variable, label(part.variable)
    if part.level is not None:
        reference = (fit.model.design.levels_of(variable) or ("",))[0]
        words = level_words(variable, part.level)
        if is_truth(without_factor(variable)):
            return Step(f"where {words}", 1, "elsewhere")
        return Step(f"for {words}", 1, f"for {reference}")
    if is_truth(variable):
        return Step(f"where {name}", 1, "elsewhere")
    if variable == ROW:
        return Step("each later row")
    if log := logarithm(variable):
        if log[1] == math.log(2):
            return Step(f"each doubling of {label(log[0])}")
        percent = 1 if logarithm(fit.spec.formula.response) else 10
        return Step(f"each {percent}% more {label(log[0])}", math.log1p(percent / 100) / log[1])
    if is_linear(variable):
        return _linear_step(fit, variable)
    return _plain_step(name, float(np.ptp(_values(fit, variable))), 1)


def course(fit: Fit, x: Expr, spline: Spline, ends: tuple[float, float]) -> str:
    """Describe a smooth curve by where it is lowest and highest, between two values of x."""
    knots = spline.knots.clip(*ends)
    grid = np.unique(np.linspace(knots[:-1], knots[1:], 101))
    heights = spline(grid)
    low, high = int(heights.argmin()), int(heights.argmax())
    span = change(fit, heights[high] - heights[low])
    if low == high:
        return f"{span.name} does not change with {label(x)}"

    def near(place: int) -> str:
        at_end = place in (0, len(grid) - 1)
        digits = 1 - math.floor(math.log10(grid[-1] - grid[0]) - 0.3)
        value = grid[place] if at_end else round(grid[place], digits)
        return f"{'at' if at_end else 'near'} {position(fit, x, value)}"

    if not span.up:  # the response is a falling function of its column
        low, high, span = high, low, span._replace(up=True)
    return (
        f"along a smooth curve, {span.name} is lowest {near(low)} and highest {near(high)}, "
        f"where it is {span.compared}"
    )


def level_words(variable: Expr, level: str) -> str:
    inner = without_factor(variable)
    if is_truth(inner):
        return f"{label(inner)} is false" if level == "0" else label(inner)
    return f"{label(inner)} = {level}"


def where_zero(fit: Fit, variable: Expr) -> str:
    """Say where a variable is 0: “x is 1” for log(x), “x is at its mean (12.3)” for center(x)."""
    learned = fit.model.design.learned
    match variable:
        case Call(_, (inner, _)) if is_smooth(variable):
            lowest = knots_of(variable, learned)[0]
            return position(fit, inner, lowest).replace(" = ", " is ", 1)
        case Call(function, (inner, Number(power))) if power > 0 and (
            function == "^" or basis_of(variable)
        ):
            return where_zero(fit, inner)
        case Call("center" | "scale", (inner,)):
            mean = fit.problem.evaluator.numbers(call("mean", inner))[0]
            return f"{label(inner)} is at its mean ({_value_text(fit, label(inner), mean)})"
        case _ if is_truth(variable):
            return level_words(variable, "0")
    if math.isfinite(value := _undone(variable, 0, learned)):
        name = columns_in(variable)[0]
        return f"{name} is {_value_text(fit, name, value)}"
    return f"{label(variable)} is 0"


def position(fit: Fit, variable: Expr, value: float) -> str:
    """Phrase a value as “x = 12.3”, in the column's own units if the variable can be undone."""
    raw = _undone(variable, value, fit.model.design.learned)
    name = columns_in(variable)[0] if math.isfinite(raw) else label(variable)
    return f"{name} = {_value_text(fit, name, raw if math.isfinite(raw) else value)}"


def reaches(fit: Fit, variable: Expr, value: float) -> bool:
    """Tell whether the value lies within the variable's range on the rows used."""
    match variable:
        case Call("^", (inner, Number(power))) if power > 0 and value == 0:
            return reaches(fit, inner, 0)
        case _ if is_smooth(variable):  # it is 0 at its lowest knot
            return True
    values = _values(fit, variable)
    return bool(values.min() <= value <= values.max())


def _linear_step(fit: Fit, variable: Expr) -> Step:
    name = columns_in(variable)[0]
    units = _units_in_one(variable, fit.model.design.learned)
    is_date = fit.problem.dataset[name].kind is Kind.DATE
    if variable == call("scale", Name(name)):
        return Step(f"each extra SD ({show.brief(units)}{' days' if is_date else ''}) of {name}")
    values = _values(fit, Name(name))
    low, high = values.min(), values.max()
    if is_date:
        word, days = ("year", 365.25) if high - low > 1000 else ("day", 1.0)
        word, days = (word, days) if high - low > 2 else ("hour", 1 / 24)
        return Step(f"each {word} later in {name}", days / units)
    if (low, high) == (0, 1) and (values == np.rint(values)).all():
        return Step(f"for {name} = 1", 1 / units, "for 0")
    if "%" in name and max(-low, high) <= 1:  # 0.1 may be ten percent, which the range shows
        name += f" (on its scale of {show.brief(low, 2)} to {show.brief(high, 2)})"
    return _plain_step(name, high - low, units)


def _plain_step(name: str, span: float, units: float) -> Step:
    """Step by one unit, unless that is more than the data span or too little to notice."""
    if 1 <= span < 2000 or not 0 < span < math.inf:
        return Step(f"each extra unit of {name}", 1 / units)
    size = 10.0 ** math.floor(math.log10(span / 2))
    size = size / 10 if size > 1000 else size
    return Step(f"each extra {show.brief(size)} of {name}", size / units)


def _values(fit: Fit, variable: Expr) -> np.ndarray:
    return fit.problem.used(variable_values(variable, fit.problem.evaluator).values)


def _undone(expr: Expr, value: float, learned: Mapping[str, float]) -> float:
    found = invert(expr, np.array([float(value)]), learned)
    return math.nan if found is None else float(found[0])


def _units_in_one(linear: Expr, learned: Mapping[str, float]) -> float:
    """Find how far a column moves when a linear transform of it rises by 1."""
    if isinstance(linear, Name):
        return 1.0
    far = 2.0**40  # so that a large mean takes no digits from the difference
    return (_undone(linear, far, learned) - _undone(linear, -far, learned)) / (2 * far)


def _value_text(fit: Fit, name: str, value: float) -> str:
    dataset = fit.problem.dataset
    if name in dataset and dataset[name].kind is Kind.DATE and math.isfinite(value):
        return date_text(round(value))
    return show.brief(value, 4)
