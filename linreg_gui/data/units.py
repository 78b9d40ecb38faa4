"""Telling a unit from a description, where a file has one place for both."""

import re

from linreg_gui.data.read.types.numerals import KNOWN_UNIT

_MAX_UNIT = 12  # characters


def label_and_unit(text: str) -> tuple[str, str]:
    """Return the text as a label or as a unit, and "" for the other."""
    bracketed = re.fullmatch(r"\(([^()]*)\)|\[([^][]*)\]", text)
    bare = (bracketed[1] or bracketed[2] or "") if bracketed else text
    worded = not bracketed and re.fullmatch(r"[A-Z][a-z]{2,}.*|.* ~ .*", text)
    is_unit = KNOWN_UNIT.fullmatch(bare) or (len(bare) <= _MAX_UNIT and not worded)
    return ("", bare) if is_unit else (text, "")
