"""Everything that the user decides about one model."""

from __future__ import annotations

from enum import StrEnum
from typing import Any

import msgspec

from linreg_gui.data.dataset import Dataset
from linreg_gui.errors import LinregError
from linreg_gui.model.descent_options import DescentOptions
from linreg_gui.model.formula.expression import (
    Call,
    Expr,
    Name,
    columns_in,
    label,
    source,
    substitute,
)
from linreg_gui.model.formula.expression_parser import parse_expression
from linreg_gui.model.formula.formula import Formula
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.methods import CovarianceType as CovarianceType
from linreg_gui.model.methods import Method as Method
from linreg_gui.model.terms.variables import lags_in


class ModelSpec(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    formula: Formula
    method: Method = Method.NORMAL
    references: tuple[tuple[str, str], ...] = ()  # (category, its reference level)
    weights: str | None = None  # an expression, such as 1/x^2
    level: float = 0.95
    errors: CovarianceType = CovarianceType.CLASSICAL
    lags: int | None = None
    cluster: str | None = None  # the column that groups the rows, whichever errors are used
    second_cluster: str | None = None  # with `cluster`, for two-way clustered errors
    order: str | None = None  # the column in whose order the rows are a sequence
    in_order: bool = False  # the rows are a sequence as they stand
    seed: int = 0
    penalty: float | None = None
    l1_ratio: float = 0.5
    descent: DescentOptions = DescentOptions()
    counts: str | None = None  # the column of frequency weights: the cases that a row stands for
    quantile: float = 0.5
    error_ratio: float = 1.0  # Deming's: the variance of y's error over that of x's

    @staticmethod
    def starting(formula: Formula, dataset: Dataset) -> ModelSpec:
        """Begin a model, with the counts that the table's file names."""
        return ModelSpec(formula, counts=dataset.counts)

    def __post_init__(self) -> None:
        self._require_member("method", Method)
        self._require_member("errors", CovarianceType)
        if not 0 < self.level < 1:
            raise LinregError("The confidence level lies between 0 and 1, such as 0.95.")
        if not 0 <= self.l1_ratio <= 1:
            raise LinregError("The L1 ratio lies between 0 and 1.")
        if not 0 < self.quantile < 1:
            raise LinregError("The quantile lies between 0 and 1, such as 0.5 for the median.")
        if not 1e-100 < self.error_ratio < 1e100:
            raise LinregError("The error ratio must be a number above 0, such as 1.")
        if self.penalty is not None and not 0 <= self.penalty < float("inf"):
            raise LinregError("The penalty must be a number of 0 or more.")
        if self.cluster is None or self.cluster == self.second_cluster:
            first, second = self.cluster or self.second_cluster, None
            msgspec.structs.force_setattr(self, "cluster", first)
            msgspec.structs.force_setattr(self, "second_cluster", second)
        if self.seed < 0 or (self.lags or 0) < 0:
            raise LinregError("The seed and the number of lags cannot be negative.")

    def _require_member(self, field: str, names: type[StrEnum]) -> None:
        """Turn a string into the member that it names, and refuse any other value."""
        given = getattr(self, field)
        if given not in list(names):
            raise LinregError(f"The {field} must be one of {', '.join(names)}, not “{given}”.")
        msgspec.structs.force_setattr(self, field, names(given))

    def replace(self, **changes: Any) -> ModelSpec:
        return type(self)(**(msgspec.structs.asdict(self) | changes))

    def with_formula(self, formula: Formula) -> ModelSpec:
        """Change the formula, and drop a descent's start, which was for the old coefficients."""
        if formula == self.formula:
            return self
        return self.replace(formula=formula, descent=self.descent.replace(start=None))

    @property
    def weight_expression(self) -> Expr | None:
        return None if self.weights is None else parse_expression(self.weights)

    @property
    def clusters(self) -> tuple[str, ...]:
        return tuple(name for name in (self.cluster, self.second_cluster) if name is not None)

    @property
    def is_sequence(self) -> bool:
        return self.in_order or self.order is not None or self.errors is CovarianceType.HAC

    @property
    def lagged(self) -> tuple[Call, ...]:
        """The outermost lags and changes, on either side and in the weights."""
        weights = filter(None, [self.weight_expression])
        return lags_in([self.formula.response, *self.formula.variables, *weights])

    @property
    def needs_order(self) -> bool:
        """Whether the estimates themselves rest on which row follows which."""
        return self.method is Method.AR1 or bool(self.lagged)

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that the fit reads."""
        weights = self.weight_expression
        names = (
            *columns_in(self.formula.response),
            *self.formula.predictors,
            *(() if weights is None else columns_in(weights)),
            *(name for name in (*self.clusters, self.order, self.counts) if name is not None),
        )
        return tuple(dict.fromkeys(names))

    def renaming(self, old: str, new: str) -> ModelSpec:
        """Return the same model after a column has been renamed."""

        def renamed(expr: Expr) -> Expr:
            return substitute(expr, Name(old), Name(new))

        formula, weights = self.formula, self.weight_expression
        labels = {label(variable): label(renamed(variable)) for variable in formula.variables}
        return self.replace(
            formula=formula.replacing(Name(old), Name(new))
            .with_response(renamed(formula.response))
            .with_absorbed(map(renamed, formula.absorbed)),
            references=tuple((labels.get(name, name), level) for name, level in self.references),
            weights=None if weights is None else source(renamed(weights)),
            cluster=new if self.cluster == old else self.cluster,
            second_cluster=new if self.second_cluster == old else self.second_cluster,
            counts=new if self.counts == old else self.counts,
            order=new if self.order == old else self.order,
        )


def encode_formula(value: object) -> str:
    """msgspec's `enc_hook` for whatever holds a Formula."""
    if isinstance(value, Formula):
        return value.text
    raise NotImplementedError(type(value))


def decode_formula(kind: type, value: object) -> Formula:
    """msgspec's `dec_hook` for whatever holds a Formula."""
    if kind is Formula and isinstance(value, str):
        return parse_formula(value)
    raise TypeError("Expected a formula")
