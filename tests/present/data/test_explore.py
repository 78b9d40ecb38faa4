from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from linreg_gui.data.dataset import categories, dataset_of, numbers
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.present.data.cells import arranged, cell_text, digits_of
from linreg_gui.present.data.correlations import MAX_CORRELATED, heat_map
from linreg_gui.present.data.scatter import candidates, scatter
from linreg_gui.present.data.scope import Scope
from linreg_gui.present.data.summary import overview
from linreg_gui.project.project import Project, Source


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(60, 30)), columns=[f"x{k}" for k in range(30)])
    frame["g"] = list("abc") * 20
    frame["y"] = 3 * frame.x27 + 4 * (frame.g == "a") + random.normal(size=60)
    frame.loc[::7, "x27"] = np.nan
    return frame


def project_of(frame, formula="y ~ x3"):
    dataset = dataset_of({name: frame[name].tolist() for name in frame})
    return Project(dataset, Source("t"), ModelSpec(parse_formula(formula))).excluding(np.arange(5))


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([1.5, 2.25, 3], ["1.50", "2.25", "3.00"]),
        ([2024, 1700000001], ["2024", "1700000001"]),
        ([1 / 3, 20 / 3, 1e-7 / 3], ["0.33333", "6.66667", "3.333e−08"]),
        ([1e-12, 2.5e-12, 1e300], ["1e−12", "2.5e−12", "1e+300"]),
        ([np.nan, np.inf, -0.0], ["", "inf", "0"]),
    ],
)
def test_cells_line_up_without_hiding_small_values(values, texts):
    column = numbers("x", values)
    assert [cell_text(column, row, digits_of(column)) for row in range(len(values))] == texts


def test_sorting_is_stable_with_gaps_last_both_ways():
    for column in (numbers("x", [2, np.nan, 1, 2]), categories("g", ["b", None, "a", "b"])):
        assert arranged(column, False, None).tolist() == [2, 0, 3, 1]
        assert arranged(column, True, None).tolist() == [0, 3, 2, 1]
        assert arranged(column, False, np.array([0, 1, 1, 1], bool)).tolist() == [2, 3, 1]


def test_the_summary_is_of_the_rows_that_are_not_excluded(frame):
    table, _, levels = overview(project_of(frame))
    line = {field.heading: field.values[27] for field in table.fields}
    found = [line[key] for key in ("Count", "Mean", "SD", "Min", "Q1", "Median", "Q3", "Max")]
    assert found == pytest.approx(frame.x27[5:].describe().tolist())
    assert levels[30] == "c (19), a (18), b (18)"


def test_candidates_are_ranked_by_their_own_fit(frame):
    project = project_of(frame)
    scope = Scope.of(project)
    ranked = candidates(scope)
    assert ranked[0].name == "x27"
    r = frame.x27[5:].corr(frame.y[5:])
    n = len(frame[5:][["x27", "y"]].dropna())
    assert ranked[0].strength == pytest.approx(1 - (1 - r**2) * (n - 1) / (n - 2))
    groups = frame[5:].groupby("g").y
    within = (groups.var() * (groups.count() - 1)).sum() / 52
    assert dict(ranked)["g"] == pytest.approx(1 - within / frame.y[5:].var())
    line = scatter(scope, ranked[0]).layers[1]
    fit = replace(project, spec=ModelSpec(parse_formula("y ~ x27"))).fit()
    assert line.y == pytest.approx(np.polyval(fit.model.estimates[::-1], line.x))


def test_a_curve_ranks_above_noise_and_is_drawn():
    x, noise = np.linspace(-1, 1, 200), np.random.default_rng(0).normal(size=(2, 200))
    y = 4 * x**2 + noise[0] / 2
    dataset = dataset_of({"noise": noise[1], "u": x + 1e9, "y": y})
    scope = Scope.of(Project(dataset, Source("table"), ModelSpec(parse_formula("y ~ 1"))))
    first, _ = candidates(scope)
    figure, curve = scatter(scope, first), np.polyfit(x, y, 2)
    share = 1 - np.var(y - np.polyval(curve, x)) / np.var(y) * 199 / 197
    assert figure.title == f"u: {share:.0%}"
    assert figure.layers[1].y == pytest.approx(np.polyval(curve, np.linspace(-1, 1, 60)), abs=1e-5)


def test_a_wide_heat_map_shows_the_model_and_the_closest_columns(frame):
    heat = heat_map(project_of(frame))
    names = list(heat.found.names)
    assert (names[:3], len(names)) == (["y", "x3", "x27"], MAX_CORRELATED)
    assert heat.found.r == pytest.approx(frame[5:][names].corr().to_numpy())
    assert heat.pair_at(2.2, len(names) - 1).startswith("“x27” and “y”")
