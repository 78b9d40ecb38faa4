"""Does the model miss a curve?"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import numpy as np

from linreg_gui.advice.case import Case, Variable, base_of
from linreg_gui.advice.curves import CONSTANT, LOG, Curve, curves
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
from linreg_gui.advice.trials import Trials, misfit
from linreg_gui.advice.waves import waves
from linreg_gui.arrays import Floats
from linreg_gui.model.design import Part
from linreg_gui.model.expression import Call, Expr, Name, Number, call, columns_in, label
from linreg_gui.model.formula import Formula, term_name
from linreg_gui.model.parser import MAX_DEGREE

_CHECK = Check.LINEARITY
_STRAIGHTENERS = ("log", "log2", "log10", "log1p", "sqrt", "exp")
_FIRST_CHOICE = 3.0  # the lead in BIC that a less usual choice needs over a more usual one


def check_linearity(case: Case, trials: Trials) -> Finding:
    found = _by_blame(curves(case))
    if not found:
        return _nothing_to_probe(case)
    evidence = tuple(each.evidence for each in found)
    place = worst(evidence)
    if place is None:
        well = "The residuals show no missed curve."
        return _wavy(case, trials, evidence) or quiet(
            _CHECK, evidence, case.fit.n, well, "a mild curve"
        )
    curve, verdict = found[place], decide(evidence)
    message, consequence = _describe(case, curve)
    if verdict is not Verdict.PROBLEM:
        message = f"There is a hint that t{message[1:]}"
        consequence = "It could be chance. If not, predictions are somewhat biased."
    remedies = _remedies(case, trials, curve)
    culprit = curve.probe.variable.expr
    return Finding(_CHECK, verdict, message, consequence, remedies, evidence, culprit)


def best_transform(trials: Trials, cures: Callable[[Case], bool]) -> list[Remedy]:
    """The likeliest transform of the response that cures a fault and brings no curve, if any."""
    start = misfit(trials.before) - _FIRST_CHOICE
    for remedy, after in trials.each(trials.responses):
        if misfit(after) < start and cures(after) and _no_more_curved(trials.before, after):
            return [remedy]
    return []


def _no_more_curved(before: Case, after: Case) -> bool:
    if not after.fit.testable or not (now := [c for c in curves(after) if c.evidence.shows()]):
        return True
    return now[0].evidence.size <= max((each.evidence.size for each in curves(before)), default=0)


def _by_blame(found: list[Curve]) -> list[Curve]:
    """A curve in one predictor also shows in the fitted values, and is the more useful to name."""

    def blame(curve: Curve) -> float:
        vague = curve.probe.variable.expr is None and curve.probe.power != CONSTANT
        return -curve.evidence.size * (0.8 if vague else 1)

    return sorted(found, key=blame)


def _wavy(case: Case, trials: Trials, evidence: tuple[Evidence, ...]) -> Finding | None:
    """Never a firm problem: rows that are alike for some other reason look just the same."""
    found = waves(case)
    if found is None or any(1.5 * each.size > found[1].size for each in evidence):
        return None  # a mild curve accounts for it
    variable, line = found
    remedies: tuple[Remedy, ...] = ()
    if variable.expr is not None and variable.is_date:
        seasons = case.spec.formula.adding((call("factor", call("month", variable.expr)),))
        tried = trials.each([Remedy("Add the month", case.spec.but(formula=seasons))])
        remedies = tuple(each for each, after in tried if misfit(after) < misfit(trials.before))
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
    if curve.probe.power not in (LOG, 2):
        return "follows an S-shaped curve"
    column = design.parts.index((Part(variable.expr),))
    ends = np.array([variable.quantile(0.05), variable.quantile(0.95)])
    step = 1e-4 * (variable.sample[-1] - variable.sample[0])
    rise = curve.probe.fill(ends + step, np.empty(2)) - curve.probe.fill(ends, np.empty(2))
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


def _remedies(case: Case, trials: Trials, curve: Curve) -> tuple[Remedy, ...]:
    """Those that leave least curve come first. Among equals, the best fit for its complexity."""
    culprit, start, n = curve.probe.variable.expr, misfit(trials.before), trials.before.fit.n
    promised = n * np.log1p(curve.evidence.size**2) - np.log(n)  # the probe's own gain in BIC
    gains: dict[Remedy, float] = {}
    ranks: dict[Remedy, tuple[bool, bool, float]] = {}
    for tier in _candidates(case, trials, curve):
        for remedy, after in trials.each(tier):
            gain, (doubt, left) = start - misfit(after), _left(after, culprit)
            # A new response can gain by mending skew alone, so it must be seen to straighten.
            same_response = remedy.spec.formula.response == case.spec.formula.response
            if gain > 0.4 * promised and (same_response or left < 0.6 * curve.evidence.size):
                lead = _FIRST_CHOICE if remedy is tier[0] and not gains else 0
                gains[remedy], ranks[remedy] = gain, (doubt, left > 0, -gain - lead)
        if any(not is_left for _, is_left, _ in ranks.values()):
            break
    ranked = sorted(ranks, key=ranks.__getitem__)
    enough = min(gains[ranked[0]], promised) / 2 if ranked else 0
    return tuple(each for each in ranked if gains[each] >= enough)[:3]


def _left(case: Case, culprit: Expr | None) -> tuple[bool, float]:
    """Whether any curve is still a problem, and the size of what is left of the culprit's."""
    found = (
        [each for each in curves(case) if each.evidence.shows(HINT)] if case.fit.testable else []
    )
    own = [each.evidence.size for each in found if _same(each.probe.variable.expr, culprit)]
    return any(each.evidence.shows() for each in found), max(own, default=0.0)


