"""Answers as the JSON that `linreg ask --json` prints. docs/command.md lists the keys."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from linreg_gui.cli.terminal import records
from linreg_gui.data.dataset import Kind
from linreg_gui.present.predict.best import Optimum
from linreg_gui.present.predict.typed_cases import choices
from linreg_gui.stats.questions.ask import Reply, SlopeCurve
from linreg_gui.stats.questions.predictors import name_of
from linreg_gui.stats.questions.reach import Crossings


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


def optimum_json(found: Optimum) -> dict[str, Any]:
    saved, case, prediction = found.scored.saved, found.scored.dataset, found.scored.prediction
    settings = {
        seen.name: case[seen.name].text(0)
        if seen.kind is not Kind.NUMBER or choices(saved, seen)
        else float(case[seen.name].values[0])
        for seen in saved.predictors
    }
    names = "fit", "ci_low", "ci_high", "pi_low", "pi_high"
    figures = {name: float(getattr(prediction, name)[0]) for name in names}
    return {"settings": settings, **figures, "on_edge": [*found.edges], "attained": found.attained}


def crossing_columns(found: Crossings) -> dict[str, Any]:
    return {
        "label": [place or name_of(found.along) for place in found.places],
        "estimate": found.first,
        "below": found.below,
        "ci_low": found.low,
        "ci_high": found.high,
    }


_WRITERS: dict[type, Callable[[Any], dict[str, Any]]] = {
    Reply: _reply,
    SlopeCurve: lambda curve: {"answers": [], "bounds": curve.bounds.tolist()},
    Optimum: lambda found: {"answers": []} | optimum_json(found),
    Crossings: lambda found: {"answers": records(crossing_columns(found))},
}
