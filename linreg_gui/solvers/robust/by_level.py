"""Weighted least squares with a category of many levels, whose dummies are eliminated first.

A row has one entry at most among those dummies, so their cross-products are diagonal. A solution
then takes time in proportion to the rows and the levels, and not to the levels cubed.
"""

from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.arrays import Bools, Floats, Ints
from linreg_gui.solvers.matrix import Matrix

_RIDGE = 1e-12  # of each diagonal entry, for a direction that these rows leave open


@dataclass(frozen=True, eq=False)
class ByLevel:
    rest: Matrix  # the other columns
    rest_columns: Ints
    level_columns: Ints
    levels: Ints  # each row's place in `level_columns`
    values: Floats  # its entry there, which is 0 at the reference level

    @staticmethod
    def of(matrix: Matrix, is_kept: Bools) -> "ByLevel":
        widest = max(matrix.strips, key=lambda strip: len(strip.columns))
        assert widest.codes is not None
        rows = slice(matrix.height) if matrix.rows is None else matrix.rows
        is_level = np.isin(np.arange(matrix.width), widest.columns)
        level_columns, rest_columns = (np.flatnonzero(is_kept & of) for of in (is_level, ~is_level))
        places = np.full(matrix.width + 1, -1)  # the last stands for “no column”
        for columns in (level_columns, rest_columns):
            places[columns] = np.arange(len(columns))
        strips = tuple(
            strip._replace(columns=places[strip.columns])
            for strip in matrix.strips
            if strip is not widest and (places[strip.columns] >= 0).any()
        )
        rest = replace(matrix, strips=strips, shift=matrix.shift[rest_columns])
        levels = places[widest.columns[widest.codes[rows]]]
        values = (levels >= 0).astype(float)
        for factor in widest.factors:
            values *= factor[rows]
        return ByLevel(rest, rest_columns, level_columns, np.maximum(levels, 0), values)

    def solve(self, weights: Floats, y: Floats, width: int) -> Floats:
        count, weighted = max(len(self.level_columns), 1), weights * self.values
        diagonal = np.bincount(self.levels, weighted * self.values, count)
        diagonal[diagonal == 0] = np.inf
        means = np.bincount(self.levels, weighted * y, count) / diagonal
        coefficients = np.zeros(width)
        if self.rest.width:
            cross = self.rest.cross(weights, [y])
            sums = self.rest.group_sums(weighted, self.levels, count)
            left = cross[:-1, :-1] - sums.T @ (sums / diagonal[:, None])
            left += np.diag(_RIDGE * np.diag(cross)[:-1] + 1e-200)
            others = np.linalg.solve(left, cross[:-1, -1] - means @ sums)
            coefficients[self.rest_columns] = others
            means -= sums @ others / diagonal
        coefficients[self.level_columns] = means[: len(self.level_columns)]
        return coefficients
