import numpy as np
import pytest

from linreg_gui.data.dataset import dataset_of
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.present.compare.tables import side_by_side
from linreg_gui.project.choosing import compare_models
from linreg_gui.project.project import KeptModel, Project, Source

X, Z, Y = np.random.default_rng(0).normal(size=(3, 36))
DATASET = dataset_of({"x": X, "z": Z, "y": Y, "g": [*"abc"] * 12, "h": [*"uv"] * 18})


def lines(*models):
    """Each line's estimates, for models given as a formula and the reference level of g."""
    specs = (ModelSpec(parse_formula(text), references=(("g", level),)) for text, level in models)
    kept = tuple(KeptModel(f"M{at}", spec) for at, spec in enumerate(specs))
    table = side_by_side(compare_models(Project(DATASET, Source("t"), kept=kept), Project.fit))[-1]
    names, *estimates = (field.values for field in table.fields[:1] + table.fields[1::2])
    return dict(zip(names, zip(*estimates, strict=True), strict=True))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("y ~ x + g", "y ~ x + g"),
        ("y ~ x * g + z", "y ~ x * g + z"),
        ("y ~ x * g * h", "y ~ x * g * h"),
        ("y ~ 0 + h + g + x", "y ~ 0 + h + g + x"),
        ("y ~ x + g", "y ~ 0 + x + g"),
        ("y ~ x * g + z", "y ~ x * relevel(g, 'c') + z"),
    ],
)
def test_one_fit_coded_two_ways_shares_only_the_lines_that_are_equal(first, second):
    shared = [pair for pair in lines((first, "a"), (second, "c")).values() if "" not in pair]
    assert all(one == pytest.approx(other) for one, other in shared)
    assert shared or first == "y ~ x * g * h"


def test_a_line_names_its_reference_only_where_the_models_disagree():
    apart = lines(("y ~ x * g", "a"), ("y ~ x * g", "c"))
    assert {"Intercept (g = a)", "x (g = c)", "g[b] (vs a)", "x:g[b] (vs c)"} <= apart.keys()
    assert list(lines(("y ~ x", "a"), ("y ~ x + g", "a"))) == ["Intercept", "x", "g[b]", "g[c]"]
