"""Numbers as people read them. NaN is a dash."""

import math
import re
from collections.abc import Sequence

DASH = "–"
MINUS = "−"
SMALL_P = "<0.001"
P_VALUE_FORMAT = f'[<0.001]"{SMALL_P}";0.000'  # `p_value` as a spreadsheet's number format
_TAIL = re.compile(r"[.e%].*")


def fixed(value: float, decimals: int, always_grouped: bool = False) -> str:
    """Format to a number of decimals. Four digits are not grouped, as they may be a year."""
    if not math.isfinite(value):
        return DASH
    grouping = "," if always_grouped or abs(value) >= 9999.5 else ""
    return f"{value:z{grouping}.{decimals}f}".replace("-", MINUS)


def parsed(text: str) -> float:
    """Read back a number that was formatted here."""
    return float(text.replace(",", "").replace(MINUS, "-"))


def number(value: float, digits: int = 4, always_grouped: bool = True) -> str:
    """Format to `digits` significant figures, keeping the whole part below 10^12."""
    if math.isnan(value):
        return DASH
    if math.isinf(value):
        return "∞" if value > 0 else f"{MINUS}∞"
    if value == 0:
        return "0"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    if not -5 < int(exponent) < 12:
        return f"{mantissa}e{int(exponent)}".replace("-", MINUS)
    return fixed(value, max(digits - 1 - int(exponent), 0), always_grouped)


def brief(value: float, digits: int = 3) -> str:
    """Format for a sentence: as `number`, without trailing zeros or a comma in a year."""
    mantissa, e, exponent = number(value, digits, always_grouped=False).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + e + exponent


def fraction(value: float) -> str:
    """Format to three decimals, or more where they would round to 1, as for 0.99987."""
    if not abs(value) < 1e4:
        return number(value)
    nines = -math.floor(math.log10(1 - value)) if 0.99 < value < 1 - 1e-9 else 0
    return fixed(value, max(3, nines + 1))


def statistic(value: float) -> str:
    """Format a t, a VIF or the like: to two decimals, unless it is vast."""
    return fixed(value, 2) if abs(value) < 1e6 else number(value)


def percent(share: float, decimals: int = 1) -> str:
    return f"{fixed(share * 100, decimals)}%" if math.isfinite(share) else DASH


def explained(r_squared: float) -> str:
    """Format R² as a percentage, which rounds to 100 only for a perfect fit."""
    if 0.9999 < r_squared < 1 - 1e-14:
        return "over 99.99%"
    return percent(r_squared, 2 if r_squared > 0.999 else 1)


def level(confidence: float) -> str:
    return f"{brief(confidence * 100, 6)}%"


def p_value(p: float) -> str:
    if math.isnan(p):
        return DASH
    return SMALL_P if p < 0.001 else f"{p:.3f}"


def exact_p(p: float) -> str:
    """State a p-value with its digits, however small it is."""
    return f"p < 1e{MINUS}300" if p < 1e-300 else f"p = {brief(p)}"


def p_statement(p: float) -> str:
    """State a p-value: “p = 0.032” or “p < 0.001”."""
    text = p_value(p)
    return f"p < {text[1:]}" if text[0] == "<" else f"p = {text}"


def count(value: float) -> str:
    return f"{value:,.0f}" if math.isfinite(value) else DASH


def tail(text: str) -> str:
    """Return what follows a formatted number's whole part, by which a column is lined up."""
    found = _TAIL.search(text)
    return found.group() if found else ""


def shortened(text: str, most: int = 40) -> str:
    """Fit a name on one line, cut in the middle since its end often tells it from the next."""
    text, end = " ".join(text.split()), most // 3
    return text if len(text) <= most else f"{text[: most - 1 - end]}…{text[len(text) - end :]}"


def abridged(names: Sequence[str], most: int = 24) -> list[str]:
    """Drop the words with which long names all begin, so that what tells them apart is seen."""
    if len(names) < 2 or max(map(len, names)) <= most:
        return list(names)
    first, last = min(names), max(names)  # what these two share, all do
    ends = (at + 1 for at, letter in enumerate(first[: min(map(len, names)) - 6]) if letter == " ")
    start = max((end for end in ends if first[:end] == last[:end]), default=0)
    return [f"…{name[start:]}" if start > 6 else name for name in names]


def clipped(text: str, most: int = 40) -> str:
    """Fit a sentence on one line, cut at its end."""
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"
