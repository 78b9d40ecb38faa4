"""Columns that are separated by spaces, whether or not they line up."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.data.read.types.values import is_date, is_value

_QUOTED = r'"(?:[^"]|"")*"(?=[ \t]|$)'
WORD = re.compile(rf"{_QUOTED}|[^ \t]+")
_PHRASE = re.compile(rf"{_QUOTED}|[^ \t]+(?: [^ \t]+)*")
Span = tuple[int, int]


@dataclass(frozen=True)
class Alignment:
    width: int
    spans: tuple[Span, ...] = ()  # where the columns are, if they line up
    phrases: bool = False  # cells have spaces inside

    def separated(self, block: bytes, separator: bytes) -> bytes:
        """The block with `separator` in place of the spaces between cells."""
        if b"#" in block:  # a header in a comment, as numpy writes it
            names = rb"(?m)^#(?= *\S+(?:[ \t]+\S+){%d} *\r?\n[^#])" % (self.width - 1)
            block = re.sub(names, b" ", block, count=1)
        quick = _squeezed(block, separator)
        lines = quick.count(b"\n") + (not quick.endswith(b"\n"))
        regular = not self.phrases and _all_have(quick, separator, self.width - 1, lines)
        if regular or not self.spans:
            return quick
        rows = (self._cells(line.decode().expandtabs()) for line in block.splitlines())
        return b"".join(separator.join(cell.encode() for cell in row) + b"\n" for row in rows)

    def _cells(self, line: str) -> list[str]:
        progress.check()
        phrases = _PHRASE.findall(line)
        words = list(WORD.finditer(line))
        if len(phrases) == self.width:
            return phrases
        if len(words) == self.width and not self.phrases:
            return [word[0] for word in words]
        crosses = any(line[right : right + 1].strip() for _, right in self.spans[:-1])
        if len(phrases) == 1 and len(words) > self.width and crosses:  # a title or a note
            return phrases
        cells = [""] * self.width
        for word in words:
            overlaps = [min(word.end(), b) - max(word.start(), a) for a, b in self.spans]
            at = overlaps.index(max(overlaps))
            cells[at] = f"{cells[at]} {word[0]}".lstrip()
        return cells


def _all_have(block: bytes, separator: bytes, count: int, lines: int) -> bool:
    data = np.frombuffer(block, np.uint8)
    line_of = np.searchsorted(
        np.flatnonzero(data == ord("\n")), np.flatnonzero(data == separator[0])
    )
    return bool((np.bincount(line_of, minlength=lines) == count).all())


def _squeezed(block: bytes, separator: bytes) -> bytes:
    data = np.frombuffer(b"\n" + block + b"\n", np.uint8)
    space = (data == ord(" ")) | (data == ord("\t"))
    if b'"' in block:
        space &= ~np.logical_xor.accumulate(data == ord('"'))
    data = np.where(space, np.uint8(separator[0]), data)
    for side in (1, -1):  # first those after a space or a line's end, then those before an end
        space = data == separator[0]
        data = data[~(space & np.roll(space | (data == ord("\n")) | (data == ord("\r")), side))]
    return data[1:-1].tobytes()


def find_alignment(lines: list[str]) -> Alignment:
    lines = [line.expandtabs().rstrip() for line in lines[:400]]
    counts = [len(WORD.findall(line)) for line in lines]
    valued = [at for at, line in enumerate(lines) if any(map(is_value, line.split()[:50]))]
    data = valued or range(len(lines))
    usual = max(Counter(counts[at] for at in data).most_common(1), default=(1,))[0]
    data = [at for at in data if counts[at] == usual or len(_PHRASE.findall(lines[at])) > 1]
    if not any("  " in line or line.startswith(" ") for line in lines) or not data:
        return Alignment(usual)
    # A title with a number in it would ink over the gutters, so the first lines are passed over.
    body = [lines[at] for at in data[len(data) // 10 :]]
    spans = _inked(body)
    if len(spans) < usual and {counts[at] for at in data} == {usual} and not _has_names(body):
        return Alignment(usual)
    header = lines[data[0] - 1] if data[0] else ""
    row_names = not header[: spans[0][1]].strip()  # R and pandas give them no name
    if len(WORD.findall(header)) + row_names != len(spans):
        spans = _joined(spans, body)
    inner = any(len(WORD.findall(line[a:b])) > 1 for line in body for a, b in spans)
    spans = _with_empty_columns(spans, header)
    return Alignment(len(spans), tuple(spans), inner)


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
    """One space is inside a cell (New York, a date and time), unless a number stands beside it."""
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
    """A name with nothing under it is a column too."""
    names = [found.span() for found in _PHRASE.finditer(header)]
    if len(names) <= len(spans):
        return spans
    return sorted(spans + [n for n in names if all(n[1] <= a or n[0] >= b for a, b in spans)])
