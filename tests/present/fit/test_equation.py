"""An equation is worked out from its printed text alone, and set against the fit."""

import re

import numpy as np
import pytest
from scipy.interpolate import CubicSpline

from linreg_gui.model.spec import Method
from linreg_gui.present.fit.equation import Extent, equation
from linreg_gui.stats.prediction.saved_model import saved_model
from tests.fitting import fitted

RIGHT_SIDES = [
    "x",
    "x + z + g",
    "poly(x, 2)",
    "poly(x, 3) + z",
    "poly(x, 4) * g",
    "x * z * g",
    "(x + z)^2 + x^2 + z^2",
    "x^3 + I(x * z) - 1",
    "log(abs(x)) * z + 1/x",
    "ns(x, 4) + poly(z, 3)",
    "ns(x, 3) * g + ns(x, 3):z",
    "ns(x, 2) * ns(z, 2)",
]


def worked_out(text, table):
    line, _, definitions = (
        re.sub(r"(?<=\d),(?=\d)", "", text).replace("−", "-").partition(", where ")
    )
    names = {"log": np.log, "abs": np.abs, "x": table["x"], "z": table.get("z")}
    names["g"] = {level: 1.0 * (table["g"] == level) for level in "abc"} if "g" in table else None
    for definition in filter(None, definitions.split("; ")):
        points = np.array(re.findall(r"\(([^ ()]+), ([^ ()]+)\)", definition), float)
        names[definition.partition("(")[0]] = CubicSpline(*points.T, bc_type="natural")
    code = line.partition(" = ")[2].replace("−", "-").replace("×", "*").replace("^", "**")
    return eval(re.sub(r"\[(\w)\]", r"['\1']", code), names)  # noqa: S307


def random_table(random, n=60):
    """Each number has its own scale, and may lie far from 0 beside its spread."""

    def placed(values):
        origin = random.choice([0, 3, -40, 200]) * random.uniform(0.5, 1.5)
        return (values + origin) * 10 ** random.uniform(-6, 6)

    u, v = random.uniform(-1, 1, (2, n))
    g = np.array(list("abc"))[np.arange(n) % 3]
    y = np.sin(3 * u) + u * v + (g == "b") + random.normal(0, 10 ** random.uniform(-3, 0), n)
    return {"x": placed(u), "z": placed(v), "g": g, "y": placed(y + random.choice([0, 1e5]))}


@pytest.mark.parametrize("right", RIGHT_SIDES)
def test_the_printed_equation_gives_the_fit(right):
    random = np.random.default_rng(RIGHT_SIDES.index(right))
    for method in [Method.NORMAL] * 10 + [Method.HUBER]:
        table = random_table(random)
        fit = fitted(table, f"y ~ {right}", method=method)
        for extent in Extent.of_rows(fit.problem), Extent.of_saved(saved_model(fit)):
            text = equation(fit.model, extent).text
            miss = np.abs(worked_out(text, table) - fit.fitted).max()
            assert miss < 1e-3 * table["y"].std(), text


def test_powers_of_a_year_are_centred_and_a_plain_line_stays_short():
    year = np.arange(1980.0, 2021)
    t = year - 2000
    cubic = fitted({"x": year, "y": 50 + t / 3 + t**2 / 70 + t**3 / 3000}, "y ~ poly(x, 3)")
    assert equation(cubic.model, Extent.of_rows(cubic.problem)).text == (
        "y = 50 + 0.3333 × (x - 2000) + 0.014286 × (x - 2000)^2 + 0.0003333 × (x - 2000)^3"
    )
    line = fitted({"x": t, "y": 1 / 3 - t / 7}, "y ~ x")
    assert equation(line.model, Extent.of_rows(line.problem)).text == "y = 0.3333 − 0.14286 × x"


def test_an_equation_too_long_to_give_whole_is_not_given_in_part():
    fit = fitted(random_table(np.random.default_rng(0)), "y ~ x + z + g")
    assert equation(fit.model, Extent.of_rows(fit.problem), 4).text == "y ~ x + z + g"
