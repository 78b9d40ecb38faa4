"""Surveying the sheets of .xls and .xlsb workbooks, which are streams of records."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from pathlib import Path
from struct import unpack_from
from zipfile import ZipFile

import numpy as np

from linreg_gui import progress
from linreg_gui.data.read.workbook.package import PASSWORD, related
from linreg_gui.data.read.workbook.survey import LONG_TEXT, Survey
from linreg_gui.errors import LinregError

# The types of record, from [MS-XLS] and [MS-XLSB].
_XLS_CELLS = {0x06, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E}
_XLS_END, _XLS_LOCK, _XLS_SHEET, _XLS_RUN, _XLS_MERGES = 0x0A, 0x2F, 0x85, 0xBD, 0xE5
_XLS_ROW, _XLS_START, _XLS_TEXTS, _XLS_SHARED, _XLS_CONTINUE = 0x208, 0x809, 0xFC, 0xFD, 0x3C
_XLSB_CELLS = {*range(2, 12), 62}
_XLSB_ROW, _XLSB_SHEET, _XLSB_MERGE, _XLSB_TEXT, _XLSB_SHARED = 0, 156, 176, 19, 7
Sizes = dict[int, int]  # of the long shared texts in bytes, at most, by their places in the list


def survey_xls(path: Path) -> dict[str, Survey]:
    import olefile

    with path.open("rb") as file, olefile.OleFileIO(file) as storage:
        if storage.exists("EncryptedPackage"):
            raise LinregError(PASSWORD)
        data = storage.openstream("Workbook" if storage.exists("Workbook") else "Book").read()
    unicode = unpack_from("<H", data, 4)[0] >= 0x600
    starts, sizes = {}, Sizes()
    for kind, at in _xls_records(data, 0):
        if kind == _XLS_LOCK:
            raise LinregError(PASSWORD)
        if kind == _XLS_TEXTS:
            sizes = _xls_sizes(data, at)
        elif kind == _XLS_SHEET:
            start, length, flags = unpack_from("<IxxBB", data, at)
            wide = unicode and flags & 1
            name = data[at + 7 + unicode :][: length << wide]
            starts[name.decode("utf-16-le" if wide else "latin-1")] = start
    return {name: _xls_sheet(data, start, sizes) for name, start in starts.items()}


def _xls_sizes(data: bytes, at: int) -> Sizes:
    """Measure the shared texts, whose list starts at `at` and runs on through further records."""
    content, ends, kind = bytearray(), [], _XLS_CONTINUE
    while kind == _XLS_CONTINUE:
        end = at + unpack_from("<H", data, at - 2)[0]
        content += data[at:end]
        ends.append(len(content))
        kind, at = unpack_from("<H", data, end)[0], end + 4
    sizes, at = [], 8
    while at + 3 <= len(content):
        left, flags = unpack_from("<HB", content, at)
        runs = unpack_from("<H", content, at + 3)[0] if flags & 8 else 0
        at += 5 if flags & 8 else 3
        phonetic = unpack_from("<I", content, at)[0] if flags & 4 else 0
        at += 4 if flags & 4 else 0
        size = 0
        while True:  # each record says anew whether a letter takes one byte or two
            wide, end = flags & 1, ends[min(bisect_left(ends, at), len(ends) - 1)]
            count = min(left, max(end - at, 0) >> wide)
            at, left, size = at + (count << wide), left - count, size + count * (1 + 2 * wide)
            if not left or end == len(content):
                break
            flags, at = content[end], end + 1
        sizes.append(size)
        at += 4 * runs + phonetic
    return _long(sizes)


def _long(sizes: Iterable[int]) -> Sizes:
    return {at: size for at, size in enumerate(sizes) if size > LONG_TEXT}


def _xls_records(data: bytes, at: int) -> Iterator[tuple[int, int]]:
    """Each record's type and where its content starts, to the end of the sheet at `at`."""
    depth = 0  # a chart inside a sheet has a start and an end of its own
    while at + 4 <= len(data):
        kind, size = unpack_from("<HH", data, at)
        depth += (kind == _XLS_START) - (kind == _XLS_END)
        if depth <= 0:
            return
        if depth == 1:
            yield kind, at + 4
        at += 4 + size


