"""A descent in words and numbers: the update being made, and how a race stands."""

from functools import partial
from typing import NamedTuple

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.model.spec import ModelSpec
from linreg_gui.present import format as show
from linreg_gui.present.descent.lesson import Lesson, Track
from linreg_gui.present.descent.outcome import Outcome, gap_text, unfinished_race
from linreg_gui.present.fit.equation import equation
from linreg_gui.present.table import Field, Table, words
from linreg_gui.solvers.descent.run import Point, Status
from linreg_gui.stats.result import Model
from linreg_gui.words import counted, listed, row_list

_MAX_LINES = 30


class Update(NamedTuple):
    heading: str
    rule: str  # where the gradients come from
    table: Table
    line: str  # the equation as it stands, in the data's units
    note: str = ""


def update_at(lesson: Lesson, position: int) -> Update:
    if lesson.racing:
        return _ranking(lesson, position)
    point = lesson.point(position)
    if point is lesson.run.last and lesson.run.status is not None:
        heading = f"At the end: J = {show.number(point.cost, 6)}"
        return _standing(lesson, point.theta, heading, _ending(lesson))
    theta, gradient = point.theta[:_MAX_LINES], point.gradient[:_MAX_LINES]
    fields = (
        _names(lesson),
        Field("θ", theta, tip="The parameter now, for the features as the descent sees them"),
        Field("Gradient", gradient, tip="The cost's slope, ∂J/∂θ"),
        Field("New θ", theta - point.rate * gradient, tip="θ − α × gradient, for all at once"),
    )
    heading = f"Next step: new θ = θ − {show.brief(point.rate, 4)} × gradient"
    table, line = Table(heading, fields), _line(lesson, point.theta)
    return Update(heading, _rule(lesson, point), table, line, _jump(lesson, position))


def update_for_probe(lesson: Lesson, theta: Floats, cost: float) -> Update:
    heading = f"At your point: J = {show.number(cost, 6)}"
    return _standing(lesson, theta, heading, "“Start here” descends from it.")


def position_text(lesson: Lesson, position: int) -> str:
    point, steps = lesson.point(position), lesson.run.plan.steps_per_epoch
    if lesson.racing:
        return f"Epoch {show.brief(lesson.timeline[position])}"
    epoch = f" · epoch {show.brief(point.step / steps)}" * (steps > 1)
    return f"Step {point.step:,}{epoch} · J = {show.number(point.cost)}"


def race_result(lesson: Lesson, spec: ModelSpec) -> Outcome:
    lost = [each for each in lesson.tracks if each.run.status is Status.DIVERGED]
    winner = _ranked(lesson, len(lesson.timeline) - 1)[0][0]
    early = _ranked(lesson, int(np.searchsorted(lesson.timeline, 1, "right")) - 1)[0][0]
    diverged = f"{listed([each.name for each in lost])} diverged." * bool(lost)
    if (short := unfinished_race(winner.run, spec)) is not None:
        return short._replace(text=f"{short.text} {diverged}".strip())
    how = "arrives first, after" if winner.run.status is Status.CONVERGED else "is lowest after"
    sentences = [
        f"{winner.name} wins: it {how} {counted(winner.run.epochs, 'epoch')}."
        * (winner not in lost),
        f"{early.name} led after the first." * (early not in (winner, *lost)),
        diverged,
    ]
    return Outcome(" ".join(filter(None, sentences)))


def _ranked(lesson: Lesson, position: int) -> list[tuple[Track, Point]]:
    """Those that have arrived, in the order of their arrival, and then the rest by their cost."""

    def place(runner: tuple[Track, Point]) -> tuple[int, float]:
        run, point = runner[0].run, runner[1]
        if point.gap <= run.plan.aim:
            return 0, point.step / run.plan.steps_per_epoch
        return 1 + (run.status is Status.DIVERGED and point is run.last), point.excess

    reached = zip(lesson.tracks, lesson.reached[position].tolist(), strict=True)
    return sorted(((track, track.run.points[at]) for track, at in reached), key=place)


def _ranking(lesson: Lesson, position: int) -> Update:
    tracks, points = zip(*_ranked(lesson, position), strict=True)
    tip = "The cost, less the best attainable"
    fields = (
        words("Runner", [f"{place}. {each.name}" for place, each in enumerate(tracks, 1)]),
        Field("Steps", [each.step for each in points], show.count, "The updates made so far"),
        Field("J − best J", [each.excess for each in points], partial(show.brief, digits=3), tip),
    )
    heading = f"Places at epoch {show.brief(lesson.timeline[position])}"
    rule = f"The line and the parameters follow {lesson.tracks[0].name}."
    line = _line(lesson, lesson.point(position).theta)
    return Update(heading, rule, Table(heading, fields), line)


def _ending(lesson: Lesson) -> str:
    last = lesson.run.last
    if last.averaged:
        return f"The average of θ over the last {last.averaged:,} steps."
    if lesson.run.status is Status.CONVERGED:
        return "Play, or rewind and step, to see how it got here."
    return f"Still off by {gap_text(last.gap)}."


def _jump(lesson: Lesson, position: int) -> str:
    """Said wherever the next position is not the new θ."""
    point, after = lesson.point(position), lesson.run.points[position + 1 : position + 2]
    if not after or after[0].step == point.step + 1:
        return ""
    if after[0].averaged:
        return "The run ends instead on the average of its last steps."
    return f"Step jumps to {after[0].step:,}: a long run keeps only some of its steps."


def _standing(lesson: Lesson, theta: Floats, heading: str, rule: str) -> Update:
    scaling, optimum = lesson.surface.scaling, lesson.surface.optimum
    shown = scaling.kept[:_MAX_LINES]
    fields = [
        _names(lesson),
        Field("θ", theta[:_MAX_LINES], tip="For the features as the descent sees them"),
        Field(
            "Data's units", scaling.to_original(theta)[shown], tip="The same in the data's units"
        ),
    ]
    if optimum is not None:
        tip = "The normal equation's estimate, in the data's units"
        fields.append(Field("Exact", scaling.to_original(optimum)[shown], tip=tip))
    return Update(heading, rule, Table(heading, tuple(fields)), _line(lesson, theta))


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
    return f"gradientⱼ = {'mean of ' * (len(point.rows) > 1)}{term} in {rows}"


def _line(lesson: Lesson, theta: Floats) -> str:
    problem, scaling = lesson.problem, lesson.surface.scaling
    coefficients = scaling.to_original(theta), scaling.to_centred(theta), scaling.shift
    model = Model(problem.spec, problem.design, *coefficients, np.nan, None)
    return equation(model, lesson.extent).line
