"""The closed list of functions that a formula or an expression may use."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg_gui.arrays import Floats


@dataclass(frozen=True)
class Function:
    """A function of numbers, applied row by row."""

    apply: Callable[..., Any]
    arguments: range = range(1, 2)
    inverse: Callable[[Floats], Floats] | None = None
    needs: str = ""  # its domain, in words


def _calendar(days: Floats, unit: str) -> Floats:
    known = np.isfinite(days)
    whole = np.floor(np.where(known, days, 0)).astype(np.int64).astype("datetime64[D]")
    return np.where(known, whole.astype(f"datetime64[{unit}]").astype(np.int64), np.nan)


def _log(x: Floats, base: Floats | None = None) -> Floats:
    return np.log(x) if base is None else np.log(x) / np.log(base)


def _round(x: Floats, digits: Floats | float = 0) -> Floats:
    return np.round(x, int(np.clip(np.nan_to_num(np.max(digits)), -15, 15)))


def _square(root: Floats) -> Floats:
    return np.maximum(root, 0) ** 2


_POSITIVE = "values above 0"
_TWO = range(2, 3)

ROW_BY_ROW = {
    "log": Function(_log, range(1, 3), np.exp, _POSITIVE),
    "log2": Function(np.log2, inverse=np.exp2, needs=_POSITIVE),
    "log10": Function(np.log10, inverse=lambda y: 10.0**y, needs=_POSITIVE),
    "log1p": Function(np.log1p, inverse=np.expm1, needs="values above −1"),
    "sqrt": Function(np.sqrt, inverse=_square, needs="values of 0 or more"),
    "exp": Function(np.exp, inverse=np.log, needs="values below 709"),
    "abs": Function(np.abs),
    "sin": Function(np.sin),
    "cos": Function(np.cos),
    "floor": Function(np.floor),
    "ceiling": Function(np.ceil),
    "round": Function(_round, range(1, 3)),
    "pmin": Function(np.minimum, _TWO),
    "pmax": Function(np.maximum, _TWO),
    "year": Function(lambda days: _calendar(days, "Y") + 1970),
    "month": Function(lambda days: _calendar(days, "M") % 12 + 1),
    "weekday": Function(lambda days: (np.floor(days) + 3) % 7 + 1),  # Monday is 1
}

ARITHMETIC = {
    "+": Function(np.add),
    "-": Function(lambda a, b=None: -a if b is None else a - b),
    "*": Function(np.multiply),
    "/": Function(np.divide, needs="a divisor other than 0"),
    "%%": Function(np.mod, needs="a divisor other than 0"),
    "^": Function(np.power, needs="values for which that power exists"),
}

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}

# One number from a whole column. A model remembers it, so new rows get the same one.
SUMMARIES: dict[str, Callable[[Floats], Any]] = {
    "mean": np.mean,
    "sd": lambda x: np.std(x, ddof=1) if len(x) > 1 else np.nan,
    "median": np.median,
    "min": np.min,
    "max": np.max,
}

ARGUMENT_COUNTS = {
    **{name: function.arguments for name, function in ROW_BY_ROW.items()},
    **dict.fromkeys([*SUMMARIES, "center", "scale", "factor", "is.na", "I"], range(1, 2)),
    "poly": _TWO,
    "relevel": _TWO,
    "ifelse": range(3, 4),
    "c": range(1, 100_000),
    "row": range(1),
}

SYNONYMS = {"as.factor": "factor", "centre": "center", "ln": "log", "C": "factor"}
