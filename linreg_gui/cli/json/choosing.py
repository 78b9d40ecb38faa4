"""A comparison of models, and a selection of terms."""

from dataclasses import asdict
from typing import Any

from linreg_gui.cli.json.fit import fit_json
from linreg_gui.model.formula.formula import term_name
from linreg_gui.stats.selection.candidates import Among
from linreg_gui.stats.selection.comparison import Comparison, Entry
from linreg_gui.stats.selection.stepwise import Selection


def comparison_json(found: Comparison) -> dict[str, Any]:
    return {
        "models": list(map(_entry_json, found.entries)),
        "same_rows": found.same_rows,
        "same_response": found.same_response,
        "same_weights": found.same_weights,
        "best": found.best,
        "nested": nested_json(found),
    }


def nested_json(found: Comparison) -> list[dict[str, Any]]:
    return [{"from": small, "to": large, **asdict(test)} for small, large, test in found.nested]


def _entry_json(entry: Entry) -> dict[str, Any]:

    return {
        "name": entry.name,
        **fit_json(entry.fit),
        **held_out_json(entry),
    }


def held_out_json(entry: Entry) -> dict[str, Any]:
    return {
        "cv_rmse": entry.cv_rmse,
        "cv_mae": entry.cv_mae,
        "holdout_rmse": entry.holdout_rmse,
        "error_units": entry.units,
        "folds": len(entry.folds.scored),
        "rolling": entry.folds.rolling,
        "seed": entry.folds.seed,
    }


def selection_json(found: Selection, among: Among) -> dict[str, Any]:
    steps = [
        {
            "terms": list(map(term_name, step.terms)),
            "rank": step.rank,
            "r_squared": step.r_squared,
            found.criterion.value: step.score,
        }
        for step in found.steps
    ]
    return {
        "formula": found.formula.text,
        "terms": list(map(term_name, found.formula.terms)),
        "direction": found.direction,
        "criterion": found.criterion,
        "among": among,
        "n": found.n,
        "steps": steps,
        "skipped": dict(found.skipped),
    }
