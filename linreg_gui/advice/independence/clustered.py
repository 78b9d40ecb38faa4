"""What clustered errors do to the intervals that people read."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import Evidence, Remedy
from linreg_gui.advice.independence.verdict import (
    SE_RATIO_TOLERANCE,
    first_lost,
    with_covariance_type,
)
from linreg_gui.advice.rivals.conclusions import Shift, shifts, watched_columns, with_errors
from linreg_gui.arrays import Floats, Ints
from linreg_gui.model.formula.formula import term_columns
from linreg_gui.model.spec import CovarianceType
from linreg_gui.scratch import arrays as scratch
from linreg_gui.stats.inference.cr2 import best_clustered
from linreg_gui.stats.inference.distributions import chi2_p_value, t_criticals
from linreg_gui.stats.result import Covariance

_MIN_DF = 4  # with fewer, a clustered error says too little of the true one


@dataclass(frozen=True, eq=False)
class Clustered:
    errors: CovarianceType
    remedy: Remedy
    evidence: Evidence | None  # their largest ratio to the classical errors
    interval_ratio: float  # the most that they widen one of the present intervals
    widest: int  # the design's column at which they do
    lost: Shift | None  # a conclusion that falls with them
    withheld: int | None  # a column whose estimate rests on one cluster


def clustered(case: Case) -> Clustered | None:
    """Try CR2 errors, or plain clustered ones where those are too slow."""
    errors = case.errors if case.errors is CovarianceType.CR2 else best_clustered(case.problem)
    now = Case(case.memo(with_errors))
    after = now if errors is case.errors else with_covariance_type(case, errors)
    classical, columns = with_covariance_type(case, CovarianceType.CLASSICAL), _read_columns(case)
    if after is None or classical is None or not len(columns):
        return None
    old, new, plain = (_covariance(each) for each in (now, after, classical))
    ratios = _half_widths(case, new, columns) / _half_widths(case, old, columns)
    widest = int(np.argmax(np.nan_to_num(ratios)))
    alone = columns[new.withheld[columns]]
    label = f"Cluster errors by {case.spec.cluster}"
    if case.errors is CovarianceType.CLUSTER:
        label = "Use CR2 errors"
    # Newey-West errors imply that the rows are in order, which lags will still need.
    in_order = case.spec.in_order or (case.spec.needs_order and case.spec.order is None)
    return Clustered(
        errors,
        Remedy(label, case.spec.replace(errors=errors, in_order=in_order)),
        _against_classical(new, plain, columns),
        float(ratios[widest]),
        int(columns[widest]),
        first_lost([shift for shift in shifts(now, after) if shift.column in columns]),
        int(alone[0]) if len(alone) else None,
    )


def design_effect(case: Case, correlation: float) -> float:
    """Find the most that an equal correlation within groups inflates a variance (Moulton)."""
    (groups, count), factor = case.problem.clusterings[0], case.fit.factor
    roots = scratch.full(case.fit.n, 1.0) * case.problem.root_weights
    bread = factor.original_root[watched_columns(case.fit)]
    sums = case.problem.matrix.group_sums(roots, groups, count) @ factor.root @ bread.T
    sizes = np.sum(sums**2, axis=0) / np.vecdot(bread, bread)
    return max(1 + correlation * (float(sizes.max()) - 1), 0.0)


def _read_columns(case: Case) -> Ints:
    """List the watched columns, less those of the groups' own levels or slopes."""
    terms = (t for t in case.problem.design.terms if case.spec.cluster in term_columns(t.term))
    own = [column for term in terms if len(term.columns) > 1 for column in term.columns]
    return np.setdiff1d(watched_columns(case.fit), np.array(own, int))


def _covariance(case: Case) -> Covariance:
    assert case.fit.model.covariance is not None
    return case.fit.model.covariance


def _half_widths(case: Case, found: Covariance, columns: Ints) -> Floats:
    widths = t_criticals(case.spec.level, found.dfs[columns]) * found.std_errors[columns]
    return np.where(widths > 0, widths, np.nan)


def _against_classical(robust: Covariance, plain: Covariance, columns: Ints) -> Evidence | None:
    """Test the ratios of the errors. For independent rows, each square is about χ² over its df."""
    columns = columns[(robust.dfs[columns] >= _MIN_DF) & (robust.std_errors[columns] > 0)]
    if not len(columns):
        return None
    ratios = robust.std_errors[columns] / plain.std_errors[columns]
    ratio, df = float(ratios.max()), float(robust.dfs[columns][ratios.argmax()])
    p = min(chi2_p_value(ratio**2 * df, df) * len(columns), 1)
    return Evidence("Clustered errors over classical", ratio, np.nan, SE_RATIO_TOLERANCE, p)
