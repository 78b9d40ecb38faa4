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
from linreg_gui.advice.linearity.curves import BEND, CONSTANT, LOG, Curve, Probe, curves
from linreg_gui.advice.linearity.interactions import missed_interaction
from linreg_gui.advice.linearity.replicates import among_replicates
from linreg_gui.advice.linearity.waves import waves
from linreg_gui.advice.remedies.straightening import straighteners
from linreg_gui.advice.remedies.trials import Trials, adjusted_bic
from linreg_gui.arrays import Floats
from linreg_gui.model.design import Part
from linreg_gui.model.formula.expression import call, label
from linreg_gui.model.formula.formula import term_name
from linreg_gui.model.terms.variables import base_of

_CHECK = Check.LINEARITY


def check_linearity(case: Case, trials: Trials) -> Finding:
    if case.problem.absorbed is not None:  # each probe costs as much as a fit, so a sample serves
        case = trials.before
    found = _by_blame(curves(case))
    probed = tuple(each.evidence for each in found)
    place, verdict = worst(probed), decide(probed)
    if verdict is not Verdict.PROBLEM and (joint := _joint(case, trials, probed)):
        return joint
    if not found:
        return _nothing_to_probe(case)
    lack = among_replicates(case)
    evidence = probed if lack is None else (*probed, lack)
    if place is None:
        return _wavy(case, trials, probed) or _unbent(case, evidence, lack)
    curve = found[place]
    message, consequence = _describe(case, curve)
    if verdict is not Verdict.PROBLEM:
        message = f"There is a hint that t{message[1:]}"
        consequence = "It could be chance. If not, predictions are somewhat biased."
    remedies = straighteners(case, trials, curve)
    culprit = curve.probe.variable.expr
    return Finding(_CHECK, verdict, message, consequence, remedies, evidence, culprit)


def _unbent(case: Case, evidence: tuple[Evidence, ...], lack: Evidence | None) -> Finding:
    """Lack of fit alone is never a firm problem: its test assumes an equal spread."""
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
    """A curve in one predictor also shows in the fitted values, and is the more useful to name."""

    def blame(curve: Curve) -> float:
        vague = curve.probe.variable.expr is None and curve.probe.power != CONSTANT
        return -curve.evidence.size * (0.8 if vague else 1)

    return sorted(found, key=blame)


def _joint(case: Case, trials: Trials, evidence: tuple[Evidence, ...]) -> Finding | None:
    """Never a firm problem: the estimates are still average effects, which may be all one wants."""
    if (found := missed_interaction(case)) is None:
        return None
    term, line = found
    first, second = sorted(term, key=lambda each: each in case.categories)
    added = Remedy(
        f"Add {term_name(term)}", case.spec.replace(formula=case.spec.formula.adding(term))
    )
    tried = trials.each([added])
    return Finding(
        _CHECK,
        Verdict.UNCLEAR,
        f"The effect of {label(first)} depends on {label(second)}.",
        "The model gives only its average, so some predictions are biased.",
        tuple(each for each, after in tried if adjusted_bic(after) < adjusted_bic(trials.before)),
        (line, *evidence),
        culprit=first,
        partner=second,
    )


def _wavy(case: Case, trials: Trials, evidence: tuple[Evidence, ...]) -> Finding | None:
    """Never a firm problem: rows that are alike for some other reason look just the same."""
    found = waves(case)
    if found is None or any(1.5 * each.size > found[1].size for each in evidence):
        return None  # a mild curve accounts for it
    variable, line = found
    remedies: tuple[Remedy, ...] = ()
    if variable.expr is not None and variable.is_date:
        seasons = case.spec.formula.adding((call("factor", call("month", variable.expr)),))
        tried = trials.each([Remedy("Add the month", case.spec.replace(formula=seasons))])
        remedies = tuple(
            each for each, after in tried if adjusted_bic(after) < adjusted_bic(trials.before)
        )
    return Finding(
        _CHECK,
        Verdict.UNCLEAR,
        f"The errors rise and fall along {variable.name}, in a way that no simple curve follows.",
        "A cycle, a step or a missing predictor could do that. Look at the plot.",
        remedies,
        (line, *evidence),
        variable.expr,
    )


def _nothing_to_probe(case: Case) -> Finding:
    if not case.spec.formula.terms:
        return Finding(
            _CHECK, Verdict.NOT_CHECKED, "There is no predictor, and so no line to bend."
        )
    few = [each for each in case.numbers if each.ends != (0, 1)]
    if not few:
        return Finding(_CHECK, Verdict.FINE, "Each group has its own mean, so no curve is missed.")
    message = f"{few[0].name} takes too few different values for a missed curve to show."
    return Finding(_CHECK, Verdict.NOT_CHECKED, message)


def _describe(case: Case, curve: Curve) -> tuple[str, str]:
    variable = curve.probe.variable
    if curve.probe.power == CONSTANT:
        return (
            "The fit is forced through zero, and the data do not go there.",
            "The slopes are biased to make up for it.",
        )
    if variable.expr is None:
        side = "low" if curve.estimate > 0 else "high"
        return (
            f"The fit runs too {side} at both ends: the effects do not simply add up.",
            "Predictions are biased, and the estimates blur effects that vary.",
        )
    shape = _shape(case, curve)
    if shape is None:
        return (
            f"The effect of {variable.name} bends in a way that the model misses.",
            "Predictions run too high in some places and too low in others.",
        )
    return (
        f"The effect of {variable.name} {shape}.",
        "One slope misstates it, and predictions are biased, most at the ends.",
    )


def _shape(case: Case, curve: Curve) -> str | None:
    """From the slopes near each end, where the variable has one plain slope."""
    variable, design = curve.probe.variable, case.problem.design
    assert variable.expr is not None
    uses = [term for term in design.formula.terms if variable.expr in (base_of(v)[0] for v in term)]
    if uses != [(variable.expr,)]:
        return None
    probe = Probe(variable, 2) if curve.probe.power == BEND else curve.probe
    if probe.power not in (LOG, 2):
        return "follows an S-shaped curve"
    column = design.parts.index((Part(variable.expr),))
    ends = np.array([variable.quantile(0.05), variable.quantile(0.95)])
    step = 1e-4 * (variable.sample[-1] - variable.sample[0])
    rise = probe.fill(ends + step, np.empty(2)) - probe.fill(ends, np.empty(2))
    linear = case.fit.model.estimates[column] + curve.shifts[column]
    first, last = linear + curve.estimate * rise / step
    if first * last < 0 and 0.15 < abs(first / last) < 7 and _turns(case, curve, linear):
        return "rises and then falls" if first > 0 else "falls and then rises"
    return (
        "flattens out at higher values" if abs(last) < abs(first) else "steepens at higher values"
    )


def _turns(case: Case, curve: Curve, slope: float) -> bool:
    """Whether the rows at both ends really slope against each other, and not just the parabola."""
    at = np.arange(case.fit.n)[case.some]
    x = curve.probe.variable.at(at)
    partial = slope * x + case.fit.residuals[at] - case.problem.matrix.take(at).times(curve.shifts)
    low, high = (curve.probe.variable.quantile(share) for share in (0.3, 0.7))
    first, last = (_trend(x[end], partial[end]) for end in (x <= low, x >= high))
    return first * last < 0


def _trend(x: Floats, y: Floats) -> float:
    """The sign of the correlation, or 0 if it is within chance."""
    x, y = x - x.mean(), y - y.mean()
    return float(np.sign(x @ y) * ((x @ y) ** 2 * (len(x) + 2) > 4 * (x @ x) * (y @ y)))
