"""The kinds of standard error, and the covariance of least-squares estimates under each."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats
from linreg_gui.model.spec import CovarianceType
from linreg_gui.solvers.bordered import Bordered
from linreg_gui.solvers.factor import upper_root
from linreg_gui.stats.inference import sandwich, withheld
from linreg_gui.stats.inference.bootstrap import bootstrap_spread
from linreg_gui.stats.inference.cr2 import Corrected, cr2
from linreg_gui.stats.inference.satterthwaite import Satterthwaite
from linreg_gui.stats.result import Covariance, Fit
from linreg_gui.threads import in_background


class Fault(Enum):
    """A way in which a model's errors can break the classical assumptions."""

    UNEQUAL_VARIANCE = auto()
    NON_NORMALITY = auto()
    CLUSTERING = auto()
    SERIAL_CORRELATION = auto()


@dataclass(frozen=True, kw_only=True)
class CovarianceEstimator:
    """One kind of standard error. Its sentences and scripts are in `present.standard_errors`."""

    label: str  # in a list, or to open a sentence
    word: str  # before “errors”, within a sentence
    # In the basis in which the columns are orthonormal. A number is that multiple of the identity.
    meat: Callable[[Fit], Floats | float | Corrected | Bordered]
    df: Callable[[Fit], float]
    unseen: Callable[[Fit], Floats]  # in that basis, the directions whose noise the meat lacks
    needs: tuple[str, ...]  # the fields of ModelSpec that it reads
    answers: tuple[Fault, ...]  # those under which its intervals still hold


def _residual_df(fit: Fit) -> float:
    return fit.df_residual


def _heteroskedasticity_consistent(
    name: str, squares: Callable[[Fit], Floats]
) -> CovarianceEstimator:
    return CovarianceEstimator(
        label=f"Robust ({name})",
        word=name,
        meat=partial(sandwich.meat_of_rows, squares),
        unseen=withheld.decided_by_one_row,
        df=_residual_df,
        needs=(),
        answers=(Fault.UNEQUAL_VARIANCE,),
    )


# In the order in which the window lists them.
COVARIANCES = {
    CovarianceType.CLASSICAL: CovarianceEstimator(
        label="Classical",
        word="classical",
        meat=lambda fit: fit.model.sigma**2,
        unseen=withheld.no_directions,
        df=_residual_df,
        needs=(),
        answers=(),
    ),
    CovarianceType.HC3: _heteroskedasticity_consistent(
        "HC3", partial(sandwich.leverage_adjusted_squares, power=2)
    ),
    CovarianceType.HC2: _heteroskedasticity_consistent(
        "HC2", partial(sandwich.leverage_adjusted_squares, power=1)
    ),
    CovarianceType.HC1: _heteroskedasticity_consistent("HC1", sandwich.hc1_squares),
    CovarianceType.HC0: _heteroskedasticity_consistent("HC0", sandwich.squared_scores),
    CovarianceType.CLUSTER: CovarianceEstimator(
        label="Clustered",
        word="clustered",
        meat=sandwich.clustered_meat,
        unseen=withheld.decided_by_one_cluster,
        df=lambda fit: sandwich.clusters_of(fit)[1] - 1,
        needs=("cluster", "second_cluster"),
        answers=(Fault.UNEQUAL_VARIANCE, Fault.CLUSTERING),
    ),
    CovarianceType.CR2: CovarianceEstimator(
        label="Clustered (CR2)",
        word="CR2",
        meat=cr2,
        unseen=withheld.decided_by_one_cluster,
        df=_residual_df,
        needs=("cluster",),
        answers=(Fault.UNEQUAL_VARIANCE, Fault.CLUSTERING),
    ),
    CovarianceType.HAC: CovarianceEstimator(
        label="Newey-West",
        word="Newey-West",
        meat=sandwich.newey_west_meat,
        unseen=withheld.decided_by_one_row,
        df=_residual_df,
        needs=("lags", "order"),
        answers=(Fault.UNEQUAL_VARIANCE, Fault.SERIAL_CORRELATION),
    ),
    CovarianceType.BOOTSTRAP: CovarianceEstimator(
        label="Bootstrap",
        word="bootstrap",
        meat=bootstrap_spread,
        unseen=withheld.decided_by_one_row,
        df=_residual_df,
        needs=("seed",),
        answers=(Fault.UNEQUAL_VARIANCE, Fault.NON_NORMALITY),
    ),
}


