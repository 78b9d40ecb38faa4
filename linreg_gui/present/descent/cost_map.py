"""The cost over the parameters: a contour map of two, or the parabola of a single one."""

from dataclasses import replace
from enum import StrEnum

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.present.descent.contours import Ellipse, outline
from linreg_gui.present.descent.curves import points_in_view, with_fixed_frame, with_layers
from linreg_gui.present.descent.lesson import Lesson
from linreg_gui.present.descent.trails import Trails, straight
from linreg_gui.present.figure import Axis, Band, Figure, Layer, Line, Points, Range, Tone
from linreg_gui.present.format import brief
from linreg_gui.solvers.descent.run import CostSurface

_RADII = 1.5 ** np.arange(5.0, -14, -1)  # of the contours, in distances from start to optimum
_MAX_FLATNESS = 100  # of a contour that is drawn with equal scales
_MIN_CONDITION = 10  # below it there is no valley worth showing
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


def valley_pair(surface: CostSurface) -> tuple[int, int]:
    """Pick the parameter that moves most along the valley, and the one most collinear with it."""
    cost = surface.quadratic
    if cost is None or cost.axes is None or (surface.condition_number or 0) < _MIN_CONDITION:
        return 0, 1
    along = int(np.abs(cost.axes[1][-1]).argmax())
    own, shared = np.einsum("ij,ij->j", cost.a, cost.a), cost.a[:, along] @ cost.a
    # The determinant of each pair's second derivatives, over the square of their trace.
    roundness = (own * own[along] - shared**2) / (own + own[along]) ** 2
    roundness[along] = np.inf
    other = int(roundness.argmin())
    return min(along, other), max(along, other)


class _CostPlot:
    """Each θ here is the descent's own. A place is in the units that are shown."""

    def __init__(self, lesson: Lesson, shown: list[int]) -> None:
        quadratic, optimum = lesson.surface.quadratic, lesson.surface.optimum
        assert quadratic is not None and optimum is not None
        self.lesson, self.shown, self._quadratic, self._optimum = lesson, shown, quadratic, optimum
        self._rows = np.array([lesson.units.row(index) for index in shown])
        self._directions = np.array([lesson.units.direction(index) for index in shown])
        self.best = self.place(optimum)
        self.paths = [track.traces(self._rows) for track in lesson.tracks]

    def place(self, theta: Floats) -> Floats:
        return self._rows @ theta

    def cost(self, theta: Floats) -> float:
        return self._quadratic.floor + self._quadratic.measure(theta)[0]

    def title(self, axis: int) -> str:
        return self.lesson.name(self.shown[axis]) + self.lesson.units.suffix(self.shown[axis])

    def offsets(self) -> Floats:
        """Give the places that a view should hold, less the optimum's. Diverging runs may leave."""
        counts = [points_in_view(track) for track in self.lesson.tracks]
        parts = [path[:, :count] for path, count in zip(self.paths, counts, strict=True)]
        whole = [
            path for path, part in zip(self.paths, parts, strict=True) if path.size == part.size
        ]
        return np.asarray(np.hstack(whole or parts) - self.best[:, None])

    def _range(self, axis: int) -> Range:
        """Find a range that holds the paths, and goes a little way up the far side."""
        best, offsets = self.best[axis], self.offsets()[axis]
        low = min(offsets.min(), -0.5 * offsets.max())
        high = max(offsets.max(), -0.5 * offsets.min())
        margin = max(0.1 * (high - low), 1e-9 * abs(best)) or 1
        return best + low - margin, best + high + margin


