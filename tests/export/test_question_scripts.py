"""Both scripts print the answers to the kept questions, and they are Linreg's own."""

import re
import runpy
import shutil
import subprocess
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from linreg_gui.data.dataset import dataset_of
from linreg_gui.export.scripts.save import save_script
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import CovarianceType, ModelSpec
from linreg_gui.present.effects.pages import page_of
from linreg_gui.project.project import Project, Source
from linreg_gui.stats.questions.ask import Reply, SlopeCurve
from linreg_gui.stats.questions.question import (
    Adjustment,
    At,
    Best,
    Bound,
    Goal,
    Hypothesis,
    Importance,
    Means,
    Pairs,
    Reach,
    Regions,
    Slope,
)

QUESTIONS = (
    Means("g", (At("x"),)),
    Pairs("g"),
    Pairs("g", (At("x", ("2", "5")),), Adjustment.HOLM),
    Slope("x", (At("g"),)),
    Slope("z"),
    Regions("x", "u"),
    Hypothesis("x = 2*u, u = 0.1"),
    Importance(3),
    Best(Goal.MAX),
    Reach(21, "u", Bound.LOWER, (At("g", ("b's",)),), own_units=True),
)
MODELS = [
    ("y ~ x * g + x * u + log(z)", {}),
    ("log(y) ~ x * g + x * u + ns(z, 3)", {"errors": CovarianceType.HC3, "weights": "z"}),
    ("y ~ x * g + x * u + poly(z, 2)", {"errors": CovarianceType.CLUSTER, "cluster": "firm"}),
    ("y ~ x * g + x * u + log(z) | firm", {"weights": "z"}),
]


def columns(rows=120):
    random = np.random.default_rng(3)
    x, z, u = random.uniform(1, 6, rows), random.uniform(1, 9, rows), random.normal(size=rows)
    g = random.integers(3, size=rows)
    return {
        "y": 20 + x * u + 0.2 * x * g + np.log(z) + random.normal(size=rows),
        "x": x,
        "z": z,
        "u": u,
        "g": [["a", "b's", 'c "d"'][at] for at in g],
        "firm": [f"f{at % 15}" for at in range(rows)],
    }


@cache
def analysis(place):
    formula, options = MODELS[place]
    spec = ModelSpec(parse_formula(formula), **options)
    project = replace(Project(dataset_of(columns()), Source("table"), spec), questions=QUESTIONS)
    return project, project.fit()


def our_numbers(fit, question):
    found = page_of(fit, question).found
    if isinstance(found, SlopeCurve):
        return found.bounds
    if isinstance(question, Best):
        return np.append(found.scored.prediction.fit, found.scored.prediction.ci_low)
    if isinstance(question, Reach):
        return found.first
    if not isinstance(found, Reply):
        return found.shares[: len(fit.spec.formula.terms)]
    lines = found.answers
    joint = [found.joint.f] if found.joint else []
    p = lines.p[lines.p > 1e-4]
    return np.concatenate([lines.estimate, lines.std_error, lines.low, lines.high, p, joint])


def missing_from(output, numbers):
    printed = np.array(re.findall(r"-?\d+\.\d+(?:e[-+]\d+)?", output), float)
    return [x for x in numbers if not np.isclose(printed, x, rtol=2e-5, atol=0).any()]


def assert_answers(output, place):
    for question in QUESTIONS:
        if isinstance(question, Best) and analysis(place)[1].spec.formula.absorbed:
            continue
        numbers = our_numbers(analysis(place)[1], question)
        assert len(numbers)
        assert not missing_from(output, numbers), question


@pytest.mark.parametrize("place", range(len(MODELS)))
def test_python_gives_the_same_answers(place, tmp_path, capsys):
    save_script(*analysis(place), tmp_path / "script.py")
    runpy.run_path(str(tmp_path / "script.py"))
    assert_answers(capsys.readouterr().out, place)


@pytest.mark.skipif(shutil.which("Rscript") is None, reason="R is not installed")
@pytest.mark.parametrize("place", [0, 1, 3])
def test_r_gives_the_same_answers(place, tmp_path):
    save_script(*analysis(place), script := tmp_path / "script.R")
    done = subprocess.run(["Rscript", script], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert_answers(done.stdout, place)
