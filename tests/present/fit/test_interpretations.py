"""Each table follows a known law exactly, so the right reading is known too."""

import numpy as np
import pytest

from linreg_gui.data.dataset import Column, Dataset, Kind, dataset_of
from linreg_gui.model.spec import Method
from linreg_gui.present.fit.interpretations import interpretations
from linreg_gui.stats.inference.coefficients import coefficients
from tests.fitting import fitted

X = np.tile(np.arange(1.0, 10), 8)
Z = np.repeat(np.arange(-1.0, 3), 18)
G = np.array(["a", "b"])[np.arange(72) // 9 % 2]
B = G == "b"
NOISE = np.random.default_rng(0).normal(size=72)


def read(formula, y, **options):
    columns = {"y": y, "x": X, "z": Z, "g": list(G), "on": B, "big": X * 5000, "tiny": X / 100}
    dataset = Dataset((*dataset_of(columns).columns, Column("day", Kind.DATE, 19_000 + X * 365.25)))
    found = fitted(dataset, formula, **options)
    return dict(zip(coefficients(found.model).names, interpretations(found), strict=True))


LAWS = [
    ("y ~ x", 3 * X, "x", "Each extra unit of x goes with a rise of 3 in y."),
    ("y ~ x + z", 3 * X - 2 * Z, "z", "a fall of 2 in y, other things equal."),
    ("y ~ big", 3 * X, "big", "Each extra 1000 of big goes with a rise of 0.6 in y."),
    ("y ~ tiny", 3 * X, "tiny", "Each extra 0.01 of tiny goes with a rise of 3 in y."),
    ("y ~ day", 3 * X, "day", "Each year later in day goes with a rise of 3 in y."),
    ("day ~ x", X, "x", "a rise of 365 days in day."),
    ("y ~ on", 4.0 * B, "on", "For on = 1, y is 4 higher than for 0."),
    ("y ~ I(x > 4)", -4.0 * (X > 4), "x > 4", "Where x > 4, y is 4 lower than elsewhere."),
    ("y ~ g", 4.0 * B, "g[b]", "For g = b, y is 4 higher than for a."),
    ("y ~ g - 1", 1 + 4.0 * B, "g[b]", "The model predicts y = 5 where g = b."),
    ("y ~ g + z - 1", 1 + 4.0 * B + Z, "g[b]", "y = 5 where g = b and z is 0."),
    ("log(y) ~ x", 1.5**X, "x", "a rise of 50% in y."),
    ("log10(y) ~ g", 0.8**B, "g[b]", "y is 20% lower than for a."),
    ("log1p(y) ~ x", 1.5**X - 1, "x", "a rise of 50% in y + 1."),
    ("log(y) ~ z", 7 * 2**Z, "Intercept", "The model predicts a typical y of 7 where z is 0."),
    (
        "y ~ log(x)",
        np.log(X) / np.log(1.1),
        "log(x)",
        "Each 10% more x goes with a rise of 1 in y.",
    ),
    ("y ~ log2(x)", 3 * np.log2(X), "log2(x)", "Each doubling of x goes with a rise of 3 in y."),
    ("log(y) ~ log10(x)", X**2, "log10(x)", "Each 1% more x goes with a rise of 2.01% in y."),
    (
        "sqrt(y) ~ I(1/x)",
        4 / X**2,
        "1/x",
        "Each extra 0.1 of 1/x goes with a rise of 0.2 in sqrt(y)",
    ),
    ("scale(y) ~ I(-x/10)", 3 * X, "-x/10", "Each extra unit of x goes with a rise of 3 in y."),
    ("y ~ scale(x)", 2 * X, "scale(x)", "Each extra SD (2.6) of x goes with a rise of 5.2 in y."),
    ("y ~ center(x)", 2 * X, "Intercept", "predicts y = 10 where x is at its mean (5)."),
    ("y ~ x", 1 + X, "Intercept", "y = 1 where x is 0. The data do not reach that point."),
    ("y ~ poly(x, 2)", -((X - 4) ** 2), "x^2", "bends downwards, and is highest near x = 4."),
    ("y ~ poly(center(x), 2)", (X - 4) ** 2, "center(x)^2", "is lowest near x = 4."),
    ("y ~ poly(center(x), 2)", X**2, "center(x)", "is 10 where x is at its mean (5), and changes"),
    ("y ~ poly(x, 2)", (X + 4) ** 2, "x^2", "but does not turn within the data."),
    ("y ~ poly(x, 3)", X**3 + X**2, "x^2", "one cannot change without the other"),
    ("y ~ x + log(x)", X + np.log(X), "x", "together with log(x)"),
    ("y ~ x + z + I(x * z)", X + Z + X * Z, "x", "one cannot change without the other"),
    (
        "y ~ x * g",
        X * (2 + B),
        "x",
        "Where g = a, each extra unit of x goes with a rise of 2 in y.",
    ),
    ("y ~ z * g", B * (2 + Z), "g[b]", "Where z is 0, for g = b, y is 2 higher than for a."),
    (
        "y ~ x * g",
        X * (2 - B),
        "x:g[b]",
        "of x goes with a rise of 1 in y for g = b, against a rise of 2 for a (a difference of 1)",
    ),
    (
        "log(y) ~ x * g",
        np.where(B, 0.5, 1.5) ** X,
        "x:g[b]",
        "50% in y for g = b, against a rise of 50%",
    ),
    ("y ~ x * g + x:z", X * (2 - B), "x:g[b]", "unit of x is 1 lower for g = b than for a"),
    (
        "y ~ g + g:x",
        X * (2 + B),
        "g[b]:x",
        "Where g = b, each extra unit of x goes with a rise of 3",
    ),
    ("log(y) ~ x * z", 1.1 ** (X * Z), "x:z", "ratio of y with each extra unit of x is 10% higher"),
    ("y ~ log(x) * z", Z * (2 + np.log(X)), "z", "Where x is 1, each extra unit of z goes with a"),
    ("y ~ x * z * g", 2 * X * Z * B, "x:z:g[b]", "coefficient of x:z is 2 higher for g = b than"),
    ("y ~ x + big", 3 * X, "x", "This includes the effect of big"),
    ("y ~ on + g", 4.0 * B, "on", "It has no plain reading"),
]


@pytest.mark.parametrize(("formula", "y", "name", "words"), LAWS, ids=[law[0] for law in LAWS])
def test_a_known_law_is_read_rightly(formula, y, name, words):
    assert words in read(formula, y)[name]


def test_the_reference_level_is_the_chosen_one():
    found = read("y ~ g", 4.0 * B, references=(("g", "b"),))
    assert found["g[a]"] == "For g = a, y is 4 lower than for b."


def test_doubt_is_mentioned_only_where_there_is_some():
    found = read("y ~ x + z", 3 * X + NOISE)
    assert "interval includes 0" in found["z"]
    assert "interval" not in found["x"]


def test_a_penalty_is_mentioned():
    found = read("y ~ x + z", 3 * X + NOISE, method=Method.LASSO, penalty=1.0)
    assert found["x"].endswith("The penalty has shrunk it towards 0.")
    assert found["z"].startswith("The penalty has set it to 0")
