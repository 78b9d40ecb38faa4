"""What a model's predictions are called, and how they are shown."""

import numpy as np

from linreg_gui.data.dataset import Kind, date_text
from linreg_gui.model.formula.expression import label
from linreg_gui.model.terms.inverse import is_linear
from linreg_gui.present import format as show
from linreg_gui.present.centre import original_centre
from linreg_gui.stats.prediction.predict import is_invertible
from linreg_gui.stats.prediction.saved_model import SavedModel
from linreg_gui.stats.prediction.scope import Input


def is_median(saved: SavedModel) -> bool:
    """Whether a prediction is a median, as it is once a curved transform is undone."""
    return is_invertible(saved.model) and not is_linear(saved.model.spec.formula.response)


def predicted_name(saved: SavedModel) -> str:
    model, centre = saved.model, original_centre(saved.model)
    name = saved.responses[0].name if is_invertible(model) else label(model.spec.formula.response)
    return name if centre == "mean" else f"{centre} {name}"


def predicted_kind(saved: SavedModel) -> Kind:
    return saved.responses[0].kind if is_invertible(saved.model) else Kind.NUMBER


def predicted_text(saved: SavedModel, value: float) -> str:
    seen = saved.responses[0]
    if predicted_kind(saved) is Kind.DATE and np.isfinite(value):
        return date_text(round(value) if seen.whole else round(value * 86_400) / 86_400)
    return value_text(seen, value)


def value_text(seen: Input, value: float) -> str:
    """Write a value to four figures beyond those that all the fitted values have in common."""
    shared = abs(seen.typical) / (seen.high - seen.low) if seen.high > seen.low else 0
    return show.number(value, 4 + int(np.log10(np.clip(shared, 0.1, 1e10)) + 1))


def range_text(seen: Input) -> str:
    """Write a column's range in the fitted rows, as “3 to 17.5”."""
    ends = (seen.low, seen.high)
    if seen.kind is Kind.DATE:
        return " to ".join(map(date_text, ends))
    close = seen.high - seen.low < 1e-3 * abs(seen.high)
    return " to ".join(show.brief(end, 15 if close else 7) for end in ends)
