"""Errors that repeat with the calendar, or after any fixed number of periods."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import Evidence, Remedy
from linreg_gui.advice.independence.verdict import adding
from linreg_gui.advice.remedies.trials import MAX_ROWS, Trials
from linreg_gui.advice.rivals.rival import adjusted_bic
from linreg_gui.arrays import Floats, Ints, order_by
from linreg_gui.data.dataset import Kind
from linreg_gui.model.clock import Clock, Unit, clock_of
from linreg_gui.model.formula.expression import ROW, Expr, Name, Number, call
from linreg_gui.model.time_columns import usual_seasons
from linreg_gui.stats.groups import numbered
from linreg_gui.stats.inference.distributions import f_p_value

TOLERANCE = 0.3  # the seasons' SD over that of what they leave
_CYCLES = (*range(2, 13), 24, 48, 52)  # in periods, where the time is a plain number
_MIN_ROUNDS = 3
_DAYS = {"months": 365.25, "quarters": 365.25, "weekdays": 7, "hours": 1}
_ROUNDS = {"months": "year", "quarters": "year", "weekdays": "week", "hours": "day"}


@dataclass(frozen=True)
class _Season:
    term: Expr  # a category, with a level for each part of the cycle
    noun: str
    repeats: str  # as in “every year”
    length: float  # of the cycle, in the time column's units


@dataclass(frozen=True, eq=False)
class Seasons:
    message: str
    evidence: Evidence
    remedies: tuple[Remedy, ...]


def seasons_in(case: Case, trials: Trials) -> Seasons | None:
    """Find the cycle that best accounts for what is new in each error, if one clearly does."""
    problem, order = case.problem, case.spec.order
    if order is not None and problem.dataset[order].kind is Kind.CATEGORY:
        return None
    time: Expr = ROW if order is None else Name(order)
    at = (
        np.arange(min(problem.n, MAX_ROWS))
        if problem.sequence is None
        else problem.sequence[:MAX_ROWS]
    )
    if problem.groups is not None:
        at = at[order_by(problem.groups[at])]
    column, rows = problem.evaluator.column(time), problem.sample.rows[at]
    clock = clock_of(column.values[rows], column.kind is Kind.DATE)
    innovations, found = _innovations(case.fit.weighted_residuals[at]), []
    candidates = list(_candidates(case, time, clock, len(np.unique(column.values[rows]))))
    for season, codes in candidates:
        found.append((*_tested(innovations, codes(rows)[1:], len(candidates)), season))
    shown = [each for each in found if each[1].shows()]
    if not shown:
        return None
    _, line, season = max(shown, key=lambda each: each[0])
    remedies = _remedies(case, trials, season, time, clock)
    return Seasons(f"The errors repeat {season.repeats}.", line, remedies) if remedies else None


def _candidates(
    case: Case, time: Expr, clock: Clock, periods: int
) -> Iterator[tuple[_Season, Callable[[Ints], Floats]]]:
    evaluator = case.problem.evaluator
    column = evaluator.column(time)
    if clock.unit is not Unit.NUMBER:
        for name in usual_seasons(column):
            term, length = call(name, time), _DAYS[name] if column.kind is Kind.DATE else 1.0
            season = _Season(term, name, f"every {_ROUNDS[name]}", length)
            yield season, evaluator.column(term).values.take
    elif clock.regular and clock.step % 1 == 0 and clock.first % 1 == 0:
        for cycle in (cycle for cycle in _CYCLES if cycle * _MIN_ROUNDS <= periods):
            length = cycle * clock.step
            term = call("factor", call("%%", time, Number(length)))
            season = _Season(term, f"a cycle of {cycle}", f"every {cycle} periods", length)
            yield season, lambda rows, length=length: column.values[rows] % length  # type: ignore[misc]


def _innovations(errors: Floats) -> Floats:
    """Take out what each error has from the one before, so that a slow drift fakes no cycle."""
    rho = float(errors[1:] @ errors[:-1]) / max(float(errors @ errors), 1e-300)
    innovations: Floats = errors[1:] - rho * errors[:-1]
    return innovations - float(innovations.mean())


def _tested(innovations: Floats, levels: Floats, tries: int) -> tuple[float, Evidence]:
    """Give the gain in BIC from a mean for each level, and the evidence of its F test."""
    codes, count = numbered(levels)
    n, total = len(innovations), float(innovations @ innovations)
    between = float(np.bincount(codes, innovations) ** 2 @ (1 / np.bincount(codes)))
    left = max(total - between, 1e-12 * total, 1e-300)
    if count < 2 or n - count < 4:
        return 0.0, Evidence("Seasons", 0.0, np.nan, TOLERANCE)
    f = between / (count - 1) / left * (n - count)
    size = float(np.sqrt(max(f - 1, 0) * (count - 1) / n))
    p = min(f_p_value(f, count - 1, n - count) * tries * 5, 1)  # one of several measures
    gain = n * np.log(max(total, left) / left) - (count - 1) * np.log(n)
    return float(gain), Evidence("Seasons", size, np.nan, TOLERANCE, p)


def _remedies(
    case: Case, trials: Trials, season: _Season, time: Expr, clock: Clock
) -> tuple[Remedy, ...]:
    """Offer a level for each season, and a wave if that does as well. Last, the round before."""
    spec = case.spec
    angle = call("/", call("*", Number(6.2832), time), Number(season.length))
    options = [Remedy(f"Add {season.noun}", adding(spec, season.term))]
    if season.noun != "a cycle of 2":
        wave = adding(spec, call("sin", angle), call("cos", angle))
        options.append(Remedy("Add a seasonal wave", wave))
    tried = [(remedy, adjusted_bic(after)) for remedy, after in trials.each(options)]
    now = adjusted_bic(trials.before)
    tried = [each for each in tried if each[0].spec != spec and (each is tried[0] or each[1] < now)]
    if not tried:
        return ()
    offered = [remedy for remedy, _ in sorted(tried, key=lambda each: each[1])]
    cycle = clock.rhythm[1] if clock.unit is not Unit.NUMBER else round(season.length / clock.step)
    if cycle > 1:
        lag = call("lag", spec.formula.response, Number(cycle))
        back = Remedy(f"Add the value {cycle} periods before", adding(spec, lag))
        offered += [remedy for remedy, _ in trials.each([back]) if remedy.spec != spec]
    return tuple(offered)
