"""The search for a sound model, and its twins in the command and in Python."""

import json

import numpy as np
import pandas as pd

import linreg_gui
from linreg_gui.advice.mend.claims import claims
from linreg_gui.advice.mend.search import mend
from linreg_gui.cli.main import main
from tests.advice.null_designs import two_series
from tests.advice.simulation import FORMULA, fitted, table
from tests.advice.test_dependence import three_kinds


def test_a_sound_model_is_left_alone():
    result = fitted(table(0, 100), FORMULA)
    found = mend(result)
    assert (found.spec, found.steps, found.remaining) == (result.spec, (), ())


def test_two_faults_are_mended_with_every_row_kept():
    random, t = np.random.default_rng(0), np.arange(96.0)
    y = np.exp(t / 30 + 0.3 * (t % 4 == 1) + 0.05 * random.normal(size=96))
    found = mend(fitted({"y": y, "t": t}, "y ~ t", order="t"))
    assert found.spec.formula.text == "log(y) ~ t + factor(t %% 4)"
    assert len(found.steps) == 2 and not found.remaining


def test_it_says_when_no_remedy_helps():
    x = np.append(np.full(11, 8.0), 19)
    found = mend(fitted({"x": x, "y": x + np.random.default_rng(0).normal(size=12)}, "y ~ x"))
    assert not found.steps and [each.check for each in found.remaining] == ["influence"]


def test_it_does_not_guess_the_time_order():
    result = two_series(3, order=None)
    asked = mend(result)
    assert not asked.steps and asked.remaining
    assert mend(result, asked.question.remedies[0]).labels[1:] == ["Model the changes"]


def test_a_claim_keeps_its_direction_across_a_reciprocal():
    columns = three_kinds(0)
    plain, turned = (claims(fitted(columns, text))["x"] for text in ("y ~ x", "I(1/y) ~ x"))
    assert turned.estimate < 0 < plain.estimate and turned.direction == plain.direction == 1


def test_the_command_and_python_give_the_mended_fit_and_record_its_steps(tmp_path, capsys):
    frame, data, report = pd.DataFrame(three_kinds(8)), tmp_path / "t.csv", tmp_path / "r.html"
    frame.to_csv(data, index=False)
    main(["fit", str(data), "--formula", "y ~ x", "--mend", "--json", "--report", str(report)])
    printed = json.loads(capsys.readouterr().out)
    design = np.column_stack([frame.x, pd.get_dummies(frame.kind)])
    slope = np.linalg.lstsq(design, frame.y)[0][0]
    assert (printed["mended"], printed["n"]) == (["Add kind"], 150)
    assert np.isclose(printed["coefficients"]["x"]["estimate"], slope)
    assert printed["mend"]["sound"] and printed["mend"]["conclusions"]["x"] == "Reverses"
    assert "Add kind (Mend it for me)" in report.read_text(encoding="utf-8")
    model = linreg_gui.fit(frame, "y ~ x").mend()
    assert (model.formula, model.mended) == ("y ~ x + kind", ["Add kind"])
