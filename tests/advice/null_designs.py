"""Seeded designs in which the usual p-value of x is wrong, and a user who trusts the cards."""

import numpy as np
from scipy.signal import lfilter

from linreg_gui.advice.review import review
from linreg_gui.stats.inference.coefficients import coefficients
from tests.advice.simulation import after, fitted


def persistent(random, rho, shape):
    """AR(1) series along the last axis, with new errors of SD 1. At rho = 1 they are walks."""
    news = random.normal(size=shape)
    news[..., 0] /= np.sqrt(1 - rho**2) if rho < 1 else 1
    return lfilter([1], [1, -rho], news)


def one_row_level(seed, effect=0.0):
    """The spread grows with z, which invites robust errors. They cannot see one row's noise."""
    random = np.random.default_rng(seed)
    z, x = random.uniform(1, 10, 80), np.arange(80) == 0
    y = z + effect * x + random.normal(size=80) * z / 5
    return fitted({"y": y, "x": x * 1.0, "z": z}, "y ~ x + z")


def treated_clusters(seed, effect=0.0, treated=2):
    random, site = np.random.default_rng(seed), np.arange(800) // 20
    x = (site < treated) * 1.0
    y = effect * x + 0.5 * random.normal(size=40)[site] + random.normal(size=800)
    return fitted({"y": y, "x": x, "site": site}, "y ~ x", cluster="site")


def two_series(seed, effect=0.0, rho=1.0, n=100, **options):
    x, errors = persistent(np.random.default_rng(seed), rho, (2, n))
    columns = {"y": 50 + effect * x + errors, "x": 50 + x, "year": 1900.0 + np.arange(n)}
    return fitted(columns, "y ~ x", **({"order": "year"} | options))


def panel(seed, effect=0.0, formula="y ~ x + unit", link=0.0, **options):
    """Thirty units in twelve years. `link` ties each unit's x to its level."""
    random, (unit, year) = np.random.default_rng(seed), np.divmod(np.arange(360), 12)
    x, errors = persistent(random, 0.8, (2, 30, 12)).reshape(2, -1)
    level = 2 * random.normal(size=30)[unit]
    x = x + link * level
    columns = {"y": level + effect * x + errors, "x": x, "year": 2000.0 + year}
    columns["unit"] = [f"u{k}" for k in unit]
    return fitted(columns, formula, **({"cluster": "unit"} | options))


def follow(result):
    """Take the first remedy of the first problem that has one, five times at most."""
    for _ in range(5):
        problems = [each for each in review(result) if each.verdict == "problem"]
        remedies = [each.remedies[0] for each in problems if each.remedies]
        if not remedies:
            return result, bool(problems)
        result = after(result, remedies[0])
    return result, any(each.verdict == "problem" for each in review(result))


def finds_x(result):
    """Whether any coefficient of x is significant."""
    found = coefficients(result.model)
    return any("x" in name and p < 0.05 for name, p in zip(found.names, found.p, strict=True))


def is_misled(result):
    last, is_red = follow(result)
    return finds_x(last) and not is_red