def _xls_sheet(data: bytes, start: int, sizes: Sizes) -> Survey:
    progress.check()
    survey = Survey()
    hidden: list[int] = []
    places: list[int] = []
    for kind, at in _xls_records(data, start):
        if kind in _XLS_CELLS:
            places += unpack_from("<HH", data, at)
            if sizes and kind == _XLS_SHARED:
                survey.text_bytes += sizes.get(unpack_from("<I", data, at + 6)[0], 0)
        elif kind == _XLS_RUN:
            size, row, first = unpack_from("<HHH", data, at - 2)
            for column in range(first, first + size // 6 - 1):
                places += row, column
        elif kind == _XLS_ROW and data[at + 12] & 0x20:
            hidden += unpack_from("<H", data, at)
        elif kind == _XLS_MERGES:
            for place in range(unpack_from("<H", data, at)[0]):
                _add_merge(survey, *unpack_from("<4H", data, at + 2 + 8 * place))
    return _finished(survey, places, hidden)


def survey_xlsb(package: ZipFile, main: str, wanted: str) -> Survey:
    book, parts = package.read(main), related(package, main)
    texts = b"".join(map(package.read, (p for p in parts.values() if "sharedstr" in p.lower())))
    sizes = _long(
        len(_xlsb_text(texts, at + 1).encode())
        for kind, at in _xlsb_records(texts)
        if kind == _XLSB_TEXT
    )
    for kind, at in _xlsb_records(book):
        if kind == _XLSB_SHEET:
            link = _xlsb_text(book, at + 8)
            if _xlsb_text(book, at + 12 + 2 * len(link)) == wanted:
                return _xlsb_sheet(package.read(parts[link]), sizes)
    return Survey()


def _xlsb_text(data: bytes, at: int) -> str:
    return data[at + 4 : at + 4 + 2 * unpack_from("<I", data, at)[0]].decode("utf-16-le", "replace")


def _xlsb_records(data: bytes) -> Iterator[tuple[int, int]]:
    """Each record's type and where its content starts. Type and size have 7 bits to the byte."""
    at = 0
    while at < len(data):
        numbers = [0, 0]
        for place in (0, 1):
            for shift in (0, 7, 14, 21):
                numbers[place] |= (data[at] & 0x7F) << shift
                at += 1
                if data[at - 1] < 0x80:
                    break
        yield numbers[0], at
        at += numbers[1]


def _xlsb_sheet(data: bytes, sizes: Sizes) -> Survey:
    survey, hidden, row = Survey(), [], 0
    places: list[int] = []
    for kind, at in _xlsb_records(data):
        if kind in _XLSB_CELLS:
            places += row, unpack_from("<I", data, at)[0]
            if sizes and kind == _XLSB_SHARED:
                survey.text_bytes += sizes.get(unpack_from("<I", data, at + 8)[0], 0)
        elif kind == _XLSB_ROW:
            progress.check()
            [row] = unpack_from("<I", data, at)
            if data[at + 11] & 0x10:
                hidden.append(row)
        elif kind == _XLSB_MERGE:
            _add_merge(survey, *unpack_from("<4I", data, at))
    return _finished(survey, places, hidden)


def _add_merge(survey: Survey, top: int, bottom: int, left: int, right: int) -> None:
    if left == right:
        survey.merges.append((top, bottom, left))


def _finished(survey: Survey, places: list[int], hidden: list[int]) -> Survey:
    rows, columns = np.array(places, np.int64).reshape(-1, 2).T
    survey.add(rows, columns)
    survey.hidden_rows = int(np.isin(hidden, rows).sum())
    return survey
