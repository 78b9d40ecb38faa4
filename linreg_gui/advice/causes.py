"""One fault can fake or hide others. Those that it may be faking are marked as provisional."""

from dataclasses import replace

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.equal_variance.spreads import is_even
from linreg_gui.advice.finding import Check, Finding, Verdict
from linreg_gui.advice.independence.causes import with_dependence
from linreg_gui.advice.influence.check import check_influence
from linreg_gui.advice.influence.gross_errors import gross_errors, stays_curved
from linreg_gui.advice.linearity.check import check_linearity
from linreg_gui.advice.naming import rows_text
from linreg_gui.advice.normality import looks_mixed, looks_normal
from linreg_gui.advice.remedies.trials import Trials, reshapes
from linreg_gui.advice.rivals.outliers import OutlyingRows, outlying_rows

Findings = dict[Check, Finding]
_FEW_ROWS = 5


def with_caveats(findings: Findings, case: Case, trials: Trials) -> list[Finding]:
    """Weigh the findings against each other, and return them in their order."""
    if findings[Check.INFLUENCE].verdict is not Verdict.NOT_CHECKED:
        for weigh in (_hidden_curve, _from_gross_errors, _from_curve, _from_spread):
            findings = findings | weigh(findings, case, trials)
    return list(with_dependence(findings, case, trials).values())


def _provisional(findings: Findings, checks: list[Check], caveat: str) -> Findings:
    unmarked = (findings[check] for check in checks if not findings[check].caveat)
    return {found.check: replace(found, caveat=caveat) for found in unmarked if found.shows}


def _names(case: Case, outlying: OutlyingRows) -> str:
    return rows_text(case.problem.dataset, case.problem.sample.rows[outlying.positions])


def _hidden_curve(findings: Findings, case: Case, trials: Trials) -> Findings:
    """Look for a curve without the outliers, which can hide one or distort it."""
    outlying = trials.memo(outlying_rows)
    if outlying is None or not outlying.rest.fit.testable or not _is_telling(outlying):
        return {}
    if findings[Check.LINEARITY].verdict is Verdict.PROBLEM and trials.memo(gross_errors) is None:
        return {}
    found = check_linearity(outlying.rest, Trials(outlying.rest))
    if found.verdict is not Verdict.PROBLEM:
        return {}
    message = f"Apart from {_names(case, outlying)}, {found.message[0].lower()}{found.message[1:]}"
    fitted = tuple(remedy for remedy, _ in trials.each(found.remedies))

    return {Check.LINEARITY: replace(found, message=message, remedies=fitted)}


def _is_telling(outlying: OutlyingRows) -> bool:
    """Tell whether the rows are few or matter, and so are more than the tip of a heavy tail."""
    return len(outlying.positions) <= _FEW_ROWS or outlying.matters


def _from_gross_errors(findings: Findings, case: Case, trials: Trials) -> Findings:
    """Blame gross errors for the curve, skew or fan that they make. Mending it would hide them."""
    influence, outlying = findings[Check.INFLUENCE], trials.memo(gross_errors)
    is_named = influence.answered or influence.verdict is not Verdict.FINE
    if outlying is None or not is_named or not _is_telling(outlying):
        return {}
    names, rest, changed = _names(case, outlying), outlying.rest, {}
    remains = {
        Check.LINEARITY: lambda: stays_curved(case, rest),
        Check.NORMALITY: lambda: not looks_normal(rest),
        Check.EQUAL_VARIANCE: lambda: not is_even(rest),
    }
    caveat = f"This seems to come from {names}, so look there first."
    for found in (findings[check] for check in remains if findings[check].shows):
        is_gone = not remains[found.check]()
        if found.check is Check.LINEARITY and not is_gone:
            is_gone = outlying.matters and not found.message.startswith("Apart from")
        if is_gone and influence.answered:
            answer = f"That comes from {names}, which this fit discounts."
            changed[found.check] = replace(
                found, verdict=Verdict.FINE, consequence=answer, remedies=(), answered=True
            )
        elif found.check is Check.LINEARITY:
            if is_gone:
                unproven = replace(found, verdict=Verdict.UNCLEAR, remedies=(), caveat=caveat)
                changed[found.check] = unproven
        elif len(found.rows):  # it names the rows itself, and need not be a second alarm
            if influence.verdict is Verdict.PROBLEM:
                caution = "See the influential rows first."
                changed[found.check] = replace(found, remedies=(), caveat=caution)
        elif is_gone or (influence.verdict is Verdict.PROBLEM and _swamps(outlying)):
            changed[found.check] = replace(found, remedies=(), caveat=caveat)
    return changed


def _swamps(outlying: OutlyingRows) -> bool:
    """Tell whether the outliers are most of the error, so that the residuals show little else."""
    return outlying.rest.fit.rss < outlying.before.fit.rss / 2


def _from_curve(findings: Findings, case: Case, trials: Trials) -> Findings:
    """Blame a missed curve for the skew, the fan and the influential ends that it can cause."""
    if not findings[Check.LINEARITY].is_firm:
        return {}
    faked = [Check.NORMALITY, Check.EQUAL_VARIANCE]
    if case.fit.leverage.max() < 1 and trials.memo(gross_errors) is None:
        faked.append(Check.INFLUENCE)
    return _provisional(findings, faked, "The missed curve can cause this, so mend that first.")


def _from_spread(findings: Findings, case: Case, trials: Trials) -> Findings:
    """Blame unequal spread for heavy tails, and for influential rows at its wide end."""
    spread = findings[Check.EQUAL_VARIANCE]
    if not spread.is_firm and not (spread.answered and case.has_standard_errors):
        return {}
    reshaping = (remedy for remedy in spread.remedies if reshapes(case.spec, remedy.spec))
    evened, faked = [after for _, after in trials.each(reshaping)], []
    if findings[Check.NORMALITY].shows and (looks_mixed(case) or any(map(looks_normal, evened))):
        faked.append(Check.NORMALITY)
    # A sample would lack the influential rows.
    influence = findings[Check.INFLUENCE]
    if influence.shows and len(influence.rows) and not trials.is_sampled:
        judged = (check_influence(after, Trials(after)) for after in evened if after.fit.testable)
        if any(not np.isin(influence.rows, found.rows).any() for found in judged):
            faked.append(Check.INFLUENCE)
    marked = _provisional(findings, faked, "The unequal spread can cause this.")
    if tails := marked.get(Check.NORMALITY):  # a robust fit would only mask the wide end
        cures = tuple(remedy for remedy in tails.remedies if remedy in spread.remedies)
        marked[Check.NORMALITY] = replace(tails, remedies=cures)
    return marked
