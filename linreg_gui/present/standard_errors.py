"""The presentation of each kind of standard error."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress

import numpy as np

from linreg_gui.model.methods import CovarianceType
from linreg_gui.model.spec import ModelSpec
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.inference.covariance import COVARIANCES
from linreg_gui.stats.inference.sandwich import clusters_of, lags_used
from linreg_gui.stats.result import Fit, Model
from linreg_gui.words import few

_MIN_CLUSTERS = 20
_MIN_DF = 4


@dataclass(frozen=True, kw_only=True)
class ErrorPresentation:
    setting: Callable[[Fit], str]  # follows “Clustered standard errors”, unless it is empty
    cautions: Callable[[Fit], list[str]]
    unit: Callable[[ModelSpec], str]  # whose residuals it judges the noise by: “row”
    template: str  # export/templates/errors/ has it as NAME.R.j2 and NAME.py.j2


def _row(spec: ModelSpec) -> str:
    return "row"


def _few_clusters(fit: Fit) -> list[str]:
    _, count = clusters_of(fit)
    if count >= _MIN_CLUSTERS:
        return []
    takes_cr2 = ESTIMATORS[fit.spec.method].covariances and not fit.spec.second_cluster
    better = " CR2 errors allow for that." if takes_cr2 else ""
    return [f"With only {count} groups, clustered errors tend to be too small.{better}"]


def _clustered_cautions(fit: Fit) -> list[str]:
    cautions = _few_clusters(fit)
    if fit.model.covariance is not None and fit.model.covariance.mended:
        cautions.append(
            "Clustering in two ways gave some combination of the estimates a negative variance, "
            "which was set to 0. Compare the errors with those of one way alone."
        )
    return cautions


def _few_dfs(fit: Fit) -> list[str]:
    found = coefficients(fit.model)
    if names := list(compress(found.names, found.df < _MIN_DF)):
        return [
            f"Few clusters inform {few(names)}: with under {_MIN_DF} degrees of freedom, even CR2 "
            "p-values are rough."
        ]
    return []


def _by_clusters(fit: Fit) -> str:
    return f"by {' and '.join(fit.spec.clusters)}"


def _cluster(spec: ModelSpec) -> str:
    return f"group of {' or '.join(spec.clusters)}"


_HC = ErrorPresentation(setting=lambda fit: "", cautions=lambda fit: [], unit=_row, template="hc")
ERROR_PRESENTATIONS = {
    CovarianceType.CLASSICAL: ErrorPresentation(
        setting=lambda fit: "", cautions=lambda fit: [], unit=_row, template="classical"
    ),
    CovarianceType.HC0: _HC,
    CovarianceType.HC1: _HC,
    CovarianceType.HC2: _HC,
    CovarianceType.HC3: _HC,
    CovarianceType.CLUSTER: ErrorPresentation(
        setting=_by_clusters, cautions=_clustered_cautions, unit=_cluster, template="cluster"
    ),
    CovarianceType.CR2: ErrorPresentation(
        setting=_by_clusters, cautions=_few_dfs, unit=_cluster, template="cr2"
    ),
    CovarianceType.HAC: ErrorPresentation(
        setting=lambda fit: f"with {lags_used(fit)} lags",
        cautions=lambda fit: [],
        unit=_row,
        template="hac",
    ),
    CovarianceType.BOOTSTRAP: ErrorPresentation(
        setting=lambda fit: f"with seed {fit.spec.seed}",
        cautions=lambda fit: [],
        unit=_row,
        template="bootstrap",
    ),
}


def errors_used(fit: Fit) -> str:
    """Name the fit's standard errors, as in “Newey-West standard errors with 4 lags”."""
    if ESTIMATORS[fit.spec.method].clusters_own_errors(fit.spec):
        return f"{errors_label(fit.spec)} standard errors {_by_clusters(fit)}"
    is_own = ESTIMATORS[fit.spec.method].own_errors is not None
    setting = "" if is_own else ERROR_PRESENTATIONS[fit.spec.errors].setting(fit)
    return f"{errors_label(fit.spec)} standard errors {setting}".rstrip()


def errors_label(spec: ModelSpec) -> str:
    """Name the kind of standard error: the estimator's own, if it has one, or else the chosen."""
    if ESTIMATORS[spec.method].clusters_own_errors(spec):
        return COVARIANCES[CovarianceType.CLUSTER].label
    return (ESTIMATORS[spec.method].own_errors or COVARIANCES[spec.errors]).label


def error_notices(fit: Fit) -> list[str]:
    """Say what the user must know about the fit's standard errors."""
    estimator, asked = ESTIMATORS[fit.spec.method], fit.spec.errors
    if estimator.own_errors and not estimator.own_errors.serve_for(fit.spec):
        return [
            f"A fit by {estimator.phrase} cannot have {COVARIANCES[asked].word} errors, and its "
            "own do not allow for as much, so none is shown. To see its own, choose classical."
        ]
    if fit.model.covariance is None or fit.model.perfect:
        return []
    kind = CovarianceType.CLUSTER if estimator.clusters_own_errors(fit.spec) else asked
    cautions = ERROR_PRESENTATIONS[kind].cautions(fit)
    return list(filter(None, [withheld_notice(fit.model), *cautions]))


def withheld_notice(model: Model) -> str:
    """Name the coefficients whose standard errors are withheld, and say why. Empty if none is."""
    if model.covariance is None or not model.covariance.withheld.any():
        return ""
    names = [model.design.names[column] for column in np.flatnonzero(model.covariance.withheld)]
    which = "each" if len(names) > 1 else "it"
    return (
        f"No standard error, test or interval is given for {few(names)}: "
        f"{which} {withheld_reason(model.spec)}."
    )


def withheld_reason(spec: ModelSpec) -> str:
    """Give the reason as a predicate: “rests on a single row, whose noise …”."""
    if ESTIMATORS[spec.method].own_errors:
        return "rests on rows too few or too alike for its noise to be measured"
    unit, word = ERROR_PRESENTATIONS[spec.errors].unit(spec), COVARIANCES[spec.errors].word
    return f"rests on a single {unit}, whose own noise {word} errors cannot measure"


def withheld_intervals(model: Model) -> str:
    """Say why some of a model's means or predictions have no interval. Empty if all have one."""
    if model.covariance is None or model.covariance.unseen is None:
        return ""
    return f"There is no interval for a value that {withheld_reason(model.spec)}."


def withheld_predictions(model: Model) -> str:
    """Say why some predictions have no interval, which absorbed levels can be the cause of."""
    if model.levels is None or model.levels.own is not None or model.covariance is None:
        return withheld_intervals(model)
    if model.spec.errors is CovarianceType.CLASSICAL:
        return "There are no intervals: the absorbed levels are too many to keep their covariances."
    return (
        "There are no intervals: a prediction rests on its own absorbed levels, whose noise "
        f"{COVARIANCES[model.spec.errors].word} errors cannot measure. Classical errors give them."
    )
