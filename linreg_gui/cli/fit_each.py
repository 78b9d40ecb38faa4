"""`linreg fit` with --by or cbind: the same model for each group or response."""

from argparse import Namespace

from linreg_gui.cli.json.by_group import each_json
from linreg_gui.cli.terminal import print_json, print_table, print_text
from linreg_gui.errors import LinregError
from linreg_gui.present.by_group.lines import EachFit, fit_all
from linreg_gui.present.by_group.sentences import conclusion, remarks
from linreg_gui.project.project import Project

_FOR_ONE_FIT = ("save", "script", "figure", "figure_preset", "rows", "importance")


def run(project: Project, arguments: Namespace) -> None:
    _refuse_options_of_one_fit(arguments)
    each = fit_all(project)
    notices = project.source.notices + remarks(each)
    if arguments.report:
        from linreg_gui.cli.outputs import write_outputs

        write_outputs(project, project.fit(), arguments)
    if arguments.json:
        print_json(each_json(each) | {"notices": notices})
    else:
        _print(each, notices, arguments.brief)


def _refuse_options_of_one_fit(arguments: Namespace) -> None:
    given = [name.replace("_", "-") for name in _FOR_ONE_FIT if getattr(arguments, name)]
    given += ["anova 3"] if arguments.anova == 3 else []
    if given:
        raise LinregError(
            f"--{given[0]} is for one fit, and --by or cbind makes several. Choose one group with "
            "--filter, or one response."
        )


def _print(each: EachFit, notices: list[str], brief: bool) -> None:
    from linreg_gui.present.by_group import tables

    for text in (conclusion(each), *notices):
        print_text(text)
    fits = tables.fits_table(each, None if brief else tables.first_verdicts(each))
    for table in filter(None, [fits, tables.coefficients_table(each), tables.tests_table(each)]):
        print_table(table)
