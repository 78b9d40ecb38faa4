"""`linreg fit`."""

from argparse import Namespace

from linreg_gui.cli.fit_json import fit_json, rows_json
from linreg_gui.cli.options import reading_options, with_model
from linreg_gui.cli.terminal import print_json, print_table, print_text
from linreg_gui.data.read import read_table
from linreg_gui.errors import LinregError
from linreg_gui.present.fit_tables import fit_tables, row_table
from linreg_gui.present.notices import fit_notices
from linreg_gui.present.summary import equation, headlines
from linreg_gui.project.project import Project
from linreg_gui.stats.result import Fit


def run(arguments: Namespace) -> None:
    path, options = arguments.data, reading_options(arguments)
    project = with_model(Project.of(read_table(path, options), path.name, path, options), arguments)
    if project.spec is None:
        raise LinregError("Give the model with --formula, as in --formula 'y ~ x + z'.")
    fit = project.fit()
    notices = [note.text for note in project.source.notes] + fit_notices(fit)
    if arguments.save or arguments.report or arguments.script:
        from linreg_gui.cli.outputs import write_outputs

        write_outputs(project, fit, arguments)
    if arguments.json:
        rows = {"rows": rows_json(fit)} if arguments.rows else {}
        print_json(fit_json(fit) | {"notices": notices} | rows)
    else:
        _print_fit(fit, notices, arguments.rows)


def _print_fit(fit: Fit, notices: list[str], rows: bool) -> None:
    print_text(equation(fit.model))
    print_text("   ".join(f"{line.name}: {line.value}" for line in headlines(fit)))
    for notice in notices:
        print_text(notice)
    for table in fit_tables(fit) + ([row_table(fit)] if rows else []):
        print_table(table)
