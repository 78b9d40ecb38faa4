"""Whether a single cell looks like a number or a date."""

import re
from functools import lru_cache

from linreg_gui.data.read.types import dates, numerals
from linreg_gui.data.read.types.shapes import rough_form

_PLAIN = re.compile(r"-?[0-9]{1,99}(?:[.,][0-9]{1,99})?")  # by far the most usual value


@lru_cache(maxsize=8192)
def _is_value_form(form: str) -> bool:
    if number := numerals.numeral(form):
        return not number.unit or numerals.KNOWN_UNIT.fullmatch(number.unit) is not None
    return dates.date_form(form) is not None


def is_value(text: str) -> bool:
    """Whether one cell looks like a number or a date."""
    return bool(_PLAIN.fullmatch(text)) or _is_value_form(rough_form(text))


def is_date(text: str) -> bool:
    return dates.date_form(rough_form(text)) is not None
