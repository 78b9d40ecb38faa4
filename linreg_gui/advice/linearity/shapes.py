"""Words for the shape of a missed curve."""

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.linearity.curves import BEND, CONSTANT, LOG, Curve, Probe
from linreg_gui.arrays import Floats
from linreg_gui.model.design import Part
from linreg_gui.model.terms.variables import base_of


def describe_curve(case: Case, curve: Curve, is_intricate: bool) -> tuple[str, str]:
    """Say what the curve is, and what missing it does. An intricate one has no simple name."""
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
    shape = None if is_intricate else _shape(case, curve)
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
    """Name the shape from the slopes near each end, if the variable has one plain slope."""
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
    """Tell whether the rows at the two ends slope against each other, as the parabola does."""
    at = case.some
    x = curve.probe.variable.at(at)
    partial = slope * x + case.fit.residuals[at] - case.problem.matrix.take(at).times(curve.shifts)
    low, high = (curve.probe.variable.quantile(share) for share in (0.3, 0.7))
    first, last = (_trend(x[end], partial[end]) for end in (x <= low, x >= high))
    return first * last < 0


def _trend(x: Floats, y: Floats) -> float:
    """Give the sign of the correlation, or 0 if it is within chance."""
    x, y = x - x.mean(), y - y.mean()
    return float(np.sign(x @ y) * ((x @ y) ** 2 * (len(x) + 2) > 4 * (x @ x) * (y @ y)))
