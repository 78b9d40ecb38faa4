"""The command's half of the smoke test: its answers against R's, and the files that it writes."""

import json
import math
import os
import shlex
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterator
from functools import partial, reduce
from operator import getitem
from pathlib import Path
from typing import Any

TIMEOUT = 900
EXAMPLES = Path(__file__).resolve().parents[1] / "resources" / "examples"
Run = Callable[..., Any]

_LINE = "houses.sav --formula price~area"
_LINES = "houses.txt --formula price~area+district"
_SLOPE = ("coefficients", "area", "estimate")
# A command, a place in its JSON, and the value that R gives.
_ANSWERS = (
    (f"fit {_LINES} --brief", ("coefficients", "area", "p"), 7.086496571e-25),
    ("fit houses.dta --formula price~area|district", _SLOPE, 0.2401876708),
    ("fit houses.ods --formula price~ns(area,3)", ("r_squared",), 0.7059840645),
    (f"fit {_LINE} --method mm", _SLOPE, 0.2788584529),
    (f"fit {_LINES} --se cluster --cluster district", (*_SLOPE[:2], "std_error"), 0.0100576248),
    ("fit houses.txt --formula price~area --method quantile --quantile 0.8", _SLOPE, 0.254676259),
    ("fit houses.txt --formula price~area --method deming", _SLOPE, 0.2864203596),
    ("fit houses.txt --formula price~area --by district", ("fits", 2, *_SLOPE), 0.2547794474),
    (f"ask {_LINES} --pairs district", ("answers", 2, "ci_low"), -10.45130683),
    (f"suggest {_LINES}", ("steps", 2, "r_squared"), 0.9743244075),
    (
        "fit crop-yield.csv --formula yield_t_per_ha~nitrogen_kg_per_ha --mend",
        ("r_squared",),
        0.9626517827,  # of the quadratic
    ),
    (
        "forecast gas-use.csv --formula gas_MWh~month --order month --steps 1",
        ("rows", 0, "pi_high"),
        63.65057503,
    ),
)
_COMPARE = "compare houses.txt --formula price~area --formula price~area+district"
# A command, and for each option that writes a file, its name and something that it must hold.
_OUTPUTS = (
    (
        f"fit {_LINES}",
        ("--report", "command.pdf", b"%PDF"),
        ("--figure", "command.tiff", b"II*\0"),
        ("--script", "command.R", b"lm("),
    ),
    (
        f"fit {_LINES}",
        ("--report", "command.docx", "Périphérie".encode()),
        ("--figure", "command.svg", b">price<"),
        ("--script", "command.py", b"statsmodels"),
    ),
    (_COMPARE, ("--table", "models.tex", b"17.979"), ("--descriptives", "means.md", b"115.775")),
    (_COMPARE, ("--table", "models.docx", b"17.979"), ("--descriptives", "means.html", b"115.775")),
)


def try_command(program: Path, folder: Path) -> Iterator[str]:
    """Run the command in a folder that holds the samples, and yield a line for each step."""
    run = partial(_run, program, folder)
    for example in EXAMPLES.glob("*.csv"):
        (folder / example.name).write_bytes(example.read_bytes())
    for command, place, expected in _ANSWERS:
        _compare(reduce(getitem, place, run(command)), expected, command)
        yield f"Ran linreg {command}"
    for command, *outputs in _OUTPUTS:
        run(" ".join([command, *(f"{option} {name}" for option, name, _ in outputs)]))
        for _, name, sign in outputs:
            if sign not in _content(folder / name):
                sys.exit(f"{name} does not hold {sign!r}.")
            yield f"Wrote {name}"
    yield _predict(run)
    yield _fit_beyond_memory(run, folder)


def _predict(run: Run) -> str:
    fit = run("fit houses.xls --formula price~area+district --rows --save command.json")
    scored = run("predict command.json houses.sav")
    for fitted, predicted in zip(fit["rows"], scored["rows"], strict=True):
        _compare(predicted["fit"], fitted["fitted"], "predict")
    return "Saved a model, and predicted with it"


def _fit_beyond_memory(run: Run, folder: Path) -> str:
    """Fit pairs of rows that lie 1 above and 1 below a known line."""
    lines = (f"{x},{5 + 3 * x + error}\n" for x in range(100_000) for error in (1, -1))
    (folder / "long.csv").write_text("x,y\n" + "".join(lines), encoding="utf-8")
    command = "fit long.csv --formula y~x"
    fit = run(command, LINREG_MEMORY_MB="1")
    _compare(fit["coefficients"]["Intercept"]["estimate"], 5, command)
    _compare(fit["sum_sq"]["residual"], 200_000, command)
    return f"Fitted {fit['n']} rows through scratch files"


def _run(program: Path, folder: Path, command: str, **variables: str) -> Any:
    words, environment = [program, *shlex.split(command), "--json"], os.environ | variables
    return json.loads(subprocess.check_output(words, cwd=folder, env=environment, timeout=TIMEOUT))


def _compare(found: float, expected: float, command: str) -> None:
    if not math.isclose(found, expected, rel_tol=1e-6):
        sys.exit(f"linreg {command} gave {found}, where {expected} is right.")


def _content(path: Path) -> bytes:
    if path.suffix != ".docx":
        return path.read_bytes()
    with zipfile.ZipFile(path) as document:
        return document.read("word/document.xml")
