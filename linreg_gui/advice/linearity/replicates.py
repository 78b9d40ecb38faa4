"""What replicates, rows with the same predictors, say about a missed curve."""

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import HINT, Evidence
from linreg_gui.advice.linearity.curves import TOLERANCE
from linreg_gui.advice.remedies.trials import MAX_ROWS
from linreg_gui.stats.diagnostics.lack_of_fit import lack_of_fit

_MAX_SETS = 50
_MIN_PURE_DF = 3


def among_replicates(case: Case) -> Evidence | None:
    """Test the lack of fit, and size it like a curve probe: the noncentrality is n × size².

    That is for designed runs. Among many values that repeat by chance, it would add only noise.
    """
    n = case.fit.n
    if not case.numbers or case.batches is not None or n > MAX_ROWS:
        return None
    if any(x.distinct > min(n / 2, _MAX_SETS) for x in case.numbers):
        return None
    test = lack_of_fit(case.fit)
    if test is None or test.df_pure < _MIN_PURE_DF or n - test.df_pure > _MAX_SETS:
        return None
    from scipy.special import ncfdtrinc

    size = upper = float(np.sqrt(max(test.f - 1, 0) * test.df / n))
    if test.p < 1 - HINT:  # or else even no lack at all would seldom give so small an F
        upper = float(np.sqrt(ncfdtrinc(test.df, test.df_pure, HINT, test.f) / n))
    return Evidence("Lack of fit, by the replicates", size, upper, TOLERANCE, test.p)
