"""Gradient descent on J(θ) = Σ w (θ'f − y)² / 2m: batch, mini-batch and stochastic."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.solvers.descent.run import CostSurface, Plan, Point, Run, Schedule, Status
from linreg_gui.solvers.descent.updates import Lines, sum_of_starts, update_in_turn

_DIVERGED_RATIO = 1e8  # a cost so many times that at the start is not coming back
_MAX_NAMED_ROWS = 256
_MANY_ROWS = 50_000


def descend(
    surface: CostSurface,
    plan: Plan,
    lines: Lines,
    announce: Callable[[Run], object] = lambda run: None,
) -> Run:
    """Run a descent to its end. At each point that is kept, `announce` is given the run so far."""
    monitor = _Monitor(surface, lines)
    points: list[Point] = []
    with np.errstate(over="ignore", invalid="ignore"):
        starting_cost = max(monitor.cost(plan.start), monitor.cost(np.zeros_like(plan.start)))
        whole = plan.steps_per_epoch == 1 and plan.schedule is not Schedule.DECAYING
        for point in _batch(monitor, plan) if whole else _row_by_row(monitor, plan, lines):
            if points and not math.isfinite(point.cost):
                return Run(surface, plan, tuple(points), Status.DIVERGED)
            points.append(point)
            progress.check()
            announce(Run(surface, plan, tuple(points), None))
            if point.gap <= plan.aim or not point.cost <= _DIVERGED_RATIO * starting_cost:
                break
    return Run(surface, plan, tuple(points), _status(surface, plan, points[-1], starting_cost))


def _status(surface: CostSurface, plan: Plan, last: Point, starting_cost: float) -> Status:
    if last.gap <= plan.tolerance:
        return Status.CONVERGED
    # Above the stable rate the cost grows without end, even if it has not had the time to yet.
    is_unstable = plan.schedule is Schedule.CONSTANT and plan.rate > surface.stable_rate
    return Status.DIVERGED if is_unstable or not last.cost <= 10 * starting_cost else Status.LIMIT


class _Monitor:
    """Measures the cost and the distance still to go."""

    def __init__(self, surface: CostSurface, lines: Lines) -> None:
        self.surface = surface
        quadratic, optimum = surface.quadratic, surface.optimum
        self._measure = lines.measure if quadratic is None else quadratic.measure
        self._floor = 0.0 if quadratic is None else quadratic.floor
        self._rounding = 0.0  # a distance that θ has too few digits to close
        if quadratic is not None and optimum is not None:
            self._rounding = 2e-15 * float(np.linalg.norm(np.abs(quadratic.a) @ np.abs(optimum)))
        self._min_eigenvalue = surface.max_eigenvalue
        self._previous: Point | None = None

    def cost(self, theta: Floats) -> float:
        return self._floor + self._measure(theta)[0]

    def point(self, step: int, theta: Floats, rate: float, averaged: int = 0) -> Point:
        above, gradient = self._measure(theta)
        cost, known = self._floor + above, self.surface.quadratic is not None
        excess = above if known else min(self._estimated_excess(theta, gradient), cost)
        # A perfect fit has no residual SD to compare with, so the response's spread stands in.
        typical = math.sqrt(max(2 * (self._floor if known else cost), 1e-8 * self.surface.variance))
        gap = max(math.sqrt(2 * excess) - self._rounding, 0) / typical
        self._previous = Point(step, theta, cost, excess, gap, rate, gradient, None, averaged)
        return self._previous

    def _estimated_excess(self, theta: Floats, gradient: Floats) -> float:
        """Bound the excess cost by ‖∇J‖²/2λ, with λ the gentlest curvature met so far."""
        if self._previous is not None:
            move = theta - self._previous.theta
            bend = float(move @ (gradient - self._previous.gradient))
            if bend > 0:
                self._min_eigenvalue = min(self._min_eigenvalue, bend / float(move @ move))
        return float(gradient @ gradient) / (2 * self._min_eigenvalue)


def _next_kept(step: int, width: int, detail: int) -> int:
    """Choose the next step to record. They thin out, so a run keeps a few thousand at most."""
    return step + max(step // max(min(detail, 20_000 // width), 16), 1)


def _batch(monitor: _Monitor, plan: Plan) -> Iterator[Point]:
    """Run batch descent, in which every step uses all the rows."""
    quadratic = monitor.surface.quadratic
    point = monitor.point(0, plan.start, plan.rate)
    yield point
    while point.step < plan.epochs:
        kept = min(_next_kept(point.step, len(plan.start), 150), plan.epochs)
        if (
            plan.schedule is Schedule.CONSTANT
            and quadratic
            and quadratic.axes
            and kept > point.step + 1
        ):
            move = quadratic.batch_steps(point.gradient, plan.rate, kept - point.step)
            point = monitor.point(kept, point.theta - move, plan.rate)
        while point.step < kept:
            point = _batch_step(monitor, plan, point)
            if point.gap <= plan.aim:
                break
        yield point


def _batch_step(monitor: _Monitor, plan: Plan, point: Point) -> Point:
    progress.check()
    after = monitor.point(point.step + 1, point.theta - point.rate * point.gradient, point.rate)
    if plan.schedule is not Schedule.ADAPTIVE:
        return after
    progress.report(f"Descending: epoch {after.step:,}")
    move, change = after.theta - point.theta, after.gradient - point.gradient
    if not (bend := move @ change) > 0:
        return after
    short, long = bend / (change @ change), move @ move / bend
    return replace(after, rate=float(short if short < long / 2 else long))


def _row_by_row(monitor: _Monitor, plan: Plan, lines: Lines) -> Iterator[Point]:
    """Run mini-batch or stochastic descent in stages, between which a decaying rate halves.

    Noise keeps θ at a distance that shrinks with the rate, and cancels in the average over whole
    epochs. The rate is halved once that average beats the last θ, which shows that noise, and
    not the slope, is what now moves it.
    """
    walker = _Walker(monitor, plan, lines)
    decaying = plan.schedule is Schedule.DECAYING
    length = _first_stage(monitor.surface, plan) if decaying else plan.epochs
    while True:
        first, walker.total = walker.step, np.zeros_like(plan.start)
        for _ in range(min(length, plan.epochs - walker.epoch)):
            yield from walker.one_epoch()
        end = monitor.point(walker.step, walker.theta, walker.rate)
        if not decaying:
            yield end
            return
        steps = walker.step - first
        average = monitor.point(walker.step, walker.total / steps, walker.rate, steps)
        noisy = average.cost < end.cost
        if walker.epoch == plan.epochs or (noisy and average.gap <= plan.aim):
            yield from (end, average) if noisy else (end,)
            return
        if noisy:
            walker.rate, length = walker.rate / 2, length * 2


def _first_stage(surface: CostSurface, plan: Plan) -> int:
    """Count the epochs that the gentlest direction needs to settle."""
    min_eigenvalue = surface.min_eigenvalue or surface.max_eigenvalue / 100
    epochs = 2 / max(plan.rate * min_eigenvalue * plan.steps_per_epoch, 1e-300)
    return math.ceil(min(epochs, plan.epochs / 8))


def _orders(plan: Plan, rows: int) -> Iterator[Ints]:
    """Yield the order of the rows in each epoch. A long table's is shuffled on another core."""
    shuffled = partial(np.random.default_rng(plan.seed).permutation, rows)
    while not plan.shuffle or rows < _MANY_ROWS:
        yield shuffled() if plan.shuffle else np.arange(rows)
    with ThreadPoolExecutor(1) as pool:
        order = shuffled()
        for _ in range(plan.epochs - 1):
            coming = pool.submit(shuffled)
            yield order
            order = coming.result()
    yield order


