"""Rivals on another scale: the Box-Cox ladder for the response, and logs of skewed predictors."""

from collections.abc import Sequence

import numpy as np

from linreg_gui.advice.case import Case, Variable
from linreg_gui.advice.finding import Remedy
from linreg_gui.advice.linearity.curves import is_curved
from linreg_gui.advice.remedies.trials import Trials
from linreg_gui.advice.response_kinds import is_rating
from linreg_gui.advice.rivals.rival import Rival, rivals
from linreg_gui.arrays import Floats
from linreg_gui.model.formula.expression import Expr, Name, Number, call, columns_in, label
from linreg_gui.model.terms.inverse import inverse_of
from linreg_gui.words import few

WIDE = 2.0  # the largest value over the least; below this, every power is nearly a logarithm
LEAD = 3.0  # the gain in BIC that a less usual choice needs over a more usual one
_MIN_ROWS = 8
_MAX_TOGGLED = 4
_SKEWED = 0.8


def rescalings(trials: Trials) -> list[Rival]:
    """Fit the usual changes of scale, and return those that fit better, the best first."""
    case = trials.case
    if case.fit.n < _MIN_ROWS:
        return []
    present, responses = case.spec.formula.response, _ladder(case)
    found = rivals(trials, (_rescaled(case, response, ()) for response in responses))
    for response in (present, *(responses[:1] if isinstance(present, Name) else ())):
        found += _with_logs(trials, response)

    def merit(rival: Rival) -> float:
        """Favour the usual scales, and count heavily any harm to the shape of the mean."""
        is_usual = rival.after.spec.formula.response in (present, *responses[:1])
        return rival.gain + LEAD * is_usual + 3 * min(rival.shape_gain, 0)

    better = sorted((rival for rival in found if rival.gain > 0), key=merit, reverse=True)
    return [rival for rival in better if not rival.predicts_worse]


def far_better_scale(trials: Trials) -> Rival | None:
    """Return the best change of scale, if it is far better than the present one."""
    return next((rival for rival in trials.memo(rescalings) if rival.is_far_better), None)


def new_responses(trials: Trials) -> list[Rival]:
    """List the transforms of the response that are clearly better, and bend no straight line."""
    present = trials.case.spec.formula.response
    clear = (rival for rival in trials.memo(rescalings) if rival.gain > LEAD)
    transforms = (rival for rival in clear if rival.after.spec.formula.response != present)
    return [rival for rival in transforms if not _bends(rival)]


def _bends(rival: Rival) -> bool:
    return rival.shape_gain < -LEAD and is_curved(rival.after) and not is_curved(rival.before)


def _ladder(case: Case) -> list[Expr]:
    """List the rungs of the Box-Cox ladder that the response allows, the most usual first."""
    problem, present = case.problem, case.spec.formula.response
    if inverse_of(present, problem.design.learned) is None:
        return []
    y = Name(columns_in(present)[0])
    values = problem.used(problem.dataset[y.name].values)
    low, rungs = values.min(), list[Expr]([y])
    if low > 0 and not is_rating(values):
        rungs.append(call("log", y))
        if values.max() > WIDE * low:
            rungs += [call("sqrt", y), call("/", Number(1), y), call("^", y, Number(2))]
    elif low == 0 and not is_rating(values):
        rungs += [call("sqrt", y), call("log1p", y)]
    return [rung for rung in rungs if rung != present]


def _with_logs(trials: Trials, response: Expr) -> list[Rival]:
    """Log all the skewed predictors, then try the other choice for each of the most skewed.

    They change together with the response, since either log alone can make a power law worse.
    """
    case = trials.case
    skews = {x.expr: _skewness(x.sample) for x in case.numbers if x.expr and can_log(x)}
    logged = [x for x, skew in skews.items() if skew > _SKEWED]
    if not logged and response == case.spec.formula.response:
        return []

    def fitted(chosen: Sequence[Expr]) -> list[Rival]:
        return rivals(trials, [_rescaled(case, response, [x for x in skews if x in chosen])])

    best = fitted(logged)
    for x in sorted(skews, key=skews.__getitem__, reverse=True)[:_MAX_TOGGLED]:
        toggled = [other for other in logged if other != x] if x in logged else [*logged, x]
        if best and (tried := fitted(toggled)) and tried[0].gain > best[0].gain + LEAD:
            best, logged = tried, toggled
    return best if logged else []


def can_log(x: Variable) -> bool:
    """Tell whether a predictor is a plain column, positive, and wide enough for a log to tell."""
    is_plain = isinstance(x.expr, Name) and not x.is_date and x.degree == 1 and x.distinct > 2
    return is_plain and x.sample[0] > 0 and 0 < WIDE * x.ends[0] < x.ends[1]


def _skewness(values: Floats) -> float:
    centred = values / values[-1] - np.mean(values / values[-1])
    return float(np.mean(centred**3) / np.mean(centred**2) ** 1.5)


def _rescaled(case: Case, response: Expr, logged: Sequence[Expr]) -> Remedy:
    formula = case.spec.formula.with_response(response)
    for x in logged:
        formula = formula.replacing(x, call("log", x))
    changed = [response] if response != case.spec.formula.response else []
    names = [columns_in(expr)[0] for expr in (*changed, *logged)]
    if len(names) > 2 and changed and response != call("log", Name(names[0])):
        text = f"Use {label(response)}, and logs of {few(names[1:])}"
    elif len(names) > 2:
        text = f"Use logs of {few(names)}"
    elif changed and isinstance(response, Name):
        text = f"Use {label(response)} itself"
    else:
        text = "Use " + " and ".join(map(label, [*changed, *(call("log", x) for x in logged)]))
    return Remedy(text, case.spec.replace(formula=formula))
