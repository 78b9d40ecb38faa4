"""Where an axis has its ticks, and what they say."""

import math

import numpy as np

from linreg_gui.data.dataset import date_text
from linreg_gui.present.figure import Axis
from linreg_gui.present.format import MINUS, brief, fixed

Ticks = list[tuple[float, str]]
_DAY_STEPS = [s / 86_400 for s in (1, 5, 15, 60, 300, 900, 3600, 10_800, 21_600)] + [1, 2, 7, 14]


def ticks(axis: Axis, low: float, high: float, most: int) -> Ticks:
    if not (math.isfinite(high - low) and high > low):
        return []
    most = max(most, 2)
    if axis.categories:
        shown = range(max(math.ceil(low), 0), min(math.floor(high) + 1, len(axis.categories)))
        return [
            (at, axis.categories[at])
            for at in shown[:: (len(shown) - 1) // (2 * most + 1) + 1 or 1]
        ]
    if axis.dates and max(-low, high) < 2e6:
        return _dates(low, high, most)
    if axis.log and max(-low, high) * (scale := math.log10(axis.base)) < 300:
        return [(at / scale, text) for at, text in _logarithmic(low * scale, high * scale, most)]
    return _linear(low, high, most)


def minor_ticks(axis: Axis, low: float, high: float) -> list[float]:
    """Place the unnamed ticks of a log axis, at 1 to 9 times each power of ten."""
    scale = math.log10(axis.base)
    if not (axis.log and 1 <= (high - low) * scale <= 8):
        return []
    powers = _multiples(low * scale - 1, high * scale, 1)
    places = ((power + math.log10(times)) / scale for power in powers for times in range(1, 10))
    return [at for at in places if low <= at <= high]


def _round_step(rough: float) -> float:
    power = 10.0 ** math.floor(math.log10(rough))
    return power * next(multiple for multiple in (1, 2, 5, 10) if multiple * power >= rough * 0.85)


def _multiples(low: float, high: float, step: float) -> list[float]:
    return [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _linear(low: float, high: float, most: int) -> Ticks:
    """Place round ticks, with just the digits that tell neighbours apart."""
    step = _round_step(max((high - low) / most, 1e-14 * max(-low, high)))
    place, largest = math.floor(math.log10(step)), math.floor(math.log10(max(-low, high)))
    values = _multiples(low, high, step)
    if place >= 6 or largest < -4:
        return [(value, _scientific(value, min(largest - place, 15))) for value in values]
    return [(value, fixed(value, max(-place, 0), largest >= 4)) for value in values]


def _scientific(value: float, decimals: int) -> str:
    mantissa, exponent = f"{value:.{max(decimals, 0)}e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    return f"{mantissa}e{int(exponent)}".replace("-", MINUS) if value else "0"


def _logarithmic(low: float, high: float, most: int) -> Ticks:
    if high - low < 1:
        return [(math.log10(v), text) for v, text in _linear(10**low, 10**high, most) if v > 0]
    within = (1, 2, 5) if 3 * (high - low) <= most + 2 else (1,)
    powers = _multiples(low - 1, high, math.ceil((high - low) / (most + 1)))
    places = [power + math.log10(multiple) for power in powers for multiple in within]
    return [
        (at, brief(10**at) if -5 < at < 6.9 else _scientific(10**at, 0))
        for at in places
        if low <= at <= high
    ]


def _dates(low: float, high: float, most: int) -> Ticks:
    rough = (high - low) / most
    if rough <= _DAY_STEPS[-1]:
        step = next(days for days in _DAY_STEPS if days >= rough)
        return [(value, date_text(value)) for value in _multiples(low, high, step)]
    yearly = rough > 183
    months = 12 * max(round(_round_step(rough / 365)), 1) if yearly else 1 if rough < 31 else 3
    months = 6 if not yearly and rough > 92 else months
    first, last = (1970 * 12 + end / 30.437 for end in (low, high))
    starts = [
        np.datetime64(int(m) - 1970 * 12, "M") for m in _multiples(first - 1, last + 1, months)
    ]
    days = [(float(start.astype("datetime64[D]").astype(int)), str(start)) for start in starts]
    return [(day, text[:-3] if yearly else text) for day, text in days if low <= day <= high]
