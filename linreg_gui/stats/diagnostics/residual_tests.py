"""The classical tests on the residuals of an unweighted least-squares fit, as R gives them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.scratch import arrays as scratch
from linreg_gui.stats.diagnostics import shapiro
from linreg_gui.stats.diagnostics.moments import Moments, moments
from linreg_gui.stats.inference.distributions import chi2_p_value, f_p_value
from linreg_gui.stats.result import Fit


@dataclass(frozen=True)
class Statistic:
    statistic: float
    p: float = np.nan


def residual_tests(fit: Fit) -> dict[str, Statistic]:
    """Run the tests that apply. Serial ones follow the declared order, and counts have none."""
    if not fit.testable or fit.problem.precisions is not None or fit.cases < 3:
        return {}
    e, scale = fit.residuals, np.sqrt(fit.rss / fit.cases)
    order, counts = fit.problem.sequence, fit.problem.counts
    probes_in = _probes(fit, scale)

    def sums(span: slice) -> tuple[Floats, Floats, Floats, float]:
        """The auxiliary regressions share their columns with the fit, so one pass serves them."""
        probes, scaled = probes_in(span), np.asarray(e[span]) / scale
        counted, steps = probes if counts is None else probes * counts[span], scaled - probes[1]
        crossed = fit.problem.matrix.transposed_times(counted, span)
        return counted @ probes.T, counted @ scaled, crossed, float(steps @ steps)

    parts = zip(*map(sums, scratch.spans(fit.n)), strict=True)
    whole, along, crossed, steps = (np.sum(part, axis=0) for part in parts)
    inside = fit.factor.root.T @ crossed
    outside = whole - inside.T @ inside
    tests = {
        "breusch_pagan": _breusch_pagan(fit, inside[:, 0], whole[0, 0]),
        "reset": _reset(fit, outside[2:, 2:], np.diag(whole)[2:], along[2:]),
    }
    # Absorbing a level makes its residuals unlike each other, which these two would mistake.
    if counts is None and fit.problem.absorbed is None:
        first = e[0 if order is None else order[0]] / scale  # which follows no row
        tests["durbin_watson"] = Statistic(float(steps - first**2) / fit.n)
        if outside[1, 1] > 1e-9:
            tests["breusch_godfrey"] = _chi2(along[1] ** 2 / outside[1, 1], 1)
    if np.ptp(e) > 1e-9 * scale:
        tests["shapiro_wilk"] = _shapiro_wilk(e, counts)
        tests["jarque_bera"] = jarque_bera(moments(e, counts))
    return {name: test for name, test in tests.items() if test is not None}


def jarque_bera(shape: Moments) -> Statistic:
    return _chi2(shape.n * (shape.skewness**2 / 6 + shape.kurtosis**2 / 24), 2)


def _shapiro_wilk(e: Floats, counts: Floats | None) -> Statistic | None:
    """Run the test on every case, which takes whole counts and not too many."""
    if counts is not None:
        if counts.sum() > shapiro.MAX_ROWS or (counts % 1).any():
            return None
        e = np.repeat(e, counts.astype(int))
    return Statistic(*shapiro.shapiro_wilk(e)) if len(e) <= shapiro.MAX_ROWS else None


def _chi2(statistic: float, df: int) -> Statistic:
    return Statistic(float(statistic), chi2_p_value(statistic, df))


def _probes(fit: Fit, scale: float) -> Callable[[slice], Floats]:
    """Give a maker of four lines for some rows: e² − 1, e's lag, ŷ² and ŷ³, all scaled."""
    e, problem = np.asarray(fit.residuals), fit.problem
    shape = moments(fit.fitted)
    centre = shape.mean if fit.spec.formula.intercept else 0
    size = np.hypot(shape.sd, shape.mean - centre) or 1

    def powers(span: slice) -> Floats:
        fitted = (np.asarray(fit.fitted[span]) - centre) / size
        return np.array([square := fitted * fitted, square * fitted])

    within = None if problem.absorbed is None else problem.within(powers(slice(None)))
    if (order := problem.sequence) is not None:
        ordered = scratch.full(fit.n, 0)
        ordered[order[1:]] = fit.residuals[order[:-1]]

    def lines(span: slice) -> Floats:
        out, scaled = np.empty((4, span.stop - span.start)), e[span] / scale
        out[0] = scaled * scaled - 1
        if order is None:
            out[1, 0], out[1, 1:] = e[span.start - 1] / scale if span.start else 0, scaled[:-1]
        else:
            out[1] = ordered[span] / scale
        out[2:] = powers(span) if within is None else within[:, span]
        return out

    return lines


def _breusch_pagan(fit: Fit, explained: Floats, total: float) -> Statistic | None:
    if not fit.spec.formula.intercept or fit.factor.rank < 2 or total < 1e-18:
        return None
    return _chi2(fit.cases * float(explained @ explained) / total, fit.factor.rank - 1)


def _reset(fit: Fit, outside: Floats, lengths: Floats, along: Floats) -> Statistic | None:
    df = fit.df_residual - 2
    if df < 1 or fit.rank <= fit.spec.formula.intercept or not lengths.all():
        return None
    if np.linalg.eigvalsh(outside / np.sqrt(np.outer(lengths, lengths)))[0] < 1e-11:
        return None
    gain = float(along @ np.linalg.solve(outside, along))
    f = gain / 2 / ((fit.cases - gain) / df) if gain < fit.cases else np.inf
    return Statistic(f, f_p_value(f, 2, df))
