"""What dependent errors and the other faults have to do with each other."""

from dataclasses import replace

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import Check, Finding
from linreg_gui.advice.independence.check import check_independence
from linreg_gui.advice.remedies.trials import Trials


def with_dependence(
    findings: dict[Check, Finding], case: Case, trials: Trials
) -> dict[Check, Finding]:
    """Make the finding on independence provisional, if mending a missed curve ends it."""
    curve, own = findings[Check.LINEARITY], findings[Check.INDEPENDENCE]
    if not (curve.is_firm and own.shows) or _stays_dependent(curve, trials):
        return findings
    caveat = "The missed curve can cause this, so mend that first."
    return findings | {Check.INDEPENDENCE: replace(own, caveat=caveat)}


def _stays_dependent(curve: Finding, trials: Trials) -> bool:
    mended = (after for _, after in trials.each(curve.remedies[:1]) if after.fit.testable)
    return any(check_independence(after, Trials(after)).shows for after in mended)
