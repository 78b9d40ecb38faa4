"""A file's first rows, and what each looks like: a title, names, units or data."""

import re
from itertools import pairwise
from statistics import mode

from linreg_gui.data.read.types.missing_marks import MISSING
from linreg_gui.data.read.types.numerals import KNOWN_UNIT
from linreg_gui.data.read.types.shapes import rough_form
from linreg_gui.data.read.types.values import is_date, is_value

Row = list[str]
HEAD_ROWS = 600
JUDGED_COLUMNS = 100
_RULE = re.compile(r"(?=.*[-=_─═]{3})[-=_:+|~*─-╿ ]+|```\w*")
_USUAL_NAME = re.compile(
    r"(?:id|name|subject|sample|patient|participant|animal|country|region|state|city|site|group|"
    r"treatment|compound|species|gene|item|product|dose|time|year)(?:[ _]?(?:id|name|code|no\.?))?",
    re.IGNORECASE,
)
_UNIT = re.compile(
    r"[(\[].*[)\]]|<[a-z]{3,4}>|[^( ]{0,8}[/%°µ²³$€£].{0,8}|(?-i:[#KCFNMA]|TS|RN|Smp)|deg ?[cf]|"
    r"(?:in )?(?:units?:?|count|yyyy.*|percent|"
    r"\w*(?:gram|metre|meter|litre|liter|volt)s?|degrees|dollars|euros|pounds|inches|points)",
    re.IGNORECASE,
)


def is_comment(row: Row) -> bool:
    """Unlike #N/A, #7 or a column that is called #."""
    first = row[0]
    return first.startswith(("#", "//")) and first not in MISSING and " " in first


def is_rule(row: Row) -> bool:
    """A line drawn with dashes, as under a header."""
    drawn = "".join(row[:JUDGED_COLUMNS])
    return any(map(_RULE.fullmatch, row[:JUDGED_COLUMNS])) and bool(_RULE.fullmatch(drawn))


