"""Texts grouped by their shape, such as "$9,999.99" or "09 Mar 9999".

A million cells have only a few shapes. So the grammar of numbers and dates is plain Python that
runs once a shape, and the digits are moved by numpy.
"""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from linreg_gui import progress
from linreg_gui.arrays import Ints, order_by
from linreg_gui.data import arrow

LONGEST = 400  # characters; a longer text is no number or date
_BLOCK = 1 << 17
_ZERO, _NINE = ord("0"), ord("9")
_ALL_NINES = str.maketrans("012345678０１２３４５６７８９", "9" * 19)


@dataclass(frozen=True, eq=False)
class Shape:
    form: str  # every digit is a 9, except for a 0 that begins a run of digits
    places: Ints  # which of the texts have it
    digits: NDArray[np.uint8]  # their digits, as characters: a row for each text
    power: int = 0  # of ten, where a suffix such as the K of 850K was taken out of the form


def rough_form(text: str) -> str:
    """Return one text's form, near enough to tell a number or date from a word."""
    return text[: LONGEST + 1].translate(_ALL_NINES)


def shapes_of(texts: pa.Array) -> list[Shape]:
    shapes = []
    for start in range(0, len(texts), _BLOCK):
        progress.check()
        shapes += _shapes(_narrowed(texts.slice(start, _BLOCK)), start)
    return shapes


def _narrowed(texts: pa.Array) -> pa.Array:
    """Narrow full-width digits and signs. Other texts stay, or 10² would become 102."""
    if not (arrow.to_bytes(texts)[1] == 0xEF).any():
        return texts
    wide = pc.match_substring_regex(texts, "^[^²³¹⁰-⁹½¼¾]*[！-～][^²³¹⁰-⁹½¼¾]*$")
    return pc.if_else(wide, pc.utf8_normalize(texts, "NFKC"), texts)


def _shapes(texts: pa.Array, first: int) -> list[Shape]:
    offsets, data = arrow.to_bytes(texts)
    digit = data - np.uint8(_ZERO) < 10
    follows_digit = np.concatenate([[False], digit])
    follows_digit[offsets] = False
    masked = np.where(digit & (follows_digit[:-1] | (data != _ZERO)), np.uint8(_NINE), data)
    forms = arrow.from_bytes(offsets, masked).dictionary_encode()
    codes = arrow.to_numpy(forms.indices)
    order = order_by(codes)
    groups = np.split(order, np.cumsum(np.bincount(codes))[:-1])
    shapes = []
    for form, places in zip(forms.dictionary.to_pylist(), groups, strict=True):
        where = [m.start() for m in re.finditer(b"[09]", form.encode()[: 4 * LONGEST])]
        digits = data[offsets[places][:, None] + np.array(where, np.int32)]
        shapes.append(Shape(form, places + first, digits))
    return shapes
