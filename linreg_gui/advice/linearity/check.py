"""Does the model miss a curve?"""

from dataclasses import replace

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import (
    HINT,
    Check,
    Evidence,
    Finding,
    Remedy,
    Verdict,
    decide,
    quiet,
    worst,
)
from linreg_gui.advice.linearity.curves import CONSTANT, SMALL_DF, TOLERANCE, Curve, curves
from linreg_gui.advice.linearity.interactions import missed_interaction
from linreg_gui.advice.linearity.replicates import among_replicates
from linreg_gui.advice.linearity.shapes import describe_curve
from linreg_gui.advice.linearity.waves import waves
from linreg_gui.advice.remedies.straightening import splines, straighteners
from linreg_gui.advice.remedies.trials import Trials
from linreg_gui.advice.rivals.rescalings import LEAD, far_better_scale
from linreg_gui.advice.rivals.rival import Rival, fan_gain, remedies_of, rivals
from linreg_gui.model.formula.expression import label
from linreg_gui.model.formula.formula import term_name
from linreg_gui.stats.inference.distributions import chi2_p_value

_CHECK = Check.LINEARITY
_MAYBE_CHANCE = "It could be chance. If not, predictions are somewhat biased."


def check_linearity(case: Case, trials: Trials) -> Finding:
    if case.problem.absorbed is not None:  # each probe costs as much as a fit, so a sample serves
        case = trials.before
    found = _by_blame(curves(case))
    probed = tuple(curve.evidence for curve in found)
    if decide(probed) is Verdict.PROBLEM:
        return _curved(case, trials, found)
    if finding := _wrong_scale(case, trials, probed):
        return finding
    lack = among_replicates(case) if found else None
    if lack is not None and lack.shows() and (finding := _strays(trials, found, lack)):
        return finding
    if finding := _joint(case, trials, probed):
        return finding
    if not found:
        return _nothing_to_probe(case)
    if worst(probed) is not None:
        return _curved(case, trials, found)
    return _wavy(case, trials, probed) or _unbent(case, probed, lack)


def _curved(case: Case, trials: Trials, found: list[Curve]) -> Finding:
    """Report the curve that a probe shows or hints at."""
    probed, lack = tuple(curve.evidence for curve in found), among_replicates(case)
    curve, verdict = found[worst(probed) or 0], decide(probed)
    cures = straighteners(trials, curve)
    is_intricate = bool(cures) and cures[0].after.fit.rank > cures[0].before.fit.rank + 3
    message, consequence = describe_curve(case, curve, is_intricate)
    if verdict is not Verdict.PROBLEM:
        message, consequence = f"There is a hint that t{message[1:]}", _MAYBE_CHANCE
    elif case.fit.df_residual <= SMALL_DF and _is_rather_a_fan(trials, curve, cures):
        verdict, message = Verdict.UNCLEAR, f"There is a hint that t{message[1:]}"
        consequence = "A spread that grows with it would do as much, and so few rows cannot tell."
    evidence, culprit = probed if lack is None else (*probed, lack), curve.probe.variable.expr
    return Finding(_CHECK, verdict, message, consequence, remedies_of(cures), evidence, culprit)


def _is_rather_a_fan(trials: Trials, curve: Curve, cures: list[Rival]) -> bool:
    """Tell whether a straight line with weights fits better. The classical F assumes it cannot."""
    x, best = curve.probe.variable, max((rival.shape_gain for rival in cures), default=0.0)
    return x.expr is not None and fan_gain(trials.case, x) > best + LEAD


def _wrong_scale(case: Case, trials: Trials, probed: tuple[Evidence, ...]) -> Finding | None:
    """Report a power law that no probe can show, since it rests on a few far-out rows."""
    rival = far_better_scale(trials)
    if rival is None or not case.numbers or not rival.shape_gain > 0:
        return None
    fit = rival.before.fit
    chi2 = rival.shape_gain * fit.df_residual / fit.n / _design_effect(rival.after)
    size = float(np.sqrt(np.expm1(min(rival.shape_gain / fit.n, 50))))
    name = rival.remedy.label.replace("Use", "Using", 1)
    tried = 2 * len(case.numbers)  # the log of each, with and without that of the response
    line = Evidence(name, size, np.nan, TOLERANCE, min(tried * chi2_p_value(chi2, 1), 1))
    if not line.shows():
        return None
    kept = rival.after.spec.formula.variables
    culprit = next((x.expr for x in case.numbers if x.expr not in kept), None)
    subject = "The effects are" if culprit is None else f"The effect of {label(culprit)} is"
    return Finding(
        _CHECK,
        Verdict.PROBLEM,
        f"{subject} not straight on this scale: u{name[1:]} fits far better.",
        "The largest values decide the present fit, and it misses the rest.",
        (rival.remedy,),
        (line, *probed),
        culprit,
    )