class Head:
    def __init__(self, rows: list[Row], missing: tuple[str, ...]) -> None:
        self.rows = rows
        self.marks = MISSING.union(missing)
        self.filled = [0 if is_rule(row) else sum(map(bool, row[:JUDGED_COLUMNS])) for row in rows]
        self.used = [at for at, count in enumerate(self.filled) if count]
        wide = [at for at in self.used if self.filled[at] > 1 and not is_comment(rows[at])]
        wide = wide if 4 * len(wide) >= len(self.used) or len(wide) > 2 else self.used
        self.body = wide[len(wide) // 3 :]  # rows that are almost surely in the table
        columns = list(zip(*(rows[at] for at in self.body), strict=True))
        self.numeric = [self._is_numeric(column) for column in columns]
        self.columns = [at for at, column in enumerate(columns[:JUDGED_COLUMNS]) if any(column)]
        self.judged = [at for at in self.columns if self.numeric[at]]
        self.texts = [at for at in self.columns if not self.numeric[at]]
        self.usual = mode([self.filled[at] for at in self.body] or [0])
        self._counts: dict[int, tuple[int, int]] = {}

    def _is_numeric(self, column: tuple[str, ...]) -> bool:
        cells = [cell for cell in column if cell not in self.marks]
        some = cells[:: max(1, len(cells) // 10)]
        return bool(some) and 2 * sum(map(is_value, some)) >= len(some)

    def _counted(self, at: int) -> tuple[int, int]:
        if at not in self._counts:
            row = self.rows[at]
            others = [row[column] for column in self.judged if not is_value(row[column])]
            words = sum(cell not in self.marks for cell in others)
            self._counts[at] = len(self.judged) - len(others), words
        return self._counts[at]

    def values(self, at: int) -> int:
        """How many of the row's cells in number columns are numbers or dates."""
        return self._counted(at)[0]

    def words(self, at: int) -> int:
        """How many of them are something else, and no gap."""
        return self._counted(at)[1]

    def covers(self, at: int) -> bool:
        """Whether the row reaches over the table as a header does, and a title does not."""
        count = sum(bool(self.rows[at][column]) for column in self.columns)
        corner = len(self.columns) == 2 and count == 1 and not self.rows[at][self.columns[0]]
        return 2 * count > min(len(self.columns), self.usual) or corner

    def is_data(self, at: int) -> bool:
        return (
            self.values(at) > self.words(at) and self.covers(at) and not is_comment(self.rows[at])
        )

    def is_like_data(self, at: int) -> bool:
        """Whether rows below have one of its texts, or one like it, as S2 is like S1."""
        row = self.rows[at]
        below = [self.rows[other] for other in self.used if other > at and self.rows[other] != row]
        return any(
            rough_form(row[column]) == rough_form(other[column])
            for column in self.columns
            if row[column] not in self.marks and not is_value(row[column])
            for other in below[:50]
        )

    def is_units(self, at: int) -> bool:
        row = self.rows[at]
        if len(self.columns) > 1 and {row[c] for c in self.columns} - {""} in ({"-"}, {"–"}):
            return True  # none of the columns has a unit
        cells = [row[c] for c in self.judged if row[c] not in self.marks]
        if len(cells) > 2 * cells.count("1"):  # the unit of a ratio
            cells = [cell for cell in cells if cell != "1"]
        if not cells or any(map(is_value, cells)) or self.is_like_data(at):
            return False
        units = [cell for cell in cells if KNOWN_UNIT.fullmatch(cell) or _UNIT.fullmatch(cell)]
        # A lone letter is as likely a name.
        doubtful = len(units) < len(cells) and all(re.fullmatch("[a-zA-Z]", u) for u in units)
        return 2 * len(units) >= len(cells) and not doubtful

    def describes(self, at: int) -> bool:
        """Whether it has words for all the number columns: descriptions, or units unknown to us."""
        row = self.rows[at]
        if not self.judged or self.words(at) < len(self.judged) or self.is_like_data(at):
            return False
        only_there = bool(self.texts) and not any(row[c] not in self.marks for c in self.texts)
        return only_there or len({row[column] for column in self.judged}) > 1

    def is_series(self, at: int) -> bool:
        """Names that are numbers or dates: years, 0 1 2, wavelengths, doses."""
        rows = [at, *[row for row in self.used if row > at][:5]]
        own, *below = (
            [cell for column in self.judged if is_value(cell := self.rows[row][column])]
            for row in rows
        )
        if len(own) > 1 and below and all(map(is_date, own)) and all(below):
            return not any(is_date(cell) for cells in below for cell in cells)
        if not _rises(own) or self._counts_on(rows):
            return False
        if self.has_usual_name(at):
            return True
        if any(_is_series(row) and _is_years(row) == _is_years(own) for row in below):
            return False
        fractions = [not cell.isdecimal() for cells in below for cell in cells]
        unlike = all(map(str.isdecimal, own)) and len(fractions) > 8 and all(fractions)
        return unlike or _is_series(own)

    def has_usual_name(self, at: int) -> bool:
        """Whether it starts with a word such as Subject or Country, which no row below is like."""
        named = any(_USUAL_NAME.fullmatch(self.rows[at][column]) for column in self.columns[:1])
        return named and not self.is_like_data(at)

    def _counts_on(self, rows: list[int]) -> bool:
        """Whether the first column counts these rows, the first included: 2001, 2002, 2003."""
        counts = _numbers([self.rows[at][self.columns[0]] for at in rows])
        return len(counts) > 3 and {b - a for a, b in pairwise(counts)} == {1}


def settings_end(rows: list[Row]) -> int:
    """Where a table of readings starts under pairs like "Gain,5" and a gap, or else 0.

    The pairs may outnumber the readings, so they must be set aside before any column is judged.
    """
    settings: Row = []  # their values
    for at, (row, below) in enumerate(pairwise(rows)):
        cells = list(filter(None, row))
        if at and len(cells) > 1 and not any(rows[at - 1][1:]) and is_value(below[0]):
            words = [not is_value(value) for value in settings if value not in MISSING]
            # A table of names and scores would have one word only, and at the top.
            mixed = len(words) > 3 and (not words[0] or 4 * sum(words[1:]) >= len(words))
            return at if mixed and not any(map(is_value, cells)) else 0
        if len(cells) > 2 or is_value(row[0]):
            break
        settings += cells[1:]
    return 0


def _numbers(cells: Row) -> list[float]:
    """Empty unless all are plain numbers, or ISO dates."""
    if all(re.fullmatch(r"\d{1,9}([.,]\d+)?|\d{4}-\d\d(-\d\d)?", cell) for cell in cells):
        return [float(cell.replace(",", ".").replace("-", "")) for cell in cells]
    return []


def _rises(cells: Row) -> bool:
    numbers = _numbers(cells)
    return len(numbers) > 1 and all(a < b for a, b in pairwise(numbers))


def _is_years(cells: Row) -> bool:
    return all(re.fullmatch(r"(?:18|19|20|21)\d\d(?:-\d\d){0,2}", cell) for cell in cells)


def _is_series(cells: Row) -> bool:
    if not _rises(cells):
        return False
    steps = {round(b - a, 9) for a, b in pairwise(_numbers(cells))}
    counting = cells[:3] == ["0", "1", "2"] and steps == {1}
    return _is_years(cells) or counting or len(cells) > (4 if len(steps) == 1 else 8)
