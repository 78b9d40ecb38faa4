"""From a problem and the user's settings to a descent with everything decided."""

from __future__ import annotations

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.errors import LinregError
from linreg_gui.model.descent_options import MAX_EPOCHS, DescentOptions
from linreg_gui.model.spec import Method, ModelSpec
from linreg_gui.solvers.descent.cost import QuadraticCost, largest_eigenvalue
from linreg_gui.solvers.descent.run import CostSurface, Plan, Schedule
from linreg_gui.solvers.descent.scaling import Scaling, standardise_factor, standardise_rows
from linreg_gui.solvers.descent.updates import Lines
from linreg_gui.stats.problem import Problem, Unfittable
from linreg_gui.stats.result import Fit

# Left to itself, a descent decorrelates standardised features whose valley is narrower than this.
_NARROWEST_FOR_BATCH = 1e12
_NARROWEST_FOR_ROWS = 200
_EXACT = 1e-12  # a gap that leaves the estimates some ten digits


def with_options(spec: ModelSpec, **changes: object) -> ModelSpec:
    return spec.replace(descent=spec.descent.replace(**changes))


def survey(problem: Problem, spec: ModelSpec, exact: Fit | None) -> tuple[CostSurface, Lines]:
    """Measure the cost surface from the exact fit's factor, or failing that from the rows."""
    matrix, options, n = problem.matrix, spec.descent, problem.cases
    factor = exact.factor if exact else None
    if factor is None:
        scaling = standardise_rows(matrix, problem.weights)
    else:
        weight = n if problem.weights is None else problem.weights.sum()
        scaling = standardise_factor(factor, matrix, weight)
    if not len(scaling.kept):
        raise LinregError("Every predictor is 0 in the rows used, so there is nothing to descend.")
    if not options.scaling:
        scaling = Scaling.raw(scaling.kept, matrix.shift)
    quadratic = QuadraticCost.of(factor, scaling, n) if factor else None
    if factor and quadratic and _needs_decorrelating(quadratic, spec):
        scaling = quadratic.decorrelating(scaling)
        quadratic = QuadraticCost.of(factor, scaling, n)
    weights = problem.weights
    if weights is not None and problem.counts is not None:
        weights = weights * (problem.n / n)  # so that a mean over the rows is that over the cases
    lines = Lines(matrix, problem.y, weights, scaling)
    if quadratic and quadratic.axes:
        max_eigenvalue, min_eigenvalue = float(quadratic.axes[0][0]), float(quadratic.axes[0][-1])
    else:
        max_eigenvalue, min_eigenvalue = (
            largest_eigenvalue((quadratic or lines).measure, lines.width),
            None,
        )
    optimum = scaling.from_centred(exact.model.centred) if exact else None
    return CostSurface(
        scaling, problem.n, problem.tss / n, max_eigenvalue, min_eigenvalue, quadratic, optimum
    ), lines


