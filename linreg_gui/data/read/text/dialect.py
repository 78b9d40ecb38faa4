"""How a text file's lines divide into cells."""

import codecs
import csv
import io
import re
from collections import Counter
from dataclasses import dataclass, replace

from linreg_gui.data.read.options import ONE_COLUMN, SPACES
from linreg_gui.data.read.text.aligned import WORD, Alignment, find_alignment
from linreg_gui.data.read.text.text_source import NOT_A_TABLE
from linreg_gui.data.read.types.values import is_value
from linreg_gui.errors import LinregError

HINT = re.compile(rb'"?sep=([^\r\n"])"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
_INNER = "\x1f"  # the separator of lines that were rewritten, and of a lone column
_SNIFFED = 16_000  # characters
_SEARCHED_LINES = 600
_TOKEN = re.compile(r'[^\s,;|"]+')
_NUMBER = re.compile(r"[-+]?\.?\d[-+\d.:/eE]*")
_WRAPPED = r'(?m)^"((?:[^"\r\n]|"")*+)"(?=\r?$)'
_TRAILING = r"(?m)(?<!;);++(?=\r?$)"


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    escape: str = ""
    padded: bool = False  # spaces stand between a separator and a quote
    wrapped: bool = False  # whole lines are in quotes, as Excel saves what it took for one column
    trailing: bool = False  # semicolons pad every line, as Excel also does to such a column
    stray: bool = False  # every line is a row, and a quote that it leaves open is only a character
    marked: bool = False  # lines start with a byte order mark, as a logger appends them
    alignment: Alignment | None = None

    @property
    def delimiter(self) -> str:
        """What separates the cells after `standard`."""
        usable = self.separator not in (SPACES, ONE_COLUMN) and self.separator.isascii()
        return self.separator if usable else _INNER

    def standard(self, block: bytes) -> bytes:
        """The block as Arrow's parser needs it."""
        if self.marked:
            block = block.removeprefix(codecs.BOM_UTF8).replace(b"\n" + codecs.BOM_UTF8, b"\n")
        if self.trailing:
            block = re.sub(_TRAILING.encode(), b"", block)
        if self.stray:
            block = re.sub(_left_open(self.separator).encode(), rb'"""\1"', block)
        if self.wrapped:
            block = re.sub(_WRAPPED.encode(), lambda line: line[1].replace(b'""', b'"'), block)
        if self.alignment:
            block = block.replace(b'\\"', b'""') if self.escape else block
            return self.alignment.separated(block, _INNER.encode())
        if not self.separator.isascii():
            return block.replace(self.separator.encode(), _INNER.encode())
        if self.padded:
            out = io.StringIO()
            lines = io.StringIO(block.decode(), newline="")
            rows = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
            csv.writer(out, delimiter=self.separator).writerows(rows)
            return out.getvalue().encode()
        return block


def find_dialect(start: str, separator: str | None) -> Dialect:
    _check_is_table(start)
    if "\n\ufeff" in start:
        return replace(find_dialect(start.replace("\ufeff", ""), separator), marked=True)
    lines = [line for line in re.split("\r\n|\r|\n", start) if line.strip()]
    lines = [line for line in lines if not line.startswith(("# ", "% ", "```"))] or lines or [""]
    if separator is None and (bare := _without_trailing(lines)):
        return replace(find_dialect("\n".join(bare), None), trailing=True)
    if separator is None and (inner := _unwrapped(lines)):
        return replace(_sniffed(inner), wrapped=True)
    table = _table_lines(lines)
    if not any(5 * sum(mark in line for line in lines) > 4 * len(lines) for mark in ",;\t|"):
        lines = table
    dialect = _sniffed(lines) if separator is None else Dialect(_checked(separator))
    if dialect.separator == SPACES:
        doubled = [line.replace('\\"', '""') for line in lines]  # R writes a quote as \"
        escape = "\\" * (doubled != lines and not any(line.count('"') % 2 for line in doubled))
        table = [line.replace('\\"', '""') for line in table] if escape else table
        # A lone # is the name of the first column if that gives each column a name.
        hashed = [line.split() for line in start.splitlines() if line.lstrip().startswith("#")]
        named = len(hashed) == 1 and hashed[0][0] == "#" and "(" not in "".join(hashed[0])
        comments = not (named and len(hashed[0]) == len(table[-1].split()))
        return Dialect(SPACES, escape=escape, alignment=find_alignment(table, comments))
    if _has_stray_quotes(lines, dialect.separator):
        return Dialect(dialect.separator, stray=True)
    mark = re.escape(dialect.separator)
    spaced = re.compile(rf'(?:^|{mark}) +"[^"](?:[^"]|"")*+" *(?:{mark}|$)')
    return replace(dialect, padded=bool(mark) and any(spaced.search(x) for x in lines if ' "' in x))


def _checked(separator: str) -> str:
    separator = {"\\t": "\t", "tab": "\t", "space": SPACES}.get(separator, separator)
    if len(separator) > 1 or separator in ('"', "\r", "\n", "\0"):
        raise LinregError(f"“{separator}” cannot be a separator. Give one character, or “tab”.")
    return separator


def _check_is_table(start: str) -> None:
    start = start[:4000]
    if 10 * len(re.findall("[\x01-\x08\x0e-\x19]|\0(?!\0)", start)) > len(start) > 0:
        raise LinregError(NOT_A_TABLE)
    if found := re.match(
        r'\s*(?:(<\?xml|<!doctype|<html|<table)|(?:\[\s*)?\{\s*"|\{\\rtf|%PDF-)', start, re.I
    ):
        kind = "a web page or XML" if found[1] else "JSON or a document"
        raise LinregError(f"It holds {kind}, not rows and columns. Export it as CSV or xlsx.")


def _without_trailing(lines: list[str]) -> list[str]:
    """The lines of a comma-separated file, if they all end in semicolons and have no others."""
    if not all(line.endswith(";") and "," in line for line in lines):
        return []
    bare = [line.rstrip(";") for line in lines]
    return [] if any(";" in line for line in bare) else bare


def _table_lines(lines: list[str]) -> list[str]:
    """Pick the run of lines with the most numbers and the line above it, or else all lines.

    Prose and settings may outnumber an instrument's readings, and have other separators.
    """
    runs: list[tuple[int, int, int]] = []  # how many numbers, the start and the end
    last = 0  # how many words the line at the end has
    for at, line in enumerate(lines[:_SEARCHED_LINES]):
        words = _TOKEN.findall(line[:_SNIFFED])
        count = sum(bool(_NUMBER.fullmatch(word)) for word in words)
        if not count or (2 * count <= len(words) and re.search("[:=][ \t]", line)):
            continue
        if runs and at - runs[-1][2] <= (2 if len(words) == last else 0):
            runs[-1] = runs[-1][0] + count, runs[-1][1], at + 1
        else:
            runs.append((count, at, at + 1))
        last = len(words)
    _, start, end = max(runs, key=lambda run: run[0], default=(0, 0, 0))
    return lines[max(start - 1, 0) : end] if end - start > 2 else lines


def _left_open(separator: str) -> str:
    """A cell that starts with the last quote of its line."""
    mark = re.escape(separator)
    return rf'(?m)(?<![^{mark}\n])"([^"{mark}\r\n]*+)(?=[^"\n]*$)'


def _has_stray_quotes(lines: list[str], separator: str) -> bool:
    """Whether quotes are left open on whole rows, as by ditto marks, and not by line breaks."""
    odd = [line for line in lines if line.count('"') % 2]
    if not odd or not separator or not separator.isascii() or odd == lines[-1:]:
        return False
    if len({line.count(separator) for line in lines[lines.index(odd[0]) :] + lines[:1]}) > 1:
        return False
    opened = all(re.search(_left_open(separator), line) for line in odd)
    return opened and all(any(map(is_value, line.split(separator))) for line in odd)


def _unwrapped(lines: list[str]) -> list[str]:
    """The lines without their outer quotes, if they then all have as many cells as the first."""
    if 3 * sum(bool(re.fullmatch(_WRAPPED, line)) for line in lines[:60]) < len(lines[:60]):
        return []
    inner = [re.sub(_WRAPPED, lambda line: line[1].replace('""', '"'), line) for line in lines[:60]]
    for mark in ";\t,":
        counts = {re.sub('"[^"]*"', "", line).count(mark) for line in inner}
        if len(counts) == 1 and counts != {0} and any(map(is_value, inner[-1].split(mark))):
            return inner
    return []


def _sniffed(lines: list[str]) -> Dialect:
    # Titles are at the top and notes at the bottom, so the middle shows the table best.
    middle = lines[len(lines) // 2 :][:60] if len(lines) > 120 else lines
    middle = [line[: _SNIFFED // 4] for line in middle]
    present = [mark for mark in ",;\t|│" if 3 * sum(mark in line for line in middle) >= len(middle)]
    if "," in present and _commas_are_decimal(lines[:60], middle, "".join(present[1:])):
        if len(present) > 1 or _is_spaced(middle):
            present.remove(",")
        elif "," not in lines[0] and not any(", " in line for line in lines[:60]):
            # one name over numbers such as 3,14
            return Dialect(ONE_COLUMN)
    if not present or (present == ["\t"] and _tabs_only_pad(middle)):
        return Dialect(SPACES if _is_spaced(middle) else ONE_COLUMN)
    # The separator is in every line, the header too, and other marks seldom are.
    everywhere = [mark for mark in present if all(mark in line for line in lines[:1] + middle)]
    present = everywhere or present
    sample = "\n".join(middle)[:_SNIFFED]
    if len(present) == 1 and "'" not in sample and '\\"' not in sample:  # nothing to choose
        return Dialect(present[0])
    import clevercsv

    try:
        found = clevercsv.Sniffer().sniff(sample, delimiters=present)
    except clevercsv.Error:
        found = None
    if not found or not found.delimiter:
        return Dialect(max(present, key=lambda mark: sum(mark in line for line in lines)))
    quote = "'" if found.quotechar == "'" and '"' not in sample else '"'
    escape = "\\" if found.escapechar == "\\" and '\\"' in sample else ""
    return Dialect(found.delimiter, quote, escape)


def _commas_are_decimal(top: list[str], lines: list[str], others: str) -> bool:
    """Whether the commas stand inside numbers, in cells divided by `others` or else by spaces."""
    body = lines[(len(lines) + 1) // 3 :]
    usual = Counter(line.count(",") for line in body).most_common(1)[0][0]
    for line in top:
        names = "," in line and not re.search(rf"\d,\d|, |[\n{others}]", line)
        if names and line.count(",") == usual:
            return False
    cells = [cell for line in body for cell in re.split(f"[{others or ' '}]", line)[:50]]
    with_comma = [cell.strip('" ') for cell in cells if "," in cell]
    inside = sum(is_value(cell) and bool(re.search(r"\d,\d", cell)) for cell in with_comma)
    return 10 * inside >= 8 * len(with_comma) > 0


def _is_spaced(lines: list[str]) -> bool:
    body = lines[len(lines) // 3 :]
    words = [WORD.findall(line) for line in body]
    whole = sum(is_value(line.strip()) for line in body)
    if 2 * whole > len(body) and len(WORD.findall(lines[0])) != len(words[-1]):
        return False  # 1 234, or 3 March 2024
    valued = sum(len(some) > 1 and any(map(is_value, some)) for some in words)
    return 2 * valued > len(body) or 2 * sum("  " in line.strip() for line in lines) > len(lines)


def _tabs_only_pad(lines: list[str]) -> bool:
    """Whether tabs only line columns up: their number differs by row, unlike that of words."""
    tabs = {line.rstrip().count("\t") for line in lines}
    words = {len(line.split()) for line in lines}
    return len(tabs) > 1 and len(words) == 1 and len({line.count("\t") for line in lines}) > 1
