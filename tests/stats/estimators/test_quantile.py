import numpy as np
import pytest
from numpy.testing import assert_allclose

from linreg_gui.advice.finding import Check, Verdict
from linreg_gui.advice.review import reviewed
from linreg_gui.model.spec import CovarianceType, Method
from linreg_gui.present.centre import original_centre, quantile_name
from linreg_gui.present.estimators.table import method_figures, own_r_squared, remarks
from linreg_gui.present.fit.interpretations import interpretations
from linreg_gui.stats.estimators.quantile import quantile_process
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.prediction.predict import predict
from linreg_gui.stats.selection.comparison import compare
from tests.stats.made_up import fitted


def fanning(rows):
    """A response whose quantile q is 10 + (1 + q) x."""
    random = np.random.default_rng(0)
    x = random.uniform(1, 5, rows)
    return {"y": 10 + x * random.uniform(1, 2, rows), "x": x}


def at(share, columns, formula="y ~ x", **options):
    return fitted(columns, formula, method=Method.QUANTILE, quantile=share, **options)


def test_each_quantile_has_its_own_slope():
    fit = at(0.33, fanning(4000))
    process = quantile_process(fit)
    assert len(process.quantiles) == 20
    assert (
        abs(process.estimates[:, 1] - 1 - process.quantiles) < 3 * process.std_errors[:, 1]
    ).all()
    titles = [figure.title for figure in method_figures(at(0.5, fanning(40)))]
    assert titles == ["x by quantile", "Intercept by quantile"]


def test_pseudo_r_squared_compares_the_loss_with_a_constants():
    columns = fanning(4001)
    fit, y = at(0.25, columns), columns["y"]
    losses = [np.maximum(e / 4, -3 * e / 4).sum() for e in (fit.residuals, y - np.sort(y)[1000])]
    assert own_r_squared(fit).value == pytest.approx(1 - losses[0] / losses[1])


@pytest.mark.parametrize("unit", [1e-12, 1e12])
def test_units_make_no_difference(unit):
    columns = fanning(200)
    scaled = at(0.9, columns | {"y": columns["y"] * unit})
    assert_allclose(coefficients(scaled.model).t, coefficients(at(0.9, columns).model).t, rtol=1e-3)


def test_ties_that_hide_the_density_leave_no_errors():
    x = np.arange(300.0)
    fit = at(0.5, {"x": x, "y": np.resize([3.0, 3, 1, 3, 3, 5, 3], 300)})
    assert fit.model.estimates == pytest.approx([3, 0]) and fit.model.estimates[1] == 0
    assert fit.model.covariance is None and "tied" in remarks(fit)[1]


def test_it_speaks_of_its_quantile_and_gives_no_interval_for_a_case():
    fit = at(0.9, fanning(100))
    assert "in the 90th percentile of y" in interpretations(fit)[1]
    found = predict(fit.model, fit.problem.dataset)
    assert (found.ci_low < found.fit).all() and np.isnan(found.pi_low).all()
    assert original_centre(at(0.9, fanning(100), "log(y) ~ x").model) == "90th percentile"
    assert original_centre(at(0.9, fanning(100), "I(1/y) ~ x").model) == "10th percentile"
    names = [quantile_name(share).split()[0] for share in (0.5, 0.01, 0.12, 0.22, 0.975)]
    assert names == ["median", "1st", "12th", "22nd", "97.5th"]


def test_only_fits_to_one_quantile_are_ranked():
    columns = fanning(100)
    upper = {"A": at(0.9, columns, "y ~ 1"), "B": at(0.9, columns)}
    assert compare(upper, {}).best == {"cv_mae": ["B"]}
    assert compare(upper | {"C": at(0.1, columns)}, {}).best == {}


def in_firms(seed, firms=60):
    random, firm = np.random.default_rng(seed), np.arange(8 * firms) // 8
    x, level = random.normal(size=(2, firms))[:, firm] + 0.5 * random.normal(size=(2, len(firm)))
    return {"y": x + level, "x": x, "firm": firm}


def test_clustered_errors_match_the_spread_of_the_estimates_over_panels():
    options = {"errors": CovarianceType.CLUSTER, "cluster": "firm"}
    found = [coefficients(at(0.3, in_firms(seed), **options).model) for seed in range(120)]
    spread = np.std([each.estimate[1] for each in found])
    assert np.mean([each.std_error[1] for each in found]) == pytest.approx(spread, rel=0.15)
    assert found[0].df[1] == 59
    assert coefficients(at(0.3, in_firms(0)).model).std_error[1] < 0.7 * spread


def test_the_checks_offer_clustered_errors_and_accept_them():
    def independence(**options):
        findings = reviewed(at(0.5, in_firms(0), cluster="firm", **options))
        return next(each for each in findings if each.check is Check.INDEPENDENCE)

    assert "Cluster errors by firm" in [remedy.label for remedy in independence().remedies]
    assert independence(errors=CovarianceType.CLUSTER).verdict is not Verdict.PROBLEM
