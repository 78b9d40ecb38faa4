"""A fit's results for each row, as columns of its table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import numbers
from linreg_gui.errors import LinregError
from linreg_gui.project.editing.edits import add_columns
from linreg_gui.project.project import Project
from linreg_gui.stats.diagnostics.influence import dfbetas, row_results
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.result import Fit

DFBETAS = "dfbetas"
_MAX_CELLS = 100_000_000
_MAX_COLUMNS = 1000


def add_results(project: Project, fit: Fit, keys: Sequence[str]) -> Project:
    """Add results as columns, which do not follow later fits. Keys: `row_results`, or DFBETAS."""
    known = row_results(fit)
    results = {key: known[key] for key in keys if key in known}
    if DFBETAS in keys and fit.is_least_squares:
        results |= _dfbetas(fit)
    if not results:
        raise LinregError("Only a least-squares fit has that. Choose the normal equation first.")
    columns = []
    for name, values in results.items():
        spread = np.full(len(project.dataset), np.nan)
        spread[fit.problem.sample.rows] = values
        columns.append(replace(numbers(name, spread), label=f"From {fit.spec.formula.text}"[:200]))
    return add_columns(project, columns)


def _dfbetas(fit: Fit) -> dict[str, Floats]:
    found = coefficients(fit.model)
    if len(found.names) > _MAX_COLUMNS or len(found.names) * fit.n > _MAX_CELLS:
        raise LinregError(
            f"DFBETAS would add {len(found.names):,} columns of {fit.n:,} rows, which is too many. "
            "Cook's distance sums them up in one."
        )
    changes = dfbetas(fit, np.arange(fit.n))
    pairs = zip(found.names, found.columns, strict=True)
    return {f"{DFBETAS}_{name}": changes[at] for name, at in pairs}
