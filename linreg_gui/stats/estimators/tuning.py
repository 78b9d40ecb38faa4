"""Choosing a penalty by cross-validation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats
from linreg_gui.errors import LinregError
from linreg_gui.model.spec import Method, ModelSpec
from linreg_gui.solvers.penalised.loss import Loss
from linreg_gui.solvers.penalised.path import path, penalty_grid
from linreg_gui.solvers.penalised.standardised import Standardised, offsets, standardise
from linreg_gui.stats.estimators.refits import ols_refits
from linreg_gui.stats.problem import Problem
from linreg_gui.stats.selection.folds import Folds

MAX_SIDE = 5000  # of the rows or the coefficients, whichever are fewer
MAX_CELLS = 200_000_000  # of a design with more columns than rows, which is held whole
_MAX_CHEAP_COLUMNS = 60  # with more in use, a path is cut short once it is past its best
_MIN_PAST_BEST = 8  # penalties
_WARM_UP = 2  # folds of a series, by which the first that is scored chooses its penalty


@dataclass(frozen=True, eq=False)
class Tuning:
    """One entry, or one line, for each penalty tried. The largest is first."""

    penalties: Floats
    mse: Floats  # cross-validated
    std_errors: Floats  # of the mse, over the folds
    path: Floats  # standardised coefficients on all the rows
    columns: tuple[int, ...]  # of the design, for those of `path`
    folds: int
    rolling: bool  # each fold was predicted from the earlier ones

    @property
    def best(self) -> int:
        return int(np.argmin(self.mse))

    @property
    def cautious(self) -> int:
        """The largest penalty whose error is within one standard error of the least."""
        return int(np.argmax(self.mse <= self.mse[self.best] + self.std_errors[self.best]))


def l1_ratio(spec: ModelSpec) -> float:
    """Give the lasso's share of a penalised method's penalty."""
    return {Method.RIDGE: 0.0, Method.LASSO: 1.0, Method.ELASTIC_NET: spec.l1_ratio}[spec.method]


def losses(problem: Problem, folds: Folds | None, splits: Sequence[range] = ()) -> Standardised:
    _require_affordable(problem)
    progress.report("Standardising")
    parts = [np.arange(problem.n)]
    if folds is not None:
        parts = [np.flatnonzero(folds.of_row == fold) for fold in range(folds.count)]
    found = standardise(problem.matrix, problem.y, problem.weights, parts, splits)
    return found.rotated() if l1_ratio(problem.spec) == 0 else found


def grid(problem: Problem, found: Standardised) -> Floats:
    wide = problem.design.width > 0.8 * problem.cases  # a training set is fitted exactly, or nearly
    return penalty_grid(found.whole, l1_ratio(problem.spec), wide)


def solve_at(problem: Problem, loss: Loss, penalties: Floats, penalty: float) -> Floats:
    """Solve at one penalty, approaching it by way of some of the larger `penalties`."""
    *_, last = path(
        loss, np.append(penalties[penalties > penalty][::3], penalty), l1_ratio(problem.spec)
    )
    solution: Floats = last[-1]
    return solution


def tune(problem: Problem, folds: Folds) -> tuple[Tuning, Standardised, Floats]:
    """Cross-validate the penalties. Also return the losses, and the best one's solution."""
    problem = folds.arranged(problem)
    found, count = losses(problem, folds, folds.splits[:-1]), len(folds.scored)
    penalties, errors, _ = _search(problem, found, folds)
    weights = np.array([wider.weight - loss.weight for wider, loss in _fold_losses(found, folds)])
    mse = errors.sum(axis=0) / weights.sum()
    deviations = errors - np.outer(weights, mse)
    spread = np.sqrt(np.sum(deviations**2, axis=0) * count / (count - 1))
    solutions = np.vstack(list(path(found.whole, penalties, l1_ratio(problem.spec))))
    columns = tuple(found.scaling.columns.tolist())
    std_errors, whole_path = spread / weights.sum(), found.unrotated(solutions)
    tuning = Tuning(penalties, mse, std_errors, whole_path, columns, count, folds.rolling)
    return tuning, found, solutions[tuning.best]


