"""The six verdicts on a fit."""

from collections.abc import Callable
from dataclasses import replace
from threading import Lock

from linreg_gui import progress
from linreg_gui.advice.case import Case
from linreg_gui.advice.causes import with_caveats
from linreg_gui.advice.collinearity.check import check_collinearity
from linreg_gui.advice.equal_variance.check import check_equal_variance
from linreg_gui.advice.finding import Check, Finding, Remedy, Verdict
from linreg_gui.advice.independence.check import check_independence
from linreg_gui.advice.influence.check import check_influence
from linreg_gui.advice.judged import judged, set_aside
from linreg_gui.advice.linearity.check import check_linearity
from linreg_gui.advice.naming import rows_text, without_repeats
from linreg_gui.advice.normality import check_normality
from linreg_gui.advice.remedies.trials import Trials, reshapes
from linreg_gui.advice.rivals.rival import remedies_of, rivals
from linreg_gui.advice.rounding import rounded_to
from linreg_gui.errors import LinregError
from linreg_gui.stats.result import Fit

MIN_DF = 4  # residual degrees of freedom, below which residuals say nothing of the errors
_CHECKS: dict[Check, Callable[[Case, Trials], Finding]] = {
    Check.LINEARITY: check_linearity,
    Check.INDEPENDENCE: check_independence,
    Check.NORMALITY: check_normality,
    Check.EQUAL_VARIANCE: check_equal_variance,
    Check.INFLUENCE: check_influence,
    Check.COLLINEARITY: check_collinearity,
}
_reviewing = Lock()


def reviewed(fit: Fit) -> tuple[Finding, ...]:
    """Review a fit only once, however many ask. It waits for a review that is under way."""
    while not _reviewing.acquire(timeout=0.05):
        progress.check()
    try:
        return fit.memo(review)
    finally:
        _reviewing.release()


def review(fit: Fit) -> tuple[Finding, ...]:
    """Give one finding for each `Check`, in its order. Any method is judged by least squares."""
    try:
        case = Case(judged(fit))
    except LinregError as error:
        return tuple(Finding(check, Verdict.NOT_CHECKED, str(error)) for check in Check)
    trials, obstacle = Trials(case), no_residuals(case.fit)
    findings: dict[Check, Finding] = {}
    for done, (check, run) in enumerate(_CHECKS.items()):
        progress.report("Checking the fit", done / len(_CHECKS))
        if obstacle and check is not Check.COLLINEARITY:
            findings[check] = Finding(check, Verdict.NOT_CHECKED, obstacle)
        else:
            findings[check] = run(case, trials)
    return tuple(
        replace(finding, rows=without_repeats(finding.rows), remedies=_harmless(finding, trials))
        for finding in (_with_set_aside(own, fit) for own in with_caveats(findings, case, trials))
    )


def _with_set_aside(finding: Finding, fit: Fit) -> Finding:
    """Have the verdict on influence name the rows that the checks have not seen."""
    if finding.check is not Check.INFLUENCE or not len(rows := set_aside(fit)):
        return finding
    message = f"The MM fit sets aside {rows_text(fit.problem.dataset, rows)}."
    if finding.verdict is Verdict.PROBLEM:
        return replace(finding, consequence=f"{finding.consequence} {message}".strip())
    consequence = "The checks are of the other rows. Find out why these differ."
    return Finding(finding.check, Verdict.FINE, message, consequence, rows=rows, answered=True)


def _harmless(finding: Finding, trials: Trials) -> tuple[Remedy, ...]:
    """Keep the remedies that do not clearly worsen held-out error.

    A descent's chosen start is dropped with the formula that it was chosen for.
    """
    spec = trials.case.spec
    reshaping = (
        r for r in finding.remedies if reshapes(spec, r.spec) and r.spec.counts == spec.counts
    )
    harmful = remedies_of(rival for rival in rivals(trials, reshaping) if rival.predicts_worse)
    fresh = spec.descent.replace(start=None)
    return tuple(
        remedy
        if remedy.spec.formula == spec.formula
        else replace(remedy, spec=remedy.spec.replace(descent=fresh))
        for remedy in finding.remedies
        if remedy not in harmful
    )


def no_residuals(fit: Fit) -> str:
    """Say why a least-squares fit's residuals cannot be judged, or nothing if they can."""
    if fit.df_residual == 0:
        return "With as many coefficients as rows, the fit is exact and leaves no errors to check."
    if fit.model.perfect:
        return "The fit is perfect, so there are no errors to check."
    if fit.df_residual < MIN_DF:
        return f"Too few rows: checking this model takes at least {fit.rank + MIN_DF:,}."
    if (step := rounded_to(fit)) is not None:
        return f"The fit is exact, up to the rounding of the response to the nearest {step:g}."
    return ""
