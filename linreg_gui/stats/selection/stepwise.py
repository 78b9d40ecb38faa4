"""Forward and backward selection of terms by BIC or AIC."""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.formula import Formula, Term
from linreg_gui.solvers.factor import Factor, by_householder
from linreg_gui.solvers.matrix import Matrix
from linreg_gui.solvers.stepwise import Growing, Shrinking
from linreg_gui.stats.estimators.ols import fit_ols_estimates
from linreg_gui.stats.estimators.tuning import MAX_CELLS, MAX_SIDE
from linreg_gui.stats.preparation import prepare
from linreg_gui.stats.problem import Problem
from linreg_gui.stats.selection.candidates import Among, candidates, prerequisites

_PERFECT = 1e-22  # of the total sum of squares: below this, a smaller residual is only rounding
_TIE = 0.05  # scores as close as this look the same when shown


class Direction(StrEnum):
    FORWARD = "forward"
    BACKWARD = "backward"

    @property
    def usually_among(self) -> Among:
        return Among.TABLE if self is Direction.FORWARD else Among.MODEL


class Criterion(StrEnum):
    BIC = "bic"
    AIC = "aic"


@dataclass(frozen=True)
class Step:
    terms: tuple[Term, ...]  # that were added or removed; none for the start
    rank: int
    r_squared: float
    score: float


@dataclass(frozen=True, eq=False)
class Selection:
    formula: Formula
    direction: Direction
    criterion: Criterion
    steps: tuple[Step, ...]
    tried: int  # terms
    skipped: tuple[tuple[str, str], ...]  # (column, why)
    n: float  # cases
    rows_lost: int  # of the model's own, to gaps in the other columns
    capped: bool  # it would have gone on to more than one coefficient for two rows
    present: Step | None  # the problem's own model on the same rows, if it is a fair rival

    @property
    def worse(self) -> bool:
        """Whether the search ended at a worse model than the one that it was given."""
        return self.present is not None and self.steps[-1].score > self.present.score + _TIE


def select(
    problem: Problem,
    direction: Direction,
    criterion: Criterion,
    among: Among,
    derived: Collection[str] = (),
) -> Selection:
    """Choose terms by weighted least squares, on the rows that have every candidate."""
    found = candidates(problem, among, derived)
    if not found.terms:
        raise LinregError("There are no terms to choose among. Add some predictors first.")
    forward, intercept = direction is Direction.FORWARD, problem.matrix.intercept
    pool = _pool(problem, found.terms, forward)
    search = _Search(pool, intercept, forward, criterion)
    search.run()
    moved = {term for step in search.steps for term in step.terms}
    chosen = [term for term in pool.spec.formula.terms if (term in moved) == forward]
    if not chosen and not intercept:
        raise LinregError("No term is worth keeping, and a model with no intercept needs one.")
    cheats = not set(derived).isdisjoint(problem.spec.formula.predictors)
    return Selection(
        problem.spec.formula.with_terms(chosen),
        direction,
        criterion,
        tuple(search.steps),
        tried=len(found.terms),
        skipped=found.skipped,
        n=pool.cases,
        rows_lost=problem.n - pool.n,
        capped=search.capped,
        present=None if cheats else search.rival(_on_rows_of(pool, problem)),
    )


def _pool(problem: Problem, terms: tuple[Term, ...], forward: bool) -> Problem:
    """Prepare all candidates at once, with an intercept so that subsets keep their columns."""
    spec = problem.spec.replace(formula=problem.spec.formula.with_terms(terms).with_intercept(True))
    pool = prepare(problem.dataset, spec, (*problem.omitted, *problem.sample.left_out))
    rows, width = pool.n, pool.design.width + pool.absorbed_rank
    if width >= rows and not forward:
        raise LinregError(
            f"Backward selection starts from all {width:,} coefficients, and {rows:,} rows are too "
            "few to fit those. Go forward instead, or use the lasso."
        )
    if pool.design.width > MAX_SIDE and rows * pool.design.width > MAX_CELLS:
        raise LinregError(
            f"{width:,} coefficients on {rows:,} rows are too many to choose among. "
            "Tick fewer predictors, and choose among the model's own terms."
        )
    return pool


def _on_rows_of(pool: Problem, problem: Problem) -> Problem:
    if pool.n == problem.n:
        return problem
    return prepare(problem.dataset, problem.spec, pool.sample.left_out)


