"""One fault can fake others. Those that it may be faking are marked as provisional."""

from dataclasses import replace

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.equal_variance.spreads import is_even
from linreg_gui.advice.finding import ALARM, HINT, Check, Finding, Verdict
from linreg_gui.advice.independence.check import check_independence
from linreg_gui.advice.influence.check import check_influence
from linreg_gui.advice.influence.outliers import find_outliers
from linreg_gui.advice.linearity.curves import curves
from linreg_gui.advice.naming import rows_text
from linreg_gui.advice.normality import looks_mixed, looks_normal
from linreg_gui.advice.remedies.trials import Trials, reshapes
from linreg_gui.arrays import Ints

_FEW_ROWS = 5
_FAKEABLE = Check.LINEARITY, Check.NORMALITY, Check.EQUAL_VARIANCE


def with_caveats(findings: dict[Check, Finding], case: Case, trials: Trials) -> list[Finding]:
    findings = findings | _from_rows(findings, case, trials)
    caveats = {check: each.caveat for check, each in findings.items() if each.caveat}
    if findings[Check.LINEARITY].is_firm:
        faked = [Check.NORMALITY, Check.EQUAL_VARIANCE]
        if findings[Check.INDEPENDENCE].shows and not _stays_dependent(findings, trials):
            faked.append(Check.INDEPENDENCE)
        if case.fit.leverage.max() < 1:
            faked.append(Check.INFLUENCE)
        caveats = dict.fromkeys(faked, "The missed curve can cause this, so mend that first.")
    if Check.EQUAL_VARIANCE not in caveats:
        faked = _from_spread(findings, case, trials)
        caveats = dict.fromkeys(faked, "The unequal spread can cause this.") | caveats
    return [
        replace(finding, caveat=caveats.get(check, "")) if finding.shows else finding
        for check, finding in findings.items()
    ]


def _stays_dependent(findings: dict[Check, Finding], trials: Trials) -> bool:
    """Whether the errors are still alike once the curve is mended."""
    mended = trials.each(findings[Check.LINEARITY].remedies[:1])
    return any(
        after.fit.testable and check_independence(after, Trials(after)).shows for _, after in mended
    )


def _from_spread(findings: dict[Check, Finding], case: Case, trials: Trials) -> list[Check]:
    """Errors of mixed spread have heavy tails, and the rows at the wide end pull hard."""
    spread = findings[Check.EQUAL_VARIANCE]
    if spread.verdict is not Verdict.PROBLEM and not (spread.answered and case.has_standard_errors):
        return []
    weightings = (each for each in spread.remedies if each.spec.weights != case.spec.weights)
    reweighted, faked = [after for _, after in trials.each(weightings)], []
    if findings[Check.NORMALITY].shows and (
        looks_mixed(case) or any(map(looks_normal, reweighted))
    ):
        faked.append(Check.NORMALITY)
    # A sample would lack the rows that pull.
    if (pull := findings[Check.INFLUENCE]).shows and len(pull.rows) and not trials.is_sampled:
        judged = (check_influence(each, Trials(each)) for each in reweighted if each.fit.testable)
        if any(not np.isin(pull.rows, each.rows).any() for each in judged):
            faked.append(Check.INFLUENCE)
    return faked


def _from_rows(findings: dict[Check, Finding], case: Case, trials: Trials) -> dict[Check, Finding]:
    """A slip of the keyboard can bend a line and fan out its residuals."""
    influence = findings[Check.INFLUENCE]
    rows, suspects = influence.rows, [findings[c] for c in _FAKEABLE if findings[c].shows]
    is_named = influence.answered or influence.verdict is not Verdict.FINE
    if not (is_named and suspects and 0 < len(rows) <= min(_FEW_ROWS, case.fit.n / 10)):
        return {}
    if not len(find_outliers(case, HINT)) or (rest := trials.without(rows)) is None:
        return {}
    gone, swamping, changed = _gone(findings, rest), _swamping(case), {}
    is_lone = len(rows) == 1 and {Check.NORMALITY, Check.EQUAL_VARIANCE} <= set(gone)
    if not is_lone and not _stays_wild(case, trials, suspects):
        return {}
    for each in suspects:
        names = rows_text(case.problem.dataset, rows if each.check in gone else swamping)
        if len(each.rows):  # it names the rows itself, and need not be a second alarm
            if influence.verdict is Verdict.PROBLEM and np.isin(each.rows, rows).all():
                changed[each.check] = replace(each, caveat="See the influential rows first.")
        elif each.check in gone and influence.answered:
            answer = f"That comes from {names}, which this fit discounts."
            changed[each.check] = replace(
                each, verdict=Verdict.FINE, consequence=answer, remedies=(), answered=True
            )
        elif each.check in gone or (len(swamping) and each.check is not Check.LINEARITY):
            # To bend or reweight the model around a slip would only hide it.
            caveat = f"This seems to come from {names}, so look there first."
            changed[each.check] = replace(each, remedies=(), caveat=caveat)
    return changed


def _gone(findings: dict[Check, Finding], rest: Case) -> list[Check]:
    """The faults that the rest of the rows do not have."""
    gone = [Check.EQUAL_VARIANCE] * is_even(rest) + [Check.NORMALITY] * looks_normal(rest)
    if (curve := findings[Check.LINEARITY]).shows:
        # Fewer rows alone can blur a fault. It must also have lost much of its size.
        left = [each.evidence for each in curves(rest)] if rest.fit.testable else []
        if not any(each.shows(HINT) or each.size > curve.evidence[0].size / 2 for each in left):
            gone += [Check.LINEARITY, Check.NORMALITY]
    return gone


def _stays_wild(case: Case, trials: Trials, suspects: list[Finding]) -> bool:
    """The top of a long tail or of a fan is not wild, if a transform or weights bring it in."""
    # A curve can be bent to pass through any far-out slip, so that proves nothing.
    remedies = (r for each in suspects if each.check is not Check.LINEARITY for r in each.remedies)
    reshaping = (each for each in remedies if reshapes(case.spec, each.spec))
    tried = () if trials.is_sampled else trials.each(reshaping)
    return all(after.fit.testable and len(find_outliers(after, HINT)) for _, after in tried)


def _swamping(case: Case) -> Ints:
    """Wild rows that are most of the error, so that the residuals show little else."""
    outliers = find_outliers(case, ALARM)
    is_most = (
        len(outliers) <= _FEW_ROWS
        and case.z[outliers] @ case.z[outliers] >= case.fit.df_residual / 2
    )
    return case.problem.sample.rows[outliers if is_most else outliers[:0]]
