"""An expression's value on the rows of a dataset."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_gui import progress
from linreg_gui.arrays import Bools, Floats, Ints
from linreg_gui.data import arrow
from linreg_gui.data.dataset import GAP, Column, Dataset, Kind, categories, number_text, numbers
from linreg_gui.errors import LinregError
from linreg_gui.model.codes import constant_beside, takes_numbers
from linreg_gui.model.formula.expression import (
    ROW,
    Call,
    Expr,
    Name,
    Number,
    Text,
    call,
    label,
    source,
)
from linreg_gui.model.terms.functions import FUNCTIONS
from linreg_gui.model.terms.logic import COMPARISONS
from linreg_gui.model.terms.record import Basis, OfColumns, RowByRow, Shorthand, Summary
from linreg_gui.model.timeline import Timeline
from linreg_gui.scratch import arrays as scratch


@dataclass
class Evaluator:
    """Computes expressions on a dataset, and keeps the columns that it has made.

    Truth is 1 or 0, and a gap stays a gap. Arithmetic outside its domain gives NaN or ±inf.
    A summary such as mean(x) is taken over the `included` rows and noted in `learned`, unless it
    is there already.
    """

    dataset: Dataset
    included: Bools | None = None
    learned: dict[str, float] = field(default_factory=dict)
    counts: Floats | None = None  # the cases that each row stands for in a summary
    _known: dict[Expr, Column] = field(default_factory=dict)
    assumed: dict[Expr, Column] = field(default_factory=dict)  # values given to whole variables
    timeline: Timeline | None = None  # by which a lag finds earlier rows

    def column(self, expr: Expr) -> Column:
        if isinstance(expr, Name):
            return self.dataset[expr.name]
        if expr in self.assumed:
            return self.assumed[expr]
        if expr not in self._known:
            with np.errstate(all="ignore"):
                value = self._value(expr)
            if not isinstance(value, Column):
                value = numbers(
                    "", value if np.ndim(value) else scratch.full(len(self.dataset), value)
                )
            self._known[expr] = replace(value, name=label(expr))
        return self._known[expr]

    def numbers(self, expr: Expr) -> Floats:
        values: Floats = _as_numbers(self.column(expr), expr)
        return values

    def _number(self, expr: Expr) -> Any:
        return _as_numbers(self._value(expr), expr)

    def _value(self, expr: Expr) -> Any:
        """Evaluate to a Column, an array of numbers, or one number that holds for every row."""
        progress.check()
        match expr:
            case Name(name):
                return self.dataset[name]
            case Number(value):
                return np.float64(value)
            case Text(text):
                codes = scratch.full(len(self.dataset), 0, np.int32)
                return Column("", Kind.CATEGORY, codes, arrow.strings([text]))
            case Call() if self.assumed and expr in self.assumed:
                return self.assumed[expr]
            case Call():
                return self._called(expr)

    def _called(self, expr: Call) -> Any:
        match FUNCTIONS[expr.function].value:
            case RowByRow(apply):
                return apply(*map(self._number, expr.arguments))
            case Summary():
                return np.float64(self.summary(expr))
            case Shorthand(expand):
                return self._value(expand(*expr.arguments))
            case OfColumns(compute):
                return compute(self, expr)
            case Basis():
                raise LinregError(
                    f"{label(expr)} makes several columns, so it can only be a term of a model."
                )

    def summary(self, expr: Call) -> float:
        """Return a summary such as mean(x), learning it if it is not yet known."""
        key, record = source(expr), FUNCTIONS[expr.function].value
        assert isinstance(record, Summary)
        if key not in self.learned:
            values = self.numbers(expr.arguments[0])
            usable = np.isfinite(values)
            for chosen in (self.included, None if self.counts is None else self.counts > 0):
                usable = usable if chosen is None else usable & chosen
            values, counts = values[usable], None if self.counts is None else self.counts[usable]
            settings = map(self._number, expr.arguments[1:])
            self.learned[key] = (
                float(record.reduce(values, counts, *settings)) if len(values) else np.nan
            )
        return self.learned[key]

    def category(self, expr: Expr) -> Column:
        return as_category(self.column(expr))

    def row_numbers(self) -> Column | Floats:
        if label(ROW) in self.dataset:
            return self.dataset[label(ROW)]
        return scratch.arange(len(self.dataset) + 1)[1:].astype(float)

    def truth(self, expr: Expr) -> Any:
        return np.abs(np.sign(self._number(expr)))

    def among(self, left: Expr, options: tuple[Expr, ...]) -> Any:
        column = self.column(left)
        options = tuple(constant_beside(column, option) for option in options)
        if column.levels is not None:
            wanted = arrow.strings([literal_text(option) for option in options])
            found = arrow.to_numpy(pc.is_in(column.levels, wanted))
            return scratch.take(np.append(found, 0.0), column.values)
        values = [self._comparable(option, column) for option in options]
        if any(np.ndim(value) for value in values):
            raise LinregError("After %in% comes a list of values, as in c(1, 2).")
        return np.isin(column.values, values).astype(float)

    def compare(self, sign: str, left: Expr, right: Expr) -> Any:
        if isinstance(left, Text | Number) and not isinstance(right, Text | Number):
            return self.compare(sign.translate(str.maketrans("<>", "><")), right, left)
        column = self.column(left)
        if column.is_numeric and takes_numbers(call(sign, left, right), self.dataset):
            column = column.as_numbers()
        right = constant_beside(column, right)
        if column.kind is not Kind.CATEGORY:
            other = self._comparable(right, column)
            truth, gaps = COMPARISONS[sign](column.values, other), np.isnan(other)
        elif sign not in ("==", "!="):
            raise LinregError(f"{label(left)} is a category, so only == and != can compare it.")
        else:
            beside = self.column(Text(literal_text(right)) if isinstance(right, Number) else right)
            beside = as_category(beside)
            truth = COMPARISONS[sign](column.values, recode(beside, column.levels))
            gaps = beside.gaps()
        return np.where(column.gaps() | gaps, np.nan, truth)

    def _comparable(self, expr: Expr, column: Column) -> Any:
        if not (isinstance(expr, Text) and column.kind is Kind.DATE):
            return self._number(expr)
        try:
            return np.datetime64(expr.value, "ms").astype(np.int64) / 86_400_000
        except ValueError:
            raise LinregError(f"Write the date “{expr.value}” as in “2024-03-31”.") from None

    def choose(self, test: Expr, yes: Expr, no: Expr) -> Any:
        truth = self.truth(test)
        first, second = self.column(yes), self.column(no)
        if first.is_numeric and second.is_numeric:
            first, second = first.as_numbers(), second.as_numbers()
            return np.where(np.isnan(truth), np.nan, np.where(truth, first.values, second.values))
        first, second = as_category(first), as_category(second)
        merged = categories("", pa.concat_arrays([first.levels, second.levels]))
        codes = np.where(truth, recode(first, merged.levels), recode(second, merged.levels))
        return replace(merged, values=np.where(np.isnan(truth), GAP, codes).astype(np.int32))


def literal_text(expr: Expr) -> str:
    if isinstance(expr, Text):
        return expr.value
    if isinstance(expr, Number):
        return number_text(expr.value)
    raise LinregError(f'A level goes between quotes, as in "{label(expr)}".')


def as_category(column: Column) -> Column:
    """Make a category of a number or a date, with a level for each value in ascending order."""
    if column.kind is Kind.CATEGORY:
        return column
    encoded = pc.dictionary_encode(arrow.from_numpy(column.values))  # quicker than a sort
    seen = arrow.to_numpy(encoded.dictionary)
    distinct = np.unique(seen[np.isfinite(seen)])
    code_of = np.where(np.isfinite(seen), np.searchsorted(distinct, seen), GAP).astype(np.int32)
    codes = code_of.take(arrow.to_numpy(encoded.indices))
    named = Column("", column.kind, distinct)
    levels = arrow.strings([named.text(row) for row in range(len(distinct))])
    return Column(column.name, Kind.CATEGORY, codes, levels)


def recode(column: Column, levels: pa.Array) -> Ints:
    """Translate a category's codes into other levels. One that is not among them is a gap."""
    found = pc.index_in(column.levels, value_set=levels)
    table: Ints = np.append(arrow.to_numpy(found, GAP), GAP).astype(np.int32)
    return table.take(column.values)


def _as_numbers(value: Any, expr: Expr) -> Any:
    if not isinstance(value, Column):
        return value
    if not value.is_numeric:
        raise LinregError(f"{label(expr)} is a category, where numbers are needed.")
    return value.as_numbers().values
