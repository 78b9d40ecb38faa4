"""Does it matter? The estimates under robust errors, and without the flagged rows."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_gui import progress
from linreg_gui.advice.judged import by_least_squares
from linreg_gui.arrays import Bools, Floats, Ints
from linreg_gui.errors import LinregError
from linreg_gui.model.spec import CovarianceType, Method
from linreg_gui.stats.fit import solve
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.inference.covariance import estimate_covariance
from linreg_gui.stats.inference.cr2 import best_clustered
from linreg_gui.stats.inference.lines import lines_of, smooth_terms
from linreg_gui.stats.inference.wald import joint_p_value
from linreg_gui.stats.preparation import prepare
from linreg_gui.stats.result import Fit, Model
from linreg_gui.stats.sample import LeftOut


@dataclass(frozen=True, eq=False)
class Estimates:
    """One version's estimates, in the order asked for. NaN for one that the model lacks."""

    estimate: Floats
    std_error: Floats
    p: Floats
    low: Floats
    high: Floats
    curve_sign: Floats  # for a smooth curve, which has only a p: 1 if that is small, and else 0

    @staticmethod
    def of(model: Model, names: tuple[str, ...]) -> "Estimates":
        found = coefficients(model)
        lines, curves = lines_of(model.design, found), _curve_tests(model)
        place = {name: k for k, name, is_curve in zip(*lines, strict=True) if not is_curve}
        picks = [place.get(name, -1) for name in names]
        columns = (found.estimate, found.std_error, found.p, found.low, found.high)
        estimate, error, p, low, high = (np.append(values, np.nan)[picks] for values in columns)
        is_curve = np.array([name in curves for name in names], bool)
        p[is_curve] = [curves[name] for name in names if name in curves]
        curve_sign = np.where(is_curve, p < 1 - model.spec.level, np.nan)
        return Estimates(estimate, error, p, low, high, curve_sign)

    @property
    def withheld(self) -> Bools:
        """Mark those that have an estimate, but no standard error."""
        untested = np.isfinite(self.curve_sign) & np.isnan(self.p)
        return (np.isfinite(self.estimate) & np.isnan(self.std_error)) | untested

    @property
    def sign(self) -> Floats:
        """Give the conclusion: 1 or −1 where the interval is clear of 0, and otherwise 0."""
        return np.where(
            self.low > 0, 1.0, np.where(self.high < 0, -1.0, np.fmax(self.curve_sign, 0))
        )


def _curve_tests(model: Model) -> dict[str, float]:
    """Give each smooth term the p of all its columns together."""
    dropped = [each.column for each in model.dropped]
    return {
        term.name: joint_p_value(model, np.setdiff1d(term.columns, dropped))
        for term in smooth_terms(model.design)
    }


@dataclass(frozen=True, eq=False)
class Sensitivity:
    names: tuple[str, ...]
    classical: Estimates
    errors: CovarianceType  # the robust kind that suits what is declared about the rows
    robust: Estimates
    rows: Ints  # of the dataset
    without: Estimates | None  # None if no row is flagged, or the rest cannot be fitted


def sensitivity(fit: Fit, rows: Ints) -> Sensitivity | None:
    """Compare least-squares versions of a fit. None if there are no errors to estimate."""
    errors, fit = _robust_kind(fit), by_least_squares(fit)
    if not fit.testable or fit.rank == 0:
        return None
    names = tuple(lines_of(fit.model.design, coefficients(fit.model)).names)

    def under(kind: CovarianceType) -> Estimates:
        return Estimates.of(replace(fit.model, covariance=estimate_covariance(fit, kind)), names)

    with progress.quietly():
        without = _without(fit, rows, names) if len(rows) else None
        return Sensitivity(
            names, under(CovarianceType.CLASSICAL), errors, under(errors), rows, without
        )


def _robust_kind(fit: Fit) -> CovarianceType:
    if fit.model.covariance is not None and fit.spec.errors is not CovarianceType.CLASSICAL:
        return fit.spec.errors
    if fit.problem.groups is not None and fit.problem.groups.max() > 0:
        return best_clustered(fit.problem)
    if fit.spec.is_sequence and (fit.spec.lags or 0) < fit.n:
        return CovarianceType.HAC
    return CovarianceType.HC3 if fit.problem.absorbed is None else CovarianceType.HC1


def _without(fit: Fit, rows: Ints, names: tuple[str, ...]) -> Estimates | None:
    """Refit without some rows, keeping the reference levels so that estimates compare."""
    problem, method = fit.problem, Method.AR1 if fit.spec.method is Method.AR1 else Method.NORMAL
    spec = fit.spec.replace(method=method, errors=CovarianceType.CLASSICAL)
    try:
        rest = prepare(problem.dataset, spec, (*problem.omitted, LeftOut("flagged", rows)))
        model = solve(rest).model
    except LinregError:
        return None
    references = [[levels[0] for levels in each.design.levels.values()] for each in (problem, rest)]
    return Estimates.of(model, names) if references[0] == references[1] else None
