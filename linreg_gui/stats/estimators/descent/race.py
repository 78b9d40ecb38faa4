"""Several short descents over the same surface, to be compared epoch for epoch."""

from enum import StrEnum

from linreg_gui import progress
from linreg_gui.model.spec import Method, ModelSpec
from linreg_gui.solvers.descent.run import CostSurface, Plan, Run
from linreg_gui.solvers.descent.solver import descend
from linreg_gui.stats.estimators.descent.plan import (
    make_plan,
    slow_rate,
    survey,
    two_digits,
    with_options,
)
from linreg_gui.stats.problem import Problem
from linreg_gui.stats.result import Fit

MODES = {Method.BATCH: "Batch", Method.MINI_BATCH: "Mini-batch", Method.STOCHASTIC: "Stochastic"}
_EXACT = 1e-12


class Race(StrEnum):
    MODES = "Race modes"
    RATES = "Race rates"


def race(problem: Problem, spec: ModelSpec, exact: Fit | None, kind: Race) -> dict[str, Run]:
    """Run the race, and return its runs by name. The first is the one most like `spec`."""
    surface, lines = survey(problem, spec, exact)
    usual = 30 if problem.n * lines.width < 5e6 else 5
    # All have the same finishing line, where alone a noisy run would settle for less.
    options = spec.descent
    spec = with_options(spec, epochs=options.epochs or usual, tolerance=options.tolerance or _EXACT)
    if kind is Race.MODES:
        methods = sorted(MODES, key=lambda method: method is not spec.method)
        specs = {MODES[method]: spec.replace(method=method) for method in methods}
    else:
        rates = _rates(surface, make_plan(surface, lines, spec))
        specs = {f"α = {rate:g}": with_options(spec, learning_rate=rate) for rate in rates}
    runs = {}
    for done, (name, runner) in enumerate(specs.items()):
        progress.report("Racing", done / len(specs))
        with progress.quietly():
            runs[name] = descend(surface, make_plan(surface, lines, runner), lines)
    return runs


def _rates(surface: CostSurface, plan: Plan) -> list[float]:
    """Choose the rates to race: the present one, a slow one, and one each side of the limit."""
    beyond = 1.1 if plan.steps_per_epoch == 1 else 2  # the limit for a few rows is only rough
    others = slow_rate(surface, plan) / 2, 0.93 * plan.limit, beyond * plan.limit
    return [plan.rate, *map(two_digits, others)]
