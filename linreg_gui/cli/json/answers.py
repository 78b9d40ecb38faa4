"""Answers as the JSON that `linreg ask --json` prints."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from linreg_gui.cli.json.records import estimate_columns, records
from linreg_gui.data.dataset import Kind
from linreg_gui.present.predict.best import Optimum
from linreg_gui.present.predict.scored import prediction_columns
from linreg_gui.present.predict.typed_cases import choices
from linreg_gui.stats.questions.ask import Reply, SlopeCurve
from linreg_gui.stats.questions.predictors import name_of
from linreg_gui.stats.questions.reach import Crossings


def answer_json(found: object) -> dict[str, Any]:
    return _WRITERS[type(found)](found)


def answer_columns(reply: Reply) -> dict[str, Any]:
    return {"label": reply.labels, **estimate_columns(reply.answers)}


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
    figures = {name: float(values[0]) for name, values in prediction_columns(prediction).items()}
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
