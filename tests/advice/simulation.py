"""Seeded tables with one known fault or none, for the tests and the calibration benchmark."""

import numpy as np
from scipy import stats
from scipy.signal import lfilter

from linreg_gui.advice.review import review
from linreg_gui.data.dataset import dataset_of
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.stats.fit import fit

FORMULA = "y ~ a + b + c + kind"
ASSUMPTIONS = ("linearity", "independence", "normality", "equal_variance")
SHAPES = {"square": lambda a, b: a * a, "log": lambda a, b: np.log(b), "cube": lambda a, b: a**3}


def fitted(columns, formula, **options):
    dataset = dataset_of(columns)
    return fit(dataset, ModelSpec(parse_formula(formula, dataset.names), **options))


def findings(columns, formula=FORMULA, **options):
    return by_check(fitted(columns, formula, **options))


def by_check(result):
    return {each.check.value: each for each in review(result)}


def after(result, remedy):
    return fit(result.problem.dataset, remedy.spec)


def table(seed, n, curve=0.0, shape="square", ratio=1.0, errors="normal", correlation=0.0):
    """A normal, a skewed and a uniform predictor, a category of three, and errors of SD 1.

    `curve` is the root mean square of what a straight fit misses, `ratio` the spread at the 90th
    percentile of `a` over that at the 10th, and `correlation` that of neighbouring errors.
    """
    random = np.random.default_rng([seed, n])
    a = random.normal(size=n)
    b = np.exp(0.6 * (0.4 * a + 0.9 * random.normal(size=n)))
    c = random.uniform(0, 10, n)
    kind = random.permutation(np.arange(n) % 3)
    noise = {
        "normal": lambda: random.normal(size=n),
        "exponential": lambda: random.exponential(size=n) - 1,
        "t30": lambda: random.standard_t(30, n) * np.sqrt(28 / 30),
    }[errors]()
    noise = lfilter([np.sqrt(1 - correlation**2)], [1, -correlation], noise)
    noise *= ratio ** (a / (2 * 1.2816))
    y = 20 + a + b + 0.3 * c + 0.8 * kind + noise
    if curve:
        straight = np.column_stack([np.ones(n), a, b, c, kind == 1, kind == 2])
        bend = SHAPES[shape](a, b)
        missed = bend - straight @ np.linalg.lstsq(straight, bend)[0]
        y += curve * bend / missed.std()
    return {"y": y, "a": a, "b": b, "c": c, "kind": np.array(["p", "q", "r"])[kind]}


def power_law(seed, n, power=0.75, x_spread=2.0, noise=0.4):
    """A power of a lognormal x, with relative errors. A few huge rows decide a straight fit."""
    random = np.random.default_rng([seed, n])
    x = np.exp(x_spread * random.normal(size=n))
    return {"x": x, "y": 3 * x**power * np.exp(noise * random.normal(size=n))}


def skewed_line(seed, n):
    """A sound straight line along as skewed an x."""
    random = np.random.default_rng([seed, n])
    x = np.exp(1.5 * random.normal(size=n))
    return {"x": x, "y": 10 + x + random.normal(size=n)}


def masked_group(seed, n, share=0.12):
    """A plane, and at the top of the table a tight group of far-out rows that lie well off it."""
    random = np.random.default_rng([seed, n])
    a, b, noise = random.normal(size=(3, n))
    y, count = 20 + 2 * a + b + noise, round(share * n)
    a[:count], y[:count] = 5 + a[:count] / 4, 18 + noise[:count] / 2
    return {"a": a, "b": b, "y": y}


def standards(seed, n, droop=0.0):
    """Evenly spaced standards with errors of 0.3% of the top one, which falls short by `droop`."""
    x = np.linspace(1, 10, n)
    noise = np.random.default_rng([seed, n]).normal(0, 0.03, n)
    return {"x": x, "y": 0.2 + x * (1 - droop * x / 10) + noise}


def mandel_p(columns):
    """The p-value of Mandel's test: the classical F for adding a square."""
    x, y = columns["x"], columns["y"]
    line, parabola = (np.polyfit(x, y, degree, full=True)[1][0] for degree in (1, 2))
    return stats.f.sf((line - parabola) / parabola * (len(x) - 3), 1, len(x) - 3)
