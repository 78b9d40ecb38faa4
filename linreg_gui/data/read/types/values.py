"""Whether a single cell looks like a number or a date."""

import re
from functools import lru_cache

from linreg_gui.data.read.types import dates, numerals
from linreg_gui.data.read.types.durations import duration_form
from linreg_gui.data.read.types.flags import is_plainly_flagged
from linreg_gui.data.read.types.shapes import rough_form

_PLAIN = re.compile(r"-?[0-9]{1,99}(?:[.,][0-9]{1,99})?")  # by far the most usual value


@lru_cache(maxsize=8192)
def _is_value_form(form: str) -> bool:
    if dates.date_form(form) or is_plainly_flagged(form):
        return True
    if not (number := numerals.numeral(form)):
        return False
    sized = number.multiple and number.bare_digits != 1  # 850K, but not the code 2B
    return bool(not number.unit or sized or numerals.KNOWN_UNIT.fullmatch(number.unit))


def is_value(text: str) -> bool:
    """Whether one cell looks like a number or a date."""
    return bool(_PLAIN.fullmatch(text)) or _is_value_form(rough_form(text))


def is_time(text: str) -> bool:
    """Whether one cell looks like a clock time or a duration."""
    return duration_form(rough_form(text)) is not None


def is_date(text: str) -> bool:
    return dates.date_form(rough_form(text)) is not None
