"""One fault can fake others. Those that it may be faking are marked as provisional."""

from dataclasses import replace

from linreg_gui.advice.case import Case
from linreg_gui.advice.curves import curves
from linreg_gui.advice.finding import HINT, Check, Finding, Verdict
from linreg_gui.advice.independence import check_independence
from linreg_gui.advice.naming import rows_text
from linreg_gui.advice.normality import looks_mixed, looks_normal
from linreg_gui.advice.outliers import outliers
from linreg_gui.advice.spreads import is_even
from linreg_gui.advice.trials import Trials

_FEW_ROWS = 5


def with_caveats(findings: dict[Check, Finding], case: Case, trials: Trials) -> list[Finding]:
    caveats = _from_rows(findings, case, trials)
    # To bend or reweight the model around a slip would only hide it.
    findings = findings | {check: replace(findings[check], remedies=()) for check in caveats}
    if findings[Check.LINEARITY].verdict is Verdict.PROBLEM and Check.LINEARITY not in caveats:
        faked = [Check.NORMALITY, Check.EQUAL_VARIANCE]
        if _shows(findings[Check.INDEPENDENCE]) and not _stays_dependent(findings, trials):
            faked.append(Check.INDEPENDENCE)
        if case.fit.leverage.max() < 1:
            faked.append(Check.INFLUENCE)
        caveats = dict.fromkeys(faked, "The missed curve can cause this, so mend that first.")
    spread = findings[Check.EQUAL_VARIANCE]
    is_uneven = spread.verdict is Verdict.PROBLEM or spread.answered
    if is_uneven and Check.EQUAL_VARIANCE not in caveats and _shows(findings[Check.NORMALITY]):
        reweighted = trials.each(r for r in spread.remedies if r.spec.weights != case.spec.weights)
        if looks_mixed(case) or any(looks_normal(after) for _, after in reweighted):
            caveats.setdefault(Check.NORMALITY, "The unequal spread can cause this.")
    return [
        replace(finding, caveat=caveats.get(check, "")) if _shows(finding) else finding
        for check, finding in findings.items()
    ]


def _shows(finding: Finding) -> bool:
    return finding.verdict is not Verdict.FINE and bool(finding.consequence)


def _stays_dependent(findings: dict[Check, Finding], trials: Trials) -> bool:
    """Whether the errors are still alike once the curve is mended."""
    mended = trials.each(findings[Check.LINEARITY].remedies[:1])
    return any(
        after.fit.testable and _shows(check_independence(after, Trials(after)))
        for _, after in mended
    )


def _from_rows(findings: dict[Check, Finding], case: Case, trials: Trials) -> dict[Check, str]:
    """A slip of the keyboard can bend a line and fan out its residuals."""
    influence = findings[Check.INFLUENCE]
    fakeable = Check.LINEARITY, Check.NORMALITY, Check.EQUAL_VARIANCE
    suspects = [c for c in fakeable if _shows(findings[c]) and not len(findings[c].rows)]
    few = 0 < len(influence.rows) <= min(_FEW_ROWS, case.fit.n / 10)
    if influence.verdict is not Verdict.PROBLEM or not suspects or not few:
        return {}
    if not len(outliers(case, HINT)) or (rest := trials.without(influence.rows)) is None:
        return {}
    # Fewer rows alone can blur a fault. It must also have lost much of its size.
    half = findings[Check.LINEARITY].evidence[0].size / 2 if Check.LINEARITY in suspects else 0
    left = [each.evidence for each in curves(rest)] if half and rest.fit.testable else []
    gone = [Check.EQUAL_VARIANCE] * is_even(rest) + [Check.NORMALITY] * looks_normal(rest)
    if half and not any(each.shows(HINT) or each.size > half for each in left):
        gone += [Check.LINEARITY, Check.NORMALITY]
    names = rows_text(case.problem.dataset, influence.rows)
    caveat = f"This seems to come from {names}, so look there first."
    return {check: caveat for check in gone if check in suspects}
