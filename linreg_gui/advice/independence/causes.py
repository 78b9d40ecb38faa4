"""What dependent errors and the other faults have to do with each other."""

from dataclasses import replace

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import Check, Finding, Verdict
from linreg_gui.advice.independence.check import check_independence
from linreg_gui.advice.linearity.check import check_linearity
from linreg_gui.advice.remedies.trials import Trials, reshapes
from linreg_gui.model.formula.expression import call


def with_dependence(
    findings: dict[Check, Finding], case: Case, trials: Trials
) -> dict[Check, Finding]:
    """Blame the curve for the dependence, or the dependence for the curve, if one ends the other.

    A drift or a missing category also decides a conclusion, so it comes before any curve.
    """
    curve, own = findings[Check.LINEARITY], findings[Check.INDEPENDENCE]
    if not (curve.shows and own.shows):
        return findings
    is_categorical = any(remedy.asks for remedy in own.remedies[:1]) and own.overturns
    if curve.is_firm and not is_categorical and not _stays_dependent(curve, trials):
        caveat = "The missed curve can cause this, so mend that first."
        verdict = Verdict.UNCLEAR if any(r.declares for r in own.remedies) else own.verdict
        own = replace(own, verdict=verdict, caveat=caveat, overturns=False)
        return findings | {Check.INDEPENDENCE: own}
    if own.verdict is not Verdict.PROBLEM or not own.remedies:
        return findings
    first = own.remedies[0]
    is_one_series = first.declares and first.spec.cluster is None
    is_drift = is_one_series or first.spec.formula.response != case.spec.formula.response
    if not (is_categorical or is_drift or _ends_curve(own, case, trials)):
        return findings
    # A logarithm stays on offer, as it cannot be taken once the response is a change.
    logged = call("log", case.spec.formula.response)
    kept = (r for r in curve.remedies if r.spec.formula.response == logged and not is_categorical)
    caveat = "What the independence check finds can cause this, so mend that first."
    return findings | {Check.LINEARITY: replace(curve, caveat=caveat, remedies=tuple(kept))}


def _stays_dependent(curve: Finding, trials: Trials) -> bool:
    mended = [after for _, after in trials.each(curve.remedies[:1]) if after.fit.testable]
    return not mended or any(check_independence(after, Trials(after)).shows for after in mended)


def _ends_curve(own: Finding, case: Case, trials: Trials) -> bool:
    spec = case.spec
    first = (r for r in own.remedies[:1] if reshapes(spec, r.spec) or r.spec.method != spec.method)
    mended = (after for _, after in trials.each(first) if after.fit.testable)
    return any(
        check_linearity(after, Trials(after)).verdict is not Verdict.PROBLEM for after in mended
    )
