"""Scale scores from a row's answers, and a number recoded into bands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data import arrow
from linreg_gui.data.dataset import GAP, Column, Kind, number_text
from linreg_gui.model.formula.expression import Call, Expr, Number, Text, call, split_option
from linreg_gui.model.terms.logic import gap_in_sheet
from linreg_gui.model.terms.record import Function, OfColumns, Spelling, Writer, spelled_as

if TYPE_CHECKING:
    from linreg_gui.model.terms.evaluate import Evaluator

MAX_CUTS = 40  # a sheet nests an IF for each

_R_HELPER = """\
# A row's mean or sum of the answers that it has, and a gap where it has too few.
row_score <- function(score, least, ...) {
  answers <- cbind(...)
  ifelse(rowSums(!is.na(answers)) >= least, score(answers, na.rm = TRUE), NA)
}"""
_PYTHON_HELPER = '''\
def row_score(score, least, *items):
    """A row's mean or sum of the answers that it has, and a gap where it has too few."""
    answers = pd.DataFrame(dict(enumerate(items)), data.index)
    return answers.agg(score, axis=1).where(answers.count(axis=1) >= least)'''


def band_names(cuts: Sequence[float]) -> list[str]:
    """Name the bands that ascending cuts make. A value on a cut is in the band above it."""
    ends = [number_text(cut) for cut in cuts]
    inner = [f"{low} to under {high}" for low, high in pairwise(ends)]
    return [f"under {ends[0]}", *inner, f"{ends[-1]} and over"]


def _items_and_least(score: Call) -> tuple[tuple[Expr, ...], int]:
    """Give the items, and the answers needed: unless told, one for a mean and all for a sum."""
    items, least = split_option(score)
    if isinstance(least, Number):
        return items, int(least.value)
    return items, 1 if score.function == "rowmean" else len(items)


def _least_fault(score: Call) -> str:
    items, least = split_option(score)
    if least is None or (isinstance(least, Number) and least.value in range(1, len(items) + 1)):
        return ""
    return f"The least number of answers is a whole number from 1 to {len(items)}."


def _row_score(r: str, python: str, *, averaged: bool) -> Function:
    def compute(evaluator: Evaluator, score: Call) -> Floats:
        items, least = _items_and_least(score)
        total, count = np.zeros((2, len(evaluator.dataset)))
        for values in map(evaluator.numbers, items):
            answered = ~np.isnan(values)
            np.add(total, values, out=total, where=answered)
            count += answered
        return np.where(count >= least, total / count if averaged else total, np.nan)

    def in_script(how: str) -> Callable[[Writer, Call], str]:
        def form(writer: Writer, score: Call) -> str:
            items, least = _items_and_least(score)
            return writer.fill("row_score({all})", how, str(least), *map(writer.code, items))

        return form

    def in_sheet(writer: Writer, score: Call) -> str:
        items, least = _items_and_least(score)
        gaps = [gap_in_sheet(writer, item) for item in items]
        count = "+".join(f"NOT({gap})" for gap in gaps)
        total = "+".join(
            writer.fill("IF({0};0;{1})", gap, writer.code(item))
            for gap, item in zip(gaps, items, strict=True)
        )
        value = f"({total})/({count})" if averaged else total
        return writer.fill("IF(0+{0}>={1};{2};NA())", count, str(least), value)

    return Function(
        OfColumns(compute),
        Spelling(in_script(r), in_script(python), in_sheet, _R_HELPER, _PYTHON_HELPER),
        range(1, 10_000),
        fault=_least_fault,
        option="least",
        takes_gaps=True,
    )


def _cuts(arguments: Sequence[Expr]) -> list[float]:
    return [cut.value for cut in arguments if isinstance(cut, Number)]


def _cuts_fault(bands: Call) -> str:
    cuts = _cuts(bands.arguments[1:])
    if len(cuts) == len(bands.arguments) - 1 and all(a < b for a, b in pairwise(cuts)):
        return ""
    return "The cuts are numbers in rising order, as in bands(age, 18, 35, 65)."


def _bands(evaluator: Evaluator, bands: Call) -> Column:
    values, cuts = evaluator.numbers(bands.arguments[0]), _cuts(bands.arguments[1:])
    codes = np.where(np.isnan(values), GAP, np.searchsorted(cuts, values, side="right"))
    return Column("", Kind.CATEGORY, codes.astype(np.int32), arrow.strings(band_names(cuts)))


def _as_choices(x: Expr, *cuts: Expr) -> Expr:
    *lower, top = map(Text, band_names(_cuts(cuts)))
    chosen: Expr = top
    for cut, name in reversed(list(zip(cuts, lower, strict=True))):
        chosen = call("ifelse", call("<", x, cut), name, chosen)
    return chosen


_AS_CHOICES = spelled_as(_as_choices)

SCORES = {
    "rowmean": _row_score("rowMeans", '"mean"', averaged=True),
    "rowsum": _row_score("rowSums", '"sum"', averaged=False),
    "bands": Function(
        OfColumns(_bands),
        Spelling(_AS_CHOICES, _AS_CHOICES, _AS_CHOICES),
        range(2, MAX_CUTS + 2),
        fault=_cuts_fault,
    ),
}
