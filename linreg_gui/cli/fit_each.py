"""`linreg fit` with --by or cbind: the same model for each group or response."""

from argparse import Namespace
from typing import Any

import numpy as np

from linreg_gui.cli.terminal import print_json, print_table, print_text
from linreg_gui.errors import LinregError
from linreg_gui.present.by_group.lines import EachFit, Line
from linreg_gui.present.by_group.sentences import conclusion, remarks
from linreg_gui.project.project import Project
from linreg_gui.stats.by_group.equality import Equality
from linreg_gui.stats.inference.coefficients import Coefficients

_FOR_ONE_FIT = ("save", "script", "figure", "figure_preset", "rows", "importance")


def run(project: Project, arguments: Namespace) -> None:
    _refuse_options_of_one_fit(arguments)
    each = fitted(project)
    notices = project.source.notices + remarks(each)
    if arguments.report:
        from linreg_gui.cli.outputs import write_outputs

        write_outputs(project, project.fit(), arguments)
    if arguments.json:
        print_json(each_json(each) | {"notices": notices})
    else:
        _print(each, notices, arguments.brief)


def fitted(project: Project) -> EachFit:
    """Fit them all. It is an error only if not one can be fitted."""
    each = EachFit.of(project)
    if not any(line.found.model for line in each.lines):
        first = each.lines[0]
        raise LinregError(f"None of the fits can be made. For {first.name}: {first.found.failure}")
    return each


def _refuse_options_of_one_fit(arguments: Namespace) -> None:
    given = [name.replace("_", "-") for name in _FOR_ONE_FIT if getattr(arguments, name)]
    given += ["anova 3"] if arguments.anova == 3 else []
    if given:
        raise LinregError(
            f"--{given[0]} is for one fit, and --by or cbind makes several. Choose one group with "
            "--filter, or one response."
        )


def each_json(each: EachFit) -> dict[str, Any]:
    spec = each.every[0].spec
    content: dict[str, Any] = {
        "by": each.by,
        "method": spec.method,
        "se": spec.errors,
        "level": spec.level,
        "fits": [
            line_json(line) | {"coefficients": _coefficients(own)}
            for line, own in zip(each.lines, each.coefficients, strict=True)
        ],
    }
    tests = {response: tests_json(found) for response, found in each.tests.items()}
    if each.has_several_responses and tests:
        return content | {"tests": tests}
    return content | next(iter(tests.values()), {})


def line_json(line: Line) -> dict[str, Any]:
    found = line.found
    return {
        "response": line.response,
        "group": found.group,
        "n": found.cases,
        "r_squared": found.r_squared,
        "sigma": found.model.sigma if found.model else np.nan,
        "error": found.failure or None,
    }


def tests_json(found: Equality) -> dict[str, Any]:
    tests = {"equal_slopes": found.slopes, "equal_lines": found.lines}
    content: dict[str, Any] = {name: test and test._asdict() for name, test in tests.items()}
    return content | ({"untested": found.obstacle} if found.obstacle else {})


def _coefficients(own: Coefficients | None) -> dict[str, dict[str, float]]:
    if own is None:
        return {}
    keys = "estimate", "std_error", "df", "t", "p", "ci_low", "ci_high"
    table = np.array([own.estimate, own.std_error, own.df, own.t, own.p, own.low, own.high])
    lines = zip(own.names, table.T.tolist(), strict=True)
    return {name: dict(zip(keys, values, strict=True)) for name, values in lines}


def _print(each: EachFit, notices: list[str], brief: bool) -> None:
    from linreg_gui.present.by_group import tables

    for text in (conclusion(each), *notices):
        print_text(text)
    fits = tables.fits_table(each, None if brief else tables.first_verdicts(each))
    for table in filter(None, [fits, tables.coefficients_table(each), tables.tests_table(each)]):
        print_table(table)
