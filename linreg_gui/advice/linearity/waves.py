"""A pattern in the residuals that is too quick for any curve probe: a cycle, or a few steps."""

import numpy as np

from linreg_gui.advice.case import Case, Variable
from linreg_gui.advice.finding import Evidence
from linreg_gui.advice.linearity.curves import TOLERANCE
from linreg_gui.stats.inference.distributions import chi2_p_value

_MIN_ROWS = 80
_MAX_NUMBERS = 60


def waves(case: Case) -> tuple[Variable, Evidence] | None:
    """Find the predictor along which slices of the rows have the clearest means of their own.

    A sample of a long table is plenty for a pattern as large as the tolerance.
    """
    errors, numbers = case.fit.weighted_residuals[case.some], case.numbers[:_MAX_NUMBERS]
    if len(errors) < _MIN_ROWS or case.spec.is_sequence or case.spec.cluster is not None:
        return None
    found, step = [], round(len(errors) ** 0.5)
    for variable in numbers:
        slices = np.searchsorted(variable.sample[step::step], variable.at(case.some))
        counts, sums, squares = (np.bincount(slices, w) for w in (None, errors, errors * errors))
        used = squares > 0
        if (df := int(np.count_nonzero(used)) - 1) > 3:
            between = float(sums[used] ** 2 @ (1 / counts[used]))
            noise = max((squares.sum() - between) / (len(errors) - df - 1), 1e-12 * between)
            size = float(np.sqrt(max(between / noise - df, 0) / len(errors)))
            robust = float(sums[used] ** 2 @ (1 / squares[used]))  # whatever the spread
            p = min(chi2_p_value(robust, df) * len(numbers), 1)
            line = Evidence(f"Waves along {variable.name}", size, np.nan, TOLERANCE, p)
            found.append((variable, line))
    shown = [each for each in found if each[1].shows()]
    return max(shown, key=lambda each: each[1].size, default=None)
