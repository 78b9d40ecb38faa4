import numpy as np
import pytest

from linreg_gui.data.dataset import dataset_of
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.project.choosing import compare_models
from linreg_gui.project.editing.computed import set_filter
from linreg_gui.project.editing.edits import rename_column
from linreg_gui.project.project import Project, Source

X = np.arange(12.0)
Y = np.where(X % 2, 3 * X, -X) + np.sin(X)


def men_kept_and_women_shown():
    dataset = dataset_of({"x": X, "y": Y, "sex": ["m", "f"] * 6})
    project = Project(dataset, Source("people"), ModelSpec(parse_formula("y ~ x")))
    return set_filter(set_filter(project, 'sex == "m"').keeping("Men"), 'sex == "f"')


def slopes(project):
    found = compare_models(project, Project.fit)
    return {entry.name: entry.fit.model.estimates[1] for entry in found.entries}


def test_a_kept_model_keeps_its_filter():
    men, women = (np.polyfit(X[start::2], Y[start::2], 1)[0] for start in (0, 1))
    assert slopes(men_kept_and_women_shown()) == pytest.approx({"Men": men, "Present model": women})


def test_its_filter_follows_a_renamed_column():
    project = men_kept_and_women_shown()
    assert slopes(rename_column(project, "sex", "gender")) == slopes(project)
