"""The next periods of a series, with their intervals."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.model.formula.expression import Name
from linreg_gui.stats.estimators.ar1 import Autoregressive
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.forecast.bands import Parts, error_parts
from linreg_gui.stats.forecast.future import Future
from linreg_gui.stats.forecast.paths import Paths
from linreg_gui.stats.inference.distributions import t_critical
from linreg_gui.stats.prediction.predict import Prediction, predict_cases, turned_back
from linreg_gui.stats.prediction.smearing import can_smear, log_mean_exp, log_rate
from linreg_gui.stats.result import Fit

_SIZES = 33  # at which the smearing of an error is worked out
_MAX_ERRORS = 100_000


@dataclass(frozen=True, eq=False)
class Forecast:
    paths: Paths
    prediction: Prediction  # on the scale of the formula's left side
    original: Prediction | None  # in the response's own units, if it was transformed
    mean: Floats | None  # of a logged response, whose forecast is its median

    @property
    def shown(self) -> Prediction:
        return self.original or self.prediction


def forecast(fit: Fit, future: Future) -> Forecast:
    """Forecast each row of the Future. A row that lacks a predictor gets NaN."""
    paths = Paths(fit, fit.problem, future)
    with np.errstate(all="ignore"):
        left, level, errors = _predictions(paths)
        if paths.undoing is None or isinstance(fit.spec.formula.response, Name):
            return Forecast(paths, left, None, None)
        original = turned_back(paths.undoing[0], level, {}) or level
        rate = log_rate(paths.undoing[0])
        if rate is None or errors is None or not can_smear(fit):
            return Forecast(paths, left, original, None)
        mean = paths.own_units(level.fit + _smearing(fit, errors, rate))
        return Forecast(paths, left, original, mean)


def _predictions(paths: Paths) -> tuple[Prediction, Prediction, Floats | None]:
    """Predict the left side and its level, and give the SDs of the errors in the level."""
    model, found = paths.model, paths.forecasts
    if not paths.fed and not model.rho:
        plain = predict_cases(model, found.cases)
        return plain, plain, (model.sigma / np.sqrt(found.weights))[:, None]
    if model.covariance is None or ESTIMATORS[model.spec.method].fits_quantile:
        unknown = np.full(len(found.left), np.nan)
        left = Prediction(found.left, unknown, unknown, unknown, unknown, found.cases.refused)
        return left, replace(left, fit=found.level), None
    critical = t_critical(model.spec.level, model.covariance.df)

    def around(centre: Floats, parts: Parts) -> Prediction:
        of_mean, of_errors = (np.sum(part**2, axis=1) for part in parts)
        mean, case = critical * np.sqrt(of_mean), critical * np.sqrt(of_mean + of_errors)
        ends = centre - mean, centre + mean, centre - case, centre + case
        return Prediction(centre, *ends, found.cases.refused)

    of_left, of_level = error_parts(paths)
    return around(found.left, of_left), around(found.level, of_level), of_level.errors


def _smearing(fit: Fit, sds: Floats, rate: float) -> Floats:
    """Add up the smearing of each independent error in a forecast, given their SDs."""
    judged = fit.details.transformed if isinstance(fit.details, Autoregressive) else fit
    errors = judged.weighted_residuals / fit.model.sigma
    known = sds[np.isfinite(sds)]
    sizes = np.unique(np.linspace(known.min(initial=0), known.max(initial=0), _SIZES))
    sizes = sizes[sizes != 0]
    if not len(sizes):
        return np.zeros(len(sds))
    # Smearing goes nearly as the square of the size, so the ratio is what is interpolated.
    errors = errors[:: len(errors) // _MAX_ERRORS + 1] if sizes[1:].size else errors
    ratios = [log_mean_exp(size * errors, None, rate) / size**2 for size in sizes]
    total: Floats = np.sum(np.interp(sds, sizes, ratios) * sds**2, axis=1)
    return total
