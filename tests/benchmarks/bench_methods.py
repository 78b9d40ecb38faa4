"""Penalised and robust fits and cross-validation, against scikit-learn and statsmodels.

Run as `python -m tests.benchmarks.bench_methods [WORD ...]`, to time the lines with those words.
Each side starts from columns in memory, standardises them, and tries 80 penalties on 10 folds,
except that RidgeCV leaves out one row at a time, which is its fastest way.
"""

import sys
import warnings

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import ElasticNetCV, LassoCV, LinearRegression, RidgeCV
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from linreg_gui.data.dataset import dataset_of
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import Method, ModelSpec
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.fit import fit
from linreg_gui.stats.preparation import prepare
from linreg_gui.stats.selection.validation import cross_validate
from tests.benchmarks.measuring import compared, heading, seconds

SIZES = [(200, 10), (1_000_000, 20), (100_000, 200), (200, 5_000)]
PEERS = {
    Method.RIDGE: ("RidgeCV", lambda x, y: RidgeCV(np.geomspace(1e-3, 1e6, 80)).fit(scale(x), y)),
    Method.LASSO: ("LassoCV", lambda x, y: LassoCV(alphas=80, cv=10).fit(scale(x), y)),
    Method.ELASTIC_NET: (
        "ElasticNetCV",
        lambda x, y: ElasticNetCV(alphas=80, cv=10).fit(scale(x), y),
    ),
    Method.HUBER: ("RLM", lambda x, y: sm.RLM(y, sm.add_constant(x)).fit()),
    Method.NORMAL: (
        "cross_val_predict",
        lambda x, y: cross_val_predict(LinearRegression(), x, y, cv=10),
    ),
}


def ridge_on_folds(x, y):
    return RidgeCV(np.geomspace(1e-3, 1e6, 80), cv=10).fit(scale(x), y)


def table(rows, width):
    """Correlated columns, of which up to ten matter, and errors with heavy tails."""
    random = np.random.default_rng(0)
    columns = random.normal(size=(width, rows)) + 0.5 * random.normal(size=rows)
    y = np.linspace(1, -1, 10) @ columns[:10] + random.standard_t(4, rows)
    return columns.T, y, dataset_of({"y": y} | {f"x{k}": x for k, x in enumerate(columns)})


def ours(dataset, spec):
    if spec.method is Method.NORMAL:
        return cross_validate(prepare(dataset, spec))
    return fit(dataset, spec)


def main(words):
    warnings.simplefilter("ignore")
    heading("Job", "Linreg", "Peer", "Its time", "Ratio")
    for rows, width in SIZES:
        x, y, dataset = table(rows, width)
        formula = parse_formula("y ~ .", dataset.names)
        for method, (name, peer) in PEERS.items():
            job = f"{'10-fold error' if method is Method.NORMAL else method}, {rows:,} × {width:,}"
            if all(word in job for word in words) and (
                width < rows or ESTIMATORS[method].penalised
            ):
                with threadpool_limits(1):  # as the program runs
                    mine = seconds(ours, dataset, ModelSpec(formula, method))
                compared(job, mine, name, seconds(peer, x, y))
                if method is Method.RIDGE and width > rows:
                    compared(job, mine, "RidgeCV on 10 folds", seconds(ridge_on_folds, x, y))


if __name__ == "__main__":
    main(sys.argv[1:])
