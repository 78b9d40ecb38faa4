"""The estimates and standard errors of the MM and quantile fits, against R's packages."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from linreg_gui.model.spec import Method
from linreg_gui.stats.inference.coefficients import coefficients
from tests.fitting import fitted

pytestmark = pytest.mark.skipif(shutil.which("Rscript") is None, reason="R is not installed")


def assert_same_table(call, **options):
    """Compare a fit to skewed, fanning errors with the summary that a call in R gives."""
    random = np.random.default_rng(0)
    x, z = random.uniform(1, 5, (2, 120))
    columns = {"y": 2 + x - z + x * random.exponential(size=120), "x": x, "z": z}
    script = f'd <- read.csv("stdin"); set.seed(1); cat(coef({call})[, 1:2])'
    text = pd.DataFrame(columns).to_csv(index=False)
    done = subprocess.run(
        ["Rscript", "-e", script], input=text, capture_output=True, text=True, check=True
    )
    found = coefficients(fitted(columns, "y ~ x + z", **options).model)
    wanted = np.array(done.stdout.split(), float)
    assert_allclose(np.append(found.estimate, found.std_error), wanted, rtol=1e-4)


def test_the_mm_fit_is_that_of_lmrob():
    assert_same_table("summary(robustbase::lmrob(y ~ x + z, d))", method=Method.MM)


def test_a_quantile_fit_is_that_of_rq_with_nid_errors():
    call = 'summary(quantreg::rq(y ~ x + z, 0.8, d), se = "nid")'
    assert_same_table(call, method=Method.QUANTILE, quantile=0.8)
