"""The presentation of each estimator."""

from linreg_gui.model.methods import Method
from linreg_gui.present.estimators.ar1 import AR1
from linreg_gui.present.estimators.deming import DEMING
from linreg_gui.present.estimators.descent import DESCENT
from linreg_gui.present.estimators.least_squares import LEAST_SQUARES
from linreg_gui.present.estimators.penalised import PENALISED
from linreg_gui.present.estimators.presentation import Deferred, Measure
from linreg_gui.present.estimators.quantile import QUANTILE
from linreg_gui.present.estimators.robust import HUBER, MM_FIT
from linreg_gui.present.figure import Figure
from linreg_gui.stats.inference.measures import measures
from linreg_gui.stats.result import Fit

_MAX_FIGURES = 12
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
    Method.MM: MM_FIT,
    Method.QUANTILE: QUANTILE,
    Method.DEMING: DEMING,
}


def remarks(fit: Fit) -> list[str]:
    """Say what the user must know about how the estimator fared."""
    return PRESENTATIONS[fit.spec.method].remarks(fit)


def method_figures(fit: Fit) -> list[Figure]:
    """Draw what the estimator did. It may be slow, so run it in a worker."""
    figures = PRESENTATIONS[fit.spec.method].figures(fit)[:_MAX_FIGURES]
    return list(map(drawn, figures))


def drawn(figure: Figure | Deferred) -> Figure:
    return figure if isinstance(figure, Figure) else figure.draw()


def own_r_squared(fit: Fit) -> Measure | None:
    """Give what stands in place of R², for an estimator that does not minimise squares."""
    measure = PRESENTATIONS[fit.spec.method].r_squared
    return None if measure is None else measure(fit)


def r_squared_of(fit: Fit) -> Measure:
    """Give the estimator's own measure of fit, or else R²."""
    name = "R²" if fit.spec.formula.intercept else "R² about 0"
    return own_r_squared(fit) or Measure(name, measures(fit).r_squared, "The share explained")
