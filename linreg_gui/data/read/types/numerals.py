"""Numbers as people write them: grouped, with a currency or unit, negative in brackets."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats
from linreg_gui.data import arrow
from linreg_gui.data.read.types.shapes import LONGEST, Shape

OTHER_MARK = {".": ",", ",": "."}
_PLAIN_SIGNS = str.maketrans(
    dict.fromkeys("−–‒‑‐﹣", "-") | dict.fromkeys("\xa0\u2007\u2009\u202f", " ") | {"’": "'"}
)
_CURRENCY = (
    r"(?:[A-Z]{1,2})?[$€£¥₹₩₽₺₪฿₫₦₱]|kr\.?|Fr\.|Rs\.?|zł|Kč|Ft|円|元|"
    r"USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|KRW|SGD|HKD"
)
_MEASURE = (
    r"[kcmµμunpd]?(?:g|m|s|[lL]|mol|Hz|Pa|Wh?|V|J|Ω)|[kM](?:Hz|Pa|Wh?|N|J|B|Ω)|[mµμun][MA]|GB|"
    r"t|h|hrs?|min|sec|lbs?|oz|ft|sq ?ft|in|mi|mph|rpm|ppm|ppb|bpm|psi|m?bar|atm|mmHg|k?cal|ha|dB|"
    r"° ?[CF]?|℃|℉|deg ?[CF]?|%|‰|IU|cc|hp|(?:year|yr|month|week|day|hour|minute|second)s?"
)
KNOWN_UNIT = re.compile(rf"{_CURRENCY}|(?:{_MEASURE})(?:\^?[²³239])?(?:/[\w°^]+)*")
_NUMERAL = re.compile(
    rf"'?(?P<before>[-+( ]*)(?P<currency>{_CURRENCY})?(?P<between>[-+( ]*)"
    r"(?P<core>[0-9](?:[0-9.,' ]*[0-9])?[.,]?|[.,][0-9]+)"
    r"(?:(?:[eE]|[dD](?=[-+]))(?P<power>[-+]?[0-9]+))?"
    r"(?P<after>[-) ]*)(?P<unit>[^-+0-9.,:;/()*'\" ](?:[^-()0-9]{0,14}[^-() ])?)?(?P<last>[-) ]*)"
)
POWERS = {"k": 3, "K": 3, "m": 6, "M": 6, "mn": 6, "B": 9, "b": 9, "bn": 9, "T": 12, "tn": 12}
POWERS |= {"thousand": 3, "million": 6, "Mio.": 6, "billion": 9, "Mrd.": 9, "trillion": 12}
_ACCOUNTANTS_ZERO = re.compile(rf"({_CURRENCY}) *-|- *({_CURRENCY})")
CITATION = re.compile(r"(?<=[0-9%])(?:\[(?:(?:note )?[0-9]{1,3}|[a-f])\])+$")  # in a web table
_INFINITY = re.compile(r"([-+]?)(?:inf|infinity|∞)", re.IGNORECASE)
_CORES = {
    mark: re.compile(
        rf"([0-9]*|[1-9][0-9]{{0,2}}([{other}' ])[0-9]{{3}}(?:\2[0-9]{{3}})*"
        rf"|[1-9][0-9]?(?:[{other}][0-9]{{2}})+[{other}][0-9]{{3}})"  # lakhs and crores
        rf"(?:[{mark}]([0-9]*(?:(?<=[0-9]{{3}}) [0-9]{{1,3}})*))?"
    )
    for mark, other in OTHER_MARK.items()
}


@dataclass(frozen=True)
class Numeral:
    # For each decimal mark under which it is a number: that number, with # for each digit.
    templates: dict[str, str]
    unit: str = ""
    attached: bool = False  # no space before the unit
    bare_digits: int = 0  # how many, if it is a whole number with nothing between them
    padded: bool = False  # like 007
    multiple: str = ""  # the K of 850K

    @property
    def either_way(self) -> bool:
        """Whether it is like 1,234, whose size depends on which mark is the decimal one."""
        return len(set(self.templates.values())) == 2


@lru_cache(maxsize=8192)
def numeral(form: str) -> Numeral | None:
    if len(form) > LONGEST:
        return None
    form = CITATION.sub("", form.translate(_PLAIN_SIGNS))
    if found := _INFINITY.fullmatch(form):
        return Numeral(dict.fromkeys(".,", f"{found[1]}inf"))
    if found := _ACCOUNTANTS_ZERO.fullmatch(form):
        return Numeral(dict.fromkeys(".,", "0"), found[1] or found[2])
    found = _NUMERAL.fullmatch(form)
    if not found or (sign := _sign(found)) is None:
        return None
    multiple = found["unit"] if found["unit"] in POWERS and not found["power"] else ""
    if found["currency"] and found["unit"] and not multiple:
        return None
    core = found["core"]
    power = f"e{found['power']}" if found["power"] else ""
    templates = {}
    for mark, pattern in _CORES.items():
        if (parts := pattern.fullmatch(core)) and not (power and parts[2]):
            whole, fraction = (re.sub("[^0-9]", "", parts[group] or "") for group in (1, 3))
            templates[mark] = re.sub("[0-9]", "#", f"{sign}{whole}.{fraction}{power}")
    if not templates:
        return None
    unit = found["currency"] or found["unit"] or ""
    bare = len(core) if core.isdigit() and not power else 0
    padded = len(form) == bare > 1 and core[0] == "0"
    attached = bool(found["unit"]) and not found["after"]
    return Numeral(templates, unit, attached, bare, padded, multiple)


def _sign(found: re.Match[str]) -> str | None:
    lead = (found["before"] + found["between"]).replace(" ", "")
    trail = (found["after"] + found["last"]).replace(" ", "")
    if found["core"][-1] in ".," and trail == "-":  # 12,- is a price with no cents
        trail = ""
    if found["unit"] and found["after"].startswith("-") and not is_currency(found["unit"]):
        return None  # 5-HT
    signs = {"|": "", "+|": "", "-|": "-", "|-": "-", "(|)": "-"}
    return signs.get(f"{lead}|{trail}")


def may_be_codes(shapes: list[Shape]) -> bool:
    """Whether all that passes for a number is like 2E3, as a room or a plate's well may be."""
    forms = [s.form for s in shapes if (number := numeral(s.form)) and not number.unit]
    return bool(forms) and all(re.fullmatch("[09]+E[09]+", form) for form in forms)


