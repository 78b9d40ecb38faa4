"""A labelled column, as a category and as its codes, from the table to scripts and predictions."""

import io
import runpy
import shutil
import subprocess
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from linreg_gui.data import edits, entry, store
from linreg_gui.data.dataset import Dataset, Kind, dataset_of, numbers
from linreg_gui.data.read.reader import read_text
from linreg_gui.data.value_labels import as_labelled_category
from linreg_gui.export.scripts.save import save_script
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.present.notices import model_notices
from linreg_gui.present.predict.new_cases import read_cases
from linreg_gui.project.files.model_file import load_model, save_model
from linreg_gui.project.project import Project, Source
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.prediction.predict import predict
from linreg_gui.stats.prediction.saved_model import saved_model

LABELS = ((1.0, "Poor"), (2.0, "Fair"), (5.0, "Good"), (9.0, "Unused"))
RANDOM = np.random.default_rng(4)
Q, R = RANDOM.choice([1.0, 2, 5], (2, 40))
X, Y = RANDOM.normal(size=(2, 40))
ONE = np.ones(40)
# Each formula and filter, with its response, design and rows from the codes themselves.
MODELS = [
    ("q ~ x + r", None, Q, [ONE, X, R == 2, R == 5], ONE),
    ("log(q) ~ x + I(6 - r)", 'q != "Fair"', np.log(Q), [ONE, X, 6 - R], Q != 2),
    ("y ~ q + I(q * x)", 'r >= "Fair"', Y, [ONE, Q == 2, Q == 5, Q * X], R >= 2),
    ("y ~ rowmean(q, r) + I(q == 2)", None, Y, [ONE, (Q + R) / 2, Q == 2], ONE),
    ("y ~ x + ifelse(x > 0, q, r)", "q %in% c(1, 5)", Y, [ONE, X, np.where(X > 0, Q, R)], Q != 2),
]
every_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: model[0])


def labelled(name, codes):
    return as_labelled_category(replace(numbers(name, codes), value_labels=LABELS))


def survey():
    return Dataset((labelled("q", Q), labelled("r", R), *dataset_of({"x": X, "y": Y}).columns))


def project_of(model):
    return Project(survey(), Source("survey"), ModelSpec(parse_formula(model[0])), filter=model[1])


def expected(model):
    y, design, rows = model[2:]
    return np.linalg.lstsq(np.array(design, float).T[rows > 0], y[rows > 0])[0]


@every_model
def test_the_fit_and_its_python_script_use_the_codes(model, tmp_path):
    project = project_of(model)
    fit = project.fit()
    np.testing.assert_allclose(coefficients(fit.model).estimate, expected(model))
    save_script(project, fit, tmp_path / "again.py")
    with np.errstate():
        results = runpy.run_path(str(tmp_path / "again.py"))["results"].to_numpy()
    np.testing.assert_allclose(results[:, 0], expected(model))


@pytest.mark.skipif(shutil.which("Rscript") is None, reason="R is not installed")
def test_r_scripts_use_the_codes(tmp_path):
    for place, project in enumerate(map(project_of, MODELS)):
        save_script(project, project.fit(), tmp_path / f"{place}.R")
    run = """for (file in list.files(commandArgs(TRUE), "[.]R$", full.names = TRUE)) {
        source(file); write(format(results[, 1], digits = 15), paste0(file, ".out"))
    }"""
    subprocess.run(["Rscript", "-e", run, tmp_path], capture_output=True, check=True)
    for place, model in enumerate(MODELS):
        np.testing.assert_allclose(np.loadtxt(tmp_path / f"{place}.R.out"), expected(model))


@every_model
def test_new_cases_may_have_codes_or_labels_under_names_in_any_case(model, tmp_path):
    save_model(project_of(model).fit(), tmp_path / "model.json")
    saved, names = load_model(tmp_path / "model.json"), dict(LABELS)
    truth = np.array(model[3], float).T @ expected(model)
    for spell in (names.get, int):
        lines = [f"{spell(q)},{spell(r)},{x}" for q, r, x in zip(Q, R, X, strict=True)]
        cases = read_cases(saved, partial(read_text, "\n".join(["Q,r,X", *lines]))).dataset
        np.testing.assert_allclose(predict(saved.model, cases).fit, truth)


def test_it_turns_to_numbers_and_back_through_a_saved_table():
    dataset = edits.reorder_levels(survey(), "q", ["Good", "Poor"])
    dataset = edits.rename_levels(dataset, "q", {"Poor": "Bad"})
    dataset = edits.describe_column(dataset, "q", "Health", "points")
    file = io.BytesIO()
    store.write_parquet(edits.change_kind(dataset, "q", Kind.NUMBER), file)
    reopened = store.read_parquet(file)
    assert reopened["q"].values.tolist() == Q.tolist()
    back = edits.change_kind(reopened, "q", Kind.CATEGORY)["q"]
    assert back.level_names() == ["Good", "Bad", "Fair"]
    assert back.values.tolist() == dataset["q"].values.tolist()
    assert (back.label, back.unit) == ("Health", "points")


def test_codes_follow_typing_and_merging():
    dataset = entry.set_cells(survey(), [0, 1], 0, [["9"], ["Good"]])
    assert dataset["q"].level_names() == ["Poor", "Fair", "Good", "Unused"]
    assert dataset["q"].as_numbers().values[:2].tolist() == [9, 5]
    merged = edits.rename_levels(survey(), "q", {"Poor": "Good"})["q"]
    assert merged.as_numbers().values.tolist() == np.where(Q == 1, 5, Q).tolist()
    assert not entry.set_cells(dataset, [0], 0, [["New"]])["q"].is_numeric
    numeric = edits.change_kind(dataset, "q", Kind.NUMBER)
    assert entry.set_cells(numeric, [0], 0, [["Fair"]])["q"].values[0] == 2


def test_a_label_that_looks_like_a_quantity_gives_its_code(tmp_path):
    ages = replace(numbers("q", Q), value_labels=((1, "5 years"), (2, "10 years"), (5, "Refused")))
    dataset = Dataset((ages, numbers("y", Y)))
    fit = Project(dataset, Source("survey"), ModelSpec(parse_formula("y ~ q"))).fit()
    assert "q counts 5 (Refused) as a number" in model_notices(fit)[0]
    cases = read_cases(saved_model(fit), partial(read_text, "q,id\n10 years,a\n1,b\nother,c\n"))
    np.testing.assert_array_equal(cases.dataset["q"].values, [2, 1, np.nan])
    assert cases.dataset["q"].text(2) == "other" and not cases.notes
