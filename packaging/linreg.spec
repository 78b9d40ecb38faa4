# The PyInstaller recipe for every system: one folder that holds linreg-gui and linreg.
# ruff: noqa: F821 (PyInstaller supplies Analysis, EXE, SPECPATH and the rest)

import re
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.append(SPECPATH)
from icons import write_icons
from notices import is_system_library, write_notices

from linreg_gui import __version__
from linreg_gui.data.read.reader import SUFFIXES

ROOT = Path(SPECPATH).parent
WORK = Path(workpath)
NOTICES = "THIRD-PARTY-NOTICES.txt"
ICON = str(WORK / ("icon.icns" if sys.platform == "darwin" else "icon.ico"))

UNUSED_MODULES = [
    "PIL",
    "PySide6.QtNetwork",
    "pyarrow.flight",
    "pyarrow.tests",
    "readline",
    "setuptools",
    "tkinter",
]
# Hooks collect these as files, so excluding their modules would not keep them out.
UNUSED_FILES = re.compile(
    r"""pyarrow/(include|includes|src|tests)/ | pyarrow/.*\.(pxd|pxi|pyx|lib)$
    | (arrow_|arrow_python_|pyarrow/_)(flight|s3|gcs|azure)
    | PySide6/(Qt/)?translations/ | opengl32sw
    | plugins/(egldeviceintegrations|generic|networkinformation|tls)/
    | q(gtk3|eglfs|linuxfb|minimalegl|vkkhrdisplay|vnc|pdf|tvirtualkeyboardplugin)\.
    | Qt6?(EglFS|EglFs|Network|Qml|Quick)
    # Graphics drivers need the system's own, which may be newer than ours.
    | ^lib(stdc\+\+|gcc_s)\.so""",
    re.VERBOSE,
)


def used(entries):
    return [entry for entry in entries if not UNUSED_FILES.search(Path(entry[0]).as_posix())]


def without_orphans(binaries):
    """Drop the Linux system libraries that only dropped files asked for, GTK's above all."""
    # Debian's libpython lies among them, and only the launcher asks for it.
    system = [each for each in binaries if is_system_library(each[1]) and "python" not in each[0]]
    kept = [entry for entry in binaries if entry not in system]
    needed = {name for _, source, _ in kept for name, _ in get_imports(source)}
    return kept + [entry for entry in system if entry[0] in needed]


analysis = Analysis(
    [str(ROOT / "packaging" / "launch.py")],
    pathex=[str(ROOT)],
    hiddenimports=collect_submodules("linreg_gui") + collect_submodules("pyreadstat"),
    datas=[
        *collect_data_files("linreg_gui"),
        *collect_data_files("docx"),  # the blank document that each Word file starts from
        (str(ROOT / "resources"), "linreg_gui/bundled/resources"),
        (str(ROOT / "docs"), "linreg_gui/bundled/docs"),
    ],
    excludes=UNUSED_MODULES,
    noarchive=True,  # the two programs share the modules, where an archive would be in both
)
binaries = used(analysis.binaries)
files = used(analysis.datas) + (without_orphans(binaries) if sys.platform == "linux" else binaries)

write_icons(ROOT / "resources" / "icon.svg", WORK)
write_notices(files, WORK / NOTICES)
files.append((NOTICES, str(WORK / NOTICES), "DATA"))

modules = PYZ(analysis.pure)
programs = [
    EXE(
        modules,
        analysis.scripts,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else ICON,
        exclude_binaries=True,
    )
    for name, console in (("linreg-gui", False), ("linreg", True))
]
folder = COLLECT(*programs, files, name="linreg")

if sys.platform == "darwin":
    PROJECT_TYPE = "app.linreg.project"
    BUNDLE(
        folder,
        name="Linreg.app",
        icon=ICON,
        version=__version__,
        bundle_identifier="app.linreg.Linreg",
        info_plist={
            # Left alone, PyInstaller would take these two from the console program.
            "CFBundleExecutable": "linreg-gui",
            "LSBackgroundOnly": False,
            "LSMinimumSystemVersion": "14.4",
            "NSHighResolutionCapable": True,
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": PROJECT_TYPE,
                    "UTTypeDescription": "Linreg project",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["linreg"]},
                }
            ],
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Linreg project",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [PROJECT_TYPE],
                },
                {
                    "CFBundleTypeName": "Table",
                    "CFBundleTypeRole": "Viewer",
                    "LSHandlerRank": "Alternate",
                    "CFBundleTypeExtensions": [suffix[1:] for suffix in SUFFIXES],
                },
            ],
        },
    )
