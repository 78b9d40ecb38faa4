"""Columns of results as JSON objects."""

from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from linreg_gui.arrays import Floats

if TYPE_CHECKING:
    from linreg_gui.stats.inference.coefficients import Coefficients
    from linreg_gui.stats.questions.answers import Answers


def records(columns: dict[str, Any]) -> list[msgspec.Struct]:
    """Columns as a list of JSON objects, without a dict for each of a million rows."""
    record = msgspec.defstruct("Row", list(columns), gc=False)
    return list(map(record, *(np.asarray(values).tolist() for values in columns.values())))


def estimate_columns(found: "Coefficients | Answers", with_df: bool = True) -> dict[str, Floats]:
    """Give estimates with their standard errors, tests and intervals."""
    return {
        "estimate": found.estimate,
        "std_error": found.std_error,
        **({"df": found.df} if with_df else {}),
        "t": found.t,
        "p": found.p,
        "ci_low": found.low,
        "ci_high": found.high,
    }


def plain(content: object) -> Any:
    """Turn records and numpy's numbers into dicts, lists and floats."""
    return msgspec.to_builtins(content, enc_hook=np.generic.item)
