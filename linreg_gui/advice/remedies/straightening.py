"""Changes of formula that take a missed curve out of the residuals."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import numpy as np

from linreg_gui.advice.case import Case, Variable
from linreg_gui.advice.finding import (
    HINT,
    Remedy,
)
from linreg_gui.advice.linearity.curves import CONSTANT, Curve, curves
from linreg_gui.advice.linearity.interactions import plain_terms
from linreg_gui.advice.remedies.trials import Trials, adjusted_bic
from linreg_gui.model.formula.edits import smoothing
from linreg_gui.model.formula.expression import Call, Expr, Name, Number, call, columns_in, label
from linreg_gui.model.formula.formula import Formula, term_name
from linreg_gui.model.terms.bases import MAX_DEGREE, MAX_FLEXIBILITY
from linreg_gui.model.terms.variables import base_of, is_smooth

_STRAIGHTENERS = ("log", "log2", "log10", "log1p", "sqrt", "exp")
_FIRST_CHOICE = 3.0  # the lead in BIC that a less usual choice needs over a more usual one


def best_transform(trials: Trials, cures: Callable[[Case], bool]) -> list[Remedy]:
    """The likeliest transform of the response that cures a fault and brings no curve, if any."""
    start = adjusted_bic(trials.before) - _FIRST_CHOICE
    for remedy, after in trials.each(trials.responses):
        if adjusted_bic(after) < start and cures(after) and _no_more_curved(trials.before, after):
            return [remedy]
    return []


def _no_more_curved(before: Case, after: Case) -> bool:
    if not after.fit.testable or not (now := [c for c in curves(after) if c.evidence.shows()]):
        return True
    return now[0].evidence.size <= max((each.evidence.size for each in curves(before)), default=0)


def straighteners(case: Case, trials: Trials, curve: Curve) -> tuple[Remedy, ...]:
    """Those that leave least curve come first. Among equals, the best fit for its complexity."""
    culprit, start, n = curve.probe.variable.expr, adjusted_bic(trials.before), trials.before.fit.n
    promised = n * np.log1p(curve.evidence.size**2) - np.log(n)  # the probe's own gain in BIC
    gains: dict[Remedy, float] = {}
    ranks: dict[Remedy, tuple[bool, bool, float]] = {}
    for tier in _candidates(case, trials, curve):
        for remedy, after in trials.each(tier):
            gain, (doubt, left) = start - adjusted_bic(after), _left(after, culprit)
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
        return Remedy(text, case.spec.replace(formula=new))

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
    logs = [changed(*each) for each in _power_law(formula, variable, trials)]
    yield [*swaps[:1], *powers[:1], *trials.responses[:1], *logs]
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


def _power_law(formula: Formula, x: Variable, trials: Trials) -> Iterator[tuple[str, Formula]]:
    """Both logarithms at once, since either alone can make it worse."""
    log_y, responses = call("log", formula.response), trials.responses[:1]
    if x.expr is None or [each.spec.formula.response for each in responses] != [log_y]:
        return
    if (log_x := call("log", x.expr)) in _swaps(x):
        both = formula.replacing(x.expr, log_x).with_response(log_y)
        yield f"Use {label(log_y)} and {label(log_x)}", both


def _higher_powers(formula: Formula, x: Expr, degree: int) -> Iterator[tuple[str, Formula]]:
    if any(is_smooth(term) and base_of(term)[0] == x for term in formula.variables):
        for flexibility in (degree + 2, 2 * degree + 2, 3 * degree + 4):
            if flexibility <= MAX_FLEXIBILITY:
                text = f"Use {label(call('ns', x, Number(flexibility)))}"
                yield text, smoothing(formula, x, flexibility)
        return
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
    r = factor.r[int(case.problem.matrix.intercept) :]
    strength = {
        term.term[0]: float(np.linalg.norm(r[:, term.columns] @ estimates[term.columns]))
        for term in plain_terms(case)
    }
    strongest = sorted(strength, key=strength.__getitem__)[-3:]
    present = [set(term) for term in case.spec.formula.terms]
    pairs = combinations([each for each in strength if each in strongest], 2)
    return [pair for pair in pairs if set(pair) not in present]
