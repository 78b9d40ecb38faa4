"""Answers as the JSON that `linreg ask --json` prints. docs/command.md lists the keys."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from linreg_gui.cli.fit_json import records
from linreg_gui.stats.questions.ask import Reply, SlopeCurve


def answer_json(found: object) -> dict[str, Any]:
    return _WRITERS[type(found)](found)


def answer_columns(reply: Reply) -> dict[str, Any]:
    found = reply.answers
    return {
        "label": reply.labels,
        "estimate": found.estimate,
        "std_error": found.std_error,
        "df": found.df,
        "t": found.t,
        "p": found.p,
        "ci_low": found.low,
        "ci_high": found.high,
    }


def _reply(reply: Reply) -> dict[str, Any]:
    joint = {} if reply.joint is None else {"joint": asdict(reply.joint)}
    return {"answers": records(answer_columns(reply))} | joint


_WRITERS: dict[type, Callable[[Any], dict[str, Any]]] = {
    Reply: _reply,
    SlopeCurve: lambda curve: {"answers": [], "bounds": curve.bounds.tolist()},
}
