"""Opening the data and building the model, as the options say."""

import argparse
from dataclasses import replace

import msgspec
import numpy as np

from linreg_gui.arrays import Ints
from linreg_gui.cli.options import COLUMN_FIELDS, descent_fields, model_fields, reading_options
from linreg_gui.data.dataset import matching_name, no_such_column
from linreg_gui.errors import FormulaError, LinregError
from linreg_gui.model.formula.expression import Expr, quoted, source
from linreg_gui.model.formula.expression_parser import parse_expression
from linreg_gui.model.formula.parser import parse_with_responses
from linreg_gui.model.spec import ModelSpec
from linreg_gui.model.terms.evaluate import as_category
from linreg_gui.project.by_group import closing, splitting_by, with_responses
from linreg_gui.project.files import opening
from linreg_gui.project.project import Project


def open_project(arguments: argparse.Namespace, is_narrow: bool = False) -> Project:
    """Open the data. If `is_narrow`, the columns that no option names may be left unread."""

    options = reading_options(arguments)
    if is_narrow and arguments.formula is not None:
        texts = (each for value in vars(arguments).values() for each in _texts(value))
        options = msgspec.structs.replace(options, only_for=" ".join(texts))
    project = opening.open_project(arguments.data, options)[0]
    for name, _ in options.kinds:
        if (found := matching_name(name, project.dataset.names)) not in project.dataset:
            raise LinregError(no_such_column(found, project.dataset.names))
    return project


def _texts(value: object) -> list[str]:
    if isinstance(value, list | tuple):
        return [text for each in value for text in _texts(each)]
    return [value] if isinstance(value, str) else []


def with_model(project: Project, arguments: argparse.Namespace, several: bool = False) -> Project:
    """Return the project with the formula and whichever model options were given.

    With `several`, the formula may have several responses.
    """

    if arguments.filter is not None:
        project = replace(
            closing(project), filter=_expression(arguments.filter, project.dataset.names)
        )
    if arguments.exclude is not None:
        project = project.excluding(_rows(arguments.exclude, len(project.dataset)))
    spec, responses = _spec(project, arguments)
    if len(responses) > 1 and not several:
        raise LinregError(
            "This needs one response, and cbind gives several. To fit each of them, use "
            "linreg fit, or fit_each in Python."
        )
    project = replace(project, spec=spec)
    return with_responses(project, responses) if responses else project


def with_groups(project: Project, by: str | None) -> Project:
    """Return the project with a fit for each level of `by`, if that was given."""

    if by is None:
        return project
    return splitting_by(project, project.dataset[matching_name(by, project.dataset.names)].name)


def pointed(error: FormulaError, text: str) -> str:
    """Write the message over the formula, with its mistake underlined."""
    first = max(error.start - 60, 0)
    marks = " " * (error.start - first) + "^" * min(max(error.end - error.start, 1), 60)
    return f"{error}\n  {text[first : error.start + 60]}\n  {marks}"


def _spec(
    project: Project, arguments: argparse.Namespace
) -> tuple[ModelSpec | None, tuple[Expr, ...]]:
    """Build the model, and list the responses of any formula that was given."""

    spec, names = project.spec, project.dataset.names
    given = model_fields(arguments)
    responses: tuple[Expr, ...] = ()
    if "cluster" in given:
        given["cluster"], second = _clusters(given["cluster"])
        given["second_cluster"] = second and matching_name(second, names)
    for field in COLUMN_FIELDS & {*given}:
        given[field] = matching_name(given[field], names)
    if arguments.formula is not None:
        try:
            counts = given.get("counts", project.dataset.counts)
            formula, responses = parse_with_responses(arguments.formula, names, counts)
            spec = ModelSpec(formula, counts=counts)
        except FormulaError as error:
            raise LinregError(pointed(error, arguments.formula)) from error
    if spec is None:
        return None, ()
    if (weights := given.get("weights")) is not None:
        column = matching_name(weights, names)
        given["weights"] = _expression(quoted(column) if column in names else weights, names)
    if given.get("counts") == "":  # which turns off those that the file names
        given["counts"] = None
    if arguments.references:
        given["references"] = _references(arguments.references, project)
    descent = msgspec.structs.replace(spec.descent, **descent_fields(arguments))
    return spec.replace(**given, descent=descent), responses


def _expression(text: str, names: tuple[str, ...]) -> str:
    """Check an expression, and respell it if it names a column in another letter case."""

    expr = parse_expression(text, names)
    return text if expr == parse_expression(text) else source(expr)


def _clusters(given: str | tuple[str, ...]) -> tuple[str, str | None]:
    first, *others = dict.fromkeys([given] if isinstance(given, str) else given)
    if len(others) > 1:
        raise LinregError("Rows can be clustered by one column or two, and --cluster names more.")
    return first, others[0] if others else None


def _references(texts: list[str], project: Project) -> tuple[tuple[str, str], ...]:
    """Read each --reference, and refuse two levels for one category."""
    levels: dict[str, str] = {}
    for name, level in (_reference(text, project) for text in texts):
        if levels.setdefault(name, level) != level:
            raise LinregError(
                f"--reference gives {name} both “{levels[name]}” and “{level}”. Choose one."
            )
    return tuple(levels.items())


def _reference(text: str, project: Project) -> tuple[str, str]:

    name, _, level = text.partition("=")
    name = matching_name(name, project.dataset.names)
    inner = matching_name(name.removeprefix("factor(").removesuffix(")"), project.dataset.names)
    column = name if name in project.dataset else inner
    found = project.dataset[column]
    if level not in as_category(found).level_names():
        raise LinregError(f"{column} has no level “{level}”. Write --reference COLUMN=LEVEL.")
    return (column if name == column and found.levels is not None else f"factor({column})"), level


def _rows(text: str, total: int) -> Ints:

    ranges = []
    for piece in text.replace(",", " ").split():
        first, _, last = piece.partition("-")
        ends = [
            int(end) if end.isdecimal() and len(end) < 12 else 0 for end in (first, last or first)
        ]
        if not 1 <= ends[0] <= ends[1] <= total:
            raise LinregError(f"--exclude takes row numbers from 1 to {total:,}, not “{piece}”.")
        ranges.append(np.arange(ends[0] - 1, ends[1]))
    return np.concatenate([np.empty(0, int), *ranges])
