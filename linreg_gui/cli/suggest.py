"""`linreg suggest`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from linreg_gui.cli.options import add_model_options, add_reading_options
from linreg_gui.errors import LinregError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="a table, or a .linreg project")
    parser.add_argument("--formula", help="the response, and terms to choose among")
    parser.add_argument(
        "--direction",
        choices=["forward", "backward"],
        default="forward",
        help="add terms from none (the default), or remove them from all",
    )
    parser.add_argument(
        "--criterion", choices=["bic", "aic"], default="bic", type=str.lower, help="default: bic"
    )
    parser.add_argument(
        "--among",
        choices=["model", "table", "pairs"],
        help="the formula's terms (the default going backward); also the other columns (the "
        "default going forward); or also their squares and interactions",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_reading_options(parser)
    add_model_options(parser)


def run(arguments: Namespace) -> None:
    from linreg_gui.cli.applying import open_project, with_model
    from linreg_gui.cli.json.choosing import selection_json
    from linreg_gui.cli.terminal import print_json, print_table, print_text
    from linreg_gui.present.compare.selection import OPTIMISTIC, selection_notices, step_table
    from linreg_gui.project.choosing import suggest
    from linreg_gui.stats.selection.candidates import Among
    from linreg_gui.stats.selection.stepwise import Criterion, Direction

    project = with_model(open_project(arguments), arguments)
    if project.spec is None:
        raise LinregError("Give the response with --formula, as in --formula 'y ~ 1'.")
    direction = Direction(arguments.direction)
    among = Among(arguments.among or direction.usually_among)
    found = suggest(project, direction, Criterion(arguments.criterion), among)
    notices = [*project.source.notices, OPTIMISTIC]
    if arguments.json:
        print_json(selection_json(found, among) | {"notices": notices + selection_notices(found)})
        return
    for text in (found.formula.text, *notices):
        print_text(text)
    print_table(step_table(found))
