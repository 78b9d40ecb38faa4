"""Keyword arguments as the command's options, so that one parser checks both."""

import argparse
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from enum import StrEnum
from numbers import Real
from typing import NoReturn, TypedDict, TypeVar

from linreg_gui.cli.options import add_model_options, add_reading_options
from linreg_gui.cli.parser import Parser
from linreg_gui.errors import LinregError
from linreg_gui.words import listed

Member = TypeVar("Member", bound=StrEnum)
_COMMA_SEPARATED = ("exclude", "start", "sections")  # a list for any other option repeats it


class ReadingOptions(TypedDict, total=False):
    """How to read a file. docs/command.md describes each option."""

    sheet: str | None
    encoding: str | None
    separator: str | None
    decimal: str | None
    header_row: int | None
    day_first: bool
    month_first: bool
    year_first: bool
    year_last: bool
    hours_first: bool
    minutes_first: bool
    keep_codes: bool
    keep_spellings: bool
    kind: Mapping[str, str] | str | None


class FitOptions(ReadingOptions, total=False):
    """The options of `linreg fit`. docs/command.md describes each."""

    method: str | None
    weights: str | None
    counts: str | None
    level: float | None
    se: str | None
    lags: int | None
    cluster: str | Sequence[str] | None
    order: str | None
    in_order: bool
    penalty: float | None
    l1_ratio: float | None
    quantile: float | None
    error_ratio: float | None
    seed: int | None
    reference: Mapping[str, object] | str | None
    exclude: Iterable[int] | str | None
    filter: str | None
    learning_rate: float | None
    epochs: int | None
    tolerance: float | None
    batch_size: int | None
    schedule: str | None
    start: Iterable[float] | None
    no_scaling: bool
    no_shuffle: bool


class ReportChoices(TypedDict, total=False):
    """What a report holds. docs/sharing.md describes each option."""

    length: str | None
    sections: Iterable[str] | None
    about: str | None
    title: str | None
    author: str | None
    notes: str | None


class _Parser(Parser):
    def error(self, message: str) -> NoReturn:
        raise LinregError(message.replace("argument --", "Option ", 1))


def option_parser() -> argparse.ArgumentParser:
    parser = _Parser(add_help=False, allow_abbrev=False)
    add_reading_options(parser)
    add_model_options(parser)
    return parser


def require_known(options: Iterable[str], allowed: Iterable[str]) -> None:
    known = sorted(allowed)
    for name in options:
        if name not in known:
            close = get_close_matches(name, known, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"The options are {', '.join(known)}."
            raise TypeError(f"There is no option named {name}. {hint}")


def member(kind: type[Member], value: str, name: str) -> Member:
    """Turn an argument into the member that it names."""
    if value not in list(kind):
        raise LinregError(f"{name} is {listed(list(kind), 'or')}, and not “{value}”.")
    return kind(value)


def option_words(options: Mapping[str, object]) -> list[str]:
    return [word for name, value in options.items() for word in _words(name, value)]


def parse_options(
    options: Mapping[str, object], allowed: Iterable[str], formula: str | None = None
) -> argparse.Namespace:
    """Check the options' names and values. None leaves one out, and False turns a flag off."""
    require_known(options, allowed)
    parser = option_parser()
    arguments = parser.parse_args(option_words(options), argparse.Namespace(formula=formula))
    turned_off = [_flag(name) for name, value in options.items() if value is False]
    for flag in turned_off:
        for field, value in vars(parser.parse_args([flag])).items():
            if isinstance(value, bool) and getattr(arguments, field) is None:
                setattr(arguments, field, not value)
    return arguments


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _words(name: str, value: object) -> Iterator[str]:
    flag = _flag(name)
    if value is True:
        yield flag
    elif value is None or value is False:
        return
    elif isinstance(value, str | Real):
        yield f"{flag}={value}"
    elif isinstance(value, Mapping):
        yield from (f"{flag}={key}={item}" for key, item in value.items())
    elif isinstance(value, Iterable) and name in _COMMA_SEPARATED:
        yield f"{flag}={','.join(map(str, value))}"
    elif isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        yield from (f"{flag}={item}" for item in value)
    else:
        raise TypeError(
            f"{name} cannot be a {type(value).__name__}. To use values of your own, put them in "
            "a column and give its name."
        )
