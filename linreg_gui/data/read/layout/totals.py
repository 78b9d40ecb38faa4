"""Telling by their labels and their arithmetic which rows sum up other rows."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from linreg_gui.arrays import Bools, Floats, Ints
from linreg_gui.data.read.cells import NO_ROWS
from linreg_gui.data.read.layout.body import Body
from linreg_gui.data.read.layout.first_rows import Row, is_datum
from linreg_gui.data.read.types.shapes import rough_form

_SUMS = (
    r"(?:grand |sub-? ?|column |overall )?(?:totals?|totale|totaal|totalt|totaux|sum|summe|summa|"
    r"suma|soma|somme|gesamt\w*|insgesamt|zwischensumme|razem|celkem|итого|всего|合計|合计|总计|"
    r"総計|小計|計|합계|σ)"
)
_TOTAL = rf"^{_SUMS}(?:$|[ :(*])| {_SUMS}:?$"
_STATISTIC = re.compile(
    r"(?:mean|average|avg|median|min|max|minimum|maximum|s\.?d|std\.? ?(?:dev\w*|err\w*)?|stdev|"
    r"standard (?:deviation|error)|sem?|variance|count|n|all|overall|mittelwert|durchschnitt|"
    r"moyenne|media|promedio|平均|% ?(?:cv|rsd)|(?:cv|rsd) ?(?:%|\(%\))?|range|iqr|mode|skewness|"
    r"kurtosis|standardabweichung|[ée]cart[- ]type)[.:]?",
    re.IGNORECASE,
)
_MEAN = r"^(?:mean|average|avg|mittelwert|durchschnitt|moyenne|promedio|平均)[.:]?$"
_MAX_SUMMED = 50_000  # rows; a longer table is a program's export, and has no unnamed total
_MIN_COUNT = 20  # a smaller whole number is too often a sum by chance
_NAMES_A_MEAN = r"\b(?:mean|average|avg)\b"


def summary_label(body: Body, row: Row) -> str:
    label = next((cell for cell in row if cell and not is_datum(cell)), "")
    found = _STATISTIC.fullmatch(label) or re.search(f"{_TOTAL}|{_NAMES_A_MEAN}", label, re.I)
    return label if found and body.values(row) else ""


def is_plain_total(label: str) -> bool:
    return re.fullmatch(f"{_SUMS}[:*]?", label, re.IGNORECASE) is not None


def is_plain_mean(label: str) -> bool:
    return re.match(_MEAN, label, re.IGNORECASE) is not None


def _with_above(body: Body, row: int) -> Iterator[tuple[float, Floats]]:
    """Each of the row's numbers, with those above it."""
    for values in body.numbers():
        if not np.isnan(values[row]) and len(above := values[:row][~np.isnan(values[:row])]):
            yield float(values[row]), above


@np.errstate(all="ignore")
def summarises(
    body: Body, row: int, *, means: bool = True, centre: Callable[[Floats], Any] = np.mean
) -> bool:
    """Whether the row holds the sum or mean of those above, in most of its number columns."""
    hits = misses = 0
    for value, above in _with_above(body, row):
        if len(above) < 3 or above.min() == above.max():
            continue
        mean = _rounds_to(centre(above), value)
        hit = (means and mean) or (_adds_up(above.sum(), value) and value not in above)
        hits, misses = hits + bool(hit), misses + (not (hit or mean))
        if misses > hits + 1:
            return False
    return hits > misses


@np.errstate(all="ignore")
def is_mean(body: Body, row: int) -> bool:
    """Whether it holds the means of the rows above, to more digits than chance would give."""
    digits = 0
    for value, above in _with_above(body, row):
        if len(above) < 3 or not _rounds_to(above.mean(), value):
            return False
        digits += 0 if value in above else _decimals(value)
    return digits > 3


@np.errstate(all="ignore")
def passes_for_total(body: Body, row: int) -> bool:
    """Whether it could be a total that is rounded or covers further rows, or an overall rate."""
    central = True
    share = 0.45 if len(body.called(_TOTAL)) > 1 else 0.95  # subtotals double the sum
    for value, above in _with_above(body, row):
        if abs(value) > max(np.abs(above).max(), share * abs(above.sum())):
            return True
        central &= bool(abs(value - above.mean()) <= 0.75 * above.std())
    return central


@np.errstate(all="ignore")
def starts_statistics(body: Body, row: int, labels: list[str]) -> bool:
    """Whether rows with these labels are statistics: N and Se may be elements."""
    if not _STATISTIC.fullmatch(labels[0]) or not 1 < len(set(labels) - {""}) <= row:
        return False
    return any(map(is_plain_mean, labels)) or all(
        value in (len(above), above.min(), above.max())
        or any(_rounds_to(exact, value) for exact in (np.median(above), above.std(ddof=1)))
        for value, above in _with_above(body, row)
        if len(above) > 1
    )


def _decimals(value: float) -> int:
    """Count the decimals. A small whole number has one, or it would often be a mean by chance."""
    return 0 if value % 1 == 0 and abs(value) > 50 else len(repr(float(value)).partition(".")[2])


def _rounds_to(exact: float, written: float) -> bool:
    error = abs(exact - written)
    return bool(error <= max(0.51 * 10.0 ** -_decimals(written), 1e-12 * abs(written)))


