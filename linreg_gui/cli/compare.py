"""`linreg compare`."""

from __future__ import annotations

import shlex
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from linreg_gui.cli.options import add_model_options, add_reading_options
from linreg_gui.cli.parser import Parser
from linreg_gui.errors import LinregError
from linreg_gui.project.publishing import Convention

if TYPE_CHECKING:
    from linreg_gui.project.project import Project
    from linreg_gui.stats.selection.comparison import Comparison


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="a table, or a .linreg project with kept models")
    parser.add_argument(
        "--formula",
        dest="models",
        action="append",
        default=[],
        type=lambda text: ("formula", text),
        metavar="FORMULA",
        help="a model; give two or more",
    )
    parser.add_argument(
        "--with",
        dest="models",
        action="append",
        type=lambda text: ("options", text),
        metavar="OPTIONS",
        help="model options for the formula before it alone, as in --with '--method lasso'",
    )
    parser.add_argument(
        "--common-rows", action="store_true", help="refit on the rows that all the models use"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "--table", type=Path, help="write the table of models: .docx, .tex, .html or .md"
    )
    parser.add_argument(
        "--descriptives",
        type=Path,
        metavar="TABLE",
        help="write the means, SDs and correlations on the last model's rows",
    )
    parser.add_argument("--style", type=Convention, choices=list(Convention), help="of the tables")
    add_reading_options(parser)
    add_model_options(parser)


def run(arguments: Namespace) -> None:
    from linreg_gui.cli.applying import open_project
    from linreg_gui.cli.json.choosing import comparison_json
    from linreg_gui.cli.terminal import print_json, print_table, print_text
    from linreg_gui.present.compare.tables import cautions, model_table, side_by_side
    from linreg_gui.project.cache import FitCache
    from linreg_gui.project.choosing import compare_models, models_of

    project = _with_models(open_project(arguments), arguments)
    wants_tables = arguments.table or arguments.descriptives
    if len(models_of(project)) < (1 if wants_tables else 2):
        raise LinregError("Give two or more models, as in --formula 'y ~ x' --formula 'y ~ x + z'.")
    found = compare_models(project, FitCache().fit, arguments.common_rows or project.common_rows)
    if found.failures and (arguments.models or not found.entries):
        raise LinregError(cautions(found)[0])
    if wants_tables:
        _write_tables(project, found, arguments)
    notices = project.source.notices
    if not found.same_rows:
        notices.append("Add --common-rows to refit the models on the rows that all of them use.")
    if arguments.json:
        print_json(comparison_json(found) | {"notices": cautions(found) + notices})
        return
    for table in (model_table(project, found), *side_by_side(found)):
        print_table(table)
    for notice in notices:
        print_text(notice)


def _write_tables(project: Project, found: Comparison, arguments: Namespace) -> None:
    from linreg_gui.export.grid.save import save_grid
    from linreg_gui.present.publish.descriptives import descriptive_grid
    from linreg_gui.present.publish.model_table import model_grid
    from linreg_gui.project.choosing import models_of, numbered_models

    style = project.table_style
    if arguments.style is not None:
        style = style.following(arguments.style)
    if arguments.table == arguments.descriptives:
        raise LinregError("Give --table and --descriptives a file each.")
    if arguments.table:
        numbered = dict(zip(models_of(project), numbered_models(project), strict=True))
        fits = {numbered[entry.name]: entry.fit for entry in found.entries}
        save_grid(model_grid(fits, style), arguments.table)
    if arguments.descriptives:
        save_grid(descriptive_grid(found.entries[-1].fit, style), arguments.descriptives)


def _with_models(project: Project, arguments: Namespace) -> Project:
    """Add the formulas as kept models, after the project's own, which take no options."""
    from linreg_gui.cli.applying import with_model

    own_parser = Parser(prog="linreg compare --with", add_help=False)
    add_model_options(own_parser)
    asked: list[tuple[str, list[str]]] = []  # each formula, with the words of all its --with
    for kind, text in arguments.models:
        if kind == "formula":
            asked.append((text, []))
        elif not asked:
            raise LinregError("Put --with after the --formula that it is for.")
        else:
            asked[-1][1].extend(_words(text))
    present = with_model(project, Namespace(**vars(arguments), formula=None))
    kept = list(project.kept)
    if arguments.filter is not None:  # outside --with, it is for a project's kept models too
        kept = [replace(model, filter=present.filter) for model in kept]
    for formula, words in asked:
        options = own_parser.parse_args(words, Namespace(**vars(arguments), formula=formula))
        model = with_model(replace(project, remedies=()), options)
        kept.append(model.as_kept(f"Model {len(kept) + 1}"))
    return replace(present, kept=tuple(kept))


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise LinregError(f"--with has a quote or an escape that is not closed: {text}") from error
