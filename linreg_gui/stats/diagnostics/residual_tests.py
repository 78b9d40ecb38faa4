"""The classical tests on the residuals of an unweighted least-squares fit, as R gives them."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.stats.diagnostics import shapiro
from linreg_gui.stats.inference.distributions import chi2_p_value, f_p_value
from linreg_gui.stats.result import Fit


@dataclass(frozen=True)
class Statistic:
    statistic: float
    p: float = np.nan


def residual_tests(fit: Fit) -> dict[str, Statistic]:
    """A test that does not apply is absent. Serial tests follow the declared order, if any."""
    if not fit.testable or fit.problem.weights is not None or fit.n < 3:
        return {}
    e = fit.residuals / np.sqrt(fit.rss / fit.n)  # so that e'e = n
    order = fit.problem.sequence
    lagged = np.append(0, e[:-1])
    if order is not None:
        lagged[order] = np.append(0, e[order[:-1]])
    probes = [e * e - 1, lagged, *_powers(fit)]
    # The auxiliary regressions share their columns with the fit, so one pass serves them all.
    inside = fit.factor.root.T @ fit.problem.matrix.transposed_times(probes)
    whole = np.array([[a @ b for b in probes] for a in probes])
    outside, along = whole - inside.T @ inside, np.array([probe @ e for probe in probes])
    steps = np.diff(e if order is None else e[order])
    tests = {
        "breusch_pagan": _breusch_pagan(fit, inside[:, 0], whole[0, 0]),
        "reset": _reset(fit, outside[2:, 2:], np.diag(whole)[2:], along[2:]),
        "durbin_watson": Statistic(float(steps @ steps) / fit.n),
        "breusch_godfrey": _chi2(along[1] ** 2 / outside[1, 1], 1)
        if outside[1, 1] > 1e-9
        else None,
        "shapiro_wilk": Statistic(*shapiro.shapiro_wilk(e)) if _for_shapiro(e) else None,
        "jarque_bera": jarque_bera(e) if np.ptp(e) > 1e-9 else None,
    }
    return {name: test for name, test in tests.items() if test is not None}


def jarque_bera(values: Floats) -> Statistic:
    centred = values - values.mean()
    squares, n = centred * centred, len(values)
    variance = squares.mean()
    skew, kurtosis = squares @ centred / n / variance**1.5, squares @ squares / n / variance**2
    return _chi2(n * (skew**2 / 6 + (kurtosis - 3) ** 2 / 24), 2)


def _for_shapiro(e: Floats) -> bool:
    return bool(len(e) <= shapiro.MAX_ROWS and np.ptp(e) > 1e-9)


def _chi2(statistic: float, df: int) -> Statistic:
    return Statistic(float(statistic), chi2_p_value(statistic, df))


def _powers(fit: Fit) -> tuple[Floats, Floats]:
    """The square and cube of the fitted values, scaled in a way that spans the same space."""
    fitted = fit.fitted - fit.fitted.mean() if fit.spec.formula.intercept else fit.fitted.copy()
    fitted /= np.sqrt(fitted @ fitted / fit.n) or 1
    square = fitted * fitted
    return square, np.multiply(square, fitted, out=fitted)


def _breusch_pagan(fit: Fit, explained: Floats, total: float) -> Statistic | None:
    if not fit.spec.formula.intercept or fit.rank < 2 or total < 1e-18:
        return None
    return _chi2(fit.n * float(explained @ explained) / total, fit.rank - 1)


def _reset(fit: Fit, outside: Floats, lengths: Floats, along: Floats) -> Statistic | None:
    df = fit.df_residual - 2
    if df < 1 or fit.rank <= fit.spec.formula.intercept or not lengths.all():
        return None
    if np.linalg.eigvalsh(outside / np.sqrt(np.outer(lengths, lengths)))[0] < 1e-11:
        return None
    gain = float(along @ np.linalg.solve(outside, along))
    f = gain / 2 / ((fit.n - gain) / df) if gain < fit.n else np.inf
    return Statistic(f, f_p_value(f, 2, df))
