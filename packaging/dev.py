"""Run or test Linreg from a checkout. It needs only Python, and sets up the rest in .venv.

python packaging/dev.py run [FILE]      open the window
python packaging/dev.py linreg WORDS    run the linreg command
python packaging/dev.py test [WORDS]    run the tests; the words go to pytest
python packaging/dev.py floors [WORDS]  run the core's tests at the lowest versions allowed
python packaging/dev.py lint            check style, types and imports
"""

import ctypes
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PINS = ROOT / "packaging" / "pins.txt"
CORE_TESTS = [
    f"tests/{name}" for name in ("data", "solvers", "model", "stats", "project", "export")
]

# What Qt loads from the system, and the Debian package that holds it or brings it along.
QT_LIBRARIES = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
}


def call(*words: object, folder: Path = ROOT) -> None:
    """Run a program, and end with its status if it fails."""
    if status := subprocess.call([str(word) for word in words], cwd=folder):
        sys.exit(status)


def environment(
    extra: str = "", *more: str, folder: Path = ROOT / ".venv", pins: Path = PINS
) -> Path:
    """The programs' folder of an environment that holds Linreg and an extra, at pinned versions."""
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    recipe = repr([ROOT, pins.read_bytes(), (ROOT / "pyproject.toml").read_bytes()])
    stamp = f"installed-{hashlib.sha256(recipe.encode()).hexdigest()[:16]}-{extra}"
    if not any(folder.glob(f"{stamp}*")):  # where no extra is wanted, any will do
        print(f"Setting up {folder}. The first time takes a minute or two.", file=sys.stderr)
        if not shutil.which("pip", path=programs):
            if not importlib.util.find_spec("ensurepip"):  # Debian ships it apart
                install_packages([f"python3.{sys.version_info.minor}-venv"])
            call(sys.executable, "-m", "venv", folder)
        options = ["--quiet", "--disable-pip-version-check", "--constraint", pins]
        wanted = ["--editable", f".[{extra}]" if extra else ".", *more]
        call(programs / "python", "-m", "pip", "install", *options, *wanted)
        (folder / stamp).touch()
    return programs


def provide_qt_libraries() -> None:
    if sys.platform != "linux":
        return
    missing = [package for library, package in QT_LIBRARIES.items() if not _loads(library)]
    if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        missing.append("fonts-dejavu-core")
    if missing:
        install_packages(missing)


def install_packages(packages: list[str]) -> None:
    """Install Debian packages as root or by sudo. Failing that, say what to install."""
    names = " ".join(packages)
    if not shutil.which("apt-get"):
        print(f"Linreg may need what Debian calls {names}.", file=sys.stderr)
        return
    print(f"Installing system packages: {names}", file=sys.stderr)
    # One unreachable source fails the update, though the rest serve.
    script = f"apt-get -qq update; apt-get -qq install -y --no-install-recommends {names}"
    words = ["env", "DEBIAN_FRONTEND=noninteractive", "sh", "-c", script]
    if os.geteuid() != 0:
        words.insert(0, "sudo")
    if not shutil.which(words[0]) or subprocess.call(words, stdout=sys.stderr):
        sys.exit(f"Run this as root, then try again:\n  apt-get update && apt-get install {names}")


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def run(words: list[str]) -> None:
    provide_qt_libraries()
    call(environment() / "linreg-gui", *words, folder=Path.cwd())


def linreg(words: list[str]) -> None:
    if any(word.startswith("--report") for word in words):  # Qt draws its figures
        provide_qt_libraries()
    call(environment() / "linreg", *words, folder=Path.cwd())


def test(words: list[str]) -> None:
    _pytest(environment("test"), words)


def floors(words: list[str]) -> None:
    folder = ROOT / "build" / "floors"
    folder.mkdir(parents=True, exist_ok=True)
    pins = folder / "pins.txt"
    pins.write_text("\n".join(floor_pins()), encoding="utf-8")
    _pytest(environment("test", folder=folder, pins=pins), words or CORE_TESTS)


def floor_pins() -> list[str]:
    """Pin each of Linreg's own dependencies at its minimum, and the rest as usual."""
    import tomllib  # not before main() has checked Python's version

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lowest = dict(requirement.lower().split(">=") for requirement in project["dependencies"])
    usual = PINS.read_text(encoding="utf-8").splitlines()
    others = [line for line in usual if line.partition("==")[0] not in lowest]
    return [*others, *(f"{name}=={version}" for name, version in lowest.items())]


def _pytest(programs: Path, words: list[str]) -> None:
    provide_qt_libraries()
    cores = os.cpu_count() or 1
    parallel = ["--numprocesses", min(cores, 8)] if cores > 1 else []
    call(programs / "python", "-m", "pytest", *parallel, *words)


def lint(words: list[str]) -> None:
    programs = environment("lint")
    code = [".", "packaging/build", "packaging/linreg.spec"]
    call(programs / "ruff", "check", *code, *words)
    call(programs / "ruff", "format", "--check", *code)
    call(programs / "mypy")
    call(programs / "lint-imports")


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (nothing has checked the version yet)
        sys.exit("Linreg needs Python 3.11 or later.")
    commands = {command.__name__: command for command in (run, linreg, test, floors, lint)}
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    try:
        commands[sys.argv[1]](sys.argv[2:])
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