class _Walker:
    """Takes the steps of mini-batch and stochastic descent, and sums θ for an average."""

    def __init__(self, monitor: _Monitor, plan: Plan, lines: Lines) -> None:
        self.theta, self.rate, self.total = plan.start, plan.rate, np.zeros_like(plan.start)
        self.step = self.epoch = self._kept = 0
        self._monitor, self._plan, self._lines = monitor, plan, lines
        self._orders = _orders(plan, monitor.surface.rows)

    def one_epoch(self) -> Iterator[Point]:
        plan, rows = self._plan, self._monitor.surface.rows
        order, size, done = next(self._orders), plan.batch_size, 0
        while done < rows:
            if self.step == self._kept:
                yield self._point(order[done : done + size])
            most = min(self._kept - self.step, max(self._lines.piece // size, 1))
            count = min(most, (rows - done) // size) * size or rows - done
            self._advance(order[done : done + count])
            done += count
        self.epoch += 1

    def _point(self, batch: Ints) -> Point:
        point = self._monitor.point(self.step, self.theta, self._rate_for(len(batch)))
        progress.report(f"Descending: epoch {self.epoch + 1:,}")
        per_epoch = self._plan.steps_per_epoch
        self._kept = _next_kept(self.step, len(self.theta), 60)
        if self._monitor.surface.quadratic is None or self._kept - self.step > max(
            per_epoch / 8, 1
        ):
            self._kept += -self._kept % per_epoch  # an epoch in one piece is quicker
        named = batch.copy() if len(batch) <= _MAX_NAMED_ROWS else None
        return replace(point, gradient=self._lines.gradient(self.theta, batch), rows=named)

    def _rate_for(self, rows: int) -> float:
        return self.rate * rows / self._plan.batch_size if self._plan.even else self.rate

    def _advance(self, positions: Ints) -> None:
        progress.check()
        size = min(self._plan.batch_size, len(positions))
        rate = self._rate_for(size)
        theta = self.theta
        if size > self._lines.piece:
            self.theta = theta - rate * self._lines.gradient(theta, positions)
            self.total += theta
        else:
            lines = self._lines.take(positions)
            self.theta, scaled_errors = update_in_turn(lines, theta, rate, size)
            if self._plan.schedule is Schedule.DECAYING:
                self.total += sum_of_starts(lines, theta, scaled_errors, size)
        self.step += len(positions) // size
