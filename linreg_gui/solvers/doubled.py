"""Sums and products in twice the working precision, each as a high and a low part."""

import numpy as np

from linreg_gui.arrays import Floats

Pair = tuple[Floats, Floats]
_SPLITTER = 2.0**27 + 1


def two_sum(a: Floats, b: Floats) -> Pair:
    """a + b and its rounding error (Knuth)."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


def two_product(a: Floats, b: Floats) -> Pair:
    """a × b and its rounding error (Dekker)."""
    (a1, a2), (b1, b2) = _halves(a), _halves(b)
    product = a * b
    return product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2


def add(a: Pair, b: Pair) -> Pair:
    high, low = two_sum(a[0], b[0])
    return two_sum(high, low + a[1] + b[1])


def matmul(a: Pair, b: Pair) -> Pair:
    """a @ b at the speed of BLAS (Ozaki's scheme).

    Each side is cut into slices so short that their products sum without rounding. The error is
    relative to the largest entries of a row of `a` and a column of `b`, so scale them alike.
    """
    bits = (52 - a[0].shape[1].bit_length()) // 2
    a1, a2, a3 = _slices(a[0], bits, axis=1)
    b1, b2, b3 = _slices(b[0], bits, axis=0)
    rest = a1 @ b3 + a2 @ (b2 + b3) + (a3 + a[1]) @ b[0] + a[0] @ b[1]
    return add((a1 @ b1, rest), two_sum(a1 @ b2, a2 @ b1))


def _halves(values: Floats) -> Pair:
    spread = _SPLITTER * values
    high = spread - (spread - values)
    return high, values - high


def _slices(values: Floats, bits: int, axis: int) -> tuple[Floats, Floats, Floats]:
    _, exponent = np.frexp(np.abs(values).max(axis=axis, keepdims=True, initial=0))
    grid = np.ldexp(1.5, exponent + 52 - bits)
    first = (values + grid) - grid
    rest = values - first
    grid = np.ldexp(grid, -bits)
    second = (rest + grid) - grid
    return first, second, rest - second
