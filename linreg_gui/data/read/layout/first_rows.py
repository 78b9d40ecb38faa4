"""A file's first rows, and what each looks like: a title, names, units or data."""

import re
from bisect import bisect_right
from itertools import pairwise, takewhile
from statistics import mode

from linreg_gui.data.read.types.missing_marks import EXCUSE, MISSING
from linreg_gui.data.read.types.numerals import KNOWN_UNIT
from linreg_gui.data.read.types.shapes import rough_form
from linreg_gui.data.read.types.values import is_date, is_time, is_value

Row = list[str]
FIRST_ROWS = 600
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
_PLAIN = re.compile(r"[-+]?[\d.,]+(?:[eE][-+]?\d+)?")
_FOOTNOTE_MARK = re.compile(r" *(?:\*+|[(\[]\w{1,3}[)\]])$")
_PROSE_WORDS = frozenset(["the", "The", "of", "and", "is", "are", "was", "were", "with", "This"])


def is_datum(cell: str) -> bool:
    """Whether a cell looks like a number, a date or a time."""
    return is_value(cell) or (cell[:1] in "-0123456789" and is_time(cell))


def is_comment(row: Row) -> bool:
    """Tell a comment from #N/A, #7 or a column that is called #."""
    first = row[0]
    marked = first.startswith(("#", "//", "% ")) and first not in MISSING
    return marked and (" " in first or (first == "#" and not (len(row) > 1 and all(row[1:3]))))


def is_rule(row: Row) -> bool:
    """Whether the row is a line drawn with dashes, as under a header."""
    drawn = "".join(row[:JUDGED_COLUMNS])
    return any(map(_RULE.fullmatch, row[:JUDGED_COLUMNS])) and bool(_RULE.fullmatch(drawn))


def is_prose(row: Row) -> bool:
    """Whether the cells are the words of a sentence, split at its spaces."""
    return not _PROSE_WORDS.isdisjoint(takewhile(bool, row[:JUDGED_COLUMNS]))