def _design_effect(case: Case) -> float:
    """Find how many rows count as one, where rows in the same group or run share their errors."""
    if case.batches is None:
        return 1.0
    totals = np.bincount(case.batches, case.fit.weighted_residuals)
    return max(float(totals @ totals) / max(case.fit.rss, 1e-300), 1.0)


def _strays(trials: Trials, found: list[Curve], lack: Evidence) -> Finding | None:
    """Report a lack of fit that some rival mends, though no single probe is clear."""
    curve = next((curve for curve in found if curve.probe.variable.expr), found[0])
    cures = [
        rival
        for rival in straighteners(trials, curve)
        if rival.is_far_better and not _lacks_fit(rival.after)
    ]
    if not cures or _is_rather_a_fan(trials, curve, cures):
        return None
    return Finding(
        _CHECK,
        Verdict.PROBLEM,
        "The model misses the replicates' means by far more than their own scatter.",
        "Its shape is too simple, so predictions are biased.",
        remedies_of(cures),
        (lack, *(curve.evidence for curve in found)),
        curve.probe.variable.expr,
    )


def _lacks_fit(case: Case) -> bool:
    return (lack := among_replicates(case)) is not None and lack.shows()


def _unbent(case: Case, probed: tuple[Evidence, ...], lack: Evidence | None) -> Finding:
    """Report no curve. A lack of fit that no rival mends is no firm problem."""
    evidence = probed if lack is None else (*probed, lack)
    if lack is not None and lack.shows():
        message = "The replicates' means stray from the fit more than their own scatter explains."
        consequence = "A curve, unequal spread or an error shared by replicates could do that."
        return Finding(_CHECK, Verdict.UNCLEAR, message, consequence, evidence=evidence)
    well = "The residuals show no missed curve."
    finding = quiet(_CHECK, evidence, case.fit.n, well, "a mild curve")
    if lack is None or lack.p < HINT or not finding.is_quiet:
        return finding
    message = f"No missed curve shows, and no lack of fit among the replicates (p = {lack.p:.3f})."
    return replace(finding, message=message)


def _by_blame(found: list[Curve]) -> list[Curve]:
    """Rank the curves. One in a predictor is more useful to name than one in the fitted values."""

    def blame(curve: Curve) -> float:
        vague = curve.probe.variable.expr is None and curve.probe.power != CONSTANT
        return -curve.evidence.size * (0.8 if vague else 1)

    return sorted(found, key=blame)


def _joint(case: Case, trials: Trials, evidence: tuple[Evidence, ...]) -> Finding | None:
    """Report a missed interaction. It is no firm problem: average effects may be all one wants."""
    if (found := missed_interaction(case)) is None:
        return None
    term, line = found
    first, second = sorted(term, key=lambda variable: variable in case.categories)
    spec = case.spec.replace(formula=case.spec.formula.adding(term))
    tried = rivals(trials, [Remedy(f"Add {term_name(term)}", spec)])
    return Finding(
        _CHECK,
        Verdict.UNCLEAR,
        f"The effect of {label(first)} depends on {label(second)}.",
        "The model gives only its average, so some predictions are biased.",
        remedies_of(rival for rival in tried if rival.gain > 0),
        (line, *evidence),
        culprit=first,
        partner=second,
    )


def _wavy(case: Case, trials: Trials, evidence: tuple[Evidence, ...]) -> Finding | None:
    """Report waves. They are no firm problem, as rows alike for another reason look the same."""
    found = waves(case)
    if found is None or any(1.5 * line.size > found[1].size for line in evidence):
        return None  # a mild curve accounts for it
    variable, line = found
    smooth = [] if variable.is_date else splines(trials, variable)
    return Finding(
        _CHECK,
        Verdict.UNCLEAR,
        f"The errors rise and fall along {variable.name}, in a way that no simple curve follows.",
        "A cycle, a step or a missing predictor could do that. Look at the plot.",
        remedies_of(rival for rival in smooth if rival.is_far_better),
        (line, *evidence),
        variable.expr,
    )


def _nothing_to_probe(case: Case) -> Finding:
    if not case.spec.formula.terms:
        return Finding(
            _CHECK, Verdict.NOT_CHECKED, "There is no predictor, and so no line to bend."
        )
    few = [x for x in case.numbers if x.ends != (0, 1)]
    if not few:
        return Finding(_CHECK, Verdict.FINE, "Each group has its own mean, so no curve is missed.")
    message = f"{few[0].name} takes too few different values for a missed curve to show."
    return Finding(_CHECK, Verdict.NOT_CHECKED, message)
