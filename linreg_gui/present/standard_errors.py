"""The presentation of each kind of standard error."""

from collections.abc import Callable
from dataclasses import dataclass

from linreg_gui.model.methods import CovarianceType
from linreg_gui.stats.inference.covariance import COVARIANCES
from linreg_gui.stats.inference.sandwich import clusters_of, lags_used
from linreg_gui.stats.result import Fit

_MIN_CLUSTERS = 20


@dataclass(frozen=True, kw_only=True)
class ErrorPresentation:
    setting: Callable[[Fit], str]  # follows “Clustered standard errors”, unless it is empty
    cautions: Callable[[Fit], list[str]]
    template: str  # export/templates/errors/ has it as NAME.R.j2 and NAME.py.j2


def _few_clusters(fit: Fit) -> list[str]:
    _, count = clusters_of(fit)
    if count >= _MIN_CLUSTERS:
        return []
    return [f"With only {count} groups, clustered errors tend to be too small."]


_HC = ErrorPresentation(setting=lambda fit: "", cautions=lambda fit: [], template="hc")
ERROR_PRESENTATIONS = {
    CovarianceType.CLASSICAL: ErrorPresentation(
        setting=lambda fit: "", cautions=lambda fit: [], template="classical"
    ),
    CovarianceType.HC0: _HC,
    CovarianceType.HC1: _HC,
    CovarianceType.HC2: _HC,
    CovarianceType.HC3: _HC,
    CovarianceType.CLUSTER: ErrorPresentation(
        setting=lambda fit: f"by {fit.spec.cluster}", cautions=_few_clusters, template="cluster"
    ),
    CovarianceType.HAC: ErrorPresentation(
        setting=lambda fit: f"with {lags_used(fit)} lags", cautions=lambda fit: [], template="hac"
    ),
    CovarianceType.BOOTSTRAP: ErrorPresentation(
        setting=lambda fit: f"with seed {fit.spec.seed}",
        cautions=lambda fit: [],
        template="bootstrap",
    ),
}


def errors_used(fit: Fit) -> str:
    """Name the fit's standard errors, as in “Newey-West standard errors with 4 lags”."""
    kind = fit.spec.errors
    setting = ERROR_PRESENTATIONS[kind].setting(fit)
    return f"{COVARIANCES[kind].label} standard errors {setting}".rstrip()


def error_notices(fit: Fit) -> list[str]:
    """Say what the user must know about the fit's standard errors."""
    if fit.model.covariance is None or fit.model.perfect:
        return []
    return ERROR_PRESENTATIONS[fit.spec.errors].cautions(fit)
