"""What a model keeps of its absorbed levels, so that it can predict for those it has seen."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import GAP, Column, Kind
from linreg_gui.model.formula.expression import Expr
from linreg_gui.model.terms.evaluate import Evaluator, as_category, recode
from linreg_gui.solvers.absorb.absorber import Absorber


@dataclass(frozen=True, eq=False)
class Levels:
    """Each array has a line for each level, with one effect's levels after another's."""

    seen: dict[Expr, Column]  # each effect's levels; numbers ascend
    effects: Floats  # as in `Absorbed.effects`
    # Its sum over a case's levels is 0 if the rows link them. Else their sum is arbitrary.
    links: Floats | None = None
    # A case's levels have the variance σ² (Σ own + ‖Σ loadings‖²). Kept for classical errors only.
    own: Floats | None = None
    loadings: Floats | None = None

    def places(self, evaluator: Evaluator) -> list[Ints]:
        """For each effect, find the line of each row's level: GAP for a gap or a new level."""
        found, start = [], 0
        for effect, seen in self.seen.items():
            places = _places(evaluator.column(effect), seen)
            found.append(np.where(places == GAP, GAP, places + start))
            start += len(seen)
        return found


def summed(values: Floats, places: list[Ints]) -> Floats:
    """Add up the lines of each case's levels."""
    return np.asarray(np.sum([values[at] for at in places], axis=0))


def links_of(absorber: Absorber) -> Floats:
    """Find a random set of effects that cancel in every row, by fitting one that does not."""
    effects = np.random.default_rng(0).normal(size=(absorber.starts[-1], 1))
    line = np.zeros((1, len(absorber.codes[0])))
    absorber.subtract(effects, line)
    return (effects + absorber.effects(line))[:, 0]


def _places(column: Column, seen: Column) -> Ints:
    if seen.kind is Kind.CATEGORY or column.kind is Kind.CATEGORY:
        named = as_category(seen)
        assert named.levels is not None
        places = np.full(named.level_count + 1, GAP)
        places[named.values] = np.arange(len(named))
        return places.take(recode(as_category(column), named.levels))
    places = np.searchsorted(seen.values, column.values).clip(max=len(seen) - 1)
    return np.where(seen.values[places] == column.values, places, GAP)
