"""What a calibration says of unknown samples: one in words, or several in a table."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Dataset, Kind, numbers
from linreg_gui.present import format as show
from linreg_gui.present.calibration.samples import MAX_UNKNOWNS, Unknown, row_unknown, unknown_rows
from linreg_gui.present.data.cells import digits_of
from linreg_gui.present.predict.one_case import Answer
from linreg_gui.present.predict.predicted import range_text, value_text
from linreg_gui.present.standard_errors import withheld_intervals
from linreg_gui.present.summary import Headline
from linreg_gui.present.table import Field, Table, interval_fields, words
from linreg_gui.stats.calibration.curve import Curve, Estimate
from linreg_gui.stats.calibration.detection_limits import Limits
from linreg_gui.words import lower_first

_MAX_SCATTER = 5  # times that of the standards
_NO_INTERVAL = "There is no interval: it needs standard errors, and a weight above 0."
_NOTHING = Estimate(0, np.nan, np.nan, np.nan)


def table_unknowns(curve: Curve, dataset: Dataset, among: Ints | None = None) -> list[Unknown]:
    """Read off the table's own unknowns, named by their rows and its first column of text."""
    rows = unknown_rows(curve, dataset)
    if among is not None:
        rows = rows[np.isin(rows, among)]
    texts = [column for column in dataset.columns if column.kind is Kind.CATEGORY][:1]
    unknowns = []
    for row in rows[:MAX_UNKNOWNS].tolist():
        name = show.shortened("".join(column.text(row) for column in texts))
        name = f"{name} (row {row + 1})" if name else f"Row {row + 1}"
        unknowns.append(row_unknown(curve, dataset, row, name))
    if (rest := len(rows) - MAX_UNKNOWNS) > 0:
        unknowns.append(Unknown(f"{rest:,} more rows", None, f"Only {MAX_UNKNOWNS} are read off."))
    return unknowns


def unknown_answer(curve: Curve, unknown: Unknown, limits: Limits | None) -> Answer:
    seen, level = curve.predictor, show.level(curve.saved.model.spec.level)
    if (found := unknown.found) is None:
        return Answer(seen.name, show.DASH, warning=unknown.fault)

    def line(name: str, ends: tuple[float, float], meaning: str) -> Headline:
        return Headline(name, " to ".join(value_text(seen, end) for end in ends), meaning)

    error = f"± t × a standard error of {show.number(found.std_error)}"
    lines: tuple[Headline, ...] = ()
    if np.isfinite(found.std_error):
        lines = (
            line(f"{level} interval", found.interval, error),
            line("By inversion", found.exact, "every value that could give this reading"),
        )
    readings = "one reading" if found.readings == 1 else f"the mean of {found.readings} readings"
    return Answer(
        f"{seen.name}, from {readings} ({show.brief(_signal(unknown), 6)})",
        value_text(seen, found.x),
        lines,
        " ".join(_flags(curve, unknown, limits).values()),
        "" if lines else withheld_intervals(curve.saved.model) or _NO_INTERVAL,
    )


def unknowns_table(curve: Curve, unknowns: Sequence[Unknown], limits: Limits | None) -> Table:
    """Tabulate the unknowns, with a note that explains each flag."""
    seen, level = curve.predictor, show.level(curve.saved.model.spec.level)
    found = [unknown.found or _NOTHING for unknown in unknowns]
    flags = [_flags(curve, unknown, limits) for unknown in unknowns]
    ends = [estimate.exact if estimate.is_lopsided else estimate.interval for estimate in found]
    style, tip = partial(value_text, seen), f"The {level} interval."
    readings = np.array([y for unknown in unknowns for y in unknown.readings])
    signal = signal_style(readings, averaged=any(len(unknown.readings) > 1 for unknown in unknowns))
    marks = [
        ", ".join(some) if unknown.found else f"No value: {unknown.fault}"
        for unknown, some in zip(unknowns, flags, strict=True)
    ]
    fields = (
        words("Sample", [unknown.name for unknown in unknowns]),
        Field(
            "n",
            [len(unknown.readings) or np.nan for unknown in unknowns],
            show.count,
            "Replicates.",
        ),
        Field("Signal", list(map(_signal, unknowns)), signal, "The mean of its readings."),
        Field(
            "Found",
            [estimate.x for estimate in found],
            style,
            f"Its {seen.name}, read off the curve.",
        ),
        *interval_fields(
            curve.saved.model.spec.level,
            [low for low, _ in ends],
            [high for _, high in ends],
            style,
            tip,
        ),
        *([words("Flag", marks, "The note below says what each means.")] if any(marks) else []),
    )
    meanings = dict.fromkeys(
        f"{mark}: {lower_first(text)}" for some in flags for mark, text in some.items()
    )
    return Table(f"{seen.name} of the unknowns", fields, " ".join(meanings))


def signal_style(readings: Floats, averaged: bool) -> Callable[[float], str]:
    """Make a format with the readings' own decimals, and one more for means."""
    digits = digits_of(numbers("", readings))
    if not digits.exact or (np.abs(readings) >= 1e10).any():
        return partial(show.number, digits=5)
    decimals = digits.decimals + averaged
    return partial(show.fixed, decimals=decimals, always_grouped=True)


def _signal(unknown: Unknown) -> float:
    return float(np.mean(unknown.readings)) if unknown.readings else np.nan


def _flags(curve: Curve, unknown: Unknown, limits: Limits | None) -> dict[str, str]:
    """List an unknown's flags, each in brief and as a sentence."""
    if (found := unknown.found) is None:
        return {}
    seen, flags = curve.predictor, {}
    if limits is not None and found.x < limits.detection:
        flags["< LOD"] = "Below the detection limit."
    elif limits is not None and found.x < limits.quantitation:
        flags["< LOQ"] = "Below the quantitation limit."
    if not seen.low <= found.x <= seen.high:
        flags["Outside"] = f"Extrapolated beyond the standards, {range_text(seen)}."
    if found.scatter > _MAX_SCATTER:
        flags["Scattered"] = "The replicates differ far more than the standards did: check them."
    if np.isinf(found.exact).any():
        flags["Unbounded"] = "The curve is too flat to bound the value: go by the inversion."
    elif found.is_lopsided:
        flags["Lopsided"] = "An interval of equal halves would mislead here: go by the inversion."
    if unknown.skipped:
        flags["Missing"] = "A replicate marked as missing, such as n.a., was skipped."
    return flags
