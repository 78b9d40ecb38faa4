"""Scale scores and bands."""

from dataclasses import replace

import numpy as np
import pytest

from linreg_gui.data.dataset import dataset_of
from linreg_gui.errors import FormulaError
from linreg_gui.model.formula.expression import source
from linreg_gui.model.formula.expression_parser import parse_expression
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.project.editing.computed import add_computed
from linreg_gui.project.files.model_file import load_model, save_model
from linreg_gui.stats.prediction.predict import predict
from tests.export.analyses import project_of
from tests.fitting import estimates, fitted

NA = np.nan
ANSWERS = dataset_of({"a": [1, 2, NA, NA], "b": [2, NA, NA, NA], "c": [6, 5, 4, NA]})


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("rowmean(a, b, c)", [3, 3.5, 4, NA]),
        ("rowmean(a, b, 7 - c, least = 2)", [4 / 3, 2, NA, NA]),
        ("rowsum(a, b, c)", [9, NA, NA, NA]),
        ("rowsum(a, b, c, least = 1)", [9, 7, 4, NA]),
    ],
)
def test_a_score_uses_the_answers_that_a_row_has(text, values):
    expr = parse_expression(text)
    assert source(expr) == text
    assert Evaluator(ANSWERS).numbers(expr) == pytest.approx(values, nan_ok=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rowmean(a, b, least = 3)", "from 1 to 2"),
        ("rowsum(a, b, na.rm = TRUE)", "It takes “least”"),
        ("rowmean(least = 1)", "arguments"),
        ("bands(a, 5, 2)", "rising order"),
        ("bands(a, b)", "rising order"),
        ("ns(a, 2.5)", "whole number"),
        ("quantile(a, 50)", "from 0 to 1"),
    ],
)
def test_wrong_arguments_are_explained(text, message):
    with pytest.raises(FormulaError, match=message):
        parse_expression(text)


def test_bands_keep_their_natural_order_and_a_cut_starts_a_band():
    table = {"age": [3, 8.9, 9, 99, 100, 120, NA], "y": [1, 1, 3, 3, 7, 7, 50]}
    name = "bands(age, 9, 100)"
    found = estimates(fitted(table, f"y ~ {name}"))
    assert list(found) == ["Intercept", f"{name}[9 to under 100]", f"{name}[100 and over]"]
    assert list(found.values()) == pytest.approx([1, 2, 6])


def test_a_saved_model_makes_its_scores_and_bands_from_the_raw_answers(tmp_path):
    raw = project_of("y ~ x")
    project = add_computed(raw, "score", "rowmean(z, w, 9 - x, least = 2)")
    project = add_computed(project, "band", "bands(score, 2, 3)")
    fit = replace(project, spec=ModelSpec(parse_formula("y ~ ns(score, 3) + band"))).fit()
    save_model(fit, tmp_path / "model.json", project.computed)
    found = predict(load_model(tmp_path / "model.json").model, raw.dataset).fit
    assert found == pytest.approx(fit.fitted)
