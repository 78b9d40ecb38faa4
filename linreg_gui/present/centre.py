"""The name of what a model predicts: a mean, a median or another quantile."""

import numpy as np

from linreg_gui.model.terms.inverse import invert, is_linear
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.result import Model


def quantile_name(share: float) -> str:
    """Name a quantile: “median”, “90th percentile”."""
    if share == 0.5:
        return "median"
    percent = f"{round(share * 100, 10):g}"
    is_regular = "." in percent or percent in ("11", "12", "13")
    ending = "th" if is_regular else {"1": "st", "2": "nd", "3": "rd"}.get(percent[-1], "th")
    return f"{percent}{ending} percentile"


def is_quantile(model: Model) -> bool:
    return ESTIMATORS[model.spec.method].fits_quantile


def centre_of(model: Model) -> str:
    """Name what the model predicts of the formula's left side."""
    return quantile_name(model.spec.quantile) if is_quantile(model) else "mean"


def original_centre(model: Model) -> str:
    """Name a prediction that has been turned back into the response's own units.

    A curved transform keeps quantiles and not the mean, and one that falls reverses them.
    """
    response, share = model.spec.formula.response, model.spec.quantile
    ends = invert(response, model.centred[0] * np.array([1, 1 + 1e-6]), model.design.learned)
    if ends is None:
        return centre_of(model)
    if not is_quantile(model):
        return "mean" if is_linear(response) else "median"
    with np.errstate(invalid="ignore"):
        return quantile_name(1 - share if (ends[1] - ends[0]) * model.centred[0] < 0 else share)
