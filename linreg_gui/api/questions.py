"""Python's arguments as questions, and their answers as DataFrames."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict

import pandas as pd

from linreg_gui.cli.json.answers import answer_columns
from linreg_gui.errors import LinregError
from linreg_gui.stats.questions.ask import Reply
from linreg_gui.stats.questions.question import At, Best, Goal

AtValues = str | Iterable[str] | Mapping[str, object] | None


def read_at(at: AtValues) -> tuple[At, ...]:
    """Read a name, some names, or names with a value, some values or None for the usual ones."""
    if isinstance(at, Mapping):
        return tuple(At(name, _texts(values)) for name, values in at.items())
    return tuple(map(At, _texts(at)))


def read_best(goal: str | float, hold: AtValues) -> Best:
    if not isinstance(goal, str):
        return Best(Goal.TARGET, float(goal), read_at(hold))
    if goal not in (Goal.MAX, Goal.MIN):
        raise LinregError(f"The goal is max, min or a number, and not “{goal}”.")
    return Best(Goal(goal), None, read_at(hold))


def reply_frame(reply: Reply) -> pd.DataFrame:
    frame = pd.DataFrame(answer_columns(reply))
    if reply.joint is not None:
        frame.attrs["joint"] = asdict(reply.joint)
    return frame


def _texts(values: object) -> tuple[str, ...]:
    if isinstance(values, Iterable) and not isinstance(values, str):
        return tuple(map(str, values))
    return () if values is None else (str(values),)
