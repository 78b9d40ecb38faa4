"""The settings at which a prediction is highest, lowest or on target, inside a box.

Many starts climb a grid one coordinate at a time, and L-BFGS-B polishes the best of them.
"""

from collections.abc import Callable, Sequence

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import label
from linreg_gui.model.terms.variables import inputs_of
from linreg_gui.stats.prediction.saved_model import SavedModel
from linreg_gui.stats.prediction.space import Dimension, heights, listed, varied
from linreg_gui.stats.questions.crossings import crossings

_STEPS = 33
_SHARES = np.linspace(0, 1, 100)
_MAX_STARTS, _POLISHED = 48, 4
_MAX_CELLS = 2_000_000  # of the points that one round tries
_Merit = Callable[[Floats], Floats]  # of each point; higher is better, and NaN is not allowed
_Box = Sequence[Dimension]


def extreme(saved: SavedModel, box: _Box, usual: Floats, sign: float) -> Floats:
    """Find the point with the highest prediction times `sign`. What has no effect stays usual."""
    point = _search(lambda at: sign * heights(saved, box, at), box, usual, _blocks(saved, box))
    _require_freedom(saved, box, point)
    return point


def on_target(saved: SavedModel, box: _Box, usual: Floats, target: float) -> Floats:
    """Find a point that predicts `target`, or else the one that comes nearest.

    Of the many there may be, take the first on the straight way from the usual case to the extreme.
    """

    def misses(points: Floats) -> Floats:
        return heights(saved, box, points) - target

    def towards(start: Floats, end: Floats) -> Floats | None:
        shares = crossings(lambda s: misses(start + s[:, None] * (end - start)), _SHARES)
        points = start + shares[:, None] * (end - start)
        hits = (at for at in points if abs(misses(at[None])[0]) <= 1e-6 * abs(miss))  # no jump
        return next(hits, None)

    if np.isfinite(miss := misses(usual[None])[0]):
        moving = np.array([d.is_continuous for d in box])
        numbers = [
            d if d.is_continuous else listed(d.values(usual[at : at + 1]))
            for at, d in enumerate(box)
        ]
        end = extreme(saved, numbers, np.where(moving, usual, 0), -1 if miss > 0 else 1)
        if (found := towards(usual, np.where(moving, end, usual))) is not None:
            return found
    point = _search(lambda at: -(misses(at) ** 2), box, usual, np.zeros(len(box), int))
    _require_freedom(saved, box, point)
    return point


def _blocks(saved: SavedModel, box: _Box) -> Ints:
    """Number the sets of inputs that terms join. The prediction is a sum of a part for each."""
    places, blocks = {d.column.name: at for at, d in enumerate(box)}, np.arange(len(box))
    for term in saved.model.design.formula.terms:
        joined = blocks[[places[label(x)] for variable in term for x in inputs_of(variable)]]
        blocks[np.isin(blocks, joined)] = joined.min(initial=len(box))
    return blocks


