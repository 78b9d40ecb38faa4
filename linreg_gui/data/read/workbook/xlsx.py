"""Surveying the sheets of an .xlsx workbook, by patterns in their XML."""

import re
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np

from linreg_gui.arrays import Ints
from linreg_gui.data.read.workbook.package import pieces, related
from linreg_gui.data.read.workbook.survey import LONG_TEXT, Survey

_PREFIX = re.compile(rb"<(/?)\w+:")
_WRITTEN = re.compile(rb'<c [^>r]*+r="([A-Z]{1,3}\d{1,9})"[^>]*+(?<!/)>(?!</c>)')
_ROW = re.compile(rb'<row\b(?:[^>]* r="(\d{1,9})")?(.*?)(?=<row\b|\Z)', re.DOTALL)
_CELL = re.compile(rb"<c\b[^>]*?(/?)>")
_HIDDEN = re.compile(rb'<row [^>]*hidden="(?:1|true)"[^>]*+(?<!/)>')
_RESULT = re.compile(rb"(?:</f>|<f [^>]*/>)\s*(?:<v>([^<]*))?")
_MERGE = re.compile(rb'<mergeCell [^>]*ref="(([A-Z]{1,3})\d{1,9}):\2(\d{1,9})"')
_SHARED = re.compile(rb't="s"[^>]*><v>(\d{1,9})<')
_TEXT_END = re.compile(rb"</(?:\w+:)?si>")
_PERCENT_FORMATS = {"9", "10"}
_CLOCK_FORMATS = {"18", "19", "20", "21", "45", "47"}
_DURATION_FORMAT = "46"


class Xlsx:
    def __init__(self, package: ZipFile, main: str) -> None:
        self.package = package
        parts = related(package, main)
        book = ElementTree.fromstring(package.read(main))
        self.sheets = {
            sheet.get("name", ""): parts.get(link)
            for sheet in book.iterfind(".//{*}sheet")
            for key, link in sheet.items()
            if key.endswith("}id")
        }
        self.recalculates = book.find("{*}calcPr[@fullCalcOnLoad]") is not None
        self.styles_part = next((p for p in parts.values() if p.endswith("styles.xml")), "")
        self.styles = package.read(self.styles_part) if self.styles_part else b"<none/>"
        formats = _number_formats(self.styles)
        self.percents = [
            at for at, (number, code) in enumerate(formats)
            if number in _PERCENT_FORMATS or "%" in code
        ]  # fmt: skip
        self.clocks = {
            at: number
            for at, (number, code) in enumerate(formats)
            if number in _CLOCK_FORMATS or re.fullmatch(r"[^dy\[]*[hm]:[ms][^dy]*", code)
        }
        texts = next((p for p in parts.values() if p.lower().endswith("sharedstrings.xml")), "")
        self.long_texts = _long_texts(package, texts) if texts in package.namelist() else {}
        self.clocks_overrun = False  # a time of day is negative, or past 24 hours

    def survey(self, name: str) -> Survey:
        survey = Survey()
        formulas = blank = zeros = 0
        part = self.sheets.get(name)
        for piece in pieces(self.package, part, b"row>") if part else ():
            if b":row" in piece or b":mergeCell" in piece:
                piece = _PREFIX.sub(rb"<\1", piece)
            addresses = _WRITTEN.findall(piece)
            survey.add(*_places(addresses))
            if not addresses or b"<row>" in piece:
                survey.add(*_counted_places(piece))
            if self.long_texts:
                places = _SHARED.findall(piece)
                survey.text_bytes += sum(self.long_texts.get(int(at), 0) for at in places)
            if b"hidden=" in piece:
                survey.hidden_rows += len(_HIDDEN.findall(piece))
            if b"<f" in piece:
                results = _RESULT.findall(piece)
                formulas += len(results)
                blank += results.count(b"")
                zeros += results.count(b"0")
            for first, _, last in _MERGE.findall(piece):
                [row], [column] = _places([first])
                survey.merges.append((int(row), int(last) - 1, int(column)))
            if self.percents:
                cells = re.findall(rb'<c r="(\w{1,12})" %s' % _styled(self.percents, b""), piece)
                survey.percents.update(_places(cells)[1].tolist())
            if self.clocks and re.search(_styled(list(self.clocks), rb"-|[1-9]\d?\d?[.<]"), piece):
                self.clocks_overrun = True
        # A program that cannot calculate stores 0 or nothing, and asks the spreadsheet to do it.
        if blank + zeros == formulas and (self.recalculates or not zeros):
            survey.uncalculated = formulas
        return survey

    def with_durations(self) -> dict[str, bytes]:
        """The styles with every clock format as a duration, which calamine does not wrap round."""
        numbers = "|".join(self.clocks.values()).encode()
        pattern = rb'(xf [^>]*numFmtId=")(?:%s)"' % numbers
        return {
            self.styles_part: re.sub(pattern, rf'\g<1>{_DURATION_FORMAT}"'.encode(), self.styles)
        }


def _long_texts(package: ZipFile, part: str) -> dict[int, int]:
    """Give the size of each long shared text, by its place in the list."""
    texts = (
        text for piece in pieces(package, part, b"</si>") for text in _TEXT_END.split(piece)[:-1]
    )
    return {at: size for at, size in enumerate(map(len, texts)) if size > LONG_TEXT}


def _number_formats(styles: bytes) -> list[tuple[str, str]]:
    """Each cell style's format: its number, and its code without literal text."""
    root = ElementTree.fromstring(styles)
    codes = {
        found.get("numFmtId"): re.sub(
            r'"[^"]*"|[\\_].|\[[^hms][^]]*]', "", found.get("formatCode", "")
        )
        for found in root.iterfind("{*}numFmts/{*}numFmt")
    }
    numbers = [style.get("numFmtId", "0") for style in root.iterfind("{*}cellXfs/{*}xf")]
    return [(number, codes.get(number, "").lower()) for number in numbers]


def _styled(styles: list[int], start: bytes) -> bytes:
    """A pattern for a number in one of these styles, whose digits begin with `start`."""
    some = "|".join(map(str, styles)).encode()
    return rb's="(?:%s)"(?: t="n")?>(?:<f[^<]*+(?:</f>)?)?<v>(?:%s)' % (some, start)


def _places(addresses: list[bytes]) -> tuple[Ints, Ints]:
    """The rows and columns of addresses such as B7."""
    text = np.array(addresses, "S12").view(np.uint8).reshape(-1, 12)
    rows, columns = np.zeros((2, len(text)), np.int64)
    for characters in text.T:
        if not characters.any():
            break
        digit = (characters > 0) & (characters < ord("A"))
        rows = np.where(digit, 10 * rows + characters - ord("0"), rows)
        columns = np.where(characters >= ord("A"), 26 * columns + characters - ord("@"), columns)
    return rows - 1, columns - 1


def _counted_places(piece: bytes) -> tuple[Ints, Ints]:
    """The rows and columns of cells that have no address, and so follow one another."""
    places, row = [], 0
    for number, content in _ROW.findall(piece):
        row = int(number or row + 1)
        places += [(row - 1, at) for at, empty in enumerate(_CELL.findall(content)) if not empty]
    rows, columns = np.array(places, np.int64).reshape(-1, 2).T
    return rows, columns