def _adds_up(sums: Floats | float, totals: Floats | float) -> Bools:
    return np.asarray((np.abs(sums - totals) <= 1e-4 * np.abs(totals)) & (totals != 0))


def subtotals(body: Body) -> Ints:
    """Find rows that add up others, and are called a total or are the only ones unlabelled."""
    rows = body.called(_TOTAL)
    if len(rows):
        best = max(_adding_up(body, rows), key=np.count_nonzero, default=NO_ROWS)
        return rows if 3 * np.count_nonzero(best) >= 2 * len(rows) else NO_ROWS
    rows = np.flatnonzero(body.columns[body.used[0]].empty() & ~body.dropped)
    if not body.numeric or not 1 < len(rows) <= np.count_nonzero(~body.dropped) / 3:
        return NO_ROWS
    fits = [np.count_nonzero(some) == len(rows) for some in _adding_up(body, rows)]
    return rows if 2 * sum(fits) > len(fits) and np.diff(rows).min() > 2 else NO_ROWS


@np.errstate(all="ignore")
def unnamed_totals(body: Body) -> Ints:
    """Find a first or last row that is the sum of all the others, whatever it is called."""
    kept = ~body.dropped
    if not body.numeric or not 3 <= np.count_nonzero(kept) <= _MAX_SUMMED:
        return NO_ROWS
    ends = np.array([np.argmax(kept), len(kept) - 1 - np.argmax(kept[::-1])])
    sums: list[list[tuple[float, Floats]]] = [[], []]
    misses = np.zeros(2)
    for values in body.numbers():
        for end, row in enumerate(ends):
            if not np.isnan(values[row]) and np.nanmax(values) > np.nanmin(values):
                parts = np.nan_to_num(np.delete(values, row))
                small = values[row] in range(_MIN_COUNT)
                if not small and np.count_nonzero(parts) > 1 and _adds_up(parts.sum(), values[row]):
                    sums[end].append((float(values[row]), parts))
                else:  # a total's rates and means lie among the others
                    misses[end] += 0.5 if parts.min() <= values[row] <= parts.max() else 1
    for row, found, missed in zip(ends, sums, misses, strict=True):
        if len(found) > missed and _is_no_chance(found, _is_named_apart(body, row)):
            return np.array([row])
    return NO_ROWS


def _is_named_apart(body: Body, row: int) -> bool:
    """Whether the row has a label of its own, unlike S6 after S5."""
    near = np.arange(max(row - 3, 0), min(row + 4, len(body.blank)))
    own, *others = body.rows(np.append(row, near[near != row]))
    return any(
        cell and not is_datum(cell) and rough_form(cell) not in {rough_form(r[at]) for r in others}
        for at, cell in enumerate(own)
    )


def _is_no_chance(sums: list[tuple[float, Floats]], named: bool) -> bool:
    """Whether these totals, each with its parts, are more than a coincidence.

    The top standard of 0, 10, 20, 30, 40, 100 is a sum by chance, and on a line so is its reading.
    """
    total, parts = sums[0]
    digits = min(
        len(f"{value:.10e}".partition("e")[0].strip("-0").replace(".", "")) for value, _ in sums
    )
    towers = np.count_nonzero(parts) >= 8 and abs(total) > 3 * np.abs(parts).max()
    independent = any(np.corrcoef(parts, other)[0, 1] < 0.95 for _, other in sums[1:])
    if named:
        doubles = np.isclose(total, 2 * parts.max(), rtol=0.01)  # as in a series of dilutions
        return (towers and len(sums) > 1) or independent or (digits >= 3 and not doubles)
    return len(sums) > 1 and (towers or (independent and digits >= 3 and len(parts) >= 5))


def _adding_up(body: Body, rows: Ints) -> Iterator[Bools]:
    """For each number column: which rows are the sum of a group next to them, or of all groups."""
    for values in body.numbers():
        totals, parts = values[rows], np.nan_to_num(values)
        parts[rows] = 0
        with np.errstate(all="ignore"):
            running = np.append(0, np.cumsum(parts))
            between = np.diff(running[np.concatenate([[0], rows, [len(parts)]])])
            fits = [_adds_up(sums, totals) for sums in (between[:-1], between[1:], running[-1])]
        yield np.logical_or.reduce(fits)


@np.errstate(all="ignore")
def group_means(body: Body) -> Ints:
    """Find the Mean and SD under each of several groups, if the means are the groups' own."""
    means = body.called(_MEAN)
    if len(means) < 2:
        return NO_ROWS
    rows = body.called(f"^{_STATISTIC.pattern}$")
    others = np.setdiff1d(np.flatnonzero(~body.dropped), rows)
    groups = np.split(others, np.searchsorted(others, means[:50]))
    fits = [
        len(some := values[group][~np.isnan(values[group])]) > 1
        and np.ptp(some) > 0
        and _rounds_to(some.mean(), values[row])
        for values in body.numbers()
        for row, group in zip(means[:50], groups, strict=False)
        if not np.isnan(values[row])
    ]
    return rows if fits and 4 * sum(fits) >= 3 * len(fits) else NO_ROWS
