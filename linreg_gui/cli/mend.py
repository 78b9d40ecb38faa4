"""`linreg fit --mend`."""

from dataclasses import replace
from shlex import join
from typing import Any

from linreg_gui.advice.mend.search import Mending, mend
from linreg_gui.cli.options import model_words
from linreg_gui.cli.terminal import print_table, print_text
from linreg_gui.present.checks.mending import TITLE, Effects, effects, outcome, recorded
from linreg_gui.project.project import Project
from linreg_gui.stats.result import Fit


def mend_and_tell(project: Project, fit: Fit, as_json: bool) -> tuple[Project, Fit, dict[str, Any]]:
    """Give the mended project, its fit and the keys for the JSON. In text, print the steps."""
    mending = mend(fit)
    mended = applying(project, mending)
    after = mended.fit() if mending.steps else fit
    done = effects(fit, after) if mending.steps else None
    if not as_json:
        _print_mending(project, mending, done)
    details = mending_json(project, mending, done) | {"args": model_words(mended)}
    return mended, after, {"mended": mending.labels, "mend": details}


def applying(project: Project, mending: Mending) -> Project:
    return project.remedied(mending.spec, recorded(mending)) if mending.steps else project


def mending_json(project: Project, mending: Mending, done: Effects | None) -> dict[str, object]:
    question, lines = mending.question, () if done is None else done.conclusions.fields[:2]
    return {
        "sound": not mending.remaining,
        "message": outcome(mending),
        "reasons": [step.reason for step in mending.steps],
        "assumes": [step.remedy.asks for step in mending.steps if step.remedy.asks],
        "question": None if question is None else question.text,
        "answers": [{"label": label, "args": args} for label, args in _answers(project, mending)],
        "conclusions": dict(zip(*(line.values for line in lines), strict=True)),
        "held_out_error": None if done is None else list(done.errors),
    }


def _answers(project: Project, mending: Mending) -> list[tuple[str, list[str]]]:
    answers = () if mending.question is None else mending.question.remedies
    return [(each.label, model_words(replace(project, spec=each.spec))) for each in answers]


def _print_mending(project: Project, mending: Mending, done: Effects | None) -> None:
    print_text(f"{TITLE}: {outcome(mending)}")
    for number, step in enumerate(mending.steps, 1):
        assumed = step.remedy.asks and f" {step.remedy.asks} This assumes so."
        print_text(f"{number}. {step.remedy.label}. {step.reason}{assumed}", "  ")
    if mending.question is not None:
        print_text(f"{mending.question.text} To answer, run it again with:", "  ")
        for label, args in _answers(project, mending):
            print_text(f"{label}: {join(args)}", "    ")
    if done is not None:
        print_text(done.summary, "  ")
        print_table(done.conclusions)
    print()
