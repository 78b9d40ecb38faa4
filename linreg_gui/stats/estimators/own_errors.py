"""What the estimators that have standard errors of their own share."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.model.spec import ModelSpec
from linreg_gui.stats.inference.covariance import COVARIANCES, Fault
from linreg_gui.stats.inference.withheld import depends_on
from linreg_gui.stats.result import Covariance, Details, Fit


@dataclass(frozen=True)
class OwnErrors:
    """The one kind of standard error that an estimator has, in place of a choice of them."""

    label: str  # before “standard errors”, to open a sentence
    answers: tuple[Fault, ...]  # those under which its intervals still hold
    can_cluster: bool = False  # by one column

    def serve_for(self, spec: ModelSpec) -> bool:
        """Whether they allow for all that the chosen kind would have."""
        answers = set(COVARIANCES[spec.errors].answers)
        return answers <= set(self.answers) or self.are_clustered(spec)

    def are_clustered(self, spec: ModelSpec) -> bool:
        return self.can_cluster and asks_for_clusters(spec)


def asks_for_clusters(spec: ModelSpec) -> bool:
    """Whether the chosen errors are clustered, of any kind, and by one column."""
    return Fault.CLUSTERING in COVARIANCES[spec.errors].answers and len(spec.clusters) == 1


def refitted(
    start: Fit, centred: Floats, sigma: float, errors: Covariance | None, details: Details
) -> Fit:
    """Put another estimator's results in place of those of least squares."""
    problem = start.problem
    estimates = start.model.estimates
    if centred is not start.model.centred:
        estimates = problem.matrix.to_original(centred)
    model = replace(
        start.model, estimates=estimates, centred=centred, sigma=sigma, covariance=errors
    )
    rss = problem.sum_of_squares(problem.y - problem.matrix.times(centred))
    return Fit(problem, model, rss, problem.tss - rss, start.rank, details=details)


def split_directions(cross: Floats) -> tuple[Floats, Floats]:
    """Find the directions that some rows' cross-products decide, and those that they leave open."""
    values, directions = np.linalg.eigh(cross)
    is_decided = values > 1e-11 * values[-1]
    return directions[:, is_decided], directions[:, ~is_decided]


def covariance_in(
    start: Fit, basis: Floats, covariance: Floats, unseen: Floats, sigma: float
) -> Covariance:
    """Take a covariance from a basis in which the columns are about orthonormal.

    A coefficient that depends on the `unseen` directions has its standard error withheld.
    """
    values, vectors = np.linalg.eigh(covariance)
    root, original = vectors * np.sqrt(values.clip(0)), start.problem.matrix.to_original(basis)
    std_errors = np.linalg.norm(original @ root, axis=1)
    std_errors[depends_on(original, unseen)] = np.nan
    lacking = basis @ unseen * sigma if unseen.size else None
    return Covariance(basis @ root, std_errors, start.df_residual, lacking)
