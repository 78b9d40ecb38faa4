"""One record for each estimator. Its words, figures and scripts are in `present.estimators`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import NoneType

from linreg_gui.arrays import Floats
from linreg_gui.model.methods import CovarianceType, Method
from linreg_gui.model.spec import ModelSpec
from linreg_gui.solvers.descent.run import Run
from linreg_gui.solvers.robust.huber import Huber
from linreg_gui.solvers.robust.mm import MM
from linreg_gui.stats.estimators.ar1 import Autoregressive, ar1_refits, fit_ar1
from linreg_gui.stats.estimators.deming import Deming, deming_refits, fit_deming
from linreg_gui.stats.estimators.descent.estimate import fit_by_descent
from linreg_gui.stats.estimators.ols import fit_ols
from linreg_gui.stats.estimators.own_errors import OwnErrors
from linreg_gui.stats.estimators.penalised import Penalised, fit_penalised
from linreg_gui.stats.estimators.quantile import Quantile, fit_quantile, quantile_refits
from linreg_gui.stats.estimators.refits import ols_refits
from linreg_gui.stats.estimators.robust import fit_huber, fit_mm, huber_refits, mm_refits
from linreg_gui.stats.estimators.tuning import penalised_refits
from linreg_gui.stats.inference.covariance import Fault
from linreg_gui.stats.problem import Problem
from linreg_gui.stats.result import Fit
from linreg_gui.stats.selection.folds import Folds


@dataclass(frozen=True, kw_only=True)
class Estimator:
    name: str  # in a list, or as a heading
    phrase: str  # completes “The model was fitted by …”
    fit: Callable[[Problem], Fit]
    details: type  # of `Fit.details`
    refits: Callable[[Problem, Folds], Iterator[Floats]]  # centred coefficients, for each split
    options: tuple[str, ...]  # the fields of ModelSpec that are its own
    least_squares: bool  # whether it seeks that solution; a Fit says whether it was reached
    resists_outliers: bool
    covariances: tuple[CovarianceType, ...]  # the standard errors that it takes
    own_errors: OwnErrors | None = None  # those that it has, if it takes none
    absorbs: bool = False  # whether it takes absorbed effects

    def clusters_own_errors(self, spec: ModelSpec) -> bool:
        return self.own_errors is not None and self.own_errors.are_clustered(spec)

    @property
    def descends(self) -> bool:
        return "descent" in self.options

    @property
    def fits_quantile(self) -> bool:
        return "quantile" in self.options

    @property
    def penalised(self) -> bool:
        return "penalty" in self.options


def _descent(name: str, mode: str) -> Estimator:
    """Describe a descent, which is cross-validated as the least-squares fit that it approaches."""
    return Estimator(
        name=name,
        phrase=f"{mode} gradient descent on the squared error",
        fit=fit_by_descent,
        details=Run,
        refits=ols_refits,
        options=("descent",),
        least_squares=True,
        resists_outliers=False,
        covariances=tuple(CovarianceType),
    )


def _penalised(name: str, phrase: str, *options: str) -> Estimator:
    return Estimator(
        name=name,
        phrase=f"{phrase} on standardised columns",
        fit=fit_penalised,
        details=Penalised,
        refits=penalised_refits,
        options=("penalty", *options),
        least_squares=False,
        resists_outliers=False,
        covariances=(),
    )


_ANY_INDEPENDENT = (Fault.UNEQUAL_VARIANCE, Fault.NON_NORMALITY)
# In the order in which the window lists them.
ESTIMATORS = {
    Method.NORMAL: Estimator(
        name="Least squares (OLS, normal equation)",
        phrase="least squares",
        fit=fit_ols,
        details=NoneType,
        refits=ols_refits,
        absorbs=True,
        options=(),
        least_squares=True,
        resists_outliers=False,
        covariances=tuple(CovarianceType),
    ),
    Method.BATCH: _descent("Batch gradient descent", "batch"),
    Method.MINI_BATCH: _descent("Mini-batch descent", "mini-batch"),
    Method.STOCHASTIC: _descent("Stochastic descent", "stochastic"),
    Method.RIDGE: _penalised("Ridge", "ridge regression"),
    Method.LASSO: _penalised("Lasso", "the lasso"),
    Method.ELASTIC_NET: _penalised("Elastic net", "the elastic net", "l1_ratio"),
    Method.HUBER: Estimator(
        name="Huber (robust)",
        phrase="Huber's robust regression",
        fit=fit_huber,
        details=Huber,
        refits=huber_refits,
        options=(),
        least_squares=False,
        resists_outliers=True,
        covariances=(),
        own_errors=OwnErrors("Huber's", (Fault.NON_NORMALITY,)),
    ),
    Method.MM: Estimator(
        name="MM (very robust)",
        phrase="robust MM regression",
        fit=fit_mm,
        details=MM,
        refits=mm_refits,
        options=(),
        least_squares=False,
        resists_outliers=True,
        covariances=(),
        own_errors=OwnErrors("Sandwich", _ANY_INDEPENDENT),
    ),
    Method.QUANTILE: Estimator(
        name="Quantile regression",
        phrase="quantile regression",
        fit=fit_quantile,
        details=Quantile,
        refits=quantile_refits,
        options=("quantile",),
        least_squares=False,
        resists_outliers=True,
        covariances=(),
        own_errors=OwnErrors("Hendricks-Koenker", _ANY_INDEPENDENT, can_cluster=True),
    ),
    Method.DEMING: Estimator(
        name="Deming (two instruments)",
        phrase="Deming regression",
        fit=fit_deming,
        details=Deming,
        refits=deming_refits,
        options=("error_ratio",),
        least_squares=False,
        resists_outliers=False,
        covariances=(),
        own_errors=OwnErrors("Jackknife", _ANY_INDEPENDENT),
    ),
    Method.AR1: Estimator(
        name="AR(1) errors (Prais-Winsten)",
        phrase="the Prais-Winsten method for AR(1) errors",
        fit=fit_ar1,
        details=Autoregressive,
        refits=ar1_refits,
        options=("order",),
        least_squares=False,
        resists_outliers=False,
        covariances=(
            CovarianceType.CLASSICAL,
            CovarianceType.HC3,
            CovarianceType.HC2,
            CovarianceType.HC1,
            CovarianceType.HC0,
            CovarianceType.CLUSTER,
        ),
    ),
}
