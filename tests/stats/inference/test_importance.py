import numpy as np
import pytest

from linreg_gui.export.report.summary import key_figures
from linreg_gui.model.spec import CovarianceType, Method
from linreg_gui.present.publish.drivers import drivers, median_miss
from linreg_gui.stats.inference.importance import losses_without
from linreg_gui.stats.inference.measures import measures
from tests.stats.made_up import modelled


@pytest.fixture
def columns():
    random = np.random.default_rng(2)
    u, b, idle, noise = random.normal(size=(4, 300))
    g = random.integers(3, size=300)
    y = 20 + 2 * u**2 + b + (g == 1) + noise / 2
    return {"u": u, "b": b, "idle": idle, "g": [*map(str, g)], "w": 1.0 + g, "y": y}


@pytest.mark.parametrize("options", [{}, {"weights": "w", "errors": CovarianceType.HC3}])
def test_a_predictors_loss_is_that_of_refitting_without_all_its_terms(columns, options):
    def fit(terms):
        return modelled(columns, f"y ~ {terms}", **options).fit()

    whole = fit("idle + g + b + u + I(u^2)")
    rest = {"u": "idle + g + b", "b": "idle + g + u + I(u^2)", "g": "idle + b + u + I(u^2)"}
    falls = {k: measures(whole).r_squared - measures(fit(v)).r_squared for k, v in rest.items()}
    assert losses_without(whole) == pytest.approx(falls)
    assert drivers(whole).startswith(f"u matters most: without it, R² would be {falls['u']:.2} ")


def test_a_penalised_fit_is_ranked_by_standardised_coefficients(columns):
    fit = modelled(columns, "y ~ idle + b + I(u^2)", method=Method.LASSO, penalty=0.3).fit()
    assert drivers(fit).endswith("belong to u and b, in that order.")


def test_a_typical_error_in_logs_is_a_factor_and_the_miss_is_the_median(columns):
    fit = modelled(columns, "log(y) ~ b").fit()
    values = {line.name: line.value for line in key_figures(fit)}
    assert values["Residual SD"].endswith(f"a factor of {np.exp(fit.model.sigma):.3g}")
    b, y = (np.asarray(columns[name]) for name in "by")
    misses = np.abs(y / np.exp(np.polyval(np.polyfit(b, np.log(y), 1), b)) - 1)
    assert f"y is within {100 * np.median(misses):.2g}% of the fitted value" in median_miss(fit)


def test_a_lesser_predictor_is_not_called_first_because_the_first_fails_its_test(columns):
    """Three groups can test one coefficient, but not four."""
    fit = modelled(columns, "y ~ b + poly(u, 4)", errors=CovarianceType.CLUSTER, cluster="g").fit()
    assert drivers(fit) == ""


def test_the_summary_reads_out_the_plain_effects_among_the_drivers():
    a, b = np.tile([0.0, 2, 4, 6], 6), np.repeat([1.0, 2, 4], 8)
    noise = np.tile(np.repeat([0.1, -0.1], 4), 3)
    said = drivers(
        modelled({"y": b**2 - 3 * a + noise, "a": a, "b": b}, "y ~ a + poly(b, 2)").fit()
    )
    assert said.endswith("Each extra unit of a goes with a fall of 3 in y, other things equal.")
    assert said.count("goes with") == 1


def test_the_drivers_of_a_fit_with_absorbed_effects_get_their_own_readings(columns):
    said = drivers(modelled(columns, "y ~ b + u^2 | g").fit())
    assert "each extra unit of b goes with" in said
