"""Absorbed effects: the design and the response, less what the effects' levels account for.

By the Frisch-Waugh-Lovell theorem, least squares on what is left has the slopes and residuals of
the model with a dummy for each level. Each column keeps its mean, so the matrix still has an
intercept. That one is the mean response, and is not shown.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from linreg_gui.arrays import Floats, Ints, Strip
from linreg_gui.data import size_limits
from linreg_gui.model.formula.expression import Expr, label
from linreg_gui.solvers.absorb.absorber import NOISE, Absorber
from linreg_gui.solvers.absorb.hat import Hat
from linreg_gui.solvers.matrix import Matrix, require_summable
from linreg_gui.stats.groups import is_nested


@dataclass(frozen=True, eq=False)
class Absorbed:
    variables: tuple[Expr, ...]  # in the absorber's order, from most levels to fewest
    hat: Hat
    raw: Matrix  # the design before absorbing
    matrix: Matrix  # and after
    y: Floats
    # For each level, its effect on the response and then on each design column but the first.
    # Each effect has a mean of 0 over the rows.
    effects: Floats
    within_tss: float

    @property
    def absorber(self) -> Absorber:
        return self.hat.absorber

    @property
    def groupings(self) -> dict[Expr, tuple[Ints, int]]:
        """Each effect's codes, and its count of levels."""
        codes = zip(self.absorber.codes, self.absorber.sizes, strict=True)
        return dict(zip(self.variables, codes, strict=True))

    def level_counts(self, order: tuple[Expr, ...]) -> dict[str, int]:
        return {label(variable): self.groupings[variable][1] for variable in order}

    def rank_nested_in(self, clusterings: list[Ints]) -> int:
        """Count the dummies, less one, of the effects whose levels each lie within a cluster."""
        nested = [
            (codes, size)
            for codes, size in self.groupings.values()
            if any(is_nested(codes, clusters) for clusters in clusterings)
        ]
        if len(nested) == len(self.variables):
            return self.hat.rank - 1
        if not nested:
            return 0
        codes, sizes = zip(*nested, strict=True)
        return Hat(Absorber(codes, sizes, self.absorber.weights)).rank - 1


def absorb(
    groupings: Mapping[Expr, tuple[Ints, int]], raw: Matrix, y: Floats, weights: Floats | None
) -> Absorbed:
    """Take the effects out of the response and of each column of a design with an intercept."""
    variables = tuple(sorted(groupings, key=lambda variable: -groupings[variable][1]))
    codes, sizes = zip(*(groupings[variable] for variable in variables), strict=True)
    absorber = Absorber(codes, sizes, weights)
    size_limits.check_memory(32 * raw.width * sum(sizes))
    size_limits.check_table(raw.height, raw.width, streamed=True)
    lines, shift = raw.whole(), raw.shift.copy()
    origin = float(y[:: len(y) // 512 + 1].mean())
    np.subtract(y, origin, lines[0])  # in the intercept's place
    with np.errstate(over="ignore", invalid="ignore"):
        before = _squares(lines, weights)
    require_summable(before)
    effects, means = absorber.centred(absorber.effects(lines))
    whole = effects.copy()
    whole[: sizes[0]] += means
    absorber.subtract(whole, lines)
    after = _squares(lines, weights)
    lines[is_gone := after <= NOISE**2 * before] = 0
    lines[0] += origin + means[0]
    shift[1:] += means[1:]
    strips = [
        Strip((lines[column],) if column else (), np.array([column])) for column in range(raw.width)
    ]
    noise = np.append(0, NOISE * np.sqrt(before[1:]))
    matrix = Matrix(tuple(strips), raw.height, shift, True, shifted=True, noise=noise)
    within_tss = 0.0 if is_gone[0] else float(after[0])
    return Absorbed(variables, Hat(absorber), raw, matrix, lines[0], effects, within_tss)


def _squares(lines: Floats, weights: Floats | None) -> Floats:
    return np.array([(line if weights is None else line * weights) @ line for line in lines])
