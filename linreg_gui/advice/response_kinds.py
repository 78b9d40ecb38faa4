"""Recognising a response that is no measurement: a yes or no, a rating or a small count."""

from __future__ import annotations

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.arrays import Floats
from linreg_gui.model.formula.expression import Name

_MAX_RATINGS = 11  # the points of a scale from 0 to 10


def is_binary(values: Floats) -> bool:
    low, high = values.min(), values.max()
    return all(((part == low) | (part == high)).all() for part in (values[:100], values))


def is_rating(values: Floats) -> bool:
    """Tell whether values are a few whole numbers, as on a rating scale, or only two of any."""
    distinct = np.unique(values[:1000])
    if len(distinct) > _MAX_RATINGS:
        return False
    is_whole = np.ptp(values) < _MAX_RATINGS and (values == np.floor(values)).all()
    return bool(is_whole or (len(distinct) <= 2 and len(np.unique(values)) <= 2))


def is_small_count(case: Case) -> bool:
    y = case.problem.y
    if not isinstance(case.spec.formula.response, Name) or y.min() != 0 or y.mean() >= 5:
        return False
    return bool((y == np.floor(y)).all())
