"""Does a conclusion rest on a few rows?"""

from dataclasses import replace

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import ALARM, Check, Evidence, Finding, Verdict
from linreg_gui.advice.influence.gross_errors import gross_errors
from linreg_gui.advice.influence.influential_rows import (
    COOK_TOLERANCE,
    MOVE_TOLERANCE,
    InfluentialRows,
    influential_rows,
    is_usual,
)
from linreg_gui.advice.influence.lone_rows import lone_rows
from linreg_gui.advice.influence.sentences import by_cook, names_of, without_all, without_first
from linreg_gui.advice.naming import opening, without_repeats
from linreg_gui.advice.remedies.robust_fits import robust_estimates, robust_remedy
from linreg_gui.advice.remedies.trials import Trials
from linreg_gui.advice.rivals.conclusions import Shift, shifts
from linreg_gui.advice.rivals.outliers import JOINT_MOVE_TOLERANCE, OutlyingRows, find_outliers
from linreg_gui.advice.rivals.rescalings import far_better_scale
from linreg_gui.arrays import Ints
from linreg_gui.model.spec import Method
from linreg_gui.stats.estimators.table import ESTIMATORS

_CHECK = Check.INFLUENCE
_FEW_OUTLIERS = 10
_MIN_DF = 8  # with fewer, leaving out any row can change a conclusion
_LARGE_RESIDUAL = 2.5  # standardised
_UNDONE = 0.4  # the share of the rows' influence that a robust fit must take back


def check_influence(case: Case, trials: Trials) -> Finding:
    found, outlying = influential_rows(case.fit), trials.memo(gross_errors)
    move = found.max_dfbetas.max()
    evidence = [
        Evidence("Largest Cook's distance", found.cooks_d.max(), np.nan, COOK_TOLERANCE),
        Evidence("Largest move, in standard errors", move, np.nan, MOVE_TOLERANCE),
    ]
    outliers, lone = find_outliers(case, ALARM), lone_rows(case)
    if outlying is not None and len(outliers) < len(outlying.positions) <= _FEW_OUTLIERS:
        outliers = outlying.positions if outlying.matters or not len(found.flagged) else outliers
    if lone is not None and lone.verdict is Verdict.PROBLEM:
        finding = lone
    elif (
        outlying is not None and outlying.matters and outlying.shift and len(outlying.positions) > 1
    ):
        name = f"Move without {len(outlying.positions):,} outliers, in standard errors"
        evidence.insert(0, Evidence(name, outlying.shift.move, np.nan, JOINT_MOVE_TOLERANCE))
        finding = _group(case, trials, outlying, outlying.shift)
    elif len(found.flagged):
        finding = _influential(case, trials, found, outliers)
    elif len(outliers):
        finding = _uninfluential_outliers(case, outliers, outlying)
    else:
        near = found.max_dfbetas[0] > 0.7 * MOVE_TOLERANCE
        most = f"At worst, w{without_first(case, found)[1:]}" if near else ""
        finding = lone or Finding(_CHECK, Verdict.FINE, "No single row sways the fit much.", most)
    return replace(finding, evidence=tuple(evidence))


def _group(case: Case, trials: Trials, outlying: OutlyingRows, shift: Shift) -> Finding:
    """Report outliers that sway the fit together, and may each hide the others."""
    finding = Finding(
        _CHECK,
        Verdict.PROBLEM,
        without_all(case, outlying.positions, shift),
        "They lie far from the fit to the other rows. Check them for mistakes, or a common cause.",
        rows=case.problem.sample.rows[outlying.positions],
    )
    return _with_remedies(
        trials, finding, outlying.positions, shift.column, shift.after - shift.before
    )


def _influential(case: Case, trials: Trials, found: InfluentialRows, outliers: Ints) -> Finding:
    """Report the rows that are influential alone, and what the fit without them concludes."""
    flagged, rows = found.flagged, case.problem.sample.rows
    is_moved = found.max_dfbetas[0] >= MOVE_TOLERANCE
    message = without_first(case, found) if is_moved else by_cook(case, found)
    rest = None if trials.is_sampled else trials.without(rows[flagged[:1]])
    changed = [] if rest is None or case.fit.df_residual < _MIN_DF else shifts(case, rest)[:1]
    is_chance = is_usual(case.fit, found) and not len(outliers)
    if changed and changed[0].changes_conclusion:
        message = without_all(case, flagged[:1], changed[0])
        # Where every row has much leverage, some row often decides some conclusion.
        is_remote = case.fit.leverage[flagged[0]] > 2.5 * case.fit.rank / case.fit.n
        is_chance &= not is_remote
    if is_chance:
        consequence = "Chance often does as much in a table like this, but it is worth a look."
        finding = Finding(_CHECK, Verdict.UNCLEAR, message, consequence, rows=rows[flagged])
        return _with_remedies(trials, finding, flagged, found.columns[0], found.changes[0])
    flagged = without_repeats(np.append(flagged, _masked_row(case, rest)))
    consequence, named = "Check that row, and report the fit with and without it.", flagged
    if flagged[0] in outliers:
        consequence = "It lies far from the fit: check it for a mistake."
    if len(flagged) > 1:
        verb = "pulls" if len(flagged) == 2 else "pull"
        consequence = f"{opening(names_of(case, flagged[1:]))} also {verb} hard. Check these rows."
    elif flagged[0] not in outliers and 0 < len(outliers) <= 3:
        verb, names = "lies" if len(outliers) == 1 else "lie", opening(names_of(case, outliers))
        consequence = f"{names} {verb} far from the fit. Check these rows."
        named = np.append(flagged, outliers)
    finding = Finding(_CHECK, Verdict.PROBLEM, message, consequence, rows=rows[named])
    return _with_remedies(trials, finding, flagged, found.columns[0], found.changes[0])


