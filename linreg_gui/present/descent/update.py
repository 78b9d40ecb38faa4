"""A descent's present step in words and numbers: the update, and each row's share of it."""

from typing import NamedTuple

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.present import format as show
from linreg_gui.present.descent.data_view import Excerpt
from linreg_gui.present.descent.lesson import Lesson
from linreg_gui.present.descent.outcome import gap_text
from linreg_gui.present.descent.race import ranking
from linreg_gui.present.fit.equation import equation
from linreg_gui.present.summary import Headline, Readout
from linreg_gui.present.table import Field, Table, words
from linreg_gui.solvers.descent.run import Point, Status
from linreg_gui.stats.result import Model
from linreg_gui.words import row_list

_MAX_LINES = 30
_MAX_SHARE_ROWS, _MAX_SHARE_COLUMNS = 12, 4  # of a table whose gradient is written out by rows
_RESCALED = "Standardising rescales the gradient. Untick it for the textbook's step."


class Update(NamedTuple):
    rule: str  # where the gradients come from
    table: Table  # its title is the heading
    note: str = ""
    shares: Table | None = None


def has_shares(lesson: Lesson) -> bool:
    """Tell whether the table is so short that each row's share of the gradient is shown."""
    is_small = lesson.problem.n <= _MAX_SHARE_ROWS and lesson.width <= _MAX_SHARE_COLUMNS
    return is_small and not lesson.racing


def update_at(lesson: Lesson, excerpt: Excerpt, position: int, hidden: bool = False) -> Update:
    if lesson.racing:
        rule = f"The line and the parameters follow {lesson.tracks[0].name}."
        return Update(rule, ranking(lesson, position))
    point, units = lesson.point(position), lesson.units
    if point is lesson.run.last and lesson.run.status is not None:
        heading = f"At the end: J = {show.number(point.cost, 6)}"
        table = _parameters(lesson, point.theta, heading, hidden)
        return Update(_ending(lesson), table, shares=_shares(lesson, excerpt, point.theta, None))
    theta, gradient = units.shown(point.theta), units.gradient(point.gradient)
    rescaled = units.shown(point.gradient)
    fields = [
        _names(lesson),
        Field("θ", theta[:_MAX_LINES], tip="The parameter now"),
        Field("Gradient", gradient[:_MAX_LINES], tip="The cost's slope, ∂J/∂θ"),
    ]
    if units.converts:
        fields.append(Field("Rescaled", rescaled[:_MAX_LINES], tip=_RESCALED))
    new = (theta - point.rate * rescaled)[:_MAX_LINES]
    fields.append(Field("New θ", new, tip="All the parameters are updated at once"))
    by = "rescaled gradient" if units.converts else "gradient"
    table = Table(f"New θ = θ − {show.brief(point.rate, 4)} × {by}", tuple(fields))
    shares = _shares(lesson, excerpt, point.theta, point)
    note = _jump(lesson, position) or (_RESCALED if units.converts and shares else "")
    return Update(_rule(lesson, point), table, note, shares)


def update_for_probe(
    lesson: Lesson, excerpt: Excerpt, theta: Floats, cost: float, hidden: bool = False
) -> Update:
    table = _parameters(lesson, theta, f"At your point: J = {show.number(cost, 6)}", hidden)
    shares = _shares(lesson, excerpt, theta, None)
    return Update("“Start here” descends from it.", table, shares=shares)


def position_text(lesson: Lesson, position: int) -> str:
    point, steps = lesson.point(position), lesson.run.plan.steps_per_epoch
    if lesson.racing:
        return f"Epoch {show.brief(lesson.timeline[position])}"
    epoch = f" · epoch {show.brief(point.step / steps)}" if steps > 1 else ""
    return f"Step {point.step:,}{epoch} · J = {show.number(point.cost)}"


