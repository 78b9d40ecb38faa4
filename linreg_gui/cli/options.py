"""The options that the commands share, and the words that would give a project's model."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING, Any

from linreg_gui.errors import LinregError
from linreg_gui.model.methods import CovarianceType, Method

if TYPE_CHECKING:  # the window parses its arguments before it loads anything slow
    from linreg_gui.data.read.options import ReadOptions
    from linreg_gui.project.project import Project

_METHODS = [method.value for method in Method]
_ERRORS = [kind.value for kind in CovarianceType]


def _numbers(text: str) -> tuple[float, ...]:
    return tuple(map(float, text.split(",")))


def _both(earlier: str | tuple[str, ...], name: str) -> tuple[str, ...]:
    return (earlier, name) if isinstance(earlier, str) else (*earlier, name)


def _option(field: str, help: str, **how: Any) -> dict[str, Any]:
    return {"dest": field, "help": help, "default": None, **how}


# Each option's `dest` is the field that it sets.
_READING = {
    "--sheet": _option("sheet", "the sheet of a workbook"),
    "--encoding": _option("encoding", "the encoding of a text file, such as cp1250"),
    "--separator": _option("separator", "the character between cells, or 'tab'"),
    "--decimal": _option("decimal", "the decimal mark", choices=[".", ","], metavar="MARK"),
    "--header-row": _option("header_row", "the row of names; 0 for none", type=int, metavar="N"),
    "--day-first": _option("day_first", "03/04 is 3 April", action="store_true"),
    "--month-first": _option("day_first", "03/04 is March 4", action="store_false"),
    "--year-first": _option("year_first", "24/03/01 is in 2024", action="store_true"),
    "--year-last": _option("year_first", "24/03/01 is in 2001", action="store_false"),
    "--hours-first": _option("minutes_first", "12:30 is h:mm", action="store_false"),
    "--minutes-first": _option("minutes_first", "12:30 is m:ss", action="store_true"),
    "--keep-codes": _option("keep_codes", "a far-off -999 is a number", action="store_true"),
    "--keep-spellings": _option("keep_spellings", "Yes and yes stay apart", action="store_true"),
    "--kind": _option(
        "kinds", "read as a number, date or category", action="append", metavar="COL=KIND"
    ),
}
_MODEL = {
    "--method": _option("method", "how to fit (default: normal)", choices=_METHODS),
    "--weights": _option("weights", "a column, or an expression such as 1/x^2", metavar="W"),
    "--counts": _option("counts", "the column of cases that each row stands for", metavar="COL"),
    "--level": _option("level", "of the intervals (default: 0.95)", type=float),
    "--se": _option("errors", "the standard errors (default: classical)", choices=_ERRORS),
    "--lags": _option("lags", "for --se hac", type=int),
    "--cluster": _option(
        "cluster",
        "the column that groups the rows; twice for two ways",
        metavar="COL",
        combine=_both,
    ),
    "--order": _option("order", "the rows are a sequence in this column's order", metavar="COL"),
    "--in-order": _option("in_order", "the rows are a sequence as they are", action="store_true"),
    "--penalty": _option("penalty", "left out, cross-validation chooses it", type=float),
    "--l1-ratio": _option("l1_ratio", "the lasso's share in an elastic net", type=float),
    "--quantile": _option("quantile", "for --method quantile (default: 0.5)", type=float),
    "--error-ratio": _option(
        "error_ratio", "for --method deming: y's error variance over x's (default: 1)", type=float
    ),
    "--seed": _option("seed", "for shuffling, folds and the bootstrap (default: 0)", type=int),
}
_DESCENT = {
    "--learning-rate": _option("learning_rate", "followed exactly", type=float, metavar="A"),
    "--epochs": _option("epochs", "the most passes over the data", type=int),
    "--tolerance": _option("tolerance", "how near the optimum counts as there", type=float),
    "--batch-size": _option("batch_size", "rows in a mini-batch", type=int),
    "--schedule": _option("schedule", "of the rate", choices=["constant", "decaying"]),
    "--start": _option("start", "the parameters to start from", type=_numbers, metavar="A,B,…"),
    "--no-scaling": _option("scaling", "take the features as they are", action="store_false"),
    "--no-shuffle": _option("shuffle", "take the rows in file order", action="store_false"),
}
COLUMN_FIELDS = {how["dest"] for how in _MODEL.values() if how.get("metavar") == "COL"}


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    _add(parser, "reading the table", _READING)


def add_model_options(parser: argparse.ArgumentParser) -> None:
    extra = {
        "--reference": _option(
            "references", "a category's reference level", action="append", metavar="COL=LEVEL"
        ),
        "--exclude": _option(
            "exclude",
            "rows to leave out, such as 6,16,20-25",
            metavar="ROWS",
            combine="{},{}".format,
        ),
        "--filter": _option(
            "filter",
            "a condition that rows must meet",
            metavar="CONDITION",
            combine="({}) & ({})".format,
        ),
    }
    _add(parser, "the model", _MODEL | extra)
    _add(parser, "gradient descent", _DESCENT)


def reading_options(arguments: argparse.Namespace) -> ReadOptions:
    from linreg_gui.data.read.options import ReadOptions

    given = _given(arguments, _READING)
    if given.get("separator") in ("tab", r"\t"):
        given["separator"] = "\t"
    if "kinds" in given:
        given["kinds"] = tuple(map(_kind, given["kinds"]))
    return ReadOptions(**given)


def model_fields(arguments: argparse.Namespace) -> dict[str, Any]:
    return _given(arguments, _MODEL)


def descent_fields(arguments: argparse.Namespace) -> dict[str, Any]:
    return _given(arguments, _DESCENT)


def model_words(project: Project) -> list[str]:
    """List the options that give the project's model and rows, apart from its formula."""
    spec = project.spec
    assert spec is not None
    words = _words(spec, type(spec)(spec.formula), _MODEL)
    if spec.second_cluster is not None:
        words.append(f"--cluster={spec.second_cluster}")
    if spec.counts is None and project.dataset.counts is not None:
        words += ["--counts", ""]
    words += _words(spec.descent, type(spec.descent)(), _DESCENT)
    for name, level in spec.references:
        words += ["--reference", f"{name}={level}"]
    if len(project.excluded):
        words += ["--exclude", ",".join(str(row + 1) for row in project.excluded)]
    return words + ([] if project.filter is None else ["--filter", project.filter])


def _add(parser: argparse.ArgumentParser, title: str, options: dict[str, dict[str, Any]]) -> None:
    group = parser.add_argument_group(title)
    for flag, how in options.items():
        group.add_argument(flag, **how)


def _given(arguments: argparse.Namespace, options: dict[str, dict[str, Any]]) -> dict[str, Any]:
    values = {how["dest"]: getattr(arguments, how["dest"]) for how in options.values()}
    return {field: value for field, value in values.items() if value is not None}


def _words(record: object, default: object, options: dict[str, dict[str, Any]]) -> list[str]:
    words = []
    for flag, how in options.items():
        value = getattr(record, how["dest"])
        if value != getattr(default, how["dest"]):
            text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
            joined = [f"{flag}={text}"] if text.startswith("-") else [flag, text]
            words += [flag] if "action" in how else joined
    return words


def _kind(text: str) -> tuple[str, Any]:
    from linreg_gui.data.dataset import Kind

    name, _, kind = text.rpartition("=")
    if not name or kind not in tuple(Kind):
        raise LinregError(f"--kind takes a column, =, and number, date or category, not “{text}”.")
    return name, Kind(kind)