def _masked_row(case: Case, rest: Case | None) -> Ints:
    """Find the position of a row that is nearly as influential once the first is out, if any."""
    if rest is None or not rest.fit.testable or rest.fit.df_residual < 2 * _MIN_DF:
        return np.empty(0, int)
    found = influential_rows(rest.fit)
    first = found.positions[:1][found.max_dfbetas[:1] >= 0.8 * MOVE_TOLERANCE]
    return np.searchsorted(case.problem.sample.rows, rest.problem.sample.rows[first])


def _with_remedies(
    trials: Trials, finding: Finding, positions: Ints, column: int, change: float
) -> Finding:
    """Offer a scale or a method on which the rows lose their hold, or say that this method is one.

    `change` is what leaving them out does to the estimate of `column`.
    """
    case = trials.case

    def resists(method: Method) -> bool:
        if trials.is_sampled:  # the sample may lack the rows, so go by the weight that they get
            is_near = case.fit.leverage[positions].max() < 0.1
            return method is Method.MM or bool(is_near and np.abs(case.z[positions]).min() > 3)
        estimates = robust_estimates(trials, method)
        if estimates is None or not change:
            return False
        return bool((estimates - case.fit.model.estimates)[column] / change > _UNDONE)

    if ESTIMATORS[case.spec.method].resists_outliers and resists(case.spec.method):
        message = f"A least-squares fit would be swayed by {names_of(case, positions)}."
        consequence = "This fit gives such rows less weight."
        return Finding(_CHECK, Verdict.FINE, message, consequence, rows=finding.rows, answered=True)
    if trials.memo(gross_errors) is None and (scale := far_better_scale(trials)):
        return replace(finding, remedies=(scale.remedy,))
    is_outlier = finding.verdict is Verdict.PROBLEM or trials.memo(gross_errors) is not None
    is_outlier |= bool(abs(case.z[positions[0]]) > _LARGE_RESIDUAL)
    if is_outlier and (robust := robust_remedy(case, Method.MM)) and resists(Method.MM):
        return replace(finding, remedies=(robust,))
    return finding


def _uninfluential_outliers(case: Case, outliers: Ints, outlying: OutlyingRows | None) -> Finding:
    """Report outliers that matter only by what they add to the residual SD."""
    fit, rows = case.fit, case.problem.sample.rows[outliers]
    share = float(case.z[outliers] @ case.z[outliers]) / fit.df_residual
    verbs = ("lies", "moves") if len(outliers) == 1 else ("lie", "move")
    names = opening(names_of(case, outliers))
    message = f"{names} {verbs[0]} far from the fit, but {verbs[1]} no estimate much."
    if len(outliers) > _FEW_OUTLIERS:  # a long tail, which the check of normality deals with
        message = f"{len(outliers):,} rows lie far from the fit, but none moves an estimate much."
    if share < 0.1 or len(outliers) > _FEW_OUTLIERS:
        return Finding(_CHECK, Verdict.FINE, message, rows=rows)
    if ESTIMATORS[case.spec.method].resists_outliers:
        consequence = "This fit gives such rows less weight."
        return Finding(_CHECK, Verdict.FINE, message, consequence, rows=rows, answered=True)
    fall = 1 - np.sqrt(max(1 - share, 0) / (1 - len(outliers) / fit.df_residual))
    them = "it" if len(outliers) == 1 else "them"
    consequence = f"Check for a mistake: without {them}, the residual SD falls {fall:.0%}."
    robust = None if outlying is None else robust_remedy(case, Method.MM)
    remedies = () if robust is None else (robust,)
    return Finding(_CHECK, Verdict.UNCLEAR, message, consequence, remedies, rows=rows)
