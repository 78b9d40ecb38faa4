"""How often the verdicts are right on seeded tables, and how long they take.

Run as `python -m tests.benchmarks.bench_verdicts [calibration] [speed]`. It fails if the
calibration misses a target. The tables are those of tests/advice/simulation.py, declared to be
in order so that independence is judged too.
"""

import sys
import time
import tracemalloc

import numpy as np
from threadpoolctl import threadpool_limits

from linreg_gui.advice.review import review
from tests.advice import simulation
from tests.advice.simulation import ASSUMPTIONS, FORMULA, after, by_check, findings, fitted, table
from tests.benchmarks.measuring import compared, heading, line
from tests.benchmarks.tables import standard

CLEAN_SETS, FAULTY_SETS, LONG_SETS = 1000, 300, 3
LARGE = [
    ("Square of 0.7 SD", "linearity", {"curve": 0.7}),
    ("Logarithm of 0.7 SD", "linearity", {"curve": 0.7, "shape": "log"}),
    ("Cube of 0.7 SD", "linearity", {"curve": 0.7, "shape": "cube"}),
    ("Spread ratio 4", "equal_variance", {"ratio": 4}),
    ("Exponential errors", "normality", {"errors": "exponential"}),
    ("Correlation 0.6", "independence", {"correlation": 0.6}),
]
TRIVIAL = [
    ("Square of 0.03 SD", {"curve": 0.03}),
    ("Spread ratio 1.1", {"ratio": 1.1}),
    ("t errors with 30 df", {"errors": "t30"}),
    ("Correlation 0.02", {"correlation": 0.02}),
]


def fits(sets, n, **fault):
    return (fitted(table(seed, n, **fault), FORMULA, in_order=True) for seed in range(sets))


def alarms(found):
    return any(found[check].verdict == "problem" for check in ASSUMPTIONS)


def is_cleared(result, finding):
    remedies = finding.remedies
    return bool(remedies) and by_check(after(result, remedies[0]))["linearity"].verdict != "problem"


def first_remedy(found):
    """The label of the first remedy of the first problem that has one."""
    cures = (each.remedies for each in found.values() if each.verdict == "problem")
    return next((remedies[0].label for remedies in cures if remedies), None)


def rival_calibration():
    """Lines like those of `calibration`, for the faults that only a rival model shows."""
    seeds = range(FAULTY_SETS)
    for n in (20, 60):
        judged = (findings(simulation.power_law(seed, n), "y ~ x") for seed in seeds)
        outcomes = [first_remedy(found) == "Use log(y) and log(x)" for found in judged]
        yield "Power law, very skewed x", n, "the first remedy is both logs", outcomes, 0.9, 1
        outcomes = [alarms(findings(simulation.skewed_line(seed, n), "y ~ x")) for seed in seeds]
        yield "Clean, very skewed x", n, "any of the four says problem", outcomes, 0, 0.05
    for n in (25, 100, 1000):
        judged = (findings(simulation.masked_group(seed, n), "y ~ a + b") for seed in seeds)
        group = set(range(round(0.12 * n)))
        outcomes = [
            group <= set(found["influence"].rows) and first_remedy(found) == "Use a robust (MM) fit"
            for found in judged
        ]
        yield "Masked outliers, 12%", n, "all are named, and MM comes first", outcomes, 0.9, 1
    for n in (6, 8):
        outcomes = [alarms(findings(simulation.standards(seed, n), "y ~ x")) for seed in seeds]
        yield "Clean standards", n, "any of the four says problem", outcomes, 0, 0.05
        tables = (simulation.standards(seed, n, droop=0.07) for seed in seeds)
        judged = (findings(each, "y ~ x") for each in tables if simulation.mandel_p(each) < 0.01)
        outcomes = [found["linearity"].verdict == "problem" for found in judged]
        yield "Standards, Mandel's p under 0.01", n, "linearity says problem", outcomes, 0.9, 1


def calibration():
    """Lines of (table, rows, what is counted, outcomes, least share, most share)."""
    for n in (15, 30, 100, 200, 1000, 5000):
        judged = [by_check(each) for each in fits(CLEAN_SETS, n)]
        yield "Clean", n, "any of the four says problem", list(map(alarms, judged)), 0, 0.05
        if n <= 200:
            outcomes = [each["influence"].verdict == "problem" for each in judged]
            yield "Clean", n, "influence says problem", outcomes, 0, 1
    for name, check, fault in LARGE:
        judged = [(each, by_check(each)[check]) for each in fits(FAULTY_SETS, 200, **fault)]
        outcomes = [finding.verdict == "problem" for _, finding in judged]
        yield name, 200, f"{check.replace('_', ' ')} says problem", outcomes, 0.95, 1
        if check == "linearity":
            outcomes = [is_cleared(*each) for each in judged]
            yield name, 200, "the first remedy clears it", outcomes, 0.9, 1
    yield from rival_calibration()
    for name, fault in TRIVIAL:
        for n in (300_000, 2_000_000):
            outcomes = [alarms(by_check(each)) for each in fits(LONG_SETS, n, **fault)]
            yield name, n, "any of the four says problem", outcomes, 0, 0


@threadpool_limits.wrap(limits=1)
def print_calibration():
    heading("Table", "Rows", "Counted", "Sets", "Share", "Target")
    met = True
    for name, n, counted, outcomes, least, most in calibration():
        share = np.mean(outcomes)
        target = f"at least {least:.0%}" if least else f"at most {most:.0%}" if most < 1 else ""
        line(name, f"{n:,}", counted, f"{len(outcomes):,}", f"{share:.1%}", target)
        met &= least <= share <= most
    return met


def peer_checks(columns):
    """The nearest tests in statsmodels, from a finished fit. They give no verdict or remedy."""
    import statsmodels.api as sm
    from statsmodels.stats import diagnostic, outliers_influence, stattools

    dummies = [columns["g"] == level for level in "bcde"]
    x = sm.add_constant(np.column_stack([columns[f"x{k}"] for k in range(1, 21)] + dummies))
    result = sm.OLS(columns["y"], x).fit()
    start = time.perf_counter()
    diagnostic.linear_reset(result)
    diagnostic.het_breuschpagan(result.resid, x)
    stattools.jarque_bera(result.resid)
    stattools.durbin_watson(result.resid)
    outliers_influence.OLSInfluence(result).cooks_distance  # noqa: B018
    np.linalg.inv(np.corrcoef(x[:, 1:].T))
    return time.perf_counter() - start


@threadpool_limits.wrap(limits=1)  # as the program runs
def our_checks(columns):
    result = fitted(columns, "y ~ .")
    start = time.perf_counter()
    review(result)
    return time.perf_counter() - start


def print_speed():
    heading("Job", "Linreg", "Peer", "Its time", "Ratio")
    for n in (1000, 100_000, 1_000_000):
        columns = standard(n)
        ours, theirs = (min(run(columns) for _ in range(3)) for run in (our_checks, peer_checks))
        compared(f"Six verdicts, {n:,} rows", ours, "statsmodels' tests", theirs)
    result = fitted(columns, "y ~ .")
    tracemalloc.start()
    review(result)
    print(f"\nThe last review's peak memory: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB\n")
    tracemalloc.stop()


if __name__ == "__main__":
    wanted = sys.argv[1:] or ["calibration", "speed"]
    if "speed" in wanted:
        print_speed()
    if "calibration" in wanted and not print_calibration():
        sys.exit("A target was missed.")
