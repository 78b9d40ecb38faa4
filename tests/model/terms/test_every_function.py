"""Every function goes through a fit, a saved model, both scripts and a spreadsheet's formula."""

import runpy
import shutil
import subprocess

import numpy as np
import pytest

from linreg_gui.data.dataset import Dataset
from linreg_gui.export.scripts.save import save_script
from linreg_gui.model.formula.expression import walk
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.terms.functions import FUNCTIONS
from linreg_gui.model.terms.inverse import invert
from linreg_gui.project.files.model_file import load_model, save_model
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.prediction.predict import in_original_units, predict
from tests.export.analyses import needs_office, project_of, table
from tests.export.test_spreadsheet import ROWS, in_office

# A function with an inverse stands on the left of one of these too.
MODELS = [
    "I(2 * (1 - y) + 3) ~ I(x + z) + I(x * z) + I(x / (w + 1)) + I(k %% 3) + I(-x^2)",
    "I(y^(1/3)) ~ log(x) + log(w, 3) + log2(z) + abs(z - 3) + sign(z - 3)",
    "I((y - 20)^3 / 1000) ~ log10(x) + log1p(w) + sqrt(x) + exp(-x) + expm1(w)",
    "I(y^-0.5) ~ sin(x) + cos(x) + floor(z) + ceiling(w) + round(x) + round(z, 1)",
    "log(y, 1 + 2) ~ pmin(x, 4) + pmax(z, w) + year(day) + month(day) + weekday(day) + row()",
    "log(log2(y + 1)) ~ I((x - mean(x))^2 / sd(x)) + I(x > median(x)) + I((w - min(w)) / max(w))",
    "scale(sqrt(y)) ~ center(x) * scale(z) + pmin(w, quantile(w, 0.8))",
    'log10(1/y) ~ I(x > 4 & !(w <= 2) | g == "low") + I(k != 6) + I(x >= 7) + I(w < 1)',
    "log1p(expm1(y / 90)) ~ I(k %in% c(4, 7)) + is.na(log(z)) + ifelse(x > 2, w, NA)",
    'exp(-y / 90) ~ factor(k) + relevel(g, "mid") * poly(x, 3) + ifelse(is.na(z), 0, z)',
    "I(1.01^y) ~ rowmean(x, 6 - z, w) + rowsum(z, w) + bands(x, 2.5, 5, 10) * w",
    "y ~ rowsum(x, z, w, least = 2) + rowmean(z, w^2, least = 1) + bands(w, -1, 1)",
    "y ~ ns(x, 4) * g + ns(log(z), 2) + ns(k, 5) + ns(day, 1)",
    "y ~ ns(center(x), 2) * ns(w, 2) - 1",
    "y ~ lag(y) + diff(log(x), 2) * lag(g) + scale(lag(diff(z))) + lag(center(w), 3)",
    "y ~ months(day) + weekdays(day) + hours(day) + quarters(2000 + x)",
    "y ~ date(2000 + floor(w), floor(x))",
]


@pytest.fixture(scope="module")
def analyses():
    projects = [project_of(text, {"order": "day"}) for text in MODELS]
    return [(project, project.fit()) for project in projects]


def inputs(fit):
    return Dataset(tuple(map(fit.problem.input, fit.model.design.kinds)))


def every_model(test):
    return pytest.mark.parametrize("place", range(len(MODELS)))(test)


def functions_of(expressions):
    return {getattr(node, "function", None) for expr in expressions for node in walk(expr)}


def test_the_models_use_every_function_and_every_inverse(analyses):
    parts = [part.variable for _, fit in analyses for row in fit.model.design.parts for part in row]
    formulas = [parse_formula(text) for text in MODELS]
    right = functions_of([*parts, *(v for each in formulas for v in each.variables)])
    assert set(FUNCTIONS) - right == {"I"}  # which the parser takes off
    invertible = {name for name, record in FUNCTIONS.items() if record.inverse}
    assert invertible <= functions_of(each.response for each in formulas)


@every_model
def test_the_response_is_turned_back(place, analyses):
    problem = analyses[place][1].problem
    found = invert(problem.spec.formula.response, problem.y, problem.design.learned)
    np.testing.assert_allclose(found, problem.used(problem.dataset["y"].values), rtol=1e-9)


@every_model
def test_a_saved_model_predicts_a_few_rows_as_the_fit_did(place, analyses, tmp_path):
    fit = analyses[place][1]
    save_model(fit, tmp_path / "model.json")
    few = Dataset(tuple(column.at(np.arange(ROWS)) for column in inputs(fit).columns))
    found = predict(load_model(tmp_path / "model.json").model, few).fit
    used = fit.problem.sample.rows[fit.problem.sample.rows < ROWS]
    assert np.flatnonzero(np.isfinite(found)).tolist() == used.tolist()
    np.testing.assert_allclose(found[used], fit.fitted[: len(used)], rtol=1e-10)


@every_model
def test_python_repeats_it(place, analyses, tmp_path):
    project, fit = analyses[place]
    save_script(project, fit, tmp_path / "again.py")
    with np.errstate():
        results = runpy.run_path(str(tmp_path / "again.py"))["results"].to_numpy()
    np.testing.assert_allclose(results[:, 0], coefficients(fit.model).estimate, rtol=1e-6)


@pytest.mark.skipif(shutil.which("Rscript") is None, reason="R is not installed")
def test_r_repeats_them(analyses, tmp_path):
    for place, (project, fit) in enumerate(analyses):
        save_script(project, fit, tmp_path / f"{place}.R")
    run = """for (file in list.files(commandArgs(TRUE), "[.]R$", full.names = TRUE)) {
        scope <- new.env(); source(file, scope)
        write(format(scope$results[, 1], digits = 15), paste0(file, ".out"))
    }"""
    done = subprocess.run(["Rscript", "-e", run, tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for place, (_, fit) in enumerate(analyses):
        found, ours = np.loadtxt(tmp_path / f"{place}.R.out"), coefficients(fit.model).estimate
        np.testing.assert_allclose(found, ours, rtol=1e-6, err_msg=MODELS[place])


@needs_office
def test_a_spreadsheet_predicts_as_they_do(analyses, tmp_path):
    dataset, fits = table(), [fit for _, fit in analyses if not fit.spec.lagged]
    lines = in_office(fits, tmp_path)
    for place, fit in enumerate(fits):
        found = [line[place] for line in lines]
        theirs = [np.nan if isinstance(value, str) else value for value in found]
        ours = predict(fit.model, dataset)
        ours = (in_original_units(fit.model, ours) or ours).fit[:ROWS]
        np.testing.assert_allclose(theirs, ours, rtol=1e-9, err_msg=MODELS[place])
