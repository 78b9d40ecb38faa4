"""From the response's own units to the scale of the formula's left side."""

import numpy as np

from linreg_gui.data.dataset import Dataset, numbers
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import columns_in, label
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.model.terms.inverse import invert
from linreg_gui.stats.prediction.predict import is_invertible
from linreg_gui.stats.result import Model


def on_fitted_scale(model: Model, value: float) -> float:
    """Transform a value of the response. If the transform has no inverse, it is on that scale."""
    if not is_invertible(model):
        return value
    response = model.spec.formula.response
    name = columns_in(response)[0]
    table = Dataset((numbers(name, np.array([value])),))
    found = float(Evaluator(table, None, dict(model.design.learned)).numbers(response)[0])
    if not np.isfinite(found):
        raise LinregError(f"{label(response)} has no value where {name} is {value:g}.")
    return found


def reverses_order(model: Model) -> bool:
    """Tell whether the response falls as its transform rises, as with 1/y."""
    near = model.centred[0] + np.array([0, 1e-6 * (abs(model.centred[0]) or 1)])
    ends = invert(model.spec.formula.response, near, model.design.learned)
    return ends is not None and bool(ends[1] < ends[0])
