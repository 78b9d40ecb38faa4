"""The shape of the residuals, against a normal one."""

import numpy as np

from linreg_gui import progress
from linreg_gui.advice.naming import row_names
from linreg_gui.arrays import Ints
from linreg_gui.present.checks.residuals import Residuals
from linreg_gui.present.figure import Axis, Band, Bars, Figure, Labels, Line, Points, Rule, Tone
from linreg_gui.present.rows import nudges
from linreg_gui.scratch import arrays as scratch
from linreg_gui.stats.inference.distributions import beta_quantile, normal_quantile

_TITLE = "Standardised residual"


def quantile_figure(residuals: Residuals) -> Figure:
    """Draw the Q-Q plot, with every row so that the tails are exact and a selection is whole."""
    z = residuals.case.z
    order = np.argsort(z)[: np.count_nonzero(~np.isnan(z))]
    progress.check()
    n, rows, sample = len(order), residuals.rows[order], z[order]
    expected = normal_quantile((scratch.arange(n) + 0.625) / (n + 0.25))
    # The k-th smallest of n uniform values has a beta distribution.
    ranks = _thinned(n)
    ends = (beta_quantile(ranks + 1, n - ranks, share) for share in (0.025, 0.975))
    low, high = map(normal_quantile, ends)
    named = np.flatnonzero(np.isin(order, residuals.worst))
    names = row_names(residuals.fit.problem.dataset, rows[named])
    return Figure(
        "Normal Q-Q",
        Axis("Expected of a normal distribution"),
        Axis(_TITLE),
        (
            Band(expected[ranks], low, high, name="95% envelope"),
            Rule(slope=1, colour=Tone.MODEL),
            Points(expected, sample, rows),
            Labels(expected[named], sample[named], tuple(names)),
        ),
        "If healthy: along the line, nearly all in the envelope. A bow is skew; an S, odd tails.",
    )


def histogram_figure(residuals: Residuals) -> Figure:
    z = residuals.case.z
    known = z[~np.isnan(z)]
    low, high = min(known.min(), -3), max(known.max(), 3)
    width = max(2.6 / len(known) ** (1 / 3), (high - low) / 80)  # Freedman-Diaconis, for a normal
    first, last = int(np.floor(low / width)), int(np.floor(high / width)) + 1
    counts, edges = np.histogram(known, last - first, (first * width, last * width))
    x = np.linspace(-4, 4, 161)
    curve = len(known) * width * np.exp(-x * x / 2) / np.sqrt(2 * np.pi)
    rug = (nudges(residuals.rows) - 1) * 0.05 * max(counts.max(), curve.max())
    return Figure(
        "Histogram of residuals",
        Axis(_TITLE),
        Axis("Rows"),
        (
            Bars(edges[:-1], edges[1:], counts.astype(float)),
            Line(x, curve, name="Normal curve"),
            Points(z, rug, residuals.rows, size=0.6),
        ),
        "If healthy: one even hump under the curve. Each dot beneath is a row that you can select.",
    )


def _thinned(n: int) -> Ints:
    """Pick ranks from 0, close together in the tails."""
    half = np.geomspace(1, n / 2 + 0.5, 30).astype(int) - 1
    return np.union1d(half, n - 1 - half)
