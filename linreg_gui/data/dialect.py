"""How a text file's lines divide into cells."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from linreg_gui.data.kinds import is_value
from linreg_gui.data.reading import ONE_COLUMN, SPACES
from linreg_gui.data.text_source import NOT_A_TABLE
from linreg_gui.errors import LinregError

_INNER = "\x1f"  # the separator of lines that were rewritten, and of a lone column
_SNIFFED = 16_000  # characters
_WORD = re.compile(r'"(?:[^"]|"")*"(?=\s|$)|\S+')
_PHRASE = re.compile(r'"(?:[^"]|"")*"(?=\s|$)|\S+(?: \S+)*')
HINT = re.compile(rb'"?sep=([^\r\n"])"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    escape: str = ""
    padded: bool = False  # spaces stand between a separator and a quote
    spans: tuple[tuple[int, int], ...] = ()  # of aligned columns that have gaps or inner spaces

    @property
    def delimiter(self) -> str:
        """What separates the cells after `standard`."""
        plain = self.separator == SPACES and not self.spans
        return (
            self.separator
            if plain or (self.separator not in (SPACES, ONE_COLUMN) and self.separator.isascii())
            else _INNER
        )

    def standard(self, block: bytes) -> bytes:
        """The block as Arrow's parser needs it."""
        if self.spans:
            lines = (
                block.decode().expandtabs().replace("\r\n", "\n").replace("\r", "\n").split("\n")
            )
            return "\n".join(_INNER.join(_aligned(line, self.spans)) for line in lines).encode()
        if self.separator == SPACES:
            return _squeezed(block)
        if not self.separator.isascii():
            return block.replace(self.separator.encode(), _INNER.encode())
        if self.padded:
            out = io.StringIO()
            lines_in = io.StringIO(block.decode(), newline="")
            rows = csv.reader(lines_in, delimiter=self.separator, skipinitialspace=True)
            csv.writer(out, delimiter=self.separator).writerows(rows)
            return out.getvalue().encode()
        return block


def find_dialect(head: str, separator: str | None) -> Dialect:
    _check_is_table(head)
    lines = [line for line in re.split("\r\n|\r|\n", head) if line.strip()]
    lines = [line for line in lines if not line.startswith(("#", "```"))] or lines
    quote, escape = '"', ""
    if separator is None:
        separator, quote, escape = _sniffed(lines)
    separator = {"\\t": "\t", "tab": "\t", "space": SPACES}.get(separator, separator)
    if len(separator) > 1 or separator in ('"', "\r", "\n", "\0"):
        raise LinregError(
            f"“{separator}” cannot be a separator. Give one character, such as ; or ,"
        )
    if separator == SPACES:
        return Dialect(SPACES, spans=_spans(lines))
    padded = bool(separator) and any(
        re.search(rf'{re.escape(separator)} +"(?!")[^"]+" *(?:{re.escape(separator)}|$)', line)
        for line in lines
        if ' "' in line
    )
    return Dialect(separator, quote, escape, padded)


def _check_is_table(head: str) -> None:
    start = head[:4000]
    if 10 * len(re.findall("[\x01-\x08\x0e-\x19]|\0(?!\0)", start)) > len(start) > 0:
        raise LinregError(NOT_A_TABLE)
    if found := re.match(
        r'\s*(?:(<\?xml|<!doctype|<html|<table)|(?:\[\s*)?\{\s*"|\{\\rtf)', start, re.I
    ):
        kind = "a web page or XML" if found[1] else "JSON or a document"
        raise LinregError(f"It holds {kind}, not rows and columns. Export it as CSV or xlsx.")


