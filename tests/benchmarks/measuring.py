"""Timing calls and whole processes, and printing the results."""

import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

LINREG = Path(sys.executable).with_name("linreg")

# A small go-between, since a child's peak memory starts from its parent's.
_WATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def seconds(work, *arguments, patience=2.0):
    """The best of up to seven runs, or of as many as begin within `patience` seconds."""
    times = []
    while len(times) < 7 and sum(times) < patience:
        start = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - start)
    return min(times)


def process(*command, patience=8.0):
    """The quickest of up to five runs of a command, with its peak memory."""
    runs = []
    while len(runs) < 5 and sum(run.seconds for run in runs) < patience:
        said = subprocess.check_output(
            [sys.executable, "-c", _WATCH, *map(str, command)], text=True
        )
        elapsed, peak = map(float, said.split())
        runs.append(Cost(elapsed, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)))
    return min(runs)


def heading(*names):
    line(*names)
    line(*["---"] * len(names))


def line(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def duration(value):
    return (
        f"{value * 1000:.{3 if value >= 0.0995 else 2}g} ms" if value < 0.9995 else f"{value:.3g} s"
    )


def compared(job, ours, peer, theirs, show=duration):
    line(
        job,
        show(ours),
        peer,
        show(theirs),
        f"{theirs / ours:.1f}x" if theirs > ours else f"{theirs / ours:.2f}x",
    )
