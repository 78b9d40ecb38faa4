"""Changes of formula that take a missed curve out of the residuals."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from linreg_gui.advice.case import Case, Variable
from linreg_gui.advice.finding import HINT, Remedy
from linreg_gui.advice.linearity.curves import CONSTANT, Curve, is_curved
from linreg_gui.advice.linearity.interactions import plain_terms
from linreg_gui.advice.linearity.waves import waves
from linreg_gui.advice.remedies.trials import Trials
from linreg_gui.advice.rivals.rescalings import LEAD, can_log, rescalings
from linreg_gui.advice.rivals.rival import FAR_BETTER, Rival, rivals
from linreg_gui.model.formula.edits import smoothing
from linreg_gui.model.formula.expression import Call, Expr, Name, Number, call, label
from linreg_gui.model.formula.formula import Formula, term_name
from linreg_gui.model.terms.variables import base_of, is_smooth

_TRANSFORMS = ("log", "log2", "log10", "log1p", "sqrt", "exp")
_MAX_DEGREE = 3  # a higher polynomial swings wildly at the ends, where a spline runs straight
_FLEXIBILITIES = (3, 4, 5, 6, 8, 12, 20)
_ROWS_PER_COLUMN = 4
_MIN_DF_LEFT = 5  # after adding two powers at once
_MAX_SQUARED = 4
_OFFERED = 3


def straighteners(trials: Trials, curve: Curve) -> list[Rival]:
    """Fit the usual cures for a curve. The best fit for its complexity comes first."""
    case, x, n = trials.case, curve.probe.variable, trials.before.fit.n
    promised = n * np.log1p(curve.evidence.size**2) - np.log(n)  # the probe's own gain in BIC
    origin = []
    if not case.spec.formula.intercept:
        added = _changed(case, "Add an intercept", case.spec.formula.with_intercept(True))
        origin = [rival for rival in rivals(trials, [added]) if rival.gain > 0.4 * promised]
        if origin or curve.probe.power == CONSTANT:
            return origin  # before any transform, which would only bend the fit towards zero
    scales = _handicapped(rivals(trials, _swaps(case, x)), 0)
    scales |= dict.fromkeys(trials.memo(rescalings), 0.0)
    terms = _handicapped(rivals(trials, _powers(case, x)), 0)
    terms |= _handicapped(splines(trials, x), 2 * LEAD)
    joint = dict.fromkeys(rivals(trials, [*_interactions(case), *_second_order(case)]), LEAD)
    families = [
        sorted(
            (rival for rival in family if _straightens(rival, promised)),
            key=lambda rival: family[rival] - rival.gain,
        )
        for family in (scales, terms, joint)
    ]
    handicaps = scales | terms | joint
    return _best_of(families, handicaps, promised)


def _straightens(rival: Rival, promised: float) -> bool:
    """Tell whether a rival takes out the curve. A new response can gain by mending skew alone."""
    if min(rival.gain, rival.shape_gain) > 0.4 * promised:
        return True
    is_better = rival.gain > max(promised, FAR_BETTER) and rival.shape_gain > 0
    return is_better and not is_curved(rival.after)


def _best_of(
    families: list[list[Rival]], handicaps: dict[Rival, float], promised: float
) -> list[Rival]:
    """Offer the best of each kind of cure before any runner-up."""
    ranked = sorted(
        ((min(place, 1), handicaps[rival] - rival.gain, rival.remedy.label), rival)
        for family in families
        for place, rival in enumerate(list({r.remedy.spec: r for r in family}.values())[:2])
    )
    if not ranked:
        return []
    enough = min(ranked[0][1].gain, promised) / 2
    offered = (rival for _, rival in ranked if rival.gain >= enough and not rival.predicts_worse)
    return list(offered)[:_OFFERED]


def _handicapped(found: list[Rival], handicap: float) -> dict[Rival, float]:
    """Give each rival the gain in BIC that it must make up. The first is the most usual."""
    return {rival: handicap + LEAD * min(place, 1) for place, rival in enumerate(found)}


def splines(trials: Trials, x: Variable) -> list[Rival]:
    """Fit ever more flexible splines in a predictor, and return the plainest that is about best.

    In a sequence there is none: a spline would follow the errors' own wandering.
    """
    case, best, misses = trials.case, list[Rival](), 0
    if x.expr is None or case.spec.is_sequence:
        return []
    most = min(x.distinct - 2, case.fit.df_residual // _ROWS_PER_COLUMN)
    for flexibility in (k for k in _FLEXIBILITIES if x.degree < k <= most):
        text = f"Use a smooth curve in {x.name}"
        if _is_spline(case.spec.formula, x.expr):
            text = f"Use {label(call('ns', x.expr, Number(flexibility)))}"
        remedy = _changed(case, text, smoothing(case.spec.formula, x.expr, flexibility))
        tried = rivals(trials, [remedy])
        if tried and (not best or tried[0].gain > best[0].gain + _lead_over(best[0])):
            best, misses = tried, 0
        elif (misses := misses + 1) >= 2 and (not best or best[0].gain > FAR_BETTER):
            break
    return best


def _lead_over(spline: Rival) -> float:
    """Give the gain that a freer spline needs: less, where this one still misses something."""
    is_missing = is_curved(spline.after, HINT) or waves(spline.after) is not None
    return LEAD if is_missing else max(LEAD, spline.gain / 20)


def _second_order(case: Case) -> Iterator[Remedy]:
    """Add the square of each of a few numbers at once, as for a response surface."""
    plain = [x.expr for x in case.numbers if x.expr and x.degree == 1 and x.distinct > 2]
    if 2 <= len(plain) <= _MAX_SQUARED:
        squares = [call("^", x, Number(2)) for x in plain]
        text = f"Add {label(squares[0])} and {label(squares[1])}"
        formula = case.spec.formula.adding(*((square,) for square in squares))
        yield _changed(case, text if len(plain) == 2 else "Add each number's square", formula)


def _changed(case: Case, text: str, formula: Formula) -> Remedy:
    return Remedy(text, case.spec.replace(formula=formula))


def _is_spline(formula: Formula, x: Expr) -> bool:
    return any(is_smooth(variable) and base_of(variable)[0] == x for variable in formula.variables)


def _swaps(case: Case, variable: Variable) -> Iterator[Remedy]:
    """Put a predictor on another scale, or back on its own."""
    x, forms = variable.expr, list[Expr]()
    if x is None:
        return
    if isinstance(x, Call) and x.function in _TRANSFORMS:
        forms = [x.arguments[0]]
    elif can_log(variable):
        forms = [call("log", x), call("/", Number(1), x), call("sqrt", x)]
    elif isinstance(x, Name) and not variable.is_date and variable.ends[0] == 0:
        forms = [call("sqrt", x), call("log1p", x)]
    for form in forms:
        text = f"Use {label(form)} itself" if isinstance(form, Name) else f"Use {label(form)}"
        yield _changed(case, text, case.spec.formula.replacing(x, form))


def _powers(case: Case, variable: Variable) -> Iterator[Remedy]:
    formula, x, degree = case.spec.formula, variable.expr, variable.degree
    if x is None or _is_spline(formula, x):
        return
    written = call("poly", x, Number(degree))
    affordable = degree + max(int(case.fit.df_residual) - _MIN_DF_LEFT, 1)
    for top in range(degree + 1, min(_MAX_DEGREE, variable.distinct - 1, affordable) + 1):
        powers = [call("^", x, Number(k)) for k in range(degree + 1, top + 1)]
        whole = call("poly", x, Number(top))
        if written in formula.variables:
            yield _changed(case, f"Use {label(whole)}", formula.replacing(written, whole))
        elif len(powers) > 1 and [term for term in formula.terms if x in term] == [(x,)]:
            terms = ((whole,) if term == (x,) else term for term in formula.terms)
            yield _changed(case, f"Use {label(whole)}", formula.with_terms(terms))
        else:
            names = " and ".join(map(label, powers))
            yield _changed(case, f"Add {names}", formula.adding(*((power,) for power in powers)))


def _interactions(case: Case) -> Iterator[Remedy]:
    """Add an interaction of two of the three terms that move the fitted values most."""
    factor, estimates = case.fit.factor, case.fit.model.estimates
    r = factor.r[int(case.problem.matrix.intercept) :]
    strength = {
        term.term[0]: float(np.linalg.norm(r[:, term.columns] @ estimates[term.columns]))
        for term in plain_terms(case)
    }
    strongest = sorted(strength, key=strength.__getitem__)[-3:]
    present = [set(term) for term in case.spec.formula.terms]
    for pair in combinations([variable for variable in strength if variable in strongest], 2):
        if set(pair) not in present:
            yield _changed(case, f"Add {term_name(pair)}", case.spec.formula.adding(pair))
