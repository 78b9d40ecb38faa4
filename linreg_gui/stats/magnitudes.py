"""Refusing values whose squares, or whose coefficients' squares, floating point cannot hold."""

import math
from collections.abc import Sequence

import numpy as np

from linreg_gui.arrays import Floats, Ints, Strip
from linreg_gui.errors import LinregError
from linreg_gui.model.design import Design
from linreg_gui.model.formula.expression import label

# Powers of ten. The lower leaves room for the square of a residual in a value's last digit.
MIN_POWER, MAX_POWER = -130, 140
_SAMPLED = 512  # rows. The solvers refuse a lone huge value that these miss


def require_workable_sizes(
    design: Design, strips: Sequence[Strip], rows: Ints, y: Floats, weights: Floats | None
) -> None:
    """Refuse by name a column that would overflow, or vanish and pass for a constant."""
    response, everywhere = label(design.formula.response), slice(None)
    root = 0.0 if weights is None else _power(weights, everywhere) / 2
    _require(root, "The weights are too {}. Multiply or divide them all by one number.")
    _require_column(response, y_power := _power(y, everywhere), root)
    some, powers = rows[:: len(rows) // _SAMPLED + 1], dict[int, float]()
    for strip in strips:
        for factor in strip.factors:
            if id(factor) not in powers:
                power = _power(factor, some)
                powers[id(factor)] = power if power >= MIN_POWER / 20 else _power(factor, rows)
        power = sum(powers[id(factor)] for factor in strip.factors)
        fits = (MIN_POWER <= own <= MAX_POWER for own in (power, power + root, y_power - power))
        if math.isfinite(power) and not all(fits):
            name = design.names[strip.columns.max()]
            _require_column(name, power, root)
            raise LinregError(
                f"{response} and {name} differ in size by about 1e{abs(y_power - power):.0f} "
                "times, which is too much to work with. Change the units of one of them."
            )


def _require_column(name: str, power: float, root: float) -> None:
    advice = "to be squared and summed. Change their units, or use a logarithm."
    name = name.replace("{", "{{").replace("}", "}}")
    _require(power, f"The values of {name}, about 1e{np.floor(power):.0f}, are too {{}} {advice}")
    _require(power + root, f"With these weights, the values of {name} are too {{}} {advice}")


def _require(power: float, message: str) -> None:
    if not MIN_POWER <= power <= MAX_POWER:
        raise LinregError(message.format("small" if power < MIN_POWER else "large"))


def _power(values: Floats, rows: Ints | slice) -> float:
    """Find the power of ten of the largest size among the rows: minus infinity if all are 0."""
    picked = values[rows]
    size = np.maximum(picked.max(), -picked.min())
    return math.log10(size) if size > 0 else -math.inf
