"""Columns that are separated by spaces, whether or not they line up."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.data.read.types.values import is_date, is_value

_QUOTED = r'"(?:[^"]|"")*"(?=[ \t]|$)'
WORD = re.compile(rf"{_QUOTED}|[^ \t]+")
_PHRASE = re.compile(rf"{_QUOTED}|[^ \t]+(?: [^ \t]+)*")
_NAME = re.compile(rf"(?:{_QUOTED}|[^ \t]+)(?: ?[(\[][^()\[\]]*[)\]]| [(\[][^()]*\))?\S*")
_TOUCHING = re.compile(r"-?[\d.]+(?=-\d)|[^ \t]+")  # 12.5-99.9, in fields that are full
_OVERFLOW = re.compile(r"\*{3,}")  # as Fortran fills a field
_LEADER = re.compile(r"(?:(?<=\w)| \(\d\))\.{3,}")  # 1990......, perhaps after a footnote mark
_COMMENT = re.compile(r" *(?:#+|%+|;+|//|!)(?=[ \t]|[^\W\d]|$)(?!N/A)")
Span = tuple[int, int]


@dataclass(frozen=True)
class Alignment:
    width: int
    spans: tuple[Span, ...] = ()  # where the columns are, if they line up
    phrases: bool = False  # cells have spaces inside
    comments: bool = True  # a line that starts with # is one

    def separated(self, block: bytes, separator: bytes) -> bytes:
        """Put `separator` in place of the spaces between cells."""
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        block = block.replace(b"\0", b" ")
        quick = _squeezed(block, separator)
        odd = _odd_lines(quick, separator, None if self.phrases else self.width)
        if len(odd) == 0:
            return quick
        lines, rows = block.split(b"\n"), quick.split(b"\n")
        for at in odd.tolist():
            if len(rows) == len(lines) and rows[at]:
                cells = self._cells(lines[at].decode().expandtabs().rstrip())
                rows[at] = separator.join(cell.encode() for cell in cells)
        return b"\n".join(rows)

    def _cells(self, line: str) -> list[str]:
        progress.check()
        if not (self.comments and (mark := _COMMENT.match(line))):
            return self._split(line) or (self._lone if self.spans else WORD.findall)(line)
        # The names may be in a comment. It stays one, for the search of the header to judge.
        text = line[mark.end() :]
        cells = self._split(" " * mark.end() + text.replace(", ", "  ")) or []
        lined_up = "  " in text.strip() or len(_NAME.findall(text)) == self.width
        if not lined_up or sum(map(bool, cells)) < min(2, self.width) or len(cells) > self.width:
            return self._lone(f"# {text.strip()}")
        return [f"# {cells[0]}", *cells[1:]]

    @staticmethod
    def _lone(line: str) -> list[str]:
        return [re.sub("  +", " ", line.strip())]

    def _split(self, line: str) -> list[str] | None:
        """Divide a line into its cells. None if it is a title or a note."""
        line = _LEADER.sub(_blanked, line)
        line = _OVERFLOW.sub(lambda stars: "*".center(len(stars[0])), line)
        words = list(WORD.finditer(line))
        if len(words) == self.width + 1 and words[0][0].endswith(":"):  # "Data:  y  x"
            return [word[0] for word in words[1:]]
        patterns = [_PHRASE] if self.phrases else [WORD, _PHRASE, _NAME, _TOUCHING]
        for pattern in patterns:
            if len(cells := pattern.findall(line)) == self.width:
                return cells
        crosses = any(line[right : right + 1].strip() for _, right in self.spans[:-1])
        title = len(words) == 1 and words[0].start() == 0
        near_fit = abs(len(words) - self.width) < 2 and "  " in line.strip()
        if not self.spans or title or (crosses and not near_fit and _is_sentence(line)):
            return None
        cells = [""] * (self.width + 1)
        for word in words:
            overlaps = [min(word.end(), b) - max(word.start(), a) for a, b in self.spans]
            at = overlaps.index(max(overlaps))
            if word.start() > self.spans[-1][1] + 1 and cells[at] and not self.phrases:
                at = self.width  # a remark after the last column
            cells[at] = f"{cells[at]} {word[0]}".lstrip()
        return cells if cells[-1] else cells[:-1]


def _is_sentence(line: str) -> bool:
    """Whether single spaces part its words, most of which are no values."""
    words = line.split()
    return 2 * len(_PHRASE.findall(line)) <= len(words) > 2 * sum(map(is_value, words))


def _odd_lines(block: bytes, separator: bytes, width: int | None) -> Ints:
    """The lines that have not `width` cells, or are comments, or have runs of stars or dots."""
    data = np.frombuffer(block, np.uint8)
    ends = np.flatnonzero(data == ord("\n"))
    starts = np.append(0, ends + 1)[: len(ends) + (not block.endswith(b"\n"))]
    if width is None or len(data) == 0:
        return np.arange(len(starts))
    counts = np.diff(np.searchsorted(np.flatnonzero(data == separator[0]), [*starts, len(data)]))
    odd = (counts != width - 1) | np.isin(data[starts], list(b"#%;/!"))
    if b"***" in block or b"..." in block:
        odd[np.searchsorted(ends, [run.start() for run in re.finditer(rb"[*.]{3,}", block)])] = True
    return np.flatnonzero(odd)


def _squeezed(block: bytes, separator: bytes) -> bytes:
    data = np.frombuffer(b"\n" + block + b"\n", np.uint8)
    space = (data == ord(" ")) | (data == ord("\t"))
    if b'"' in block:
        quotes = np.cumsum(data == ord('"'))
        before_line = np.maximum.accumulate(np.where(data == ord("\n"), quotes, 0))
        space &= (quotes - before_line) % 2 == 0
    data = np.where(space, np.uint8(separator[0]), data)
    for side in (1, -1):  # first those after a space or a line's end, then those before an end
        space = data == separator[0]
        data = data[~(space & np.roll(space | (data == ord("\n")), side))]
    return data[1:-1].tobytes()


def find_alignment(lines: list[str], comments: bool) -> Alignment:
    """Find the columns of the table's own lines, of which the first may be its header."""
    lines = [_OVERFLOW.sub(_blanked, line.expandtabs().rstrip()) for line in lines[:400]]
    lines = [_LEADER.sub(_blanked, line) for line in lines]
    counts = [len(WORD.findall(line)) for line in lines]
    valued = [at for at, line in enumerate(lines) if any(map(is_value, line.split()[:50]))]
    data = valued or range(len(lines))
    usual = max(Counter(counts[at] for at in data).most_common(1), default=(1,))[0]
    data = [at for at in data if counts[at] == usual or len(_PHRASE.findall(lines[at])) > 1]
    if not any("  " in line or line.startswith(" ") for line in lines) or not data:
        return Alignment(usual, comments=comments)
    # A title with a number in it would ink over the gutters, so the first lines are passed over.
    body = [lines[at] for at in data[len(data) // 10 :]]
    numbers = [line for line in body if all(map(is_value, line.split()[:50]))]
    if 2 * len(numbers) > len(body):  # leave out remarks, flags and the like
        body = numbers
    spans = _inked(body)
    if len(spans) < usual and not _has_names(body):
        spans = _inked([line for line in body if len(WORD.findall(line)) == usual] or body)
        if len(spans) < usual:
            return Alignment(usual, comments=comments)
    header = re.sub(r"^\S+:(?=  )", _blanked, lines[data[0] - 1]) if data[0] else ""
    row_names = not header[: spans[0][1]].strip()  # R and pandas give them no name
    if len(WORD.findall(header)) + row_names != len(spans):
        spans = _joined(spans, body)
    inner = any(len(WORD.findall(line[a:b])) > 1 for line in body for a, b in spans)
    spans = _with_empty_columns(spans, header)
    return Alignment(len(spans), tuple(spans), inner, comments)


def _blanked(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _has_names(lines: list[str]) -> bool:
    """Whether words stand side by side, as in New York."""
    return any(re.search(r"[^\W\d] [^\W\d]", line) and "  " in line for line in lines)


def _inked(lines: list[str]) -> list[Span]:
    ink = np.zeros(max(map(len, lines)) + 2, bool)
    for line in lines:
        for word in WORD.finditer(line):
            ink[word.start() + 1 : word.end() + 1] = True
    return [(left, right) for left, right in np.flatnonzero(np.diff(ink)).reshape(-1, 2).tolist()]


def _joined(spans: list[Span], lines: list[str]) -> list[Span]:
    """Join spans that one space parts (New York, a date and time), unless one holds numbers."""
    joined = spans[:1]
    for left, right in spans[1:]:
        start, end = joined[-1]
        pairs = [(line[start:end], line[left:right].strip()) for line in lines]
        pairs = [(first, second) for first, second in pairs if second]
        tight = left == end + 1 and all(first[-1:].strip() for first, _ in pairs)
        apart = all(is_value(second) for _, second in pairs) or all(
            is_value(first.strip()) and not is_date(first) for first, _ in pairs
        )
        joined[-1:] = [(start, right)] if tight and not apart else [(start, end), (left, right)]
    return joined


def _with_empty_columns(spans: list[Span], header: str) -> list[Span]:
    """Add a column for each name that has nothing under it."""
    names = [found.span() for found in _PHRASE.finditer(header)]
    if len(names) <= len(spans):
        return spans
    return sorted(spans + [n for n in names if all(n[1] <= a or n[0] >= b for a, b in spans)])
