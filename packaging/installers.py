"""Wrap the frozen program for each system. `stem` is the output's path, less its ending."""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from dev import ROOT, call

PACKAGING = ROOT / "packaging"
NOTICES = "_internal/THIRD-PARTY-NOTICES.txt"
DEB_LIMIT = 140_000_000


def linux(frozen: Path, version: str, stem: Path) -> list[Path]:
    archive, package = Path(f"{stem}.tar.gz"), Path(f"{stem}.deb")
    tree = _debian_tree(frozen, version)
    with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
        tar.add(tree / "usr/lib/linreg", "linreg", filter=_without_owner)
    call("dpkg-deb", "--root-owner-group", "-Zxz", "--build", tree, package)
    if package.stat().st_size > DEB_LIMIT:
        sys.exit(f"{package.name} is over {DEB_LIMIT / 1e6:.0f} MB. See what linreg.spec took in.")
    return [package, archive]


def windows(frozen: Path, version: str, stem: Path) -> list[Path]:
    installer = Path(f"{stem}-setup.exe")
    usual = Path(os.environ["PROGRAMFILES(X86)"], "NSIS")
    makensis = shutil.which("makensis") or shutil.which("makensis", path=usual)
    if makensis is None:
        sys.exit("The Windows installer needs NSIS 3. Install it, then try again.")
    program = frozen / "linreg"
    # The uninstaller names each file, so that one which a user saved among them survives.
    removals = [
        f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{path.relative_to(program)}"\n'
        for path in sorted(program.rglob("*"), reverse=True)
    ]
    (frozen / "remove.nsh").write_text("".join(removals), encoding="utf-8-sig")
    defines = [f"-DVERSION={version}", f"-DOUTPUT={installer.relative_to(ROOT).as_posix()}"]
    call(makensis, "-V2", "-NOCD", *defines, "packaging/windows.nsi")
    return [installer]


def macos(frozen: Path, version: str, stem: Path) -> list[Path]:
    image, volume = Path(f"{stem}.dmg"), frozen / "volume"
    call("ditto", frozen / "Linreg.app", volume / "Linreg.app")
    (volume / "Applications").symlink_to("/Applications")
    options = ["-volname", f"Linreg {version}", "-fs", "HFS+", "-format", "ULMO", "-ov"]
    call("hdiutil", "create", "-srcfolder", volume, *options, image)
    return [image]


def _debian_tree(frozen: Path, version: str) -> Path:
    tree = frozen / "debian"
    shutil.copytree(
        frozen / "linreg", tree / "usr/lib/linreg", symlinks=True, copy_function=os.link
    )
    copies = {
        "applications/linreg.desktop": PACKAGING / "linux/linreg.desktop",
        "mime/packages/linreg.xml": PACKAGING / "linux/linreg.xml",
        "icons/hicolor/scalable/apps/linreg.svg": ROOT / "resources/icon.svg",
        "doc/linreg/copyright": frozen / "linreg" / NOTICES,
    }
    for place, source in copies.items():
        (tree / "usr/share" / place).parent.mkdir(parents=True)
        shutil.copyfile(source, tree / "usr/share" / place)
    (tree / "usr/bin").mkdir()
    for name in ("linreg", "linreg-gui"):
        (tree / "usr/bin" / name).symlink_to(f"../lib/linreg/{name}")
    control = (PACKAGING / "linux/control").read_text(encoding="utf-8")
    control = control.format(
        version=version,
        architecture=subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip(),
        glibc=platform.libc_ver()[1],
        kilobytes=sum(path.lstat().st_size for path in tree.rglob("*")) // 1024,
    )
    (tree / "DEBIAN").mkdir()
    (tree / "DEBIAN/control").write_text(control, encoding="utf-8")
    call("chmod", "-R", "u=rwX,go=rX", tree)  # whatever the builder's umask
    return tree


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member
