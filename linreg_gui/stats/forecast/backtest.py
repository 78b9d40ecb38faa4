"""How a forecast would have fared on the last fifth of its series, beside naive ones."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import columns_in
from linreg_gui.model.timeline import Timeline, taken
from linreg_gui.stats.fit import fit as fit_model
from linreg_gui.stats.forecast.future import (
    MAX_STEPS,
    Future,
    history_of,
    shifts_of,
    timeline_of,
)
from linreg_gui.stats.forecast.paths import Paths
from linreg_gui.stats.result import Fit
from linreg_gui.stats.sample import LeftOut

SHARE = 5  # one row in so many is held back


@dataclass(frozen=True, eq=False)
class Backtest:
    """Errors are in the response's own units. A naive one is NaN where it does not apply."""

    rows: Ints
    predicted: Floats
    rmse: float
    naive_rmse: float  # of repeating the last value
    seasonal_rmse: float  # of repeating the last round of seasons
    restarted: bool  # so long that lags were read afresh from the data every MAX_STEPS periods


def backtest(fit: Fit) -> Backtest:
    """Refit without the latest rows, and forecast them with the true values of other predictors."""
    problem, timeline = fit.problem, timeline_of(fit.problem)
    if (count := problem.n // SHARE) == 0:
        raise LinregError(f"It takes at least {SHARE} rows.")
    when = timeline.periods if timeline.time is None else timeline.times
    held = problem.sample.rows[np.argsort(problem.used(when), kind="stable")[-count:]]
    later = np.union1d(held, np.flatnonzero(when > when[held[0]]))
    with progress.quietly():
        earlier = fit_model(problem.dataset, fit.spec, [*problem.omitted, LeftOut("later", later)])
    held = held[np.argsort(timeline.places[held])]
    paths = Paths(earlier, problem, future := _future(fit, timeline, held))
    if restarted := bool(paths.fed and future.horizons.max() > MAX_STEPS):
        future = replace(future, horizons=(future.horizons - 1) % MAX_STEPS + 1)
        paths = Paths(earlier, problem, future)
    with np.errstate(all="ignore"):
        predicted = paths.own_units(paths.forecasts.level)
    response = fit.spec.formula.response
    actual = (
        problem.dataset[paths.response] if paths.undoing else problem.evaluator.column(response)
    )
    if not (scored := np.isfinite(predicted)).any():
        raise LinregError("The earlier rows cannot predict any of the later ones.")

    def rmse(forecasts: Floats) -> float:
        errors = (actual.values[held] - forecasts)[scored]
        known = errors[np.isfinite(errors)]
        with np.errstate(over="ignore"):
            return float(np.sqrt(np.mean(known**2))) if 2 * len(known) > len(errors) else np.nan

    def repeating(cycle: int) -> float:
        back = -(-future.horizons // cycle) * cycle
        rows = timeline.find(future.places - back)
        for rounds in range(1, 6):  # past a gap
            absent = taken(actual, rows).gaps()
            rows[absent] = timeline.find((future.places - back - rounds * cycle)[absent])
        return rmse(taken(actual, rows).values)

    cycle = timeline.clock.rhythm[1] if timeline.counts_steps else 1
    naive = repeating(1), repeating(cycle) if cycle > 1 else np.nan
    return Backtest(held[scored], predicted[scored], rmse(predicted), *naive, restarted)


def _future(fit: Fit, timeline: Timeline, rows: Ints) -> Future:
    places = timeline.places[rows]
    opens = np.diff(timeline.groups[rows], prepend=-1) > 0
    horizons = places - np.maximum.accumulate(np.where(opens, places, -np.inf)) + 1
    names = {*fit.spec.columns, *(shift.column for shift in shifts_of(fit.problem))}
    names -= {*columns_in(fit.spec.formula.response)}
    columns = {name: history_of(fit.problem, name).at(rows) for name in names}
    return Future(places, horizons.astype(np.int64), timeline.times[rows], columns, {})
