"""The classical tests on the residuals of an unweighted least-squares fit, as R gives them."""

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
    e = fit.residuals / np.sqrt(fit.rss / fit.cases)  # so that e'e = n
    order, counts = fit.problem.sequence, fit.problem.counts
    lagged = np.append(0, e[:-1])
    if order is not None:
        lagged[order] = np.append(0, e[order[:-1]])
    squares = e * e
    probes = [np.subtract(squares, 1, out=squares), lagged, *_powers(fit)]
    if fit.problem.absorbed is not None:
        probes[2:] = fit.problem.within(np.stack(probes[2:]))
    counted = probes if counts is None else [probe * counts for probe in probes]
    # The auxiliary regressions share their columns with the fit, so one pass serves them all.
    inside = fit.factor.root.T @ fit.problem.matrix.transposed_times(counted)
    whole = np.array([[a @ b for b in probes] for a in counted])
    outside, along = whole - inside.T @ inside, np.array([probe @ e for probe in counted])
    tests = {
        "breusch_pagan": _breusch_pagan(fit, inside[:, 0], whole[0, 0]),
        "reset": _reset(fit, outside[2:, 2:], np.diag(whole)[2:], along[2:]),
    }
    # Absorbing a level makes its residuals unlike each other, which these two would mistake.
    if counts is None and fit.problem.absorbed is None:
        steps = scratch.summed(lambda span: np.square(e[span] - lagged[span]).sum(), fit.n)
        first = e[0 if order is None else order[0]]  # which follows no row
        tests["durbin_watson"] = Statistic(float(steps - first**2) / fit.n)
        if outside[1, 1] > 1e-9:
            tests["breusch_godfrey"] = _chi2(along[1] ** 2 / outside[1, 1], 1)
    if np.ptp(e) > 1e-9:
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


def _powers(fit: Fit) -> tuple[Floats, Floats]:
    """Form the square and cube of the fitted values, scaled so as to span the same space."""
    fitted = fit.fitted - fit.fitted.mean() if fit.spec.formula.intercept else fit.fitted.copy()
    fitted /= np.sqrt(fitted @ fitted / fit.n) or 1
    square = fitted * fitted
    return square, np.multiply(square, fitted, out=fitted)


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
