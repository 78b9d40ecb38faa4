"""Each job on a table, and on one ten times as long: the time should grow about tenfold."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from linreg_gui.advice.review import review
from linreg_gui.data.read.reader import read_table
from linreg_gui.data.write.writer import write_table
from linreg_gui.model.spec import CovarianceType, Method
from linreg_gui.project.choosing import suggest
from linreg_gui.project.files.project_file import load_project, save_project
from linreg_gui.stats.inference.covariance import COVARIANCES
from linreg_gui.stats.prediction.saved_model import saved_model
from linreg_gui.stats.prediction.scoring import score
from linreg_gui.stats.selection.candidates import Among
from linreg_gui.stats.selection.stepwise import Criterion, Direction
from linreg_gui.stats.selection.validation import cross_validate
from tests.benchmarks.measuring import duration, heading, line, seconds
from tests.benchmarks.tables import near_collinear, standard, text_heavy, with_gaps
from tests.ui.driving import project_of

SHORT = 100_000


def reviewed(project):
    return review(project.fit())


def with_options(project, **options):
    return replace(project, spec=project.spec.replace(**options))


def reading(columns, path):
    write_table(project_of(columns, "y ~ 1").dataset, path)
    return partial(read_table, path)


def jobs(rows, folder):
    sites = np.random.default_rng(1).integers(rows // 200, size=rows)
    project = project_of(standard(rows) | {"site": sites}, "y ~ . - site")
    yield "Read a CSV file", reading(standard(rows), folder / "table.csv")
    yield "Read free text", reading(text_heavy(rows), folder / "text.csv")
    yield "Fit and verdicts", partial(reviewed, project)
    for name, columns in {
        "with gaps": with_gaps(rows),
        "near-collinear": near_collinear(rows),
        "2,000 levels": standard(rows, 20, 2000),
    }.items():
        yield f"The same, {name}", partial(reviewed, project_of(columns, "y ~ ."))
    for errors in (
        CovarianceType.HC3,
        CovarianceType.CLUSTER,
        CovarianceType.HAC,
        CovarianceType.BOOTSTRAP,
    ):
        yield (
            f"Fit, {COVARIANCES[errors].word} errors",
            with_options(project, errors=errors, cluster="site").fit,
        )
    for method in (Method.LASSO, Method.HUBER):
        yield f"Fit, {method}", with_options(project, method=method).fit
    yield "Select terms", partial(suggest, project, Direction.FORWARD, Criterion.BIC, Among.MODEL)
    fit, path = (
        project.fit(),
        folder / "work.linreg",
    )  # no sooner, or the others would borrow from it
    yield "Cross-validate", partial(cross_validate, fit.problem)
    yield "Predict", partial(score, saved_model(fit), project.dataset)
    yield "Save a project", partial(save_project, project, {}, path)
    yield "Open it", partial(load_project, path)
    yield "Save as CSV", partial(write_table, project.dataset, folder / "table.csv")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        short, long = (
            {name: seconds(work) for name, work in jobs(rows, Path(scratch))}
            for rows in (SHORT, 10 * SHORT)
        )
    heading("Job", "100,000 rows", "1M rows", "Growth")
    for name, taken in short.items():
        line(name, duration(taken), duration(long[name]), f"{long[name] / taken:.1f}x")