class FirstRows:
    """A file's first rows, judged against `sample`: some that are surely in the table's body."""

    def __init__(self, rows: list[Row], used: list[int], sample: list[int], marks: frozenset[str]):
        self.rows, self.used, self.sample, self.marks = rows, used, sample, marks
        columns = list(zip(*(rows[at] for at in sample), strict=True))
        self.numeric = [self._is_numeric(column) for column in columns]
        self.columns = [at for at, column in enumerate(columns[:JUDGED_COLUMNS]) if any(column)]
        self.judged = [at for at in self.columns if self.numeric[at]]
        self.texts = [at for at in self.columns if not self.numeric[at]]
        self.usual = mode([self.filled(at) for at in sample])
        self._counts: dict[int, tuple[int, int]] = {}
        double_spaced = len(used) > 4 and all(b - a > 1 for a, b in pairwise(used))
        self._spacing = 2 if double_spaced else 1

    def filled(self, at: int) -> int:
        return sum(map(bool, self.rows[at][:JUDGED_COLUMNS])) if at >= 0 else 0

    def below(self, at: int) -> list[int]:
        """The rows after this one that hold something."""
        return self.used[bisect_right(self.used, at) :]

    def has_label(self, at: int) -> bool:
        """Whether the row starts with a word, where the table starts with a number or date."""
        corner = self.rows[at][self.columns[0]]
        return self.numeric[self.columns[0]] and corner not in self.marks and not is_datum(corner)

    def follows_gap(self, at: int) -> bool:
        """Whether an empty or ruled line, or the top of the file, is just above the row."""
        above = at - self._spacing
        return not self.filled(above) or is_rule(self.rows[above])

    def _is_numeric(self, column: tuple[str, ...]) -> bool:
        cells = [cell for cell in column if cell not in self.marks]
        some = cells[:: max(1, len(cells) // 10)]
        return bool(some) and 2 * sum(map(is_datum, some)) >= len(some)

    def _counted(self, at: int) -> tuple[int, int]:
        if at not in self._counts:
            row = self.rows[at]
            written = [column for column in self.judged if row[column] not in self.marks]
            values = [column for column in written if is_datum(row[column])]
            count = 0 if self._are_foreign(row, values) else len(values)
            self._counts[at] = count, len(written) - count
        return self._counts[at]

    def _are_foreign(self, row: Row, columns: list[int]) -> bool:
        """Whether these values are dates or quantities (6 m) that stand over plain numbers."""
        columns = [column for column in columns if column != self.columns[0]] or columns
        if not columns or any(_PLAIN.fullmatch(row[column]) for column in columns):
            return False
        below = [self.rows[at][column] for at in self.sample[:20] for column in columns[:5]]
        others = [cell for cell in below if is_datum(cell) and not _PLAIN.fullmatch(cell)]
        if all(is_date(row[c]) for c in columns):
            return not others and (len(columns) > 1 or not is_datum(row[self.columns[0]]))
        lettered = len(columns) > 1 and all(re.search(r"[^\W\d]", row[c]) for c in columns)
        timed = any(is_date(row[c]) or is_time(row[c]) for c in columns)
        return lettered and all(not timed and (is_date(c) or is_time(c)) for c in others)

    def values(self, at: int) -> int:
        """How many of the row's cells in number columns are numbers or dates."""
        return self._counted(at)[0]

    def words(self, at: int) -> int:
        """How many of them are something else, and no gap."""
        return self._counted(at)[1]

    def has_only_excuses(self, at: int) -> bool:
        """Whether the row's words only say why values are absent, as “lost” does."""
        cells = (self.rows[at][column] for column in self.judged)
        return 0 < self.words(at) == sum(bool(re.match(EXCUSE, cell, re.I)) for cell in cells)

    def covers(self, at: int) -> bool:
        """Whether the row reaches over the table as a header does, and a title does not."""
        filled = [bool(self.rows[at][column]) for column in self.columns]
        count = sum(filled)
        # The columns that label the rows often have no names.
        past_stub = count >= max(1, min(2, len(filled) - 1)) and all(filled[-count:])
        return 2 * count > min(len(filled), self.usual) or (past_stub and 2 * count >= len(filled))

    def is_data(self, at: int) -> bool:
        """Whether the row is mostly values, and is wide enough or has a value for its key."""
        if self.values(at) <= self.words(at) or is_comment(self.rows[at]):
            return False
        keyed = self.numeric[self.columns[0]] and is_datum(self.rows[at][self.columns[0]])
        return self.covers(at) or (keyed and self.values(at) > 2 and not self.words(at))

    def is_like_data(self, at: int) -> bool:
        """Whether rows below have one of its texts, or one like it, as S2 is like S1."""
        row = self.rows[at]
        below = [self.rows[other] for other in self.below(at)[:50] if self.values(other)]
        return any(
            rough_form(row[column]) == rough_form(other[column])
            for column in self.columns
            if row[column] not in self.marks and not is_datum(row[column])
            for other in below
            if other != row
        )

    def lacks_key(self, at: int) -> bool:
        """Whether it has values, but not the time or the like that starts all the other rows."""
        corner = self.columns[0]
        keyed = self.numeric[corner] and all(self.rows[row][corner] for row in self.sample)
        enough = self.values(at) >= min(3, len(self.judged) - 1) > 0
        return keyed and not self.rows[at][corner] and enough

    def is_caption(self, at: int) -> bool:
        """Whether it has no key, and only a remark or two over the numbers, such as “Percent”."""
        row, sample = self.rows[at], [self.rows[other] for other in self.sample]
        worded = [c for c in self.texts if any(other[c] not in self.marks for other in sample)]
        keys = list(takewhile(worded.__contains__, self.columns)) or self.columns[:1]
        if any(row[c] for c in keys) or not all(any(other[c] for c in keys) for other in sample):
            return False
        remarks = [c for c, cell in enumerate(row) if cell not in self.marks and not is_datum(cell)]
        few = len(self.judged) > 1 and self.filled(at) <= max(1, len(self.judged) // 8)
        return few and bool(remarks) and set(remarks).isdisjoint(worded)

    def is_units(self, at: int) -> bool:
        row = self.rows[at]
        if (dash := set(row) - {""}) in ({"-"}, {"–"}):  # no units, unless it marks gaps below
            return len(self.columns) > 1 and all(dash.isdisjoint(self.rows[r]) for r in self.sample)
        cells = [row[c] for c in self.judged if row[c] not in self.marks]
        worded = [cell for cell in cells if cell not in ("1", "000", "'000")]  # ratios, thousands
        cells = worded if 2 * len(worded) > len(cells) else cells
        if not cells or any(map(is_datum, cells)) or self.is_like_data(at):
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
        """Whether its numbers are names: years, 0 1 2, wavelengths, doses."""
        rows = [at, *self.below(at)[:5]]
        own, *below = (
            [cell for column in self.judged if is_datum(cell := self.rows[row][column])]
            for row in rows
        )
        whole = [_FOOTNOTE_MARK.sub("", cell) for cell in self.rows[at] if is_datum(cell)]
        if len(self.judged) > 2 and _regularity(whole):
            own = whole  # over columns that are empty so far, or with a footnote mark
        keys = _numbers([self.rows[row][self.columns[0]] for row in rows])
        counted = len(keys) > 3 and {b - a for a, b in pairwise(keys)} == {1}  # 2001, 2002, 2003
        if not _is_monotonic(own) or counted:
            return False
        if self.has_usual_name(at):
            return True
        if max(map(_regularity, below), default=0) >= max(_regularity(own), 1):
            return False
        fractions = [not cell.isdecimal() for cells in below for cell in cells]
        unlike = all(map(str.isdecimal, own)) and len(fractions) > 8 and all(fractions)
        return unlike or _regularity(own) > 0

    def has_usual_name(self, at: int) -> bool:
        """Whether it starts with a word such as Subject or Country, which no row below is like."""
        named = any(_USUAL_NAME.fullmatch(self.rows[at][column]) for column in self.columns[:1])
        return named and not self.is_like_data(at)


def _numbers(cells: Row) -> list[float]:
    """The cells as numbers if all are plain numbers or ISO dates, or else none."""
    if all(re.fullmatch(r"\d{1,9}([.,]\d+)?|\d{4}-\d\d(-\d\d)?", cell) for cell in cells):
        return [float(cell.replace(",", ".").replace("-", "")) for cell in cells]
    return []


def _is_monotonic(cells: Row) -> bool:
    """Whether the cells are numbers that rise, or years that fall."""
    numbers = _numbers(cells)
    signs = {(b > a) - (b < a) for a, b in pairwise(numbers)}
    return signs == {1} or (signs == {-1} and _is_years(cells))


def _is_years(cells: Row) -> bool:
    return all(re.fullmatch(r"(?:18|19|20|21)\d\d(?:-\d\d){0,2}", cell) for cell in cells)


def _regularity(cells: Row) -> int:
    """How like names the cells are: 3 for years, 2 for even steps, 1 for a long rise, or else 0."""
    if not _is_monotonic(cells):
        return 0
    even = len({round(b - a, 9) for a, b in pairwise(_numbers(cells))}) == 1
    counting = even and (len(cells) > 4 or cells[:3] == ["0", "1", "2"])
    return 3 if _is_years(cells) else 2 if counting else int(len(cells) > 8)
