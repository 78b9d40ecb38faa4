"""Timing calls and whole processes, and printing the results."""

import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

LINREG = Path(sys.executable).with_name("linreg")

# A small go-between, since a child's peak memory starts from its parent's.
_WATCH = """
import contextlib, psutil, resource, subprocess, sys, threading, time
own = [0]
def sample():
    with contextlib.suppress(psutil.Error):
        while not time.sleep(0.01):
            used = child.memory_info()
            own.append(used.rss - getattr(used, "shared", 0))
start = time.perf_counter()
child = psutil.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
threading.Thread(target=sample, daemon=True).start()
if child.wait():
    sys.exit(1)
elapsed = time.perf_counter() - start
print(elapsed, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, max(own))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    own_megabytes: float  # without mapped files, as sampled every 10 ms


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
        elapsed, peak, own = map(float, said.split())
        runs.append(
            Cost(elapsed, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024), own / 1e6)
        )
    return min(runs)


def succeeds(*command):
    """Whether a peer is installed, and can do the job."""
    words = list(map(str, command))
    return shutil.which(words[0]) and not subprocess.run(words, capture_output=True).returncode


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
