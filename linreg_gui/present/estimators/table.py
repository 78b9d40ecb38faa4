"""The presentation of each estimator."""

from linreg_gui.model.methods import Method
from linreg_gui.present.estimators.ar1 import AR1
from linreg_gui.present.estimators.descent import DESCENT
from linreg_gui.present.estimators.huber import HUBER
from linreg_gui.present.estimators.least_squares import LEAST_SQUARES
from linreg_gui.present.estimators.penalised import PENALISED
from linreg_gui.present.figure import Figure
from linreg_gui.stats.result import Fit

PRESENTATIONS = {
    Method.NORMAL: LEAST_SQUARES,
    Method.BATCH: DESCENT,
    Method.MINI_BATCH: DESCENT,
    Method.STOCHASTIC: DESCENT,
    Method.RIDGE: PENALISED,
    Method.LASSO: PENALISED,
    Method.ELASTIC_NET: PENALISED,
    Method.HUBER: HUBER,
    Method.AR1: AR1,
}


def remarks(fit: Fit) -> list[str]:
    """Say what the user must know about how the estimator fared."""
    return PRESENTATIONS[fit.spec.method].remarks(fit)


def method_figures(fit: Fit) -> list[Figure]:
    """Draw what the estimator did. It may be slow, so run it in a worker."""
    return PRESENTATIONS[fit.spec.method].figures(fit)