def estimate_covariance(fit: Fit, errors: CovarianceType | None = None) -> Covariance:
    """Estimate a least-squares fit's covariance, of the spec's kind unless another is given."""
    kind, factor = COVARIANCES[errors or fit.spec.errors], fit.factor
    progress.report("Estimating standard errors")
    meat = kind.meat(fit)
    if isinstance(meat, float):
        sigma = np.sqrt(meat)
        lengths = np.linalg.norm(factor.original_root, axis=1)
        return Covariance(factor.root * sigma, lengths * sigma, kind.df(fit))
    if isinstance(meat, Bordered):
        return _withholding(fit, _of_dummies(fit, meat), kind.unseen(fit))
    meat, satterthwaite = meat if isinstance(meat, Corrected) else (meat, None)
    is_absorbed, sigma = fit.problem.absorbed is not None, fit.model.sigma
    if is_absorbed:  # the levels' mean is taken as known but for the noise of the rows
        meat[0] = meat[:, 0] = 0
        meat[0, 0] = sigma**2
    may_lack = not fit.model.perfect and (is_absorbed or _is_nearly_singular(meat, sigma))
    directions = kind.unseen(fit) if may_lack else withheld.no_directions(fit)
    is_mended = len(fit.spec.clusters) == 2 and _has_negative_eigenvalue(meat)
    root = _square_root(_without_negatives(fit, meat) if is_mended else meat)
    std_errors = np.linalg.norm(factor.original_root @ root, axis=1)
    found = Covariance(factor.root @ root, std_errors, kind.df(fit), mended=is_mended)
    found = _withholding(fit, found, directions)
    if is_absorbed:
        found.std_errors[0] = 0  # the intercept is not shown, so it is not among those withheld
    return found if satterthwaite is None else _with_own_dfs(fit, found, satterthwaite)


def _of_dummies(fit: Fit, meat: Bordered) -> Covariance:
    """Make the sandwich of a design that is mostly dummies, with no product of two whole sides."""
    bread, inverse = fit.factor.bordered, meat.inverse
    assert bread is not None
    root = bread.solved(meat.sparse)
    std_errors = np.sqrt(np.vecdot(root, root))
    std_errors[0] = np.linalg.norm(root[0] - fit.problem.matrix.shift @ root)
    found = Covariance(root, std_errors, fit.df_residual)
    if inverse is None:
        return found
    return replace(found, whiten=lambda b: inverse.sparse @ (bread.sparse @ (bread.sparse.T @ b)))


def _withholding(fit: Fit, found: Covariance, directions: Floats) -> Covariance:
    """Withhold the standard errors that depend on directions whose noise is unseen."""
    if not directions.size or fit.model.perfect:
        return found
    lacking = withheld.depends_on(fit.factor.original_root, directions)
    unseen = fit.factor.root @ directions * fit.model.sigma
    return replace(found, std_errors=np.where(lacking, np.nan, found.std_errors), unseen=unseen)


def _with_own_dfs(fit: Fit, found: Covariance, satterthwaite: Satterthwaite) -> Covariance:
    dfs = np.where(found.withheld, np.nan, satterthwaite.df(fit.factor.original_root))
    fewest = float(np.nanmin(dfs[fit.problem.absorbed is not None :], initial=found.df))
    return replace(found, df=fewest, own_dfs=dfs, satterthwaite=satterthwaite)


def _has_negative_eigenvalue(meat: Floats) -> bool:
    values = in_background(np.linalg.eigvalsh, meat)
    return bool(values[0] < -1e-10 * np.abs(values).max())


def _without_negatives(fit: Fit, meat: Floats) -> Floats:
    """Set the negative eigenvalues of the estimates' covariance to 0, as fixest does."""
    shown = slice(fit.problem.absorbed is not None, None)
    bread = fit.factor.original_root[fit.factor.kept][shown, shown]
    values, vectors = in_background(np.linalg.eigh, bread @ meat[shown, shown] @ bread.T)
    root, mended = np.linalg.solve(bread, vectors * np.sqrt(values.clip(0))), meat.copy()
    mended[shown, shown] = root @ root.T
    return mended


def _is_nearly_singular(meat: Floats, sigma: float) -> bool:
    """Whether some direction has next to no noise. If none has, there is none to search for."""
    floor = 1e-6 * max(sigma**2, np.diag(meat).max())
    try:
        upper_root(meat - floor * np.eye(len(meat)))
    except np.linalg.LinAlgError:
        return True
    return False


def _square_root(meat: Floats) -> Floats:
    """Factor the meat by Cholesky, or by the slower eigenvalues if it may be singular."""
    with suppress(np.linalg.LinAlgError):
        root = upper_root(meat).T
        if np.diag(root).min() ** 2 > 1e-8 * np.diag(meat).max():
            return root
    values, vectors = in_background(np.linalg.eigh, meat)
    return np.asarray(vectors * np.sqrt(np.where(values > 1e-15 * values[-1], values, 0)))
