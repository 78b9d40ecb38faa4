"""A descent in words and numbers: the update being made, and how a race ended."""

from typing import NamedTuple

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.present import format as show
from linreg_gui.present.descent_lesson import Lesson
from linreg_gui.present.summary import equation
from linreg_gui.present.table import Field, Table, words
from linreg_gui.solvers.descent_run import Point, Status
from linreg_gui.stats.descent_outcome import gap_text
from linreg_gui.stats.result import Model
from linreg_gui.words import listed, row_list

_MOST_LINES = 30


class Update(NamedTuple):
    heading: str
    rule: str  # where the slopes come from
    table: Table
    line: str  # the equation as it stands, in the data's units


def update_at(lesson: Lesson, position: int) -> Update:
    point = lesson.point(position)
    if point is lesson.run.last and lesson.run.status is not None:
        averaged = f"The average of θ over the last {point.averaged:,} steps."
        rule = averaged if point.averaged else f"The gap is {gap_text(point.gap)}."
        return _standing(lesson, point.theta, f"At the end: J = {show.number(point.cost, 6)}", rule)
    theta, slopes = point.theta[:_MOST_LINES], point.gradient[:_MOST_LINES]
    rate, *texts = (show.brief(each, 4) for each in (point.rate, *slopes))  # as many digits as θ
    moves = [
        f"− {rate} × " + (f"({t})" if g < 0 else t) for g, t in zip(slopes, texts, strict=True)
    ]
    fields = (
        _names(lesson),
        Field("θ", theta, tip="The parameter now, for the features as the descent sees them"),
        Field("− α × slope", moves, tip="The learning rate times the cost's slope, ∂J/∂θ"),
        Field("= new θ", theta - point.rate * slopes, tip="All are updated at once"),
    )
    heading = f"Step {point.step + 1:,}: θⱼ := θⱼ − α × slopeⱼ"
    return Update(heading, _rule(lesson, point), Table(heading, fields), _line(lesson, point.theta))


def update_for_probe(lesson: Lesson, theta: Floats, cost: float) -> Update:
    heading = f"At your point: J = {show.number(cost, 6)}"
    return _standing(lesson, theta, heading, "“Start here” descends from it.")


def position_text(lesson: Lesson, position: int) -> str:
    point, steps = lesson.point(position), lesson.run.plan.steps_per_epoch
    if lesson.racing:
        return f"Epoch {show.brief(lesson.timeline[position])}"
    epoch = f" · epoch {show.brief(point.step / steps)}" * (steps > 1)
    return f"Iteration {show.brief(point.step)}{epoch} · J = {show.number(point.cost)}"


def race_result(lesson: Lesson) -> str:
    runs = {track.name: track.run for track in lesson.tracks}
    lost = [name for name, run in runs.items() if run.status is Status.DIVERGED]
    ranked = sorted(
        (name for name in runs if name not in lost), key=lambda name: runs[name].last.gap
    )
    gaps = [f"{show.brief(runs[name].last.gap, 2)} for {name}" for name in ranked]
    after = f"By epoch {lesson.run.plan.epochs:,} the gap to the exact fit, in typical errors,"
    sentences = [
        f"{after} is {listed(gaps)}." if gaps else "",
        f"{listed(lost)} diverged." if lost else "",
        f"The data, parameters and update follow {lesson.tracks[0].name}.",
    ]
    return " ".join(filter(None, sentences))


def _standing(lesson: Lesson, theta: Floats, heading: str, rule: str) -> Update:
    scaling, optimum = lesson.terrain.scaling, lesson.terrain.optimum
    shown = scaling.kept[:_MOST_LINES]
    fields = [
        _names(lesson),
        Field("θ", theta[:_MOST_LINES], tip="For the features as the descent sees them"),
        Field(
            "Data's units", scaling.to_original(theta)[shown], tip="The same in the data's units"
        ),
    ]
    if optimum is not None:
        tip = "The normal equation's estimate, in the data's units"
        fields.append(Field("Exact", scaling.to_original(optimum)[shown], tip=tip))
    return Update(heading, rule, Table(heading, tuple(fields)), _line(lesson, theta))


def _names(lesson: Lesson) -> Field:
    names = [show.shortened(lesson.name(k), 20) for k in range(min(lesson.width, _MOST_LINES))]
    return words("Parameter" if len(names) == lesson.width else f"First {len(names)}", names)


def _rule(lesson: Lesson, point: Point) -> str:
    problem, plan = lesson.problem, lesson.run.plan
    term = ("" if problem.weights is None else "w ") + "(h − y) xⱼ"
    if plan.steps_per_epoch == 1:
        return f"slopeⱼ = mean of {term} over all {problem.n:,} rows"
    if point.rows is None:
        return f"slopeⱼ = mean of {term} over a batch of rows"
    rows = row_list(np.sort(problem.sample.rows[point.rows]))
    return (
        f"slopeⱼ = {term} in {rows}"
        if len(point.rows) == 1
        else f"slopeⱼ = mean of {term} in {rows}"
    )


def _line(lesson: Lesson, theta: Floats) -> str:
    problem, scaling = lesson.problem, lesson.terrain.scaling
    coefficients = scaling.to_original(theta), scaling.to_centred(theta), scaling.shift
    return equation(Model(problem.spec, problem.design, *coefficients, np.nan, None))
