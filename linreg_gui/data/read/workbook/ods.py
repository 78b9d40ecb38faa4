"""Surveying the sheets of an OpenDocument workbook, by patterns in their XML."""

import html
import re
from zipfile import ZipFile

import numpy as np

from linreg_gui.data.read.workbook.package import PASSWORD, pieces
from linreg_gui.data.read.workbook.survey import LONG_TEXT, Survey
from linreg_gui.errors import LinregError

_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^>]*)>")
_COUNT = re.compile(rb'number-(\w+-repeated|rows-spanned|columns-spanned)="(\d{1,9})"')
_SPACES = re.compile(rb'text:c="(\d{1,18})"')
_MANIFEST = "META-INF/manifest.xml"


def survey_ods(package: ZipFile, main: str) -> dict[str, Survey]:
    if _MANIFEST in package.namelist() and b"encryption-data" in package.read(_MANIFEST):
        raise LinregError(PASSWORD)
    surveys: dict[str, Survey] = {}
    survey = Survey()
    row = height = column = 0
    hidden = False
    for piece in pieces(package, main, b"</table:table-row>"):
        corners: list[int] = []
        parts = _TAG.split(piece)
        for tag, attributes, content in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            counts = dict(_COUNT.findall(attributes)) if b"number-" in attributes else {}
            if tag == b"table":
                _add(survey, corners)
                name = re.search(rb'table:name="([^"]*)"', attributes)
                survey = surveys.setdefault(
                    html.unescape(name[1].decode() if name else ""), Survey()
                )
                row = height = 0
            elif tag == b"table-row":
                row, height, column = row + height, int(counts.get(b"rows-repeated", 1)), 0
                hidden = b'visibility="filter' in attributes or b'visibility="coll' in attributes
            else:
                width = int(counts.get(b"columns-repeated", 1))
                if b"value-type" in attributes or b"formula=" in attributes:
                    corners += row, column
                    if width * height > 1:
                        corners += row + height - 1, column + width - 1
                    if b'"string"' in attributes:
                        size = len(attributes + content) + sum(map(int, _SPACES.findall(content)))
                        survey.text_bytes += size * width * height if size > LONG_TEXT else 0
                    survey.hidden_rows += height if hidden else 0
                    survey.uncalculated += (
                        b"value-type" not in attributes and b"/" in attributes[-1:]
                    )
                    hidden = False
                    if b'"percentage"' in attributes:
                        survey.percents[column] += height
                    if counts and int(counts.get(b"columns-spanned", 1)) == 1:
                        last = row + int(counts.get(b"rows-spanned", 1)) - 1
                        if last > row:
                            survey.merges.append((row, last, column))
                column += width
        _add(survey, corners)
    return surveys


def _add(survey: Survey, corners: list[int]) -> None:
    survey.add(*np.array(corners, np.int64).reshape(-1, 2).T)
    corners.clear()
