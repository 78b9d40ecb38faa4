"""The zip archive that holds the parts of an .xlsx, .xlsb or .ods workbook."""

import io
import posixpath
import shutil
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZIP_DEFLATED, ZipFile

from linreg_gui import progress
from linreg_gui.data import size_limits
from linreg_gui.errors import LinregError

PASSWORD = "It is protected by a password. Open it in a spreadsheet, and save a copy without one."
_PIECE = 1 << 21


def check(package: ZipFile) -> None:
    """Refuse an archive that is locked, or too large once unpacked."""
    parts = package.infolist()
    if any(part.flag_bits & 1 for part in parts):
        raise LinregError(PASSWORD)
    size_limits.check_unpacked(sum(part.file_size for part in parts))
    size_limits.check_memory(2 * max((part.file_size for part in parts), default=0))


def _stored(package: ZipFile) -> dict[str, str]:
    """Each part's name in the archive, by its path in lower case and with forward slashes."""
    return {name.lower().replace("\\", "/"): name for name in package.namelist()}


def main_part(package: ZipFile) -> str:
    """The part that lists the sheets."""
    # The shortest, since an embedded chart or workbook has such a part too.
    for path, name in sorted(_stored(package).items(), key=lambda item: len(item[0])):
        if posixpath.basename(path) in ("workbook.xml", "workbook.bin", "content.xml"):
            return name
    raise LinregError("It is a zip archive or a document, not a workbook. Unpack it first.")


def related(package: ZipFile, part: str) -> dict[str, str]:
    """The parts that this one refers to, by the id of each relationship."""
    folder, name = posixpath.split(part.replace("\\", "/"))
    stored = _stored(package)
    listing = package.read(stored[posixpath.join(folder, "_rels", f"{name}.rels").lower()])
    found = {}
    for link in ElementTree.fromstring(listing):
        target = link.get("Target", "")
        for path in (posixpath.normpath(posixpath.join(folder, target)).lstrip("/"), target):
            if path.lower() in stored:
                found[link.get("Id", "")] = stored[path.lower()]
    return found


def pieces(package: ZipFile, part: str, end: bytes) -> Iterator[bytes]:
    """A part in pieces, each cut after an `end`."""
    held = b""
    with package.open(part) as file:
        while piece := file.read(max(_PIECE, len(held))):
            progress.check()
            whole, found, held = (held + piece).rpartition(end)
            yield whole + found
    yield held


def repacked(package: ZipFile, changed: dict[str, bytes]) -> io.BytesIO:
    """A copy in memory, with new zip records and these parts replaced."""
    copy = io.BytesIO()
    with ZipFile(copy, "w", ZIP_DEFLATED, compresslevel=1) as out:
        for name in dict.fromkeys(package.namelist()):
            progress.check()
            source = io.BytesIO(changed[name]) if name in changed else package.open(name)
            with source, out.open(name, "w", force_zip64=True) as target:
                shutil.copyfileobj(source, target)
    copy.seek(0)
    return copy
