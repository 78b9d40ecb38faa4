"""Drive a built or installed Linreg through its work: python packaging/smoke.py PROGRAMS_FOLDER

A frozen build fails where it imports late, so starting it proves little.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from smoke_command import TIMEOUT, try_command

SAMPLES = Path(__file__).resolve().with_name("samples")


def smoke_test(programs: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="linreg é ") as name:  # as many a home folder is named
        folder = shutil.copytree(SAMPLES, Path(name, "samples"))
        _try_window(programs / "linreg-gui", folder)
        for step in try_command(programs / "linreg", folder):
            print(step, flush=True)
    print("The smoke test passed.", flush=True)


def _try_window(program: Path, folder: Path) -> None:
    headless = sys.platform == "linux" and not os.environ.get("DISPLAY")
    words = [program, "--smoke-test", folder, *(["-platform", "offscreen"] if headless else [])]
    status = subprocess.call(words, cwd=folder, timeout=TIMEOUT)
    log = folder / "smoke.log"  # a windowed program has no output on Windows
    steps = log.read_text(encoding="utf-8") if log.exists() else ""
    print(steps, end="", flush=True)
    if status or not steps.endswith("Passed\n"):
        sys.exit(f"The window failed its smoke test, with status {status}.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    smoke_test(Path(sys.argv[1]).resolve())
