"""Durations and clock times, such as 1:46:30 and 9:15 pm, as numbers."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from msgspec.structs import replace

from linreg_gui import progress
from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Kind
from linreg_gui.data.read.options import Note, ReadOptions
from linreg_gui.data.read.types.attempt import Attempt, kind_note
from linreg_gui.data.read.types.numerals import Census, numbers_of
from linreg_gui.data.read.types.shapes import Shape

_FRACTION = r"(?:[.,](?P<fraction>\d{1,9}))?"
_CLOCK = (
    r"(?P<sign>[-−+])?(?:(?P<days>\d{1,6})(?: days?,? | ?d |\.(?=\d\d:\d\d:)| )\+?)?"
    rf"(?P<first>\d{{1,7}}):(?P<second>\d\d)(?::(?P<third>\d\d))?{_FRACTION}"
    r" ?(?:(?P<half>[ap])\.?m\.?)?"
)
_WORDED = (
    r"(?P<sign>[-−])?(?:pt?)?(?:(?P<days>\d{1,6}) ?d(?:ays?)?[ t]?)?"
    r"(?:(?P<first>\d{1,6}) ?h(?:rs?|ours?)? ?)?(?:(?P<second>\d{1,6}) ?m(?:ins?|inutes?)? ?)?"
    rf"(?:(?P<third>\d{{1,6}}){_FRACTION} ?s(?:ecs?|econds?)?)?"
)
_PARTS = ("days", "first", "second", "third")
_RATIO_NAME = re.compile(
    r"(?<![a-z])ratio|dilut|titer|titre|score|odds|aspect|scale|verse", re.IGNORECASE
)
_MINUTES_NAME = re.compile(r"m:ss|pace|lap|split|(?<![a-z])min|track|song|mile|\d ?km?\b", re.I)
_HOURS_NAME = re.compile(
    r"h:mm|hour|\bhrs?\b|clock|of.day|start|begin|(?<![a-z])end|arriv|depart|sleep|bed|wake|uhr",
    re.IGNORECASE,
)
_Forms = list[tuple[Shape, re.Match[str]]]


@lru_cache(maxsize=8192)
def duration_form(form: str) -> re.Match[str] | None:
    """Match a shape's form. A lone “5 min” is a number with a unit, and not matched here."""
    if len(form) > 40 or re.search(r"(?![09])\d", form):
        return None
    if found := re.fullmatch(_CLOCK, form.lower()):
        return found
    found = re.fullmatch(_WORDED, form.lower())
    return found if found and sum(bool(found[part]) for part in _PARTS) > 1 else None


def are_durations(shapes: list[Shape], found: Census) -> bool:
    """Whether the times outnumber the other numbers, or are a race's times past one minute."""
    forms = [(shape, form) for shape in shapes if (form := duration_form(shape.form))]
    timed = sum(len(shape.places) for shape, _ in forms)
    others = sum(count for unit, count in found.units.items() if not _lone_part(f"9{unit}"))
    return bool(timed and (timed >= others or (_are_laps(forms) and others == found.units[""])))


def as_durations(name: str, shapes: list[Shape], count: int, options: ReadOptions) -> Attempt:
    """Read them as seconds. One reading of 12:30, as h:mm or as m:ss, holds for the column."""
    matches = [(shape, duration_form(shape.form) or _lone_part(shape.form)) for shape in shapes]
    forms = [(shape, form) for shape, form in matches if form]
    pairs = [(shape, form) for shape, form in forms if _is_pair(form)]
    minutes_first, doubt = options.minutes_first, False
    if minutes_first is None:
        longer = [(shape, form) for shape, form in forms if not _is_pair(form)]
        minutes_first, doubt = _likely_minutes_first(name, pairs, longer)
    attempt = Attempt(Kind.NUMBER, np.full(count, np.nan), unit="s", minutes_first=minutes_first)
    for shape, form in forms:
        progress.check()
        attempt.values[shape.places] = _seconds(shape, form, minutes_first)
    attempt.only_texts = not _are_laps(forms)
    if not attempt.only_texts:
        attempt.values = np.fmin(attempt.values, numbers_of(shapes, count, ".,", {""}))
    text = f"The times in “{name}” were read as a number of seconds"
    if pairs:
        taken, other = ("m:ss", "h:mm") if minutes_first else ("h:mm", "m:ss")
        text += f", with cells like 12:30 taken for {taken}."
        swapped = replace(options, minutes_first=not minutes_first)
        attempt.notes.append(Note(text, name, (), doubt, f"Read as {other}", swapped))
    else:
        attempt.notes.append(kind_note(f"{text}.", name, Kind.CATEGORY, options))
    return attempt


