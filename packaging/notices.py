"""The licence notices of the third-party code that a frozen build holds."""

import platform
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_QT = """\
Qt and Qt for Python are copyright The Qt Company Ltd. and others. They are used unchanged under
the GNU Lesser General Public License, version 3, which follows with the licence that it extends.
They are separate libraries in the PySide6 and shiboken6 folders, and you may replace them.
Their source is at https://code.qt.io, and the notices of the code that Qt itself includes are at
https://doc.qt.io/qt-6/licenses-used-in-qt.html."""


def write_notices(bundled: Iterable[tuple[str, str, str]], path: Path) -> None:
    """`bundled` holds PyInstaller's entries: place in the bundle, source and kind."""
    places, sources, _ = zip(*bundled, strict=True)
    sections = [_python(), _qt(), *_distributions(places), *_debian_packages(sources)]
    parts = ["Linreg includes the software below, each under its own licence."]
    for title, texts in sections:
        parts += [f"{'=' * 80}\n{title}\n{'=' * 80}", *texts]
    path.write_text("\n\n".join(parts), encoding="utf-8")


def is_system_library(source: str) -> bool:
    return re.fullmatch(r"(/usr)?/lib/\w+-linux-gnu/[^/]+", source) is not None


def _read(paths: Iterable[Path]) -> list[str]:
    return [path.read_text(encoding="utf-8", errors="replace") for path in paths]


def _python() -> tuple[str, list[str]]:
    folders = (sys.base_prefix, sysconfig.get_path("stdlib"))
    files = [file for folder in folders for file in Path(folder).glob("LICENSE*.txt")]
    return f"Python {platform.python_version()}", _read(files)


def _qt() -> tuple[str, list[str]]:
    """Qt's wheels name their licence but do not hold it."""
    files = sorted(Path(__file__).with_name("licences").iterdir(), reverse=True)
    return f"Qt {metadata.version('PySide6-Essentials')}", [_QT, *_read(files)]


def _distributions(places: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
    owners = metadata.packages_distributions()
    modules = {Path(place).parts[0].partition(".")[0] for place in places}
    names = {name for module in modules for name in owners.get(module, ())}
    for name in sorted((names | {"pyinstaller"}) - {"linreg-gui"}, key=str.lower):
        found = metadata.distribution(name)
        files = [
            Path(file.locate())
            for file in found.files or ()
            if _LICENCE_FILE.search(str(file)) and file.suffix not in (".py", ".pyc")
        ]
        licence = found.metadata.get("License-Expression")
        yield f"{name} {found.version}" + (f" ({licence})" if licence else ""), _read(files)


def _debian_packages(sources: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
    """The system's own libraries, which only the Linux build takes along."""
    libraries = [Path(source) for source in sources if is_system_library(source)]
    if not libraries:
        return
    # dpkg may know a library under /lib or /usr/lib, whichever way it was found.
    patterns = [f"*/{library.parent.name}/{library.name}" for library in libraries]
    answer = subprocess.run(["dpkg", "--search", *patterns], capture_output=True, text=True)
    for package in sorted({line.partition(":")[0] for line in answer.stdout.splitlines()}):
        yield package, _read(Path("/usr/share/doc", package).glob("copyright"))
