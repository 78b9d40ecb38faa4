"""What repeated values of a single predictor say about a missed curve."""

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import HINT, Evidence
from linreg_gui.advice.linearity.curves import TOLERANCE
from linreg_gui.advice.remedies.trials import MAX_ROWS
from linreg_gui.stats.diagnostics.lack_of_fit import lack_of_fit

_MAX_VALUES = 50


def among_replicates(case: Case) -> Evidence | None:
    """The lack-of-fit test, sized like a curve probe: the noncentrality is n × size²."""
    n, spec = case.fit.n, case.spec
    if len(case.numbers) != 1 or case.categories or spec.is_sequence or spec.cluster is not None:
        return None
    if n > MAX_ROWS or case.numbers[0].distinct > min(n / 2, _MAX_VALUES):
        return None
    if (test := lack_of_fit(case.fit, case.numbers[0].at())) is None:
        return None
    from scipy.special import ncfdtrinc

    size = upper = float(np.sqrt(max(test.f - 1, 0) * test.df / n))
    if test.p < 1 - HINT:  # or else even no lack at all would seldom give so small an F
        upper = float(np.sqrt(ncfdtrinc(test.df, test.df_pure, HINT, test.f) / n))
    return Evidence("Lack of fit, by the replicates", size, upper, TOLERANCE, test.p)
