"""How often a user who takes the first remedy ends with a false finding, or finds a real one.

Run as `python -m tests.benchmarks.bench_dependence [SETS]`. It fails if a target is missed.
"""

import sys
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from tests.advice import null_designs as designs
from tests.benchmarks.measuring import heading, line

MAX_MISLED, MIN_FOUND = 0.1, 0.8
series, clusters, panel = designs.two_series, designs.treated_clusters, designs.panel
# Each has the real effect that is sought. One cluster, or one row, can never show one.
DESIGNS = [
    ("A level with one row", designs.one_row_level, None),
    ("1 treated cluster of 40", partial(clusters, treated=1), None),
    ("2 treated clusters of 40", partial(clusters, treated=2), 5),
    ("3 treated clusters of 40", partial(clusters, treated=3), 2),
    ("Random walks, 30 rows", partial(series, n=30), 0.7),
    ("Random walks, 100 rows", series, 0.4),
    ("Random walks, 500 rows", partial(series, n=500), 0.2),
    ("Random walks, from Newey-West errors", partial(series, errors="hac"), 0.4),
    ("Random walks, no order declared", partial(series, order=None), 0.4),
    ("AR(0.9) series, 50 rows", partial(series, rho=0.9, n=50), 0.5),
    ("AR(0.9) series, 200 rows", partial(series, rho=0.9, n=200), 0.3),
    ("Panel with a level for each unit", panel, 0.35),
    ("The same, no groups declared", partial(panel, cluster=None), 0.35),
    ("Panel pooled, x tied to the levels", partial(panel, formula="y ~ x", link=1), 0.35),
]


@threadpool_limits.wrap(limits=1)
def print_designs(sets):
    heading("Design", "False at first", "Left misled", "Real effect", "Found")
    met = True
    for name, design, effect in DESIGNS:
        nulls = [design(seed) for seed in range(sets)]
        at_first, misled = (np.mean([*map(f, nulls)]) for f in (designs.finds_x, designs.is_misled))
        cells, met = ("", ""), met and misled <= MAX_MISLED
        if effect is not None:
            ends = (designs.follow(design(seed, effect))[0] for seed in range(sets))
            found = np.mean([*map(designs.finds_x, ends)])
            cells, met = (f"{effect:g}", f"{found:.0%}"), met and found >= MIN_FOUND
        line(name, f"{at_first:.0%}", f"{misled:.0%}", *cells)
    return met


if __name__ == "__main__":
    if not print_designs(int(sys.argv[1]) if sys.argv[1:] else 300):
        sys.exit("A target was missed.")
