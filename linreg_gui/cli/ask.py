"""`linreg ask`. A question is a record in `_QUESTIONS`, and its JSON a line in `json.answers`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from linreg_gui.cli.options import add_model_options, add_reading_options
from linreg_gui.errors import FormulaError, LinregError
from linreg_gui.stats.questions.question import (
    Adjustment,
    At,
    Best,
    Bound,
    Goal,
    Hypothesis,
    Means,
    Pairs,
    Question,
    Reach,
    Regions,
    Slope,
    split_values,
)


class _Option(NamedTuple):
    metavar: str
    help: str
    takes: tuple[str, ...]  # of `_DETAILS`
    question: Callable[[Namespace], Question]
    action: str = "store"


def _at(arguments: Namespace) -> tuple[At, ...]:
    parted = (text.partition("=") for text in arguments.at or ())
    return tuple(At(name.strip(), split_values(values)) for name, _, values in parted)


def _regions(arguments: Namespace) -> Regions:
    if arguments.along is None:
        raise LinregError("--regions needs the number that the slope changes with: add --along M.")
    return Regions(arguments.regions, arguments.along)


def _number(option: str, text: str, wanted: str = "a number") -> float:
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        raise LinregError(f"{option} takes {wanted}, and not “{text}”.") from None


def _best(arguments: Namespace) -> Best:
    if arguments.best in (Goal.MAX, Goal.MIN):
        return Best(Goal(arguments.best), None, _at(arguments))
    target = _number("--best", arguments.best, "max, min or a target value")
    return Best(Goal.TARGET, target, _at(arguments))


def _reach(arguments: Namespace) -> Reach:
    value, bound = _number("--reach", arguments.reach), arguments.bound and Bound(arguments.bound)
    return Reach(value, arguments.along or "", bound, _at(arguments))


_QUESTIONS = {
    "means": _Option(
        "G", "the adjusted mean of each level", ("at",), lambda a: Means(a.means, _at(a))
    ),
    "pairs": _Option(
        "G",
        "the difference between each pair of levels",
        ("at", "adjust"),
        lambda a: Pairs(a.pairs, _at(a), Adjustment(a.adjust or Adjustment.TUKEY)),
    ),
    "slope": _Option("X", "the average slope", ("at",), lambda a: Slope(a.slope, _at(a))),
    "regions": _Option("X", "where the slope is clear of 0 (Johnson-Neyman)", ("along",), _regions),
    "test": _Option(
        "STATEMENT",
        "such as 'a - 2*b = 0'; repeat it for a joint test",
        (),
        lambda a: Hypothesis(", ".join(a.test)),
        "append",
    ),
    "best": _Option("max|min|Y", "the settings with the best prediction", ("at",), _best),
    "reach": _Option("Y", "the x at which the fit reaches Y", ("at", "along", "bound"), _reach),
}
_DETAILS: dict[str, dict[str, object]] = {
    "at": {"metavar": "H[=V,…]", "action": "append", "help": "at each level, or at these values"},
    "adjust": {"choices": [*map(str, Adjustment)], "help": "for --pairs (default: tukey)"},
    "along": {"metavar": "M", "help": "for --regions and --reach: the number that varies"},
    "bound": {"choices": [*map(str, Bound)], "help": "for --reach: the one-sided bound"},
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="a table, or a .linreg project")
    parser.add_argument("--formula", help="such as 'price ~ log(area) * district'")
    parser.add_argument("--json", action="store_true", help="print JSON")
    group = parser.add_argument_group("the question")
    one = group.add_mutually_exclusive_group(required=True)
    for name, option in _QUESTIONS.items():
        one.add_argument(
            f"--{name}", metavar=option.metavar, help=option.help, action=option.action
        )
    for name, how in _DETAILS.items():
        group.add_argument(f"--{name}", **how)  # type: ignore[arg-type]
    add_reading_options(parser)
    add_model_options(parser)


def run(arguments: Namespace) -> None:
    from linreg_gui.cli.applying import open_project, pointed, with_model
    from linreg_gui.cli.json.answers import answer_json
    from linreg_gui.cli.terminal import print_json, print_table, print_text
    from linreg_gui.present.effects.pages import page_of
    from linreg_gui.present.notices import fit_notices
    from linreg_gui.stats.inference import distributions
    from linreg_gui.threads import together

    question = _question(arguments)
    project, _ = together(partial(open_project, arguments, is_narrow=True), distributions.preload)
    project = with_model(project, arguments)
    if project.spec is None:
        raise LinregError("Give the model with --formula, as in --formula 'y ~ x + z'.")
    fit = project.fit()
    try:
        page = page_of(fit, question, project.computed)
    except FormulaError as error:
        raise LinregError(pointed(error, ", ".join(arguments.test or ()))) from error
    notices = project.source.notices + fit_notices(fit)
    if arguments.json:
        said = {"sentence": page.sentence, "note": page.table.note, "notices": notices}
        print_json(answer_json(page.found) | said)
        return
    for text in (*notices, page.sentence):
        print_text(text)
    print_table(page.table)


def _question(arguments: Namespace) -> Question:
    name = next(name for name in _QUESTIONS if getattr(arguments, name) is not None)
    for detail in _DETAILS:
        if getattr(arguments, detail) is not None and detail not in _QUESTIONS[name].takes:
            raise LinregError(f"--{detail} does not go with --{name}.")
    return _QUESTIONS[name].question(arguments)
