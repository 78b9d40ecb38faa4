"""The records of a gradient descent: what it was set to do, and what it did."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from linreg_gui.arrays import Floats, Ints
from linreg_gui.solvers.descent.cost import QuadraticCost
from linreg_gui.solvers.descent.scaling import Scaling


class Schedule(StrEnum):
    CONSTANT = "constant"
    DECAYING = "decaying"  # halved in stages, each of which ends with the average of its steps
    ADAPTIVE = "adaptive"  # from the curvature along the last step (Barzilai and Borwein)


class Status(StrEnum):
    CONVERGED = "converged"
    LIMIT = "limit"
    DIVERGED = "diverged"


@dataclass(frozen=True, eq=False)
class CostSurface:
    """The cost surface that a descent walks on."""

    scaling: Scaling
    rows: int
    variance: float  # the mean square that the model has to explain
    max_eigenvalue: float  # the largest eigenvalue of F'WF/m
    min_eigenvalue: float | None  # the smallest, where it is affordable
    quadratic: QuadraticCost | None  # these two are known if the normal equation is affordable
    optimum: Floats | None

    @property
    def stable_rate(self) -> float:
        return 2 / self.max_eigenvalue

    @property
    def condition_number(self) -> float | None:
        """The condition number: batch descent needs some ten times as many steps."""
        return None if self.min_eigenvalue is None else self.max_eigenvalue / self.min_eigenvalue


@dataclass(frozen=True, eq=False)
class Plan:
    """Every setting, decided. Gaps are shares of the residual SD."""

    start: Floats
    rate: float
    limit: float  # the rate at which steps of this many rows turn unstable, roughly if not all
    schedule: Schedule
    batch_size: int
    steps_per_epoch: int
    epochs: int
    aim: float  # the gap at which it stops
    tolerance: float  # the gap that still counts as converged when the epochs run out
    shuffle: bool
    seed: int
    even: bool  # an epoch's last, smaller batch takes a smaller step, so all rows count alike


@dataclass(frozen=True, eq=False)
class Point:
    """Where a run stands after some steps, and the step that it takes from there."""

    step: int
    theta: Floats
    cost: float
    excess: float  # the cost above the best attainable; estimated where that is unknown
    gap: float  # the distance still to go in fitted values, as a share of the residual SD
    rate: float
    gradient: Floats  # over the rows of the next step
    rows: Ints | None = None  # their positions, if they are few and not all
    averaged: int = 0  # θ is the average of so many steps, which ends the run


@dataclass(frozen=True, eq=False)
class Run:
    surface: CostSurface
    plan: Plan
    points: tuple[Point, ...]  # every early step, and ever fewer of the later ones
    status: Status | None  # none while it is under way

    @property
    def last(self) -> Point:
        return self.points[-1]

    @property
    def epochs(self) -> int:
        """The passes over the data that were begun."""
        return -(-self.last.step // self.plan.steps_per_epoch)
