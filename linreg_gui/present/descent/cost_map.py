"""The cost over the parameters: a contour map of two, or the parabola of a single one."""

from dataclasses import replace
from enum import StrEnum

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.present.descent.curves import adding, in_sight, pinned
from linreg_gui.present.descent.lesson import Lesson
from linreg_gui.present.descent.trails import Trails, hopping, straight
from linreg_gui.present.figure import Axis, Band, Figure, Layer, Line, Points, Range, Tone
from linreg_gui.present.format import brief
from linreg_gui.solvers.descent.run import CostSurface

_RADII = 1.5 ** np.arange(5.0, -14, -1)  # of the contours, in distances from start to optimum
_FLATTEST = 100
_ROUND = 10  # curvatures that differ by less make no valley worth showing
_MAX_DOTS = 40  # the first steps are marked one by one


class Held(StrEnum):
    """What the parameters that are not on the map are taken to be."""

    CURRENT = "Others as at this step"
    BEST = "Others at their best"


_CAPTIONS = {
    Held.CURRENT: "A slice through this step, so it shifts as the other parameters move.",
    Held.BEST: "The path is the run's shadow on these contours; its true cost is higher.",
}
_INVITATION = "Click or drag to try a point."


def telling_pair(surface: CostSurface) -> tuple[int, int]:
    """The parameter that moves most along the valley, and the one beside which it is narrowest."""
    bowl = surface.bowl
    if bowl is None or bowl.axes is None or (surface.condition_number or 0) < _ROUND:
        return 0, 1
    along = int(np.abs(bowl.axes[1][-1]).argmax())
    own, shared = np.einsum("ij,ij->j", bowl.a, bowl.a), bowl.a[:, along] @ bowl.a
    # The determinant of each pair's second derivatives, over the square of their trace.
    roundness = (own * own[along] - shared**2) / (own + own[along]) ** 2
    roundness[along] = np.inf
    other = int(roundness.argmin())
    return min(along, other), max(along, other)


class _Surface:
    def __init__(self, lesson: Lesson) -> None:
        bowl, optimum = lesson.surface.bowl, lesson.surface.optimum
        assert bowl is not None and optimum is not None
        self._lesson, self._bowl, self._optimum = lesson, bowl, optimum

    def cost(self, theta: Floats) -> float:
        return self._bowl.floor + self._bowl.measure(theta)[0]

    def _axis(self, index: int, span: Range | None = None) -> Axis:
        scaling, lesson = self._lesson.surface.scaling, self._lesson
        how = " (standardised)" if scaling.spread[index] != 1 else ""
        return Axis(
            lesson.name(index) + (how if scaling.turn is None else " (decorrelated)"), range=span
        )

    def _span(self, index: int) -> Range:
        """It holds the paths, and goes a little way up the far side of the bowl."""
        tracks = self._lesson.tracks
        sound = [each for each in tracks if in_sight(each) == len(each.costs)] or tracks
        best = self._optimum[index]
        offsets = np.concatenate([each.parameter(index)[: in_sight(each)] - best for each in sound])
        low, high = (
            min(offsets.min(), -0.5 * offsets.max()),
            max(offsets.max(), -0.5 * offsets.min()),
        )
        margin = max(0.1 * (high - low), 1e-9 * abs(best)) or 1
        return best + low - margin, best + high + margin


