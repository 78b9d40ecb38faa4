"""How a race of descents stands, and who has won it."""

from functools import partial

import numpy as np

from linreg_gui.model.spec import ModelSpec
from linreg_gui.present import format as show
from linreg_gui.present.descent.lesson import Lesson, Track
from linreg_gui.present.descent.outcome import Outcome, unfinished_race
from linreg_gui.present.table import Field, Table, words
from linreg_gui.solvers.descent.run import Point, Status
from linreg_gui.words import counted, listed


def race_result(lesson: Lesson, spec: ModelSpec) -> Outcome:
    lost = [each for each in lesson.tracks if each.run.status is Status.DIVERGED]
    winner = _ranked(lesson, len(lesson.timeline) - 1)[0][0]
    early = _ranked(lesson, int(np.searchsorted(lesson.timeline, 1, "right")) - 1)[0][0]
    diverged = f"{listed([each.name for each in lost])} diverged." if lost else ""
    if (short := unfinished_race(winner.run, spec)) is not None:
        return short._replace(text=f"{short.text} {diverged}".strip())
    how = "arrives first, after" if winner.run.status is Status.CONVERGED else "is lowest after"
    sentences = []
    if winner not in lost:
        sentences.append(f"{winner.name} wins: it {how} {counted(winner.run.epochs, 'epoch')}.")
    if early not in (winner, *lost):
        sentences.append(f"{early.name} led after the first.")
    return Outcome(" ".join([*sentences, diverged]).strip())


def _ranked(lesson: Lesson, position: int) -> list[tuple[Track, Point]]:
    """Rank those that have arrived by their arrival, and then the rest by their cost."""

    def place(runner: tuple[Track, Point]) -> tuple[int, float]:
        run, point = runner[0].run, runner[1]
        if point.gap <= run.plan.aim:
            return 0, point.step / run.plan.steps_per_epoch
        return 1 + (run.status is Status.DIVERGED and point is run.last), point.excess

    reached = zip(lesson.tracks, lesson.reached[position].tolist(), strict=True)
    return sorted(((track, track.run.points[at]) for track, at in reached), key=place)


def ranking(lesson: Lesson, position: int) -> Table:
    tracks, points = zip(*_ranked(lesson, position), strict=True)
    tip = "The cost, less the best attainable"
    fields = (
        words("Runner", [f"{place}. {track.name}" for place, track in enumerate(tracks, 1)]),
        Field("Steps", [point.step for point in points], show.count, "The updates made so far"),
        Field("J − best J", [point.excess for point in points], partial(show.brief, digits=3), tip),
    )
    return Table(f"Places at epoch {show.brief(lesson.timeline[position])}", fields)
