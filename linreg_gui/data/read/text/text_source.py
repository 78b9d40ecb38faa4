"""A text file as a stream of UTF-8, whatever its encoding and whether or not it is gzipped."""

import codecs
import gzip
import io
import locale
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from linreg_gui import progress
from linreg_gui.data import size_limits
from linreg_gui.errors import LinregError

NOT_A_TABLE = (
    "It is a binary file, not a table in a format that can be read: "
    "CSV or other text, Excel, OpenDocument, Parquet, SPSS, Stata or SAS."
)
GZIP = b"\x1f\x8b"
_PIECE = 1 << 20
_WINDOW = 1 << 15
_ENOUGH_WORDS = 500
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp932")


@dataclass(frozen=True)
class TextSource:
    open: Callable[[], io.BufferedIOBase]
    encoding: str
    size: int  # in bytes, unpacked
    lines: int

    def pieces(self) -> Iterator[bytes]:
        # A code page is only a guess, and has a note. A byte that it lacks is kept, as \x9d.
        errors = "strict" if self.encoding.startswith("utf") else "backslashreplace"
        decoder = codecs.getincrementaldecoder(self.encoding)(errors)
        plain = self.encoding.startswith("utf-8")
        first = True
        with self.open() as file:
            try:
                while piece := file.read(_PIECE):
                    if not (plain and piece.isascii() and not decoder.getstate()[0]):
                        text = decoder.decode(piece)
                        piece = (text.removeprefix("\ufeff") if first else text).encode()
                    first = False
                    yield piece
                decoder.decode(b"", final=True)
            except UnicodeError as error:
                raise LinregError(
                    f"Part of it is not {self.encoding} text: it is cut short, damaged or in "
                    "another encoding. Choose the encoding, or save it again as UTF-8."
                ) from error


def from_text(text: str) -> TextSource:
    data = text.encode(errors="replace")
    return TextSource(lambda: io.BytesIO(data), "utf-8", len(data), len(text.splitlines()))


def from_file(path: Path, encoding: str | None, *, packed: bool, top_only: bool) -> TextSource:
    """Count the lines and detect the encoding, in one quick pass."""

    def opened() -> io.BufferedIOBase:
        return gzip.open(path) if packed else path.open("rb")

    size_limits.check_unpacked(path.stat().st_size)
    size = lines = 0
    start = end = b""
    words: list[bytes] = []
    with opened() as file:
        while piece := file.read(_PIECE):
            progress.report("Opening")
            piece += file.readline(_WINDOW)  # so that no letter is cut in two
            start = start or piece[:_WINDOW]
            data = np.frombuffer(piece, np.uint8)
            lines += int(np.count_nonzero(data == ord("\n"))) or piece.count(b"\r")
            if len(words) < _ENOUGH_WORDS and not piece.isascii():
                words += _telling_words(piece, int(np.argmax(data > 127)))
            size, end = size + len(piece), piece[-1:]
            size_limits.check_unpacked(size)
            size_limits.check_table(lines, 0)
            if top_only:
                break
    lines += end not in b"\r\n"  # the last line need not be ended
    # Rows of digits only mislead the detector, so it sees just the words that are not ASCII.
    wide = b"\0" in start.rstrip(b"\0")[:200] or start.startswith((codecs.BOM_LE, codecs.BOM_BE))
    sample = start if wide else b" ".join(dict.fromkeys(words))
    return TextSource(opened, _known(encoding) if encoding else _detected(sample), size, lines)


def _telling_words(piece: bytes, first: int) -> list[bytes]:
    around = piece[max(first - 20, 0) : piece.find(b"\n", first + _WINDOW) + 1 or None]
    return [word for word in re.findall(rb"[@-\xff]+", around) if not word.isascii()]


def _known(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        raise LinregError(f"“{encoding}” is not a known encoding. Try utf-8 or cp1252.") from error
    return codecs.lookup(encoding).name


def _detected(sample: bytes) -> str:
    if not sample:
        return "utf-8"
    import chardet

    local = {codecs.lookup(locale.getencoding()).name} - {"ascii"}
    found = chardet.detect(sample, include_encodings=[*_ENCODINGS, *local], compat_names=False)
    if found["encoding"] is None:
        raise LinregError(NOT_A_TABLE)
    return codecs.lookup(found["encoding"]).name
