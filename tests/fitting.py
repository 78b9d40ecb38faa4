"""Fitting in one line, for tests."""

import numpy as np

from linreg_gui.data.dataset import Dataset, dataset_of
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.stats.fit import fit
from linreg_gui.stats.inference.coefficients import coefficients


def fitted(table, formula, omitted=(), **options):
    dataset = table if isinstance(table, Dataset) else dataset_of(table)
    return fit(dataset, ModelSpec(parse_formula(formula, dataset.names), **options), omitted)


def estimates(result):
    found = coefficients(result.model)
    return dict(zip(found.names, found.estimate, strict=True))


def mixed_table(seed, n, levels=3):
    """Numbers on different scales, two categories, weights, groups and a response."""
    random = np.random.default_rng(seed)
    table = {
        "a": random.normal(50, 10, n),
        "b": random.lognormal(0, 0.5, n),
        "c": random.normal(0, 1e-3, n),
        "g": random.permutation([f"g{k % levels:03}" for k in range(n)]),
        "h": random.permutation([f"h{k % 2}" for k in range(n)]),
        "w": random.uniform(0.2, 5, n),
        "site": random.permutation(np.arange(n) % 17),
    }
    noise = random.normal(0, 1, n) * table["b"]
    return table | {"y": 3 + 0.1 * table["a"] + table["b"] + (table["g"] == "g001") + noise}