def is_currency(unit: str) -> bool:
    return re.fullmatch(_CURRENCY, unit) is not None


@dataclass
class Census:
    """What a column's numerals show, in counts of cells."""

    units: Counter[str] = field(default_factory=Counter)  # "" for none
    marks: Counter[str] = field(default_factory=Counter)  # that can only be decimal marks
    either_way: Counter[str] = field(default_factory=Counter)  # by the mark that they contain
    small_wholes: int = 0  # below 1000
    large_wholes: int = 0  # from 1000, not grouped
    padded: int = 0
    others: int = 0


def census(shapes: list[Shape]) -> Census:
    found = Census()
    for shape in shapes:
        if not (number := numeral(shape.form)):
            continue
        count = len(shape.places)
        if number.attached and not KNOWN_UNIT.fullmatch(number.unit):
            continue  # 1st, 2B, 10k
        found.units[number.unit] += count
        if number.either_way:
            found.either_way["," if "," in shape.form else "."] += count
        elif len(number.templates) == 1:
            found.marks[next(iter(number.templates))] += count
        found.padded += count * number.padded
        found.small_wholes += count * (0 < number.bare_digits < 4)
        found.large_wholes += count * (number.bare_digits >= 4)
        found.others += count * (number.bare_digits == 0)
    return found


def numbers_of(
    shapes: list[Shape], count: int, marks: str, units: set[str], *, hundredths: bool = False
) -> Floats:
    """Read each text under the first of `marks` that fits it, correctly rounded, or as NaN."""
    values = np.full(count, np.nan)
    for shape in shapes:
        progress.check()
        number = numeral(shape.form)
        if number is None or number.unit not in units or (number.multiple not in ("", number.unit)):
            continue
        template = next((number.templates[m] for m in marks if m in number.templates), None)
        if template is None:
            continue
        if shape.power:
            template += f"e{shape.power}"
        divisor = 100 if hundredths and number.unit == "%" else 1
        if divisor == 100 and "e" not in template:
            template, divisor = template + "e-2", 1
        values[shape.places] = _filled(template, shape) / divisor
    return values


def _filled(template: str, shape: Shape) -> Floats:
    characters = np.frombuffer(template.encode(), np.uint8)
    slots = np.flatnonzero(characters == ord("#"))
    texts = np.tile(characters, (len(shape.places), 1))
    texts[:, slots] = shape.digits[:, : len(slots)]
    offsets = np.arange(len(texts) + 1) * len(characters)
    return arrow.to_floats(arrow.from_bytes(offsets, texts.ravel()))