def penalised_refits(problem: Problem, folds: Folds) -> Iterator[Floats]:
    """Yield centred coefficients for each of `folds.splits`.

    Where the penalty is to be chosen, a split gets the one that did best on the folds that it
    keeps. In a series those are the earlier ones.
    """
    if (penalty := problem.spec.penalty) == 0:
        yield from ols_refits(problem, folds)
        return
    if penalty is not None:
        found = losses(problem, folds, folds.splits)
        penalties = grid(problem, found)
        for loss in found.training:
            yield found.centred(loss, solve_at(problem, loss, penalties, penalty))
        return
    tried = replace(folds, origin=max(folds.origin - _WARM_UP, 1)) if folds.rolling else folds
    found = losses(problem, tried, tried.splits)
    _, errors, paths = _search(problem, found, tried)
    refitted = list(zip(tried.splits, found.training, paths, strict=True))
    for split, loss, solutions in refitted[folds.origin - tried.origin :]:
        kept = [fold.start not in split for fold in tried.scored]
        yield found.centred(loss, solutions[np.argmin(errors[kept].sum(axis=0))])


def _fold_losses(found: Standardised, folds: Folds) -> list[tuple[Loss, Loss]]:
    """Pair each scored fold's training loss, second, with the loss that adds that fold to it."""
    training = found.training[: len(folds.scored)]
    wider = [*training[1:], found.whole] if folds.rolling else [found.whole] * len(training)
    return list(zip(wider, training, strict=True))


def _search(
    problem: Problem, found: Standardised, folds: Folds
) -> tuple[Floats, Floats, list[Floats]]:
    """Return the penalties tried, each fold's held-out squared errors, and every split's path."""
    penalties = grid(problem, found)
    walks = [path(loss, penalties, l1_ratio(problem.spec)) for loss in found.training]
    batches: list[list[Floats]] = []
    errors = np.empty((len(folds.scored), 0))
    while errors.shape[1] < len(penalties):
        progress.report("Choosing the penalty", errors.shape[1] / len(penalties))
        batches.append([next(walk) for walk in walks])
        pairs = zip(_fold_losses(found, folds), batches[-1], strict=False)
        errors = np.hstack([errors, [_held_out_errors(*both, batch) for both, batch in pairs]])
        if np.count_nonzero(batches[-1][0][-1]) > _MAX_CHEAP_COLUMNS and _past_best(errors):
            break
    return penalties[: errors.shape[1]], errors, list(map(np.vstack, zip(*batches, strict=True)))


def _held_out_errors(wider: Loss, training: Loss, solutions: Floats) -> Floats:
    progress.check()
    intercepts = offsets(training, solutions)
    everywhere = wider.squared_errors(intercepts, solutions)
    return np.maximum(everywhere - training.squared_errors(intercepts, solutions), 0)


def _past_best(errors: Floats) -> bool:
    """Whether the error is still rising, and the folds agree that it is above its least."""
    totals = errors.sum(axis=0)
    best = int(np.argmin(totals))
    rise = errors[:, -1] - errors[:, best]
    clear = rise.mean() > rise.std(ddof=1) / np.sqrt(len(rise))
    return bool(len(totals) - best > _MIN_PAST_BEST and totals[-1] > totals[-2] and clear)


def _require_affordable(problem: Problem) -> None:
    rows, width = problem.n, problem.design.width
    if min(rows, width) > MAX_SIDE or (width > rows and rows * width > MAX_CELLS):
        raise LinregError(
            f"{rows:,} rows with {width:,} coefficients are too many for a penalised fit. It takes "
            f"up to {MAX_SIDE:,} coefficients, or more with up to {MAX_SIDE:,} rows and "
            f"{MAX_CELLS:,} cells. Use fewer predictors, or gradient descent."
        )
