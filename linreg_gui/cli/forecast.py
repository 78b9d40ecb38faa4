"""`linreg forecast`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from linreg_gui.cli.options import add_model_options, add_reading_options
from linreg_gui.errors import LinregError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="a table, or a .linreg project")
    parser.add_argument("--formula", help="such as 'log(sales) ~ date + months(date)'")
    parser.add_argument("--steps", type=int, metavar="N", help="how many periods to forecast")
    parser.add_argument(
        "--future", type=Path, metavar="TABLE", help="the future values of other predictors"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--out", type=Path, metavar="TABLE", help="save the forecast")
    add_reading_options(parser)
    add_model_options(parser)


def run(arguments: Namespace) -> None:
    from linreg_gui.cli.applying import open_project, with_model
    from linreg_gui.cli.json.forecast import backtest_json, forecast_rows
    from linreg_gui.cli.terminal import print_json, print_table, print_text
    from linreg_gui.data.read.options import AUTOMATIC
    from linreg_gui.data.read.reader import read_table
    from linreg_gui.data.write.guard import spare
    from linreg_gui.data.write.writer import write_table
    from linreg_gui.present.forecast import forecast as shown
    from linreg_gui.present.forecast.future_values import usual_steps, with_table
    from linreg_gui.present.notices import fit_notices
    from linreg_gui.stats.forecast.forecast import forecast
    from linreg_gui.stats.forecast.future import future_of

    project = with_model(open_project(arguments), arguments)
    if project.spec is None:
        raise LinregError("Give the model with --formula, as in --formula 'y ~ date'.")
    if not project.spec.is_sequence:
        raise LinregError("A forecast needs the time order: give --order COLUMN or --in-order.")
    fit = project.fit()
    steps = usual_steps(fit) if arguments.steps is None else arguments.steps
    future = future_of(fit, steps, project.computed)
    if arguments.future:
        spare(arguments.future)
        future = with_table(fit, future, partial(read_table, arguments.future), AUTOMATIC)
    shown.require_values(fit, future, "Give them with --future TABLE")
    found = forecast(fit, future)
    notices = project.source.notices + fit_notices(fit)
    notices += shown.forecast_notices(found)
    if arguments.out:
        write_table(shown.forecast_dataset(found), arguments.out)
    if arguments.json:
        about = {"formula": fit.spec.formula.text, "level": fit.spec.level, "notices": notices}
        print_json(about | {"backtest": backtest_json(found), "rows": forecast_rows(found)})
        return
    for notice in [*notices, shown.backtest_text(fit)[0]]:
        print_text(notice)
    if not arguments.out:
        print_table(shown.forecast_table(found))