class ContourMap(_CostPlot):
    """In the descent's own units it has equal scales, so that steps cross the contours squarely."""

    def __init__(self, lesson: Lesson, pair: tuple[int, int], held: Held) -> None:
        super().__init__(lesson, list(pair))
        self._sliced = held is Held.CURRENT and lesson.width > 2
        if self._sliced:
            self.ellipse = Ellipse.of_root(self._quadratic.a @ self._directions.T)
        else:
            self.ellipse = Ellipse.of_inverse_root(self._inverse_root() @ self._rows.T)
        ranges, zoom = np.array([self._range(0), self._range(1)]), self._zoom()
        self._halves = float((np.ptp(ranges, axis=1) * zoom).max()) / 2 / zoom
        self._trails = Trails(lesson, [straight(*path) for path in self.paths], _MAX_DOTS)
        across, up = (
            Axis(self.title(axis), range=(middle - half, middle + half))
            for axis, (middle, half) in enumerate(
                zip(ranges.mean(axis=1), self._halves, strict=True)
            )
        )
        self._still = Figure("Cost map", across, up, (), self._caption(held, zoom), zoom.max() == 1)
        to_edge = float((self._halves / self.ellipse.extents).min())
        to_start = float(self.ellipse.radius(self.paths[0][:, 0] - self.best))
        radii = _RADII * max(to_start, 0.8 * to_edge)
        self._radii = radii[radii * (self.ellipse.extents / self._halves).max() > 0.05]
        self._mark = _optimum_mark(self.best[0], self.best[1], "" if lesson.racing else "Optimum")
        self._fixed = self._contours(self.best)

    def at(self, position: int, probe: Floats | None = None, hidden: bool = False) -> Figure:
        """Draw a step or a tried θ. While the optimum is `hidden`, so are the lower contours."""
        theta = self.lesson.point(position).theta if probe is None else probe
        centre = self._lowest_place(theta)
        radius = float(self.ellipse.radius(self.place(theta) - centre))
        if hidden or self._sliced:
            layers = self._contours(centre, radius if hidden else 0)
        else:
            layers = [*self._fixed]
        layers.append(outline([self._ring(centre, radius)], Tone.MODEL, 1.5))
        layers += self._trails.at(position, ahead=not hidden)
        if not hidden:
            layers.append(self._mark)
        if probe is not None:
            layers.append(_probe_dot(*self.place(probe)))
        return replace(self._still, layers=tuple(layers))

    def theta_at(self, x: float, y: float, position: int) -> Floats:
        """Find all the parameters at a place on the map."""
        theta, place = self.lesson.point(position).theta, np.array([x, y])
        if not self._sliced:
            root = self._inverse_root()
            move = np.linalg.lstsq(self._rows @ root.T, place - self.best)[0] @ root
            theta = self._optimum + move
        return np.asarray(theta + (place - self.place(theta)) @ self._directions)

    def _zoom(self) -> Floats:
        """Find how much each axis is magnified."""
        flatness = self.ellipse.extents.max() / self.ellipse.extents
        if self.lesson.units.converts:  # the two scales have nothing to do with each other
            return np.asarray(flatness)
        return np.where(flatness > _MAX_FLATNESS, flatness / 10, 1)

    def _caption(self, held: Held, zoom: Floats) -> str:
        sentences = [_CAPTIONS[held] if self.lesson.width > 2 else "A contour joins equal costs."]
        if self.lesson.units.converts and self.lesson.width == 2:
            sentences.append("The path is steepest in standardised θ.")
        elif zoom.max() > 1 and not self.lesson.units.converts:
            symbol = self.lesson.symbol(self.shown[int(zoom.argmax())])
            sentences.append(
                f"The valley is {brief(zoom.max(), 2)} times narrower in {symbol} than drawn."
            )
        return " ".join([*sentences, _INVITATION])

    def _inverse_root(self) -> Floats:
        """Give S, where S'S inverts the cost's second derivatives."""
        assert self._quadratic.axes is not None
        eigenvalues, eigenvectors = self._quadratic.axes
        return np.asarray(eigenvectors / np.sqrt(eigenvalues)[:, None])

    def _lowest_place(self, theta: Floats) -> Floats:
        if not self._sliced:
            return self.best
        a, b = self._quadratic.a, self._quadratic.b
        return self.place(theta) - np.linalg.lstsq(a @ self._directions.T, a @ theta - b)[0]

    def _contours(self, centre: Floats, above: float = 0) -> list[Layer]:
        """Draw those above a radius, shaded more deeply towards the bottom."""
        rings = [self._ring(centre, radius) for radius in self._radii[self._radii > above]]
        return [*rings[5:12:2], outline(rings, Tone.GUIDE, 1)] if rings else []

    def _ring(self, centre: Floats, radius: float) -> Band:
        return self.ellipse.ring(centre, radius, self._still.frame[0])


class Parabola(_CostPlot):
    def __init__(self, lesson: Lesson) -> None:
        super().__init__(lesson, [0])
        pairs = zip(self.paths, lesson.tracks, strict=True)
        paths = [straight(path[0], track.costs) for path, track in pairs]
        self._trails = Trails(lesson, paths, _MAX_DOTS)
        low, high = self._range(0)
        self._tangent, grid = np.array([-1, 1]) * (high - low) / 4, np.linspace(low, high, 121)
        curve = Line(grid, np.array([self.cost(self.theta_at(x, 0, 0)) for x in grid]))
        self._mark = _optimum_mark(self.best[0], self._quadratic.floor, "Optimum")
        caption = "Each step is in proportion to the tangent's slope, so the steps shrink as the "
        caption += f"curve flattens. {_INVITATION}"
        axes = Axis(self.title(0), range=(low, high)), Axis("Cost J")
        self._still = with_fixed_frame(Figure("Cost curve", *axes, (curve,), caption), curve)

    def at(self, position: int, probe: Floats | None = None, hidden: bool = False) -> Figure:
        theta = self.lesson.point(position).theta if probe is None else probe
        x, cost = self.place(theta)[0], self.cost(theta)
        rise = self._tangent * self.lesson.units.gradient(self._quadratic.measure(theta)[1])
        layers: list[Layer] = [] if hidden else [self._mark]
        layers += [
            Line(x + self._tangent, cost + rise, Tone.INK, 1.2, dashed=True, name="Tangent"),
            *self._trails.at(position, ahead=not hidden),
        ]
        if probe is not None:
            layers.append(_probe_dot(x, cost))
        return with_layers(self._still, *layers)

    def theta_at(self, x: float, y: float, position: int) -> Floats:
        return np.asarray(x * self._directions[0])


def _optimum_mark(x: float, y: float, name: str) -> Points:
    return Points(np.array([x]), np.array([y]), colour=Tone.INK, crossed=True, name=name)


def _probe_dot(x: float, y: float) -> Points:
    return Points(np.array([x]), np.array([y]), colour=Tone.MODEL, size=1.5)
