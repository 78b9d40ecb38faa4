"""Whatever can be fitted can be reviewed, drawn and mended."""

import re

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_gui.advice.finding import Check
from linreg_gui.advice.review import review
from linreg_gui.errors import LinregError
from linreg_gui.model.spec import CovarianceType, Method
from linreg_gui.present.checks.figures import report_figures
from linreg_gui.present.checks.pages import check_page, overview_page, sensitivity_page
from linreg_gui.present.checks.preview import contrast
from tests.advice.simulation import after, fitted

COLUMNS = [
    lambda r, n: r.normal(size=n),
    lambda r, n: r.lognormal(0, 2, n),
    lambda r, n: r.integers(0, 2, n).astype(float),
    lambda r, n: r.poisson(2, n).astype(float),
    lambda r, n: np.arange(1.0, n + 1),
    lambda r, n: 1.7e9 + r.uniform(0, 100, n),
    lambda r, n: np.append(np.ones(n - 1), 7),
    lambda r, n: r.standard_cauchy(n) * 1e-9,
    lambda r, n: np.where(r.random(n) < 0.1, np.nan, r.uniform(1, 9, n) * 1e12),
    lambda r, n: np.full(n, 3.0),
]
TERMS = [
    "x",
    "z",
    "g",
    "h",
    "x:g",
    "x*z",
    "g*h",
    "x^2",
    "poly(z, 3)",
    "log(x)",
    "I(x + z)",
    "row()",
]
OPTIONS = [
    {},
    {},
    {"weights": "w"},
    {"in_order": True},
    {"order": "z"},
    {"order": "g"},
    {"cluster": "h"},
    {"cluster": "h", "errors": CovarianceType.CLUSTER, "order": "x"},
    {"errors": CovarianceType.HAC},
    {"errors": CovarianceType.HC3, "weights": "w"},
    {"method": Method.HUBER},
    {"method": Method.RIDGE, "penalty": 0.1},
    {"method": Method.LASSO, "penalty": 0.01},
    {"method": Method.BATCH},
]


def odd_fit(seed):
    """None if this draw cannot be fitted."""
    random = np.random.default_rng(seed)

    def one_of(options):
        return options[random.integers(len(options))]

    n = one_of([2, 3, 5, 7, 9, 12, 20, 45, 130])
    x, z, noise = (one_of(COLUMNS)(random, n) for _ in range(3))
    g, h = (random.integers(0, one_of([1, 2, 3, n // 2, n]), n) for _ in range(2))
    y = one_of([0, 1, 1]) * one_of([x, x * x, x + z, g, x * g]) + one_of([0, 1, 1, 1]) * noise
    columns = {"y": y, "x": x, "z": z, "w": random.lognormal(size=n)}
    columns |= {"g": [f"g{k}" for k in g], "h": [f"h{k}" for k in np.sort(h)]}
    terms = " + ".join(["1", *random.choice(TERMS, one_of([0, 1, 1, 2, 2, 3]))])
    left = one_of(["y", "y", "y", "y", "log(y)", "sqrt(y)", "1/y", "abs(y)"])
    try:
        return fitted(columns, f"{left} ~ {terms}{one_of(['', '', '', ' - 1'])}", **one_of(OPTIONS))
    except LinregError:
        return None


def check_everything(fit):
    findings = review(fit)
    assert [each.check for each in findings] == list(Check)
    pages = [overview_page(fit), sensitivity_page(fit, findings)]
    for finding in findings:
        assert finding.text.endswith((".", "?"))
        assert not re.search(r"\b(nan|inf|None)\b|  ", finding.text), finding.text
        pages.append(check_page(fit, finding))
        for remedy in finding.remedies:
            mended = after(fit, remedy)
            assert remedy.spec != fit.spec and mended.n >= fit.n
            if remedy is finding.remedies[0] and not remedy.declares:
                assert contrast(fit, mended, finding).figures
    for figure in [*report_figures(fit), *(each for page in pages for each in page.figures)]:
        assert np.isfinite(figure.frame).all()


@settings(max_examples=120)
@given(st.integers(0, 10**6))
def test_any_fit_gets_six_findings_with_plots_and_remedies_that_can_be_fitted(seed):
    if (fit := odd_fit(seed)) is not None:
        check_everything(fit)