def _search(merit: _Merit, box: _Box, usual: Floats, blocks: Ints) -> Floats:
    def allowed(points: Floats) -> Floats:
        progress.check()
        return np.nan_to_num(merit(points), nan=-np.inf)

    sweeps = [dimension.steps(_STEPS) for dimension in box]
    count = int(np.clip(_MAX_CELLS // (sum(map(len, sweeps)) * len(box)), 1, _MAX_STARTS))
    shares = np.random.default_rng(0).uniform(-0.3, 1.3, (len(box), count - 1)).clip(0, 1)
    drawn = np.column_stack([d.at(some) for d, some in zip(box, shares, strict=True)])
    points = _climbed(allowed, np.vstack([usual, drawn]), sweeps, blocks)
    points = points[np.argsort(-allowed(points), kind="stable")]
    points = np.vstack([_combined(allowed, points, blocks), points])
    merits = allowed(points)
    if not np.isfinite(merits).any():
        return usual
    size = np.abs(merits[np.isfinite(merits)]).max() or 1
    distinct = np.unique(np.round(-merits / size, 12), return_index=True)[1][:_POLISHED]
    polished = np.array([_polished(allowed, box, points[at]) for at in distinct])
    best: Floats = _combined(allowed, polished[np.argsort(-allowed(polished))], blocks)
    for at in np.flatnonzero(best != usual):  # an input without effect goes back to its usual value
        back = np.where(np.arange(len(box)) == at, usual, best)
        if len(box) <= _MAX_STARTS and np.diff(allowed(np.array([best, back])))[0] >= 0:
            best = back
    return best


def _climbed(merit: _Merit, points: Floats, sweeps: list[Floats], blocks: Ints) -> Floats:
    """Make the best move of one coordinate in every block at once, until none gains."""
    owners, values = np.repeat(np.arange(len(sweeps)), [*map(len, sweeps)]), np.concatenate(sweeps)
    moves = [np.flatnonzero(blocks[owners] == block) for block in np.unique(blocks)]
    active = np.arange(len(points))
    for _ in range(10 + 3 * np.bincount(blocks).max()):
        tried = np.vstack([points[active], *(varied(points[at], sweeps) for at in active)])
        here, there = np.split(merit(tried), [len(active)])
        there, gained = there.reshape(len(active), -1), np.zeros(len(active), bool)
        enough = here + 1e-13 * np.abs(np.nan_to_num(here, neginf=0))
        for own in moves:
            best = own[there[:, own].argmax(axis=1)]
            gains = there[np.arange(len(active)), best] > enough
            points[active[gains], owners[best[gains]]] = values[best[gains]]
            gained |= gains
        if not len(active := active[gained]):
            break
    return points


def _combined(merit: _Merit, points: Floats, blocks: Ints) -> Floats:
    """Give the first point, in each block, the coordinates of whichever does best there."""
    members = blocks == np.unique(blocks)[:, None]
    tried = np.where(members[:, None], points, points[0])
    winners = merit(tried.reshape(-1, len(blocks))).reshape(len(members), -1).argmax(axis=1)
    return np.asarray(points[winners[members.argmax(axis=0)], np.arange(len(blocks))])


def _polished(merit: _Merit, box: _Box, point: Floats) -> Floats:
    from scipy.optimize import minimize

    free = [at for at, dimension in enumerate(box) if dimension.is_continuous]
    if not free or not np.isfinite(start := merit(point[None])[0]):
        return point

    def placed(shares: Floats) -> Floats:
        points = np.tile(point, (len(shares), 1))
        for at, along in zip(free, shares.T, strict=True):
            points[:, at] = box[at].at(along)
        return points

    def cost(shares: Floats, scale: float = 1) -> tuple[float, Floats]:
        above, below = ((shares + step * np.eye(len(free))).clip(0, 1) for step in (1e-5, -1e-5))
        found = (start - merit(placed(np.vstack([shares, above, below])))) / scale
        if not np.isfinite(found).all():
            return 1e6, np.zeros(len(free))
        rises = found[1 : len(free) + 1] - found[len(free) + 1 :]
        return float(found[0]), rises / np.diag(above - below)

    first = np.array([box[at].share_of(point[at]) for at in free])
    scale = float(np.abs(cost(first)[1]).max()) or 1.0
    limits = {"ftol": 1e-14, "gtol": 1e-9, "maxfun": 150}
    ends = [(0, 1)] * len(free)
    found = minimize(cost, first, (scale,), "L-BFGS-B", True, bounds=ends, options=limits)  # type: ignore[call-overload]
    return placed(found.x[None])[0] if found.fun < 0 else point


def _require_freedom(saved: SavedModel, box: _Box, point: Floats) -> None:
    """Refuse where nothing can be predicted, or where a number cannot move on its own."""
    sweeps = [d.steps(_STEPS if d.is_continuous else 1)[:_STEPS] for d in box]
    known = np.isfinite(heights(saved, box, np.vstack([point, varied(point, sweeps)])))
    parts = np.split(known[1:], np.cumsum([*map(len, sweeps)]))
    stuck = [d for d, part in zip(box, parts, strict=False) if d.is_continuous and part.sum() < 2]
    if stuck and saved.hull is not None and saved.hull.patterns:
        raise LinregError(
            f"The rows cannot tell what {stuck[0].column.name} does on its own, since the fit has "
            f"no estimate for {saved.hull.patterns[0].name}. Take that term out of the model."
        )
    if not known[0]:
        raise LinregError("The model predicts nothing with these values held. Hold fewer of them.")
