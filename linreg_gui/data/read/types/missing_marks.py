"""The ways in which people and programs write "no value here"."""

import re

_SPREADSHEET_ERRORS = (
    "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! "
    "#NV #WERT! #BEZUG! #ZAHL! #VALEUR! #NOMBRE! #N/D #¡DIV/0! #¡VALOR! #N/B"
)
_WORDS = (
    "na n/a n.a. n.a nan null none nil missing unknown blank nd n.d. n/d k.a. nat (blank) (null)"
)

# Nobody names a level like this, so these are gaps in a text column too.
ALWAYS_MISSING = frozenset([*_SPREADSHEET_ERRORS.split(), "NaN", "nan", "NULL", "<NA>", "\\N"])
# A statistical office's gap, with the reason for it.
SUPPRESSED = frozenset(
    ["..t", "(NA)", "(X)", "(D)", "(S)"]
    + [form.format(flag) for form in (": {}", "[{}]") for flag in "bcdefnprsuwxz"]
)
# Gaps in a column of numbers or dates.
MISSING = ALWAYS_MISSING.union(
    ["", "-", "--", "---", "–", "—", "−", ".", "..", "...", "…", "?", "??", "*", ":", "/", "_"],
    (spell(word) for word in _WORDS.split() for spell in (str.lower, str.upper, str.title)),
    ["NaT", "N/a", "k.A.", "-nan", "00/00/0000", "0000-00-00", "0000-00-00 00:00:00"],
    (sign * length for sign in "*-#" for length in range(2, 21)),  # they fill a fixed width
    SUPPRESSED,
)
# A level, even in a file whose numbers use it for gaps: no therapy, sex unknown.
ALWAYS_LEVELS = frozenset(mark for mark in MISSING if mark.lower() in ("none", "nil", "unknown"))
# Words that say why a value is absent, as opposed to naming a further level.
EXCUSE = (
    r"\b(?:spil|lost|brok|err|fail|invalid|bad|refus|declin|skip|miss|absent|dead|died|"
    r"sick|pending|tbd|check|see|ask|forgot|unsure|dk|no|not|void|exclu|remov|drop|contam|"
    r"illeg|redo|x+$)"
)
# What an instrument writes for a reading outside its range.
OUT_OF_RANGE = (
    r"^(?:[<>≤≥]=? ?(?:[-\d.,]+|l?l?o[dq])|ovrflw|overflow|over|b[ld][lq]|lo[dq]|undetermined|"
    r"out of range|saturated|#sat|range\?|\?{3,})$"
)
# A survey's labels for a code that is no amount.
NON_ANSWER = re.compile(
    r"refus|declin|do(?:n.?t| not) know|can.?t (?:say|choose)|no (?:answer|response|opinion)|"
    r"not (?:applicable|answered|asked|recorded|stated|ascertained)|inapplicable|missing|unknown|"
    r"prefer not|^(?:dk|na|n/a|iap|nap)$|wei(?:ß|ss) nicht|keine angabe|ne sait pas|no sabe",
    re.IGNORECASE,
)
# Words that name a further level, among doses or counts.
FURTHER_LEVEL = r"^(?:control|ctrl|placebo|vehicle|baseline|other)$|\d(?:\+| or (?:more|less))$"
