"""Correct digits on NIST's linear sets: the fewest among the estimates and standard errors."""

import re
import warnings

import pandas as pd
import statsmodels.formula.api as smf

from tests.benchmarks.measuring import heading, line
from tests.stats.test_nist import CERTIFIED, FOLDER, digits, scores


def their_score(name):
    want = CERTIFIED[name]
    formula = re.sub(
        r"poly\(x, (\d+)\)",
        lambda found: " + ".join(f"I(x**{k + 1})" for k in range(int(found[1]))),
        want["formula"],
    )
    fit = smf.ols(
        formula, pd.read_csv(FOLDER / name, float_precision="round_trip").astype(float)
    ).fit()
    certified = pd.DataFrame(want["coefficients"]).T
    found = (
        digits(fit.params, certified.estimate.to_numpy()),
        digits(fit.bse, certified.std_error.to_numpy()),
    )
    return max(min(found), 0)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    heading("Set", "Linreg's estimates", "Its standard errors", "statsmodels, the fewer")
    for name in CERTIFIED:
        title = name.removeprefix("nist_").removesuffix(".csv").capitalize()
        line(title, *(f"{score:.1f}" for score in (*scores(name), their_score(name))))
