"""Seeded tables for the tests of penalised and robust fits, validation and selection."""

import numpy as np

from linreg_gui.data.dataset import dataset_of
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.project.project import Project, Source


def made_up(rows, width, seed=0):
    """Correlated columns of unlike size, a response to the first two, and weights."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, width)) + 0.6 * random.normal(size=(rows, 1))
    y = 4 + 2 * x[:, 0] - x[:, 1] + random.normal(size=rows)
    return (x + 1) * random.uniform(0.1, 10, width), y, random.uniform(0.2, 3, rows)


def columns_of(x, y, **others):
    return {"y": y} | {f"x{k}": column for k, column in enumerate(x.T)} | others


def modelled(columns, formula, **options):
    dataset = dataset_of(columns)
    return Project(
        dataset, Source("t"), ModelSpec(parse_formula(formula, dataset.names), **options)
    )


def fitted(columns, formula, **options):
    return modelled(columns, formula, **options).fit()
