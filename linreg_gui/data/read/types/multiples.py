"""Numbers with a letter or word for their size, such as 850K, $1.2M and 3 billion."""

import re
from dataclasses import replace

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.read.types.numerals import POWERS, is_currency, numbers_of, numeral
from linreg_gui.data.read.types.shapes import Shape

# The names of columns in which a letter is a unit: kelvins, or moles to the litre.
_UNIT_NAMES = {"K": r"temp|kelvin|^t(?:_|\b)|cct", "M": r"conc|molar|^c\b|\["}


def with_multiples(name: str, shapes: list[Shape], others: Floats) -> tuple[list[Shape], list[str]]:
    """Turn the K of 850K into its shape's power, and return the letters that were so read.

    `others` are the column's cells that were numbers already. A lone letter may also be a unit
    (300 K, 0.5M) or part of a code (2B), so the whole column has to show that it is a size.
    """
    numbers = [(shape, number) for shape in shapes if (number := numeral(shape.form))]
    scaled = [(shape, number) for shape, number in numbers if number.multiple]
    letters = sorted({number.multiple for _, number in scaled})
    units = {number.unit for _, number in numbers} - {"", *letters}
    if not letters or not all(map(is_currency, units)):
        return shapes, []
    powers, letter = {POWERS[letter] for letter in letters}, letters[0]
    fractions = any(re.search(r"\d[.,]\d", shape.form) for shape, _ in scaled)
    if units or any(len(letter) > 1 or letter == "k" for letter in letters):
        plain = True
    elif len(powers) > 1:
        plain = 3 in powers or fractions
    elif letter in _UNIT_NAMES and re.search(_UNIT_NAMES[letter], name, re.IGNORECASE):
        return [replace(shape, form=_spaced(shape.form, letter)) for shape in shapes], []
    elif letter.isupper():
        count = max(int(shape.places.max()) for shape in shapes) + 1
        sizes = np.abs(numbers_of([shape for shape, _ in scaled], count, ".,", set(letters)))
        bare = np.abs(np.append(others, numbers_of(shapes, count, ".,", {""})))
        beside_large = np.fmax.reduce(bare, initial=0) >= 10 ** POWERS[letter] / 10
        attached = all(number.attached for _, number in scaled)
        measured = fractions or (letter == "K" and np.fmax.reduce(sizes) >= 10)
        if attached and letter == "M" and np.fmin.reduce(sizes) < 1 and not beside_large:
            return [replace(shape, form=_spaced(shape.form, letter)) for shape in shapes], []
        plain = attached and (measured or (beside_large and letter != "K"))
    else:
        plain = False
    if not plain:
        return shapes, []
    moved = {id(shape): _with_power(shape, number.multiple) for shape, number in scaled}
    return [moved.get(id(shape), shape) for shape in shapes], letters


def _spaced(form: str, unit: str) -> str:
    return re.sub(rf"(?<=\d){unit}$", f" {unit}", form)


def _with_power(shape: Shape, letter: str) -> Shape:
    form = "".join(shape.form.rsplit(letter, 1)).strip()
    return replace(shape, form=form, power=POWERS[letter])
