"""CR2 and two-way clustered errors, held to their definitions with whole n × n matrices."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, stats

from linreg_gui.data.dataset import dataset_of
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.present.notices import fit_notices
from linreg_gui.project.files.model_file import load_model, save_model
from linreg_gui.stats.fit import fit
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.inference.measures import measures
from linreg_gui.stats.prediction.predict import predict
from linreg_gui.stats.problem import Unfittable


@cache
def table(seed=1):
    random, n = np.random.default_rng(seed), 70
    site = np.append([9, 9, 10], random.integers(0, 9, n - 3))
    x, z = random.lognormal(size=n) + site, random.normal(size=n)
    return {"y": x + random.normal(size=n), "x": x, "z": z, "site": site, "day": np.arange(n) % 4}


def fitted(formula="y ~ x + z", seed=1, **options):
    spec = ModelSpec(parse_formula(formula), cluster="site", **options)
    return fit(dataset_of(table(seed)), spec)


def design(seed=1):
    x = np.column_stack([np.ones(70), table(seed)["x"], table(seed)["z"]])
    bread = np.linalg.inv(x.T @ x)
    return x, bread, np.eye(70) - x @ bread @ x.T


def loadings():
    """For each cluster, the matrix that turns the errors into its term of the CR2 covariance."""
    (x, bread, maker), found = design(), []
    for site in np.unique(table()["site"]):
        rows = np.flatnonzero(table()["site"] == site)
        values, vectors = np.linalg.eigh(maker[np.ix_(rows, rows)])
        found.append(maker[:, rows] @ (vectors / np.sqrt(values)) @ vectors.T @ x[rows] @ bread)
    return np.array(found)


def test_a_saved_cr2_model_gives_each_prediction_its_own_degrees_of_freedom(tmp_path):
    save_model(result := fitted(errors="cr2"), tmp_path / "model.json")
    model, case = load_model(tmp_path / "model.json").model, np.array([1, 20, 0.5])
    p = loadings() @ case
    df = np.trace(p @ p.T) ** 2 / np.sum((p @ p.T) ** 2)
    found = predict(model, dataset_of({"x": [20], "z": [0.5]}))
    half_width = stats.t.ppf(0.975, df) * np.linalg.norm(p @ table()["y"])
    assert_allclose(found.ci_high - found.fit, half_width)
    assert_allclose(coefficients(model).p, coefficients(result.model).p)


def test_a_joint_cr2_test_is_the_approximate_hotelling_test():
    result, p = fitted(errors="cr2"), loadings()[:, :, 1:]
    terms, slopes = np.einsum("gns,n->gs", p, table()["y"]), result.model.estimates[1:]
    wald = slopes @ np.linalg.solve(terms.T @ terms, slopes)
    p = p @ np.linalg.inv(np.linalg.cholesky(design()[1][1:, 1:])).T
    omega = np.einsum("gns,hnt->stgh", p, p)
    pairs = product(range(2), repeat=2)
    eta = 6 / sum(np.sum(omega[s, t] * omega[t, s] + omega[s, s] * omega[t, t]) for s, t in pairs)
    assert_allclose(measures(result).f_p_value, stats.f.sf(wald / 2 * (eta - 1) / eta, 2, eta - 1))


def test_two_way_errors_set_negative_eigenvalues_to_zero_with_a_notice():
    mended = []
    for seed in range(8):
        (x, bread, maker), site, day = design(seed), table(seed)["site"], table(seed)["day"]
        scores = x @ bread * (maker @ table(seed)["y"])[:, None]
        linked = np.equal.outer(site, site) | np.equal.outer(day, day)
        values, vectors = np.linalg.eigh(scores.T @ linked @ scores * 4 / 3 * 69 / 67)
        result = fitted(seed=seed, errors="cluster", second_cluster="day")
        found = coefficients(result.model)
        assert_allclose(found.std_error**2, vectors**2 @ values.clip(0))
        assert found.df.tolist() == [3, 3, 3]
        mended.append("negative variance" in " ".join(fit_notices(result)))
        assert mended[-1] == (values[0] < 0)
    assert any(mended) and not all(mended)


def test_a_dummy_of_either_cluster_column_is_withheld():
    for dummy in ("I(site == 3)", "I(day == 1)"):
        result = fitted(f"y ~ x + x:{dummy}", errors="cluster", second_cluster="day")
        assert result.model.covariance.withheld.tolist() == [False, False, True]


def test_cr2_takes_one_column_of_clusters():
    with pytest.raises(Unfittable, match="one column"):
        fitted(errors="cr2", second_cluster="day")


def test_weighted_cr2_is_that_of_the_rows_times_the_roots_of_their_weights():
    roots, site = np.sqrt(table()["x"]), table()["site"]
    x, y = design()[0] * roots[:, None], table()["y"] * roots
    projector = np.linalg.pinv(x)
    maker, variances = np.eye(70) - x @ projector, np.zeros(3)
    for rows in (site == each for each in np.unique(site)):
        correction = np.linalg.inv(linalg.sqrtm(maker[np.ix_(rows, rows)]).real)
        variances += (projector[:, rows] @ correction @ (maker @ y)[rows]) ** 2
    assert_allclose(coefficients(fitted(errors="cr2", weights="x").model).std_error ** 2, variances)
