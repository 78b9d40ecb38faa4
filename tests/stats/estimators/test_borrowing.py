import numpy as np
import pytest
import statsmodels.formula.api as smf
from pandas import DataFrame

from linreg_gui.data.dataset import dataset_of
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.solvers.matrix import Matrix
from linreg_gui.stats.fit import fit
from linreg_gui.stats.sample import LeftOut
from tests.fitting import estimates

ROWS = 120_000
FULL = "y ~ a + b + g + a:b"


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(4)
    a, b, c, noise = random.normal(3, 1, (4, ROWS))
    g = random.choice(["p", "q", "r"], ROWS)
    y = 2 * a - b + (g == "q") + a * b + c + noise
    return {"a": a, "b": b, "c": c, "g": g, "y": y, "w": random.uniform(1, 9, ROWS)}


def fitted(dataset, formula, omitted=(), **options):
    return fit(dataset, ModelSpec(parse_formula(formula, dataset.names), **options), omitted)


def rows(first, stop):
    return [LeftOut("excluded", np.arange(first, stop))]


@pytest.mark.parametrize("formula", ["y ~ b + g", "y ~ b + a", "y ~ b + a:b"])
def test_fewer_columns_need_no_pass_over_the_rows(table, formula, monkeypatch):
    dataset = dataset_of(table)
    held = fitted(dataset, FULL, rows(0, 9))
    monkeypatch.delattr(Matrix, "cross")
    ours, theirs = (
        fitted(dataset, formula, rows(0, 9)),
        smf.ols(formula, DataFrame(table)[9:]).fit(),
    )
    assert sorted(ours.model.estimates) == pytest.approx(sorted(theirs.params), rel=1e-10)
    assert ours.rss == pytest.approx(theirs.ssr, rel=1e-11)
    assert ours.rss > held.rss


@pytest.mark.parametrize(
    ("formula", "omitted", "options"),
    [
        ("y ~ a + c", rows(0, 9), {}),
        ("c ~ a + b", rows(0, 9), {}),
        ("y ~ a + b - 1", rows(0, 9), {}),
        ("y ~ relevel(g, 'q')", rows(0, 9), {}),
        ("y ~ g", rows(1, 10), {}),
        ("y ~ g", (), {}),
        ("y ~ a + b", rows(0, 9), {"weights": "w"}),
    ],
)
def test_a_fit_of_anything_else_is_not_affected(table, formula, omitted, options):
    copy = dataset_of({name: values.copy() for name, values in table.items()})
    fresh = estimates(fitted(copy, formula, omitted, **options))
    dataset = dataset_of(table)
    held = [fitted(dataset, FULL, rows(0, 9))]
    held.append(fitted(dataset, formula, omitted, **options))
    assert estimates(held[1]) == pytest.approx(fresh, rel=1e-12)
