"""The contour plot: the prediction over two numbers, with the other inputs as in the case."""

from dataclasses import replace

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Kind
from linreg_gui.model.terms.inverse import invert
from linreg_gui.present.figure import Figure, Labels, Layer, Line, Points, Shading, Tone, segments
from linreg_gui.present.predict.traces import dimension_of, in_own_units, response_axis
from linreg_gui.present.predict.typed_cases import choices
from linreg_gui.present.ticks import ticks
from linreg_gui.present.titles import column_axis
from linreg_gui.stats.prediction.saved_model import SavedModel
from linreg_gui.stats.prediction.scope import Input
from linreg_gui.stats.prediction.scoring import Scored
from linreg_gui.stats.prediction.space import Dimension, heights, listed
from linreg_gui.stats.result import Fit

_STEPS, _LINES = 64, 8
_MAX_POINTS = 500


def contour_inputs(saved: SavedModel) -> list[Input]:
    """List the predictors that can be an axis: the numbers that vary."""
    numbers = (x for x in saved.predictors if x.kind is not Kind.CATEGORY and not choices(saved, x))
    return [seen for seen in numbers if dimension_of(saved, seen).is_continuous]


def contour_figure(scored: Scored, across: Input, up: Input, fit: Fit | None = None) -> Figure:
    """Draw lines of equal prediction, the case and, given the fit, where its rows lie."""
    saved, case, own = scored.saved, scored.dataset, in_own_units(scored)
    pair = {seen.name: dimension_of(saved, seen) for seen in (across, up)}
    box = [pair.get(column.name) or listed(column) for column in case.columns]
    grids = np.meshgrid(*(along.steps(_STEPS) for along in pair.values()), indexing="ij")
    points = np.zeros((_STEPS**2, len(box)))
    points[:, [case.names.index(name) for name in pair]] = np.reshape(grids, (2, -1)).T
    z, response = heights(saved, box, points).reshape(_STEPS, _STEPS), response_axis(saved, own)
    with np.errstate(all="ignore"):
        back = invert(saved.model.spec.formula.response, z, saved.model.design.learned)
        z = back if own and back is not None else z
        z = np.log10(z) if response.log else z
        x, y = (_placed(along, along.steps(_STEPS)) for along in pair.values())
        here = [_placed(along, case[name].values) for name, along in pair.items()]
    layers: list[Layer] = []
    if len(known := z[np.isfinite(z)]) and np.ptp(known) > 1e-12 * np.abs(known).max():
        shade = 0.03 + 0.55 * (z - known.min()) / np.ptp(known)
        layers.append(Shading(shade, (x[0], x[-1]), (y[0], y[-1])))
        layers += _lines(x, y, z, ticks(response, known.min(), known.max(), _LINES))
    if fit is not None:
        rows = fit.problem.sample.rows[:: -(-fit.n // _MAX_POINTS)]
        seen = (_placed(d, fit.problem.input(name).values[rows]) for name, d in pair.items())
        layers.append(Points(next(seen), next(seen), size=0.7, name="Fitted rows"))
    layers.append(Points(here[0], here[1], colour=Tone.ALERT, size=1.6, name="This case"))
    axes = [replace(column_axis(seen), log=pair[seen.name].log) for seen in (across, up)]
    caption = "Each line joins settings with the same prediction. Stronger colour is higher."
    if not len(known):
        caption = "The rows cannot tell what these two do on their own."
    return Figure(f"Predicted {response.title}", axes[0], axes[1], tuple(layers), caption)


def isoline(z: Floats, level: float) -> tuple[Floats, Floats]:
    """Find where a grid equals a level: the two ends of each piece, in the grid's own steps.

    Each cell is cut into two triangles, on which the surface is flat.
    """
    cells = np.indices(np.subtract(z.shape, 1).tolist()).reshape(2, -1).T
    halves = np.array([[[0, 0], [1, 0], [1, 1]], [[0, 0], [0, 1], [1, 1]]])
    above = z > level
    crossed = (above[:-1, :-1] != above[1:, 1:]) | (above[1:, :-1] != above[:-1, 1:])
    crossed |= above[:-1, :-1] != above[1:, :-1]
    corners = (cells[crossed.ravel(), None, None] + halves).reshape(-1, 3, 2)
    over = z[corners[..., 0], corners[..., 1]] - level
    after = np.roll(over, -1, axis=1)
    cut = ((over > 0) != (after > 0)) & np.isfinite(over).all(axis=1)[:, None]
    shares = (over[cut] / (over[cut] - after[cut]))[:, None]
    ends = corners[cut] + shares * (np.roll(corners, -1, axis=1) - corners)[cut]
    return ends[::2], ends[1::2]


def _lines(x: Floats, y: Floats, z: Floats, levels: list[tuple[float, str]]) -> list[Layer]:
    """Draw each level, and label it where it meets the way from the summit to the lowest point."""
    pieces = [(*isoline(z, level), text) for level, text in levels]
    if not (pieces := [piece for piece in pieces if len(piece[0])]):
        return []
    top, bottom = (
        np.clip(np.unravel_index(find(z), z.shape), 6, _STEPS - 7)
        for find in (np.nanargmax, np.nanargmin)
    )
    way = np.linspace(top, bottom, 12)
    spots = np.array(
        [p[np.abs(p[:, None] - way).sum(axis=2).min(axis=1).argmin()] for p, _, _ in pieces]
    )
    first, second = (np.vstack([piece[end] for piece in pieces]) for end in (0, 1))

    def scaled(steps: Floats) -> tuple[Floats, Floats]:
        shares = steps / (_STEPS - 1)
        return x[0] + shares[:, 0] * (x[-1] - x[0]), y[0] + shares[:, 1] * (y[-1] - y[0])

    lines = Line(*segments(*scaled(first), *scaled(second)), width=1)
    return [lines, Labels(*scaled(spots), tuple(text for _, _, text in pieces))]


def _placed(along: Dimension, values: Floats) -> Floats:
    return np.log10(values) if along.log else values
