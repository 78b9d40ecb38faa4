"""Recovering the values behind cells that were copied from a spreadsheet.

The plain text on the clipboard has only the digits that the sheet showed. The values are beside
it: in LibreOffice's HTML as `sdval`, and in Excel's "XML Spreadsheet" or its HTML's `x:num`.
"""

import csv
import io
import math
import re
from collections.abc import Iterator
from decimal import Decimal
from html import unescape
from typing import NamedTuple
from xml.etree import ElementTree

from linreg_gui import progress
from linreg_gui.data.entry import split_block

_HTML_ROW = re.compile(r"<tr\b", re.I)
_HTML_CELL = re.compile(r"<t[dh]\b([^<>]*)>([^<]*(?:<(?!/?t[dhr]\b)[^<]*)*)", re.I)
_HTML_VALUE = re.compile(r"""\b(?:sdval|x:num)=["']?([^"'\s]+)""")
_NOT_SHOWN = re.compile(r"<[^<>]*>|\s")
_EXCEL = "{urn:schemas-microsoft-com:office:spreadsheet}"
_NUMBER = re.compile(r"(\D*?)([.,]?\d(?:[\d.,'’\s]*\d)?)(?:[eE]([-+]?\d{1,3}))?(\D*)")
_DIGITS = {
    ".": re.compile(r"(\d*|\d{1,3}(?:[,'’\s]\d{2,3})*[,'’\s]\d{3})(?:\.(\d+))?"),
    ",": re.compile(r"(\d*|\d{1,3}(?:[.'’\s]\d{2,3})*[.'’\s]\d{3})(?:,(\d+))?"),
}
_COULD_BE_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_MINUS = re.compile(r"[-−(]")


class _Value(NamedTuple):
    line: int
    place: int
    value: float


def with_values(text: str, html: str = "", xml: bytes = b"") -> str:
    """Put each number's value in place of its shown digits, keeping its unit and decimal mark.

    A value is taken only if it rounds to what is shown, which leaves dates and times as they are.
    """
    if not xml and not _HTML_VALUE.search(html):
        return text
    lines = list(split_block(text))
    found, comma = [], False
    for cell in list(_xml_values(xml, lines)) or _html_values(html, lines):
        progress.check()
        if marks := _marks(lines[cell.line][cell.place], cell.value):
            found.append(cell)
            comma |= marks == ","
    if not found:
        return text
    for line, place, value in found:
        progress.check()
        lines[line][place] = _in_full(lines[line][place], value, "," if comma else ".")
    written = io.StringIO()
    csv.writer(written, delimiter="\t", lineterminator="\n").writerows(lines)
    return written.getvalue()


def _html_values(html: str, lines: list[list[str]]) -> Iterator[_Value]:
    """Match the HTML's cells to the text's in order, as it leaves out hidden rows and columns."""
    rows, at = _HTML_ROW.split(html)[1:], 0
    for number, row in enumerate(rows):
        cells = [
            (shown, _HTML_VALUE.search(attributes))
            for attributes, content in _HTML_CELL.findall(row)
            if any(map(str.isdigit, shown := _squeezed(content))) or "-" in shown
        ]
        for line in range(at, len(lines) - (len(rows) - number - 1)):
            progress.check()
            rest = enumerate("".join(cell.split()) for cell in lines[line])
            places = [next((k for k, text in rest if text == shown), -1) for shown, _ in cells]
            if -1 not in places or len(lines) == len(rows):
                break
        else:
            return
        at = line + 1
        for place, (_, value) in zip(places, cells, strict=True):
            if value and place >= 0:  # LibreOffice writes it with its own decimal mark
                yield _Value(line, place, _float(value[1].replace(",", ".")))


def _squeezed(content: str) -> str:
    return "".join(unescape(_NOT_SHOWN.sub("", content)).split())


def _xml_values(xml: bytes, lines: list[list[str]]) -> Iterator[_Value]:
    """Match by position. A row or cell has an index only if it follows empty ones."""
    try:
        rows = ElementTree.fromstring(xml.rstrip(b"\0")).findall(f".//{_EXCEL}Row")
        line, hidden = -1, 0
        for row in rows:
            line = int(row.get(f"{_EXCEL}Index", line + 2)) - 1
            if row.get(f"{_EXCEL}Hidden") == "1" and len(rows) > len(lines):
                hidden += 1
                continue
            place, shown = -1, lines[line - hidden] if 0 <= line - hidden < len(lines) else []
            for cell in row.iterfind(f"{_EXCEL}Cell"):
                place = int(cell.get(f"{_EXCEL}Index", place + 2)) - 1
                data = cell.find(f"{_EXCEL}Data[@{_EXCEL}Type='Number']")
                if data is not None and 0 <= place < len(shown):
                    yield _Value(line - hidden, place, _float(data.text or ""))
                place += int(cell.get(f"{_EXCEL}MergeAcross", 0))
            line += int(row.get(f"{_EXCEL}Span", 0))
    except (ElementTree.ParseError, ValueError):
        return


def _float(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _marks(shown: str, value: float) -> str:
    """List the decimal marks under which `shown` is the value, rounded."""
    if (parts := _NUMBER.fullmatch(shown)) is None:  # an accountant's zero is a dash
        return ".," if "-" in shown and value == 0 and not any(map(str.isalnum, shown)) else ""
    size, marks = abs(value) * (100 if "%" in shown else 1), ""
    for mark, pattern in _DIGITS.items():
        if digits := pattern.fullmatch(parts[2]):
            whole, decimals = re.sub(r"\D", "", digits[1]), digits[2] or ""
            power = int(parts[3] or 0) - len(decimals)
            miss = abs(float(f"{whole}{decimals}e{power}") - size)
            if math.isfinite(size) and miss <= float(f"0.5e{power}") + size * 1e-14:
                marks += mark
    return marks


def _in_full(shown: str, value: float, mark: str) -> str:
    if (parts := _NUMBER.fullmatch(shown)) is None:
        return "0"
    before, digits, exponent, after = parts.groups()
    size = Decimal(repr(abs(value))).scaleb(2 if "%" in shown else 0).normalize()
    if exponent or not digits.isdecimal() or Decimal(digits) != size:  # 007 keeps its zeros
        digits = f"{size:f}" if abs(size.adjusted()) < 20 else f"{size:e}"
    if _COULD_BE_THOUSANDS.fullmatch(digits):
        digits += "0"
    sign = "-" if value < 0 and not _MINUS.search(before + after) else ""  # it may only be red
    return sign + before + digits.replace(".", mark) + after
