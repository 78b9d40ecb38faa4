"""Prediction, and saving and opening models and projects, against statsmodels and pandas.

Run as `python -m tests.benchmarks.bench_predict`. Both sides predict with both intervals; ours also
flags extrapolation. The peer of a project is the bare table as Parquet, with no checksum or fsync.
"""

import tempfile
from pathlib import Path

import pandas as pd
import statsmodels.formula.api as smf
from threadpoolctl import threadpool_limits

from linreg_gui.model.spec import CovarianceType, Method
from linreg_gui.project.files.model_file import load_model, save_model
from linreg_gui.project.files.project_file import load_project, save_project
from linreg_gui.stats.prediction.saved_model import saved_model
from linreg_gui.stats.prediction.scoring import score
from tests.benchmarks.measuring import compared, duration, heading, line, seconds
from tests.benchmarks.tables import standard
from tests.ui import driving


def project_of(columns, **options):
    return driving.project_of(columns, "y ~ .", **options)


def against_peers(rows, folder):
    columns, old = standard(rows), standard(2000)
    project, frame = project_of(columns), pd.DataFrame(columns)
    ours = saved_model(project_of(old).fit())
    theirs = smf.ols(project.spec.formula.text, pd.DataFrame(old)).fit()
    path, plain = folder / "work.linreg", folder / "table.parquet"
    jobs = {
        ("Predict", "statsmodels"): (
            lambda: score(ours, project.dataset),
            lambda: theirs.get_prediction(frame).summary_frame(),
        ),
        ("Save a project", "pandas"): (
            lambda: save_project(project, {}, path),
            lambda: frame.to_parquet(plain),
        ),
        ("Open a project", "pandas"): (lambda: load_project(path), lambda: pd.read_parquet(plain)),
    }
    for (name, peer), (mine, other) in jobs.items():
        with threadpool_limits(1):
            taken = seconds(mine)
        compared(f"{name}, {rows:,} × 22", taken, peer, seconds(other))


@threadpool_limits.wrap(limits=1)
def model_file(name, project, folder):
    fit, path = project.fit(), folder / "model.json"
    saving, opening = seconds(save_model, fit, path), seconds(load_model, path)
    line(name, f"{path.stat().st_size / 1e6:.3f} MB", duration(saving), duration(opening))


def main(folder):
    heading("Job", "Linreg", "Peer", "Its time", "Ratio")
    for rows in (200, 1_000_000):
        against_peers(rows, folder)
    print()
    heading("Model", "File", "Save", "Open")
    model_file("1,000,000 rows, 21 predictors", project_of(standard(1_000_000)), folder)
    levels = standard(50_000, 3, 2000)
    model_file("2,000 levels", project_of(levels), folder)
    model_file("2,000 levels, HC1", project_of(levels, errors=CovarianceType.HC1), folder)
    wide = project_of(standard(200, 12_000), method=Method.RIDGE, penalty=1.0)
    model_file("12,000 features, ridge", wide, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
