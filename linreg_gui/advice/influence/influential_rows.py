"""The influence of single rows on the fit: Cook's distance and DFBETAS."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.advice.rivals.conclusions import watched_columns
from linreg_gui.arrays import Floats, Ints, largest
from linreg_gui.scratch import arrays as scratch
from linreg_gui.stats.diagnostics.influence import dfbeta, influence
from linreg_gui.stats.inference.distributions import t_p_value
from linreg_gui.stats.result import Fit

COOK_TOLERANCE = 0.5
MOVE_TOLERANCE = 1.0  # standard errors
_CANDIDATES = 60
_FEW_DF, _SHORT_DF = 8, 100
_USUAL = 0.05  # the number of rows that chance alone would make as influential


@dataclass(frozen=True, eq=False)
class InfluentialRows:
    """The rows with most influence on the fit, the greatest first."""

    positions: Ints
    cooks_d: Floats
    max_dfbetas: Floats  # the largest of each row's DFBETAS
    columns: Ints  # the estimate that it belongs to
    changes: Floats  # in that estimate, when the row is left out

    @property
    def flagged(self) -> Ints:
        return self.positions[
            (self.cooks_d >= COOK_TOLERANCE) | (self.max_dfbetas >= MOVE_TOLERANCE)
        ]


def influential_rows(fit: Fit) -> InfluentialRows:
    """Rank the rows. No DFBETAS exceeds its row's DFFITS, so only the largest are looked at."""

    def squares(span: slice) -> Floats:
        leverage = np.asarray(fit.leverage[span])
        free = np.where(leverage < 1, 1 - leverage, np.inf)
        return np.where(leverage == 1, -1, (fit.weighted_residuals[span] / free) ** 2 * leverage)

    squared_dffits = scratch.by_blocks(squares, fit.n)
    if fit.problem.sample.repeats:  # the cases of a row are alike, so one speaks for them
        squared_dffits[np.diff(fit.problem.sample.rows, prepend=-1) == 0] = -1
    count = min(_CANDIDATES, int(np.count_nonzero(squared_dffits != -1)))
    positions = largest(squared_dffits, count)
    columns, measures = watched_columns(fit), influence(fit, positions)
    changes, max_dfbetas = changes_without(fit, positions, columns)
    most = max_dfbetas.argmax(axis=0), np.arange(count)
    order = np.argsort(-np.maximum(measures.cooks_d / COOK_TOLERANCE, max_dfbetas[most] ** 2))
    most = most[0][order], order
    return InfluentialRows(
        positions[order],
        measures.cooks_d[order],
        max_dfbetas[most],
        columns[most[0]],
        changes[most],
    )


def changes_without(fit: Fit, positions: Ints, columns: Ints) -> tuple[Floats, Floats]:
    """Find how each estimate changes without each row, and that in standard errors."""
    changes, z = -dfbeta(fit, positions)[columns], influence(fit, positions).std_residual
    without = (fit.df_residual - z**2).clip(1e-12) / (fit.df_residual - 1)
    unit = np.linalg.norm(fit.factor.original_root[columns], axis=1) * fit.model.sigma
    return changes, np.abs(changes) / unit[:, None] / np.sqrt(without)


def is_usual(fit: Fit, found: InfluentialRows) -> bool:
    """Tell whether sound errors are often as influential, as in a short table or a skewed x.

    A row that is far out and also draws the fit far is never usual: the fit rests on it.
    """
    hardest, df = found.cooks_d.argmax(), fit.df_residual
    cooks_d, leverage = found.cooks_d[hardest], fit.leverage[found.positions[hardest]]
    is_mild = found.max_dfbetas.max() < MOVE_TOLERANCE * (2 if cooks_d < COOK_TOLERANCE else 1)
    if df < _FEW_DF or (df < _SHORT_DF and is_mild):
        return True
    if cooks_d >= 2 * COOK_TOLERANCE and leverage > max(0.5, 3 * fit.rank / fit.n):
        return False
    # The squared standardised residual that each row would need, where that is within reach.
    h = fit.leverage[(fit.leverage > cooks_d * fit.rank / (100 + cooks_d * fit.rank))]
    needed = cooks_d * fit.rank * (1 - h) / h
    needed = needed[(needed > 0) & (needed < df)]
    return bool(t_p_value(np.sqrt(needed * (df - 1) / (df - needed)), df - 1).sum() > _USUAL)