def make_plan(surface: CostSurface, lines: Lines, spec: ModelSpec) -> Plan:
    options, size = spec.descent, _batch_size(spec, surface.rows)
    steps, chosen = -(-surface.rows // size), options.learning_rate is None
    rate, limit = _batch_rates(surface) if steps == 1 else _row_rates(surface, lines, size)
    rate, schedule = options.learning_rate or two_digits(rate), _schedule(surface, options, steps)
    aim, tolerance = _gaps(surface, options, noisy=steps > 1)
    return Plan(
        start=_start(surface, spec),
        rate=rate,
        limit=limit,
        schedule=schedule,
        batch_size=size,
        steps_per_epoch=steps,
        epochs=options.epochs or _most_epochs(surface, lines, schedule, steps, rate, chosen),
        aim=aim,
        tolerance=tolerance,
        shuffle=options.shuffle,
        seed=spec.seed,
        even=chosen,
    )


def slow_rate(surface: CostSurface, plan: Plan) -> float:
    """Find the rate below which a run takes some twenty times the epochs that it needs to."""
    return min(plan.limit, surface.stable_rate / plan.steps_per_epoch) / 40


def swinging_rate(plan: Plan) -> float:
    """Find the rate above which a step lands beyond the bottom in the steepest direction."""
    return plan.limit / 2 * (1 + 1e-9)


def two_digits(value: float) -> float:
    return float(f"{value:.2g}")


def _needs_decorrelating(quadratic: QuadraticCost, spec: ModelSpec) -> bool:
    options = spec.descent
    if not options.scaling or options.learning_rate is not None or quadratic.axes is None:
        return False
    most = _NARROWEST_FOR_BATCH if spec.method is Method.BATCH else _NARROWEST_FOR_ROWS
    return bool(quadratic.axes[0][0] > most * quadratic.axes[0][-1])


def _batch_size(spec: ModelSpec, rows: int) -> int:
    if spec.method is Method.MINI_BATCH:
        usual = min(max(rows // 4, 2), 32) if rows < 50_000 else 256
        return min(spec.descent.batch_size or usual, rows)
    return 1 if spec.method is Method.STOCHASTIC else rows


def _batch_rates(surface: CostSurface) -> tuple[float, float]:
    """Choose a rate near the fastest, and give the stable limit.

    A round bowl could be descended in a single step, which would leave nothing to watch.
    """
    if surface.min_eigenvalue is None:
        return 1 / surface.max_eigenvalue, surface.stable_rate
    rate = min(
        1.7 / (surface.max_eigenvalue + surface.min_eigenvalue), 0.3 / surface.min_eigenvalue
    )
    return rate, surface.stable_rate


def _row_rates(surface: CostSurface, lines: Lines, size: int) -> tuple[float, float]:
    """Choose a safe rate for steps of `size` rows, and find roughly where they turn unstable.

    A batch's curvature lies between that of one row and that of them all.
    """
    rows = surface.rows
    own = (rows - size) / (size * (rows - 1))
    worst, usual = (
        own * length + (1 - own) * surface.max_eigenvalue for length in lines.squared_lengths()
    )
    rate = min(1.5 / worst, 0.3 / usual)
    if surface.min_eigenvalue is not None:  # with many rows, a smaller rate arrives with less noise
        rate = min(rate, 100 * size / (rows * surface.min_eigenvalue))
    return rate, min(2 / usual, surface.stable_rate)


def _schedule(surface: CostSurface, options: DescentOptions, steps: int) -> Schedule:
    if options.schedule is not None or options.learning_rate is not None:
        return Schedule(options.schedule or "constant")
    if steps > 1:
        return Schedule.DECAYING
    return Schedule.ADAPTIVE if surface.min_eigenvalue is None else Schedule.CONSTANT


def _gaps(surface: CostSurface, options: DescentOptions, noisy: bool) -> tuple[float, float]:
    """Choose the distance from the optimum to aim for, and the one to accept."""
    if options.tolerance is not None:
        return options.tolerance, options.tolerance
    if not noisy:
        return (_EXACT, 1e-8) if surface.min_eigenvalue else (1e-8, 1e-6)
    # At this gap, the estimates are off by about one standard error each.
    one_error = float(np.sqrt(len(surface.scaling.kept) / surface.rows))
    # Someone who gives both the rate and the epochs expects those very steps.
    prescribed = options.learning_rate is not None and options.epochs is not None
    aim = min(2e-7 * max(surface.rows, 500), one_error / 20)  # few rows make epochs cheap
    return _EXACT if prescribed else aim, min(5e-3, one_error / 4)


def _most_epochs(
    surface: CostSurface, lines: Lines, schedule: Schedule, steps: int, rate: float, chosen: bool
) -> int:
    """Allow the epochs that could help: seconds' worth, or minutes' for a vast problem."""
    width = lines.width
    if steps > 1 or schedule is Schedule.DECAYING:
        affordable = 4e8 // (surface.rows * max(width, 20) + 8000)
        # A constant rate's noise never dies down, and a long narrow valley is never crossed.
        crosses = (
            surface.min_eigenvalue is None
            or rate * surface.min_eigenvalue * steps * affordable > 0.1
        )
        settles = schedule is Schedule.DECAYING and crosses
        return int(max(affordable, 40) if settles else np.clip(affordable // 10, 5, 1000))
    if surface.min_eigenvalue is not None:
        return MAX_EPOCHS if chosen else 100_000
    per_row = 20 * len(lines.matrix.strips) if lines.matrix.scattered else width
    work = width**2 if surface.quadratic else surface.rows * per_row
    return int(np.clip(2e11 // work, 200, 20_000))


def _start(surface: CostSurface, spec: ModelSpec) -> Floats:
    start, scaling = spec.descent.start, surface.scaling
    if start is None:
        return np.zeros(len(scaling.kept))
    if len(start) != len(scaling.shift):
        problem = (
            f"has {len(start):,} values, and this model has {len(scaling.shift):,} coefficients"
        )
    elif max(map(abs, start)) > 1e100:
        problem = "is too far out for its cost to be computed"
    else:
        return scaling.from_original(np.array(start))
    raise Unfittable(
        f"The descent's starting point {problem}.", ("Start from 0", with_options(spec, start=None))
    )
