"""Prediction, and saving and opening models and projects, against statsmodels and pandas.

Run as `python -m tests.benchmarks.bench_predict`. Both sides predict with both intervals; ours also
flags extrapolation. The peer of a project is the bare table as Parquet, with no checksum or fsync.
"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

from linreg_gui.data.dataset import dataset_of
from linreg_gui.model.formula_parser import parse_formula
from linreg_gui.model.spec import Errors, Method, ModelSpec
from linreg_gui.project.model_file import load_model, save_model
from linreg_gui.project.project import Project, Source
from linreg_gui.project.project_file import load_project, save_project
from linreg_gui.stats.saved_model import saved_model
from linreg_gui.stats.scoring import score
from tests.benchmarks.bench_methods import seconds


def table(rows, width, levels=5):
    random = np.random.default_rng(0)
    columns = {f"x{k}": random.normal(size=rows) for k in range(width)}
    columns["g"] = [f"g{code}" for code in random.permutation(rows) % levels]
    return {"y": columns["x0"] + random.normal(size=rows)} | columns


def project_of(columns, **options):
    spec = ModelSpec(parse_formula("y ~ .", columns), **options)
    return Project(dataset_of(columns), Source("generated"), spec)


def against_peers(rows, folder):
    columns, old = table(rows, 20), table(2000, 20)
    project, frame = project_of(columns), pd.DataFrame(columns)
    ours = saved_model(project_of(old).fit())
    theirs = smf.ols(project.spec.formula.text, pd.DataFrame(old)).fit()
    path, plain = folder / "work.linreg", folder / "table.parquet"
    jobs = {
        "Predict": (
            lambda: score(ours, project.dataset),
            lambda: theirs.get_prediction(frame).summary_frame(),
        ),
        "Save a project": (
            lambda: save_project(project, {}, path),
            lambda: frame.to_parquet(plain),
        ),
        "Open a project": (lambda: load_project(path), lambda: pd.read_parquet(plain)),
    }
    for name, pair in jobs.items():
        mine, peer = map(seconds, pair)
        print(f"| {name}, {rows:,} x 22 | {mine:.4f} | {peer:.4f} | {peer / mine:.1f} |")


def model_file(name, project, folder):
    fit, path = project.fit(), folder / "model.json"
    saving, opening = seconds(save_model, fit, path), seconds(load_model, path)
    print(f"| {name} | {path.stat().st_size / 1e6:.3f} | {saving:.3f} | {opening:.3f} |")


def main(folder):
    print("| Job | Linreg (s) | Peer (s) | Peer / Linreg |\n|---|---:|---:|---:|")
    for rows in (200, 1_000_000):
        against_peers(rows, folder)
    print("\n| Model | File (MB) | Save (s) | Open (s) |\n|---|---:|---:|---:|")
    model_file("1,000,000 rows, 21 predictors", project_of(table(1_000_000, 20)), folder)
    levels = table(50_000, 3, 2000)
    model_file("2,000 levels", project_of(levels), folder)
    model_file("2,000 levels, HC1", project_of(levels, errors=Errors.HC1), folder)
    wide = project_of(table(200, 12_000), method=Method.RIDGE, penalty=1.0)
    model_file("12,000 features, ridge", wide, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
