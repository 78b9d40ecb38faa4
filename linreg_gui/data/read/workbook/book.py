"""Opening a workbook safely, and choosing its sheet."""

import re
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from struct import error as StructError
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import python_calamine as calamine

from linreg_gui.data import size_limits
from linreg_gui.data.read.types.values import is_value
from linreg_gui.data.read.workbook import binary, package
from linreg_gui.data.read.workbook.ods import survey_ods
from linreg_gui.data.read.workbook.survey import Survey, check_spans
from linreg_gui.data.read.workbook.xlsx import Xlsx
from linreg_gui.errors import LinregError
from linreg_gui.words import quoted

_TOO_LARGE = "The sheet spans more than 100,000,000 cells, which is the limit. Save it as CSV."
_DAMAGED = "The workbook is damaged or cut short. Save or download it again."
_MALFORMED = (BadZipFile, ParseError, StructError, LookupError, ValueError, NotImplementedError)
_FRONT_MATTER = re.compile(
    r"(?:table[ _]of[ _])?contents?|toc|index|cover.*|title.*|read[ _]?me|(?:.* )?notes?|about|"
    r"(?:\w+ )?info\w*|settings|"
    r"intro\w*|disclaimer|summary|structure|meta[ _]?data|instructions?|inhalt\w*|sommaire",
    re.IGNORECASE,
)
_COVER_ROWS = 200


@dataclass(frozen=True)
class Opened:
    sheet: calamine.CalamineSheet
    survey: Survey
    sheets: tuple[str, ...]  # the names of all
    properties: dict[str, str]


def open_sheet(path: Path, name: str | None) -> Opened:
    """Load the named sheet, or else the first that holds a table."""
    try:
        with ExitStack() as stack:
            book = _Book(path, stack)
            sheet, survey = _first_table(book) if name is None else book.load(_named(book, name))
            properties = book.reader.workbook_properties.custom_properties
            return Opened(sheet, survey, tuple(entry.name for entry in book.sheets), properties)
    except calamine.PasswordError as error:
        raise LinregError(package.PASSWORD) from error
    except (calamine.CalamineError, OSError, *_MALFORMED) as error:
        raise LinregError(_TOO_LARGE if "Cell limit" in str(error) else _DAMAGED) from error


class _Book:
    """Calamine's reader, to which no sheet goes before it has been surveyed."""

    def __init__(self, path: Path, stack: ExitStack) -> None:
        self.stack = stack
        self.xlsx: Xlsx | None = None
        self.surveys: dict[str, Survey] = {}  # of the formats that load all their sheets at once
        self.main = ""
        file = stack.enter_context(path.open("rb"))
        if file.read(2) == b"PK":
            self.package = stack.enter_context(ZipFile(file))
            package.check(self.package)
            self.main = package.main_part(self.package)
        else:
            self.surveys = binary.survey_xls(path)
        if self.main.endswith("content.xml"):
            self.surveys = survey_ods(self.package, self.main)
        elif self.main.lower().endswith(".xml"):
            self.xlsx = Xlsx(self.package, self.main)
        _check(self.surveys)
        try:
            file.seek(0)
            self.reader = stack.enter_context(calamine.CalamineWorkbook.from_filelike(file))
        except calamine.CalamineError:
            if not self.main:
                raise
            self._repack({})  # calamine is stricter about zip records than spreadsheets are
        worksheet = calamine.SheetTypeEnum.WorkSheet
        self.sheets = [entry for entry in self.reader.sheets_metadata if entry.typ == worksheet]

    def _repack(self, changed: dict[str, bytes]) -> None:
        copy = package.repacked(self.package, changed)
        self.reader = self.stack.enter_context(calamine.CalamineWorkbook.from_filelike(copy))

    def load(self, name: str) -> tuple[calamine.CalamineSheet, Survey]:
        if self.xlsx:
            survey = self.xlsx.survey(name)
            if self.xlsx.clocks_overrun:
                self._repack(self.xlsx.with_durations())
        elif self.main.lower().endswith(".bin"):
            survey = binary.survey_xlsb(self.package, self.main, name)
        else:
            survey = self.surveys.get(name, Survey())
        _check({name: survey})
        return self.reader.get_sheet_by_name(name, load_merged_cells=False), survey


def _check(surveys: dict[str, Survey]) -> None:
    check_spans(surveys)
    # Calamine aborts the process if it runs out. Its list of cells, at 40 bytes each, doubles.
    # A long text is copied for every cell, and up to seven times more on its way into a column.
    size_limits.check_memory(
        sum(32 * s.span + 80 * s.cells + 8 * s.text_bytes for s in surveys.values())
    )


def _named(book: _Book, name: str) -> str:
    names = book.reader.sheet_names
    fits = [other for other in names if other.strip().lower() == name.strip().lower()]
    if not fits:
        raise LinregError(f"It has no sheet “{name}”, only {quoted(names, 20)}.")
    return name if name in fits else fits[0]


def _first_table(book: _Book) -> tuple[calamine.CalamineSheet, Survey]:
    """Pass over covers, and over contents or notes that have fewer values than a later sheet."""
    visible = calamine.SheetVisibleEnum.Visible
    best, most = None, 0
    for entry in sorted(book.sheets, key=lambda entry: entry.visible != visible):
        if best and entry.visible != visible:
            break
        sheet, survey = book.load(entry.name)
        if sheet.start is None or not any(map(any, sheet.iter_rows())):
            continue
        top = islice(sheet.iter_rows(), sheet.start[0] + _COVER_ROWS)
        rows = [[cell for cell in row[:100] if cell != ""] for row in top]
        values = sum(not isinstance(cell, str) or is_value(cell) for row in rows for cell in row)
        front = bool(_FRONT_MATTER.fullmatch(entry.name.strip()))
        if not best or (not front and values > 2 * most):
            best, most = (sheet, survey), values
        prose = not values and all(len(row) < 2 for row in rows)
        if sheet.height > _COVER_ROWS or not (prose or front):
            return best if most else (sheet, survey)
    if best is None:
        raise LinregError("It is empty: none of its sheets holds anything.")
    return best
