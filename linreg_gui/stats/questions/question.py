"""The questions that can be put to a fit, as the inputs that a project saves.

A predictor is named by its column, or by its text in the formula. Values are kept as typed.
"""

import csv
from enum import StrEnum
from typing import Literal

from msgspec import Struct


class Adjustment(StrEnum):
    TUKEY = "tukey"
    HOLM = "holm"
    NONE = "none"


class Goal(StrEnum):
    MAX = "max"
    MIN = "min"
    TARGET = "target"


class Bound(StrEnum):
    LOWER = "lower"
    UPPER = "upper"


class At(Struct, frozen=True):
    """Another predictor's values. With none, every level, or the mean and 1 SD either side."""

    predictor: str
    values: tuple[str, ...] = ()


class _Question(Struct, frozen=True, tag_field="kind", tag=str.lower):
    pass


class Means(_Question, frozen=True):
    predictor: str
    at: tuple[At, ...] = ()


class Pairs(_Question, frozen=True):
    predictor: str
    at: tuple[At, ...] = ()
    adjust: Adjustment = Adjustment.TUKEY


class Slope(_Question, frozen=True):
    predictor: str
    at: tuple[At, ...] = ()


class Regions(_Question, frozen=True):
    """Johnson-Neyman: the values of `along` at which the predictor's slope is clear of 0."""

    predictor: str
    along: str


class Hypothesis(_Question, frozen=True):
    """Statements about the coefficients, such as "a = 2*b", with commas between them."""

    text: str


class Importance(_Question, frozen=True):
    """Each term's share of R², beside its test of type 2 or 3."""

    anova: Literal[2, 3] = 2


class Best(_Question, frozen=True):
    """The settings with the best prediction. Each predictor in `at` is held at one value."""

    goal: Goal
    target: float | None = None
    at: tuple[At, ...] = ()
    own_units: bool = False  # the goal is of the response itself, not of the formula's left side


class Reach(_Question, frozen=True):
    """Where the fit, or a one-sided bound, reaches a value. A lone number need not be named."""

    value: float
    predictor: str = ""
    bound: Bound | None = None
    at: tuple[At, ...] = ()
    own_units: bool = False  # as in `Best`, for the value and the bound's side


Question = Means | Pairs | Slope | Regions | Hypothesis | Importance | Best | Reach


def split_values(text: str) -> tuple[str, ...]:
    """Split typed values at commas, or at semicolons if there are any. Quotes keep one whole."""
    mark = ";" if ";" in text else ","
    cells = next(csv.reader([" ".join(text.splitlines())], delimiter=mark, skipinitialspace=True))
    return tuple(cell.strip() for cell in cells if cell.strip())
