"""The `linreg` command."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from linreg_gui import __version__, blas
from linreg_gui.cli import ask, compare, forecast, suggest
from linreg_gui.cli.options import add_model_options, add_reading_options
from linreg_gui.cli.parser import Parser
from linreg_gui.data.write.guard import Guard, guarding
from linreg_gui.errors import LinregError
from linreg_gui.project.publishing import Length


def main(words: Sequence[str] | None = None) -> int:
    blas.use_one_thread()
    if words is None:
        _spare_the_collector()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # redirected, Windows would use a code page
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    if sys.stdout is None:  # it was closed before the start
        sys.stdout = io.TextIOWrapper(io.BytesIO(), "utf-8", "replace")
    try:
        try:
            arguments = _parser().parse_args(words)
            with guarding(Guard()):
                import_module(f"linreg_gui.cli.{arguments.command}").run(arguments)
        finally:
            sys.stdout.flush()
    except LinregError as error:
        print(f"linreg: {error}", file=sys.stderr)
    except MemoryError:
        print("linreg: There is not enough memory for this table and model.", file=sys.stderr)
    except OSError as error:
        if not isinstance(error, BrokenPipeError):  # a reader such as `head` has seen enough
            what = f"use “{error.filename}”" if error.filename else "write the output"
            print(f"linreg: Could not {what}: {error.strerror or error}.", file=sys.stderr)
        _discard_unwritten()
    except KeyboardInterrupt:
        return 130
    else:
        return 0
    return 1


def _discard_unwritten() -> None:
    """Drop output that cannot be written, which Python would try again as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _spare_the_collector() -> None:
    """Put off the cycle collector, which would spend a quarter of a run on the libraries."""
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)


def _add_report_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the report")
    group.add_argument("--length", type=Length, choices=list(Length), help="standard unless set")
    group.add_argument("--sections", metavar="NAMES", help="such as summary,estimates,checks")
    group.add_argument("--about", metavar="PREDICTOR", help="the one that the finding is about")
    for name in ("--title", "--author", "--notes"):
        group.add_argument(name, metavar="TEXT")


def _parser() -> argparse.ArgumentParser:
    parser = Parser(prog="linreg", description="Linear regression. For the window, run linreg-gui.")
    parser.add_argument("--version", action="version", version=f"Linreg {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    fit = commands.add_parser("fit", help="fit a model to a table")
    fit.add_argument("data", type=Path, help="a table, or a .linreg project")
    fit.add_argument("--formula", help="such as 'price ~ log(area) + district'")
    fit.add_argument("--by", metavar="COL", help="fit the model to each of this column's groups")
    fit.add_argument("--json", action="store_true", help="print JSON")
    fit.add_argument("--brief", action="store_true", help="only the coefficients and measures")
    fit.add_argument("--rows", action="store_true", help="add the results for each row")
    fit.add_argument("--anova", type=int, choices=[2, 3], default=2, help="the type of term test")
    fit.add_argument("--importance", action="store_true", help="add each term's share of R²")
    fit.add_argument("--mend", action="store_true", help="follow the remedies to a sound model")
    fit.add_argument("--save", type=Path, metavar="MODEL.json", help="save the model")
    fit.add_argument("--report", type=Path, help="write a report: .pdf, .docx, .html or .xlsx")
    fit.add_argument("--figure", type=Path, help="draw the main plot: .pdf, .svg, .png or .tiff")
    fit.add_argument(
        "--figure-preset", choices=["column", "two-columns", "slide"], help="the figure's size"
    )
    fit.add_argument("--script", type=Path, help="write a script that repeats the fit: .R or .py")
    _add_report_options(fit)
    add_reading_options(fit)
    add_model_options(fit)

    predict = commands.add_parser("predict", help="predict a table with a saved model")
    predict.add_argument("model", type=Path, help="a model saved by --save or by the window")
    predict.add_argument("data", type=Path, help="a table with the model's predictors")
    predict.add_argument("--json", action="store_true", help="print JSON")
    predict.add_argument("--out", type=Path, metavar="TABLE", help="save the scored table")
    add_reading_options(predict)

    ask.add_arguments(commands.add_parser("ask", help="ask a model for means, slopes or a test"))
    forecast.add_arguments(commands.add_parser("forecast", help="carry a series on"))
    compare.add_arguments(commands.add_parser("compare", help="compare models of one table"))
    suggest.add_arguments(commands.add_parser("suggest", help="select terms by BIC or AIC"))
    return parser
