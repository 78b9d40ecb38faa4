"""Drive a built or installed Linreg through its work: python packaging/smoke.py PROGRAMS_FOLDER

A frozen build fails where it imports late, so starting it proves little.
"""

import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SAMPLES = Path(__file__).resolve().with_name("samples")
TIMEOUT = 900


def smoke_test(programs: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="linreg é ") as name:  # as many a home folder is named
        folder = shutil.copytree(SAMPLES, Path(name, "samples"))
        _window(programs / "linreg-gui", folder)
        _command(programs / "linreg", folder)
    print("The smoke test passed.", flush=True)


def _window(program: Path, folder: Path) -> None:
    headless = sys.platform == "linux" and not os.environ.get("DISPLAY")
    words = [program, "--smoke-test", folder, *(["-platform", "offscreen"] if headless else [])]
    status = subprocess.call(words, cwd=folder, timeout=TIMEOUT)
    log = folder / "smoke.log"  # a windowed program has no output on Windows
    steps = log.read_text(encoding="utf-8") if log.exists() else ""
    print(steps, end="", flush=True)
    if status or not steps.endswith("Passed\n"):
        sys.exit(f"The window failed its smoke test, with status {status}.")


def _command(program: Path, folder: Path) -> None:
    def answer(*words: str) -> dict:
        output = subprocess.check_output([program, *words, "--json"], cwd=folder, timeout=TIMEOUT)
        return json.loads(output)

    outputs = ["--save", "command.json", "--report", "command.pdf", "--script", "command.R"]
    fit = answer("fit", "houses.xls", "--formula", "price ~ area + district", "--rows", *outputs)
    scored = answer("predict", "command.json", "houses.sav")
    for fitted, predicted in zip(fit["rows"], scored["rows"], strict=True):
        if not math.isclose(fitted["fitted"], predicted["fit"]):
            sys.exit("The command's predictions differ from its fitted values.")
    if not (folder / "command.pdf").read_bytes().startswith(b"%PDF"):
        sys.exit("The command wrote no PDF.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    smoke_test(Path(sys.argv[1]).resolve())