def readout(
    lesson: Lesson, excerpt: Excerpt, theta: Floats, cost: float, step: int | None
) -> Readout:
    """Give the header the equation and cost at a step, or with None at a θ that is tried."""
    problem, scaling = lesson.problem, lesson.surface.scaling
    coefficients = scaling.to_original(theta), scaling.to_centred(theta), scaling.shift
    model = Model(problem.spec, problem.design, *coefficients, np.nan, None)
    where = Headline("At your point", "", "The place that you have picked on the map.")
    if step is not None:
        name = f"{lesson.tracks[0].name}, step" if lesson.racing else "Step"
        where = Headline(name, f"{step:,}", "The updates made so far.")
    cost_line = Headline("Cost J", show.number(cost), "Half the mean squared residual here.")
    return Readout(equation(model, excerpt.extent).line, [where, cost_line])


def _shares(lesson: Lesson, excerpt: Excerpt, theta: Floats, step: Point | None) -> Table | None:
    """Write out the gradient as a sum over the rows of a step, or with None over all of them."""
    if not has_shares(lesson):
        return None
    problem, used = lesson.problem, np.arange(lesson.problem.n)
    if step is not None and step.rows is not None:
        used = np.sort(step.rows)
    z = excerpt.block.T[used]
    errors = z @ lesson.surface.scaling.to_centred(theta) - excerpt.y[used]
    errors[np.abs(errors) < 1e-10 * np.abs(excerpt.y).max()] = 0  # it is only rounding
    weights, term = np.ones(len(used)), "(ŷ − y)"
    if problem.weights is not None:
        weights, term = problem.weights[used] * problem.n / problem.cases, "w (ŷ − y)"
    shares = lesson.units.features(z).T * weights * errors / len(used)
    fields = [
        words("Row", [*(f"{row + 1:,}" for row in excerpt.rows[used]), "Sum"]),
        Field("ŷ − y", [*errors, ""], tip="The prediction, less the response"),
    ]
    for index, column in enumerate(shares):
        total = column.sum() if abs(column.sum()) > 1e-9 * np.abs(column).sum() else 0
        tip = f"This row's share of the gradient for {lesson.name(index)}"
        fields.append(Field(f"For {lesson.symbol(index)}", [*column, total], tip=tip))
    return Table(f"Gradient by row: {term} xⱼ / {len(used)}", tuple(fields))


def _ending(lesson: Lesson) -> str:
    last = lesson.run.last
    if last.averaged:
        return f"The average of θ over the last {last.averaged:,} steps."
    if lesson.run.status is Status.CONVERGED:
        return "Play, or rewind and step, to see how it got here."
    return f"Still off by {gap_text(last.gap)}."


def _jump(lesson: Lesson, position: int) -> str:
    """Say so if the next position is not the new θ."""
    point, after = lesson.point(position), lesson.run.points[position + 1 : position + 2]
    if not after or after[0].step == point.step + 1:
        return ""
    if after[0].averaged:
        return "The run ends instead on the average of its last steps."
    return f"Step jumps to {after[0].step:,}: a long run keeps only some of its steps."


def _parameters(lesson: Lesson, theta: Floats, heading: str, hidden: bool) -> Table:
    """List θ beside the optimum, unless that is `hidden`."""
    shown, optimum = lesson.units.shown, lesson.surface.optimum
    fields = [_names(lesson), Field("θ", shown(theta)[:_MAX_LINES], tip="The parameter here")]
    if optimum is not None and not hidden:
        tip = "The normal equation's answer"
        fields.append(Field("Exact", shown(optimum)[:_MAX_LINES], tip=tip))
    return Table(heading, tuple(fields))


def _names(lesson: Lesson) -> Field:
    names = [lesson.name(k) for k in range(min(lesson.width, _MAX_LINES))]
    return words("Parameter" if len(names) == lesson.width else f"First {len(names)}", names)


def _rule(lesson: Lesson, point: Point) -> str:
    problem, plan = lesson.problem, lesson.run.plan
    term = ("" if problem.weights is None else "w ") + "(ŷ − y) xⱼ"
    if plan.steps_per_epoch == 1:
        return f"gradientⱼ = mean of {term} over all {problem.n:,} rows"
    if point.rows is None:
        return f"gradientⱼ = mean of {term} over a batch of rows"
    rows = row_list(np.sort(problem.sample.rows[point.rows]))
    return f"gradientⱼ = {'mean of ' if len(point.rows) > 1 else ''}{term} in {rows}"
