"""Linreg and its peers side by side: `python -m tests.benchmarks [AREA ...]`.

Each area runs in a process of its own and prints a Markdown table. R and gretl are timed where
they are installed. Tables are made once, in the system's temporary folder.
"""

import compileall
import subprocess
import sys
from pathlib import Path

AREAS = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)

if unknown := set(sys.argv[1:]) - set(AREAS):
    sys.exit(f"There is no {', '.join(unknown)}. The areas are {', '.join(AREAS)}.")
compileall.compile_dir(Path(__file__).parents[2] / "linreg_gui", quiet=1)  # as an install does
for area in sys.argv[1:] or AREAS:
    print(f"\n## {area}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.bench_{area}"], check=True)