class _Search:
    """Takes the best step until none is better. Terms go by their places in the pool's design."""

    def __init__(self, pool: Problem, intercept: bool, forward: bool, criterion: Criterion) -> None:
        self._terms, self._forward = [laid.term for laid in pool.design.terms], forward
        self._state, self._groups = _start(pool, intercept, forward)
        self._total = pool.tss if intercept else pool.sum_of_squares(pool.y)
        self._score = _scorer(pool, criterion, self._total)
        self._absorbed = pool.absorbed_rank
        self._waiting = dict(enumerate(_blockers(self._terms, forward)))
        self._most = max(min((pool.cases - self._absorbed) // 2, pool.n), 2) if forward else pool.n
        self.steps: list[Step] = []
        self.capped = False
        self._record([])

    def run(self) -> None:
        """Step until nothing helps. A term may bring its parts: x alone does nothing for a U."""
        while True:
            progress.report(f"Choosing terms, step {len(self.steps)}")
            move = self._best([index] for index, first in self._waiting.items() if not first)
            if not move and self._forward:
                move = self._best(
                    [*sorted(first), at] for at, first in self._waiting.items() if first
                )
            if not move:
                return
            self._state.take(self._columns(move))
            self._record(move)

    def rival(self, model: Problem) -> Step | None:
        """Score the present model, by its R² since scale(y) varies with the rows left out."""
        if model.design.width >= min(model.n, MAX_SIDE):
            return None
        fit = fit_ols_estimates(model)
        rest = fit.rss / model.tss
        return Step((), fit.rank, max(1 - rest, 0), self._score(rest * self._total, fit.rank))

    def _best(self, moves: Iterable[list[int]]) -> list[int]:
        """Choose the best move. Of equal ones, it leaves the earlier term in the model."""
        state, options = self._state, []
        for move in moves:
            progress.check()
            rss, rank = state.change(self._columns(move))
            score = self._score(state.rss + rss, state.rank + rank + self._absorbed)
            # A redundant term is never added, and is removed at no cost.
            if (rank or not self._forward) and score <= self.steps[-1].score:
                options.append((score, move[-1] * (1 if self._forward else -1), rank, move))
        allowed = [option for option in options if state.rank + option[2] <= self._most]
        self.capped |= len(options) > len(allowed) == 0
        return min(allowed)[-1] if allowed else []

    def _columns(self, move: list[int]) -> Ints:
        return (
            np.concatenate([self._groups[at] for at in move]) if move[1:] else self._groups[move[0]]
        )

    def _record(self, move: list[int]) -> None:
        rss, rank, terms = self._state.rss, self._state.rank, (self._terms[at] for at in move)
        r_squared, rank = max(1 - rss / self._total, 0), rank + self._absorbed
        self.steps.append(Step(tuple(terms), rank, r_squared, self._score(rss, rank)))
        for index in move:
            del self._waiting[index]
        for first in self._waiting.values():
            first.difference_update(move)


def _scorer(pool: Problem, criterion: Criterion, total: float) -> Callable[[float, int], float]:
    """Make the function that scores a step as R's AIC or BIC, with sigma as a parameter."""
    n, price = pool.cases, math.log(pool.cases) if criterion is Criterion.BIC else 2
    base = n * (math.log(2 * math.pi / n) + 1) - pool.log_precision
    return lambda rss, rank: base + n * math.log(max(rss, _PERFECT * total)) + price * (rank + 1)


def _blockers(terms: list[Term], forward: bool) -> list[set[int]]:
    """Find for each term those that must move before it."""
    below = prerequisites(terms)
    if forward:
        return below
    above: list[set[int]] = [set() for _ in terms]
    for index, lower in enumerate(below):
        for other in lower:
            above[other].add(index)
    return above


def _start(pool: Problem, intercept: bool, forward: bool) -> tuple[Growing | Shrinking, list[Ints]]:
    """Make the state before the first step, and find each term's columns in it."""
    groups: list[Ints] = [np.array(laid.columns, int) for laid in pool.design.terms]
    factor = fit_ols_estimates(pool).factor if pool.design.width <= pool.n else None
    if intercept and not forward:
        assert factor is not None
        return Shrinking(factor), groups
    lines, y = _square_root(pool, factor)
    if not intercept:
        lines, groups = _without_intercept(pool, lines, groups)
    if not forward:
        return Shrinking(by_householder(Matrix.of(lines.T, intercept=False), y, None)), groups
    state = Growing(lines, y, independent=factor is not None and not len(factor.redundant))
    if intercept:
        state.take(np.array([0]))
    return state, groups


def _square_root(pool: Problem, factor: Factor | None) -> tuple[Floats, Floats]:
    """Reduce the columns and y to short lines with the same cross-products as the rows."""
    if factor is not None:
        return np.pad(factor.r.T, ((0, 0), (0, 1))), np.append(factor.effects, factor.rss**0.5)
    roots = pool.root_weights
    return np.hstack([block for _, block in pool.matrix.blocks()]) * roots, pool.target * roots


def _without_intercept(
    pool: Problem, lines: Floats, groups: list[Ints]
) -> tuple[Floats, list[Ints]]:
    """Undo the shift, and give each category the constant, as any may keep all its levels."""
    unshifted = lines + np.outer(pool.matrix.shift, lines[0])
    picks = []
    for laid, own in zip(pool.design.terms, groups, strict=True):
        category = len(laid.term) == 1 and pool.design.levels_of(laid.term[0]) is not None
        picks.append(np.append(own, 0) if category else own)
    columns = np.concatenate(picks)
    ends = np.cumsum([len(pick) for pick in picks])
    return unshifted[columns], list(np.split(np.arange(len(columns)), ends[:-1]))