def _same(expr: Expr | None, culprit: Expr | None) -> bool:
    if culprit is None or expr is None:
        return culprit is None
    return columns_in(expr) == columns_in(culprit)


def _candidates(case: Case, trials: Trials, curve: Curve) -> Iterator[Sequence[Remedy]]:
    """In tiers. A later one is tried only if the earlier ones leave the curve."""
    formula, variable = case.spec.formula, curve.probe.variable

    def changed(text: str, new: Formula) -> Remedy:
        return Remedy(text, case.spec.but(formula=new))

    if not formula.intercept:
        yield [changed("Add an intercept", formula.with_intercept(True))]
    if curve.probe.power == CONSTANT:
        return
    if (x := variable.expr) is None:
        pairs = _likely_interactions(case)
        joined = [changed(f"Add {term_name(pair)}", formula.adding(pair)) for pair in pairs]
        yield [*trials.responses[:2], *joined]
        yield trials.responses[2:]
        return
    swaps = [
        changed(f"Use {label(new)}" + " itself" * isinstance(new, Name), formula.replacing(x, new))
        for new in _swaps(variable)
    ]
    powers = [changed(*each) for each in _higher_powers(formula, x, variable.degree)]
    yield [*swaps[:1], *powers[:1], *trials.responses[:1]]
    yield [*swaps[1:], *powers[1:2], *trials.responses[1:]]
    yield from ([each] for each in powers[2:])


def _swaps(variable: Variable) -> list[Expr]:
    x = variable.expr
    if isinstance(x, Call) and x.function in _STRAIGHTENERS:
        return [x.arguments[0]]
    if not isinstance(x, Name) or variable.is_date or variable.ends[0] < 0:
        return []
    if variable.ends[0] == 0:
        return [call("sqrt", x), call("log1p", x)]
    wide = variable.ends[1] > 2 * variable.ends[0]
    return [call("log", x), call("/", Number(1), x), call("sqrt", x)] if wide else []


def _higher_powers(formula: Formula, x: Expr, degree: int) -> Iterator[tuple[str, Formula]]:
    written = call("poly", x, Number(degree))
    for top in range(degree + 1, min(degree + 4, MAX_DEGREE) + 1):
        powers = [call("^", x, Number(k)) for k in range(degree + 1, top + 1)]
        whole = call("poly", x, Number(top))
        if written in formula.variables:
            yield f"Use {label(whole)}", formula.replacing(written, whole)
        elif len(powers) > 1 and degree == 1 and [t for t in formula.terms if x in t] == [(x,)]:
            terms = ((whole,) if term == (x,) else term for term in formula.terms)
            yield f"Use {label(whole)}", formula.with_terms(terms)
        elif len(powers) <= 2:
            names = " and ".join(map(label, powers))
            yield f"Add {names}", formula.adding(*((power,) for power in powers))


def _likely_interactions(case: Case) -> list[tuple[Expr, ...]]:
    """Among the three terms that move the fitted values most."""
    factor, estimates = case.fit.factor, case.fit.model.estimates
    assert factor is not None
    r = factor.r[int(case.problem.matrix.intercept) :]
    strength = {
        term.term[0]: float(np.linalg.norm(r[:, term.columns] @ estimates[term.columns]))
        for term in case.problem.design.terms
        if len(term.term) == 1 and len(term.columns) <= 10 and base_of(term.term[0])[1] == 1
    }
    strongest = sorted(strength, key=strength.__getitem__)[-3:]
    present = [set(term) for term in case.spec.formula.terms]
    pairs = combinations([each for each in strength if each in strongest], 2)
    return [pair for pair in pairs if set(pair) not in present]
