"""The rows, design and weights that every solver is given."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Column, Dataset
from linreg_gui.errors import LinregError
from linreg_gui.model.design import Design, formula_inputs
from linreg_gui.model.formula.expression import ROW, Expr, Name, label
from linreg_gui.model.spec import ModelSpec
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.scratch import arrays as scratch
from linreg_gui.solvers.matrix import Matrix
from linreg_gui.stats.absorbed import Absorbed, absorb
from linreg_gui.stats.groups import numbered
from linreg_gui.stats.sample import (
    LeftOut,
    Sample,
)


class Unfittable(LinregError):
    """A model that cannot be fitted as asked, with nearby ones that can."""

    def __init__(self, message: str, *ways_out: tuple[str, ModelSpec]) -> None:
        super().__init__(message)
        self.ways_out = ways_out


@dataclass(frozen=True, eq=False)
class Problem:
    """What a solver is given. Its vectors, and a Fit's, have an entry for each row in use."""

    dataset: Dataset
    spec: ModelSpec
    omitted: tuple[LeftOut, ...]  # by the user
    evaluator: Evaluator
    sample: Sample
    design: Design
    matrix: Matrix
    y: Floats
    precisions: Floats | None  # the weight of each of a row's cases
    counts: Floats | None = None  # the cases that each row stands for
    absorbed: Absorbed | None = None  # then `matrix` has what the effects leave of the design

    @property
    def n(self) -> int:
        """The number of rows, which is the length of every vector. Inference goes by `cases`."""
        return len(self.y)

    @cached_property
    def cases(self) -> float:
        """The sample size: the sum of the counts, or else of the rows. An int if it is whole."""
        return self.n if self.counts is None else tidy_count(float(self.counts.sum()))

    @cached_property
    def weights(self) -> Floats | None:
        """Each row's weight in a sum of squares: its precision times its count."""
        if self.counts is None or self.precisions is None:
            return self.precisions if self.counts is None else self.counts
        return self.precisions * self.counts

    @property
    def weights_or_ones(self) -> Floats:
        return scratch.full(self.n, 1.0) if self.weights is None else self.weights

    @property
    def root_weights(self) -> Floats | float:
        return 1.0 if self.weights is None else np.sqrt(self.weights)

    @property
    def target(self) -> Floats:
        """The response that goes with `matrix`: y, less any absorbed effects."""
        return self.y if self.absorbed is None else self.absorbed.y

    @property
    def raw_matrix(self) -> Matrix:
        """The design's columns as they are, with no effect absorbed."""
        return self.matrix if self.absorbed is None else self.absorbed.raw

    @property
    def absorbed_rank(self) -> int:
        """The coefficients that the absorbed effects stand for, beyond the intercept."""
        return 0 if self.absorbed is None else self.absorbed.hat.rank - 1

    def within(self, lines: Floats) -> Floats:
        """Take any absorbed effects out of a vector, or out of each line of an array."""
        return lines if self.absorbed is None else self.absorbed.absorber.within(lines)

    def absorbing(self, groupings: Mapping[Expr, tuple[Ints, int]]) -> Problem:
        """Absorb effects from a problem that has none, given each one's codes and their count."""
        if not groupings:
            return self
        absorbed = absorb(groupings, self.matrix, self.y, self.weights)
        return replace(self, matrix=absorbed.matrix, absorbed=absorbed)

    @property
    def log_precision(self) -> float:
        """The sum of the cases' log weights, which a likelihood needs."""
        if self.precisions is None:
            return 0.0
        return float(np.average(np.log(self.precisions), weights=self.counts) * self.cases)

    @property
    def shares(self) -> Floats:
        """Each row's share of the cases, for an average that the precisions do not weigh."""
        return (
            scratch.full(self.n, 1 / self.n)
            if self.counts is None
            else self.counts / self.counts.sum()
        )

    @cached_property
    def mean_row(self) -> Floats:
        """The mean of the design's columns over the cases, less the matrix's shift."""
        raw = self.raw_matrix
        return raw.transposed_times([self.shares])[:, 0] + (raw.shift - self.matrix.shift)

    def used(self, values: NDArray[Any]) -> NDArray[Any]:
        """Pick a whole column's values on the rows in use."""
        return self.sample.used(values)

    def input(self, name: str) -> Column:
        """Evaluate one of the columns named in `design.kinds`."""
        return self.evaluator.column(self._inputs.get(name, Name(name)))

    @cached_property
    def _inputs(self) -> dict[str, Expr]:
        return {label(ROW): ROW} | formula_inputs(self.spec.formula)

    @cached_property
    def tss(self) -> float:
        """The sum of squares to explain: about the mean, or about 0 with no intercept."""
        mean = np.average(self.y, weights=self.weights) if self.matrix.intercept else 0.0
        return self.sum_of_squares(self.y - mean)

    def sum_of_squares(self, values: Floats) -> float:
        return float((values if self.weights is None else values * self.weights) @ values)

    @cached_property
    def sequence(self) -> Ints | None:
        """Positions in the declared order, or None for the order in which the rows stand."""
        if self.spec.order is None:
            return None
        return np.argsort(self.used(self.dataset[self.spec.order].values), kind="stable")

    @cached_property
    def groups(self) -> Ints | None:
        """Each row's declared group, numbered from 0 with none skipped."""
        return self.clusterings[0][0] if self.spec.clusters else None

    @cached_property
    def clusterings(self) -> list[tuple[Ints, int]]:
        """For each column of clusters, each row's cluster and the number of them."""
        known = {} if self.absorbed is None else self.absorbed.groupings
        return [
            known.get(Name(name)) or numbered(self.used(self.dataset[name].values))
            for name in self.spec.clusters
        ]


def tidy_count(count: float) -> float:
    """Take the rounding error out of a sum of counts, and give a whole one as an int."""
    count = round(count, 9 - len(f"{count:.0f}") // 2)
    return int(count) if count == int(count) else count