def _sniffed(lines: list[str]) -> tuple[str, str, str]:
    # Titles are at the top and notes at the bottom, so the middle shows the table best.
    middle = lines[len(lines) // 2 :][:60] if len(lines) > 120 else lines
    sample = "\n".join(line[: _SNIFFED // 4] for line in middle)[:_SNIFFED]
    present = [mark for mark in ",;\t|" if 3 * sum(mark in line for line in middle) >= len(middle)]
    present = present if len(sample) else []
    if present == [","] and _is_lone_number_column(lines):
        return ONE_COLUMN, '"', ""
    spaced = _is_aligned(middle)
    if spaced and (present == [] or (present == [","] and _commas_are_decimal(middle))):
        return SPACES, '"', ""
    if not present:
        return ONE_COLUMN, '"', ""
    if present == ["\t"] and _tabs_only_pad(middle):
        return SPACES, '"', ""
    if len(present) == 1 and "'" not in sample and '\\"' not in sample:
        return present[0], '"', ""
    import clevercsv

    try:
        found = clevercsv.Sniffer().sniff(sample, delimiters=present)
    except clevercsv.Error:
        found = None
    separator = found.delimiter if found and found.delimiter else present[-1]
    if separator == "," and len(present) > 1 and _commas_are_decimal(middle):
        separator = present[1]
    quote = "'" if found and found.quotechar == "'" and '"' not in sample else '"'
    return separator, quote, "\\" if found and found.escapechar == "\\" and '\\"' in sample else ""


def _is_lone_number_column(lines: list[str]) -> bool:
    """One name over numbers such as 3,14."""
    body = [line.strip() for line in lines[1:]]
    plain = all(is_value(line) or "," not in line for line in body)
    return (
        "," not in lines[0]
        and plain
        and (
            len(lines[0].split()) < 2
            or not all("," in line for line in body)
            or lines[0].endswith((")", "]"))
        )
    )


def _commas_are_decimal(lines: list[str]) -> bool:
    """Whether every comma below the first lines stands inside a number."""
    cells = [
        cell for line in lines[len(lines) // 3 :] for cell in re.split(r"[;|\s]", line[:2000])[:100]
    ]
    with_comma = [cell.strip('"') for cell in cells if "," in cell]
    inside = sum(is_value(cell) and not cell.endswith(",") for cell in with_comma)
    return 10 * inside >= 9 * len(with_comma)


def _is_aligned(lines: list[str]) -> bool:
    body = [_WORD.findall(line[:2000]) for line in lines[len(lines) // 3 :]]
    whole = sum(is_value(line.strip()) for line in lines[len(lines) // 3 :])
    if 2 * whole > len(body) and len(_WORD.findall(lines[0])) != len(body[-1]):
        return False  # 1 234 or 3 March 2024
    valued = sum(len(words) > 1 and any(map(is_value, words)) for words in body)
    return 2 * valued > len(body) or 2 * sum("  " in line.strip() for line in lines) > len(lines)


def _tabs_only_pad(lines: list[str]) -> bool:
    """Several tabs in a row, to line columns up: the tabs differ by row, but the words do not."""
    tabs = {line.strip().count("\t") for line in lines}
    words = {len(line.split()) for line in lines}
    return len(tabs) > 1 and len(words) == 1 and len({line.count("\t") for line in lines}) > 1


def _spans(lines: list[str]) -> tuple[tuple[int, int], ...]:
    """Where the columns are, if splitting at each space will not do."""
    lines = [line.expandtabs() for line in lines]
    counts = [len(_WORD.findall(line)) for line in lines]
    usual = Counter(counts).most_common(1)[0][0] if counts else 0
    start = next((at for at, count in enumerate(counts) if count >= usual), 0)
    body = [
        line for line in lines[max(start, len(lines) // 10) :] if len(_PHRASE.findall(line)) > 1
    ]
    if 2 * len(body) < len(lines) - start or not body:
        return ()
    ink = np.zeros(max(map(len, body)) + 2, bool)
    for line in body:
        for found in _WORD.finditer(line):
            ink[found.start() + 1 : found.end() + 1] = True
    edges = np.flatnonzero(np.diff(ink)).reshape(-1, 2).tolist()
    spans = [edges[0]]
    for left, right in edges[1:]:
        # One space is within a cell ("New York", a date and time), unless numbers are on each side.
        pairs = [(line[spans[-1][0] : left].split(), line[left:right].strip()) for line in body]
        between_values = all(is_value(b) and a for a, b in pairs if b)
        tight = all(line[left - 2 : left - 1].strip() for line in body if line[left:right].strip())
        if left - spans[-1][1] == 1 and tight and not between_values:
            spans[-1][1] = right
        else:
            spans.append([left, right])
    simple = set(counts[start:]) == {len(spans)} and not any(counts[:start])
    return (
        ()
        if simple or (2 * len(spans) <= usual - 2 and len(set(counts[start:])) == 1)
        else tuple((a, b) for a, b in spans)
    )


def _aligned(line: str, spans: tuple[tuple[int, int], ...]) -> list[str]:
    words = list(_WORD.finditer(line))
    phrases = _PHRASE.findall(line)
    if len(phrases) == len(spans):
        return phrases
    if (
        len(words) == len(spans)
        and len(phrases) < len(spans)
        and all(
            word.end() > left - 8 and word.start() < right + 8
            for word, (left, right) in zip(words, spans, strict=True)
        )
        and not any(" " in line[left:right].strip() for left, right in spans)
    ):
        return [word[0] for word in words]
    if (
        len(phrases) == 1
        and len(words) > len(spans)
        and any(line[right : right + 1].strip() for _, right in spans[:-1])
    ):
        return phrases  # a title or a note
    cells = [""] * len(spans)
    for word in words:
        overlaps = [min(word.end(), right) - max(word.start(), left) for left, right in spans]
        at = overlaps.index(max(overlaps))
        cells[at] = f"{cells[at]} {word[0]}".lstrip()
    return cells


def _squeezed(block: bytes) -> bytes:
    """One space between cells, and none at the ends of a line."""
    data = np.frombuffer(b"\n" + block.replace(b"\t", b" ") + b"\n", np.uint8)
    for side in (1, -1):  # first the spaces after a space or line end, then those before an end
        space = data == ord(" ")
        if b'"' in block:
            space &= ~np.logical_xor.accumulate(data == ord('"'))
        end = (data == ord("\n")) | (data == ord("\r"))
        data = data[~(space & np.roll(end | space, side))]
    return data[1:-1].tobytes()