def are_ratios(name: str, shapes: list[Shape], values: Floats) -> bool:
    """Whether cells such as 1:10 are dilutions, scores or the like, and not times."""
    forms = [(shape, form) for shape in shapes if (form := duration_form(shape.form))]
    if not all(_is_pair(form) for _, form in forms):
        return False
    timed = [shape for shape, _ in forms]
    others = any(re.fullmatch(r"\d+:(?:\d|\d{3,})", shape.form) for shape in shapes)
    impossible = sum(np.isnan(values[shape.places]).sum() for shape in timed)
    to_one = all(shape.form == "9:99" and (shape.digits[:, 0] == ord("1")).all() for shape in timed)
    dilutions = to_one and len(np.unique(values)) <= 6 and not _MINUTES_NAME.search(name)
    named = _RATIO_NAME.search(name) and "time" not in name.lower()
    return bool(others or 10 * impossible > len(values) or dilutions or named)


def _lone_part(form: str) -> re.Match[str] | None:
    return (
        re.fullmatch(_WORDED, form.lower()) if re.fullmatch(r"\D*[09][ -~]{1,20}", form) else None
    )


def _is_worded(form: re.Match[str]) -> bool:
    return "half" not in form.groupdict()


def _are_laps(forms: _Forms) -> bool:
    """Whether all are like 1:02.53, beside which a plain 59.87 is in seconds too."""
    return all(form["fraction"] and not form["third"] for _, form in forms)


def _is_pair(form: re.Match[str]) -> bool:
    """Whether it is like 12:30, with nothing to say what the parts are."""
    return not _is_worded(form) and not any(form.group("days", "third", "fraction", "half"))


def _likely_minutes_first(name: str, pairs: _Forms, longer: _Forms) -> tuple[bool, bool]:
    """Return whether the pairs are m:ss, and whether that is in doubt."""
    if not pairs:  # then it settles only what is typed in later
        return _size(longer, np.median) < 3 * 3600, False
    if longer:  # the reading that puts them nearer to the rest
        return _size(longer, np.median) < 8 * _size(pairs, np.median), False
    if _MINUTES_NAME.search(name) or _HOURS_NAME.search(name):
        return not _HOURS_NAME.search(name), False
    past_a_day = _size(pairs, np.max) > 24 * 60
    return past_a_day, past_a_day or not any(shape.form.startswith("09:") for shape, _ in pairs)


def _size(forms: _Forms, summary: Callable[[Floats], Any]) -> float:
    values = np.concatenate([[], *(_seconds(shape, form, True) for shape, form in forms)])
    return float(summary(np.abs(np.nan_to_num(values)))) if len(values) else 0.0


def _seconds(shape: Shape, form: re.Match[str], minutes_first: bool) -> Floats:
    def part(name: str) -> np.ndarray:
        start = sum(map(str.isdigit, form.string[: max(form.start(name), 0)]))
        digits = shape.digits[:, start : start + len(form[name] or "")].astype(np.int64) - ord("0")
        return np.asarray(digits @ 10 ** np.arange(digits.shape[1])[::-1])

    days, hours, minutes, seconds = map(part, _PARTS)
    valid = np.ones(len(days), bool)
    if not _is_worded(form):
        valid = (minutes < 60) & (seconds < 60)
        if half := form["half"]:
            valid &= hours <= 12
            hours = hours % 12 + 12 * (half == "p")
        elif not form["third"] and not form["days"] and (minutes_first or form["fraction"]):
            hours, minutes, seconds = 0 * hours, hours, minutes
    sign = -1 if form["sign"] in ("-", "−") else 1
    scale = 10.0 ** len(form["fraction"] or "")
    ticks = (3600 * hours + 60 * minutes + seconds) * scale + part("fraction")
    # Python and pandas write -1 day, 23:00:00 for an hour below zero.
    clock_sign = 1 if "day" in form.string and not _is_worded(form) else sign
    return np.where(valid, (sign * days * 86_400 * scale + clock_sign * ticks) / scale, np.nan)