class ContourMap(_Surface):
    """With equal scales, a round bowl looks round and steps cross the contours squarely."""

    def __init__(self, lesson: Lesson, pair: tuple[int, int], held: Held) -> None:
        super().__init__(lesson)
        self._pair = list(pair)
        self._sliced = held is Held.CURRENT and lesson.width > 2
        self._shape = self._slice_shape() if self._sliced else self._profile_shape()
        spans, zoom = np.array([self._span(index) for index in pair]), self._zoom()
        self._halves = float((np.ptp(spans, axis=1) * zoom).max()) / 2 / zoom
        paths = [straight(*map(each.parameter, pair)) for each in lesson.tracks]
        for k, (x, y, _) in enumerate(paths):
            if lesson.tracks[k].run.plan.steps_per_epoch == 1:  # noise doubles back only by chance
                paths[k] = hopping(x, y, self._halves)
        self._trails = Trails(lesson, paths, _MAX_DOTS)
        self._hops = any(len(path.x) > len(path.stops) for path in paths)
        views = zip(pair, spans.mean(axis=1), self._halves, strict=True)
        across, up = (self._axis(k, (middle - half, middle + half)) for k, middle, half in views)
        self._still = Figure("Cost map", across, up, (), self._caption(held, zoom), zoom.max() == 1)
        best = self._optimum[self._pair]
        to_edge = float((self._halves / self._extents()).min())
        self._reach = max(self._radius(lesson.run.plan.start[self._pair] - best), 0.8 * to_edge)
        name = "" if lesson.racing else "Optimum"  # the runners fill the legend
        self._target = Points(best[:1], best[1:], colour=Tone.INK, crossed=True, name=name)
        self._fixed = self._contours(best)

    def at(self, position: int, probe: Floats | None = None) -> Figure:
        theta = self._lesson.point(position).theta if probe is None else probe
        centre = self._bottom(theta)
        layers = [*(self._contours(centre) if self._sliced else self._fixed)]
        own = self._ring(centre, self._radius(theta[self._pair] - centre))
        layers += [_outline([own], Tone.MODEL, 1.5)]
        layers += [*self._trails.at(position), self._target]
        if probe is not None:
            layers.append(_probe_dot(*probe[self._pair]))
        return replace(self._still, layers=tuple(layers))

    def theta_at(self, x: float, y: float, position: int) -> Floats:
        """All the parameters at a place on the map."""
        theta = self._lesson.point(position).theta.copy()
        if not self._sliced:
            spread = self._spread()
            offset = np.array([x, y]) - self._optimum[self._pair]
            theta = self._optimum + np.linalg.lstsq(spread[:, self._pair].T, offset)[0] @ spread
        theta[self._pair] = x, y
        return theta

    def _extents(self) -> Floats:
        """How far the contour of radius 1 reaches along each axis."""
        wide, slope, tall = self._shape
        return np.array([wide, np.hypot(slope * wide, tall)])

    def _zoom(self) -> Floats:
        """How much each axis is magnified: not at all, unless the valley would be a mere line."""
        flatness = self._extents().max() / self._extents()
        return np.where(flatness > _FLATTEST, flatness / 10, 1)

    def _caption(self, held: Held, zoom: Floats) -> str:
        sentences = [_CAPTIONS[held] if self._lesson.width > 2 else "A contour joins equal costs."]
        if self._hops:
            sentences.append("Steps that double back are drawn as hops.")
        if zoom.max() > 1:
            symbol = self._lesson.symbol(self._pair[int(zoom.argmax())])
            sentences.append(
                f"The valley is {brief(zoom.max(), 2)} times narrower in {symbol} than drawn."
            )
        return " ".join([*sentences, _INVITATION])

    def _spread(self) -> Floats:
        """S with S'S the inverse of the cost's second derivatives."""
        assert self._bowl.axes is not None
        curvatures, directions = self._bowl.axes
        spread: Floats = directions / np.sqrt(curvatures)[:, None]
        return spread

    def _profile_shape(self) -> tuple[float, float, float]:
        """The contour of radius 1: its half width, its tilt, and its half height at the centre."""
        r = np.linalg.qr(self._spread()[:, self._pair]).R
        return abs(r[0, 0]), r[0, 1] / r[0, 0], abs(r[1, 1])

    def _slice_shape(self) -> tuple[float, float, float]:
        r = np.linalg.qr(self._bowl.a[:, self._pair[::-1]]).R
        return 1 / abs(r[1, 1]), -r[0, 1] / r[0, 0], 1 / abs(r[0, 0])

    def _radius(self, offset: Floats) -> float:
        """The root of twice the cost's rise, so far from the map's lowest place."""
        wide, slope, tall = self._shape
        return float(np.hypot(offset[0] / wide, (offset[1] - slope * offset[0]) / tall))

    def _bottom(self, theta: Floats) -> Floats:
        """The map's lowest place."""
        if not self._sliced:
            return self._optimum[self._pair]
        columns, miss = self._bowl.a[:, self._pair], self._bowl.a @ theta - self._bowl.b
        return theta[self._pair] - np.linalg.lstsq(columns, miss)[0]

    def _contours(self, centre: Floats) -> list[Layer]:
        """Shaded more deeply towards the bottom."""
        radii = _RADII * self._reach
        visible = radii[radii * (self._extents() / self._halves).max() > 0.05]
        rings = [self._ring(centre, radius) for radius in visible]
        return [*rings[5:12:2], _outline(rings, Tone.GUIDE, 1)] if rings else []

    def _ring(self, centre: Floats, radius: float) -> Band:
        """An ellipse, without the ends that lie far outside the view."""
        wide, slope, tall = self._shape
        middle, reach = sum(self._still.frame[0]) / 2 - centre[0], max(radius * wide, 1e-300)
        ends = np.clip(middle + np.array([-8, 8]) * self._halves[0], -reach, reach) / reach
        angles = np.linspace(np.arccos(ends[0]), np.arccos(ends[1]), 41)
        dx, dy = reach * np.cos(angles), radius * tall * np.sin(angles)
        spine = centre[1] + slope * dx
        return Band(centre[0] + dx, spine - dy, spine + dy, faint=True)


class Parabola(_Surface):
    def __init__(self, lesson: Lesson) -> None:
        super().__init__(lesson)
        paths = [straight(each.parameter(0), each.costs) for each in lesson.tracks]
        self._trails = Trails(lesson, paths, _MAX_DOTS)
        span = self._span(0)
        self._reach, grid = (span[1] - span[0]) / 4, np.linspace(*span, 121)
        curve = Line(grid, np.array([self.cost(theta) for theta in grid[:, None]]))
        floor = np.array([self._bowl.floor])
        target = Points(self._optimum, floor, colour=Tone.INK, crossed=True, name="Optimum")
        caption = "Each step is the rate times the tangent's slope, so the steps shrink as the "
        caption += f"curve flattens. {_INVITATION}"
        figure = Figure("Cost curve", self._axis(0, span), Axis("Cost J"), (curve,), caption)
        self._still = pinned(figure, curve, target)

    def at(self, position: int, probe: Floats | None = None) -> Figure:
        theta = self._lesson.point(position).theta if probe is None else probe
        cost, run = self.cost(theta), np.array([-self._reach, self._reach])
        rise = run * self._bowl.measure(theta)[1]
        layers = [Line(theta + run, cost + rise, Tone.INK, 1.2, dashed=True, name="Tangent")]
        tried = [] if probe is None else [_probe_dot(probe[0], cost)]
        return adding(self._still, *layers, *self._trails.at(position), *tried)

    def theta_at(self, x: float, y: float, position: int) -> Floats:
        return np.array([x])


def _outline(rings: list[Band], tone: Tone, width: float) -> Line:
    x = [part for ring in rings for part in (ring.x, [np.nan]) * 2]
    y = [part for ring in rings for part in (ring.low, [np.nan], ring.high, [np.nan])]
    return Line(np.concatenate(x), np.concatenate(y), tone, width)


def _probe_dot(x: float, y: float) -> Points:
    return Points(np.array([x]), np.array([y]), colour=Tone.MODEL, size=1.5)
