"""The cost over two parameters as a bowl in three dimensions, and its projection onto a page.

The bowl's rim touches the sides of the square from −1 to 1. Its bottom is at 0 and its rim at 1.
"""

from typing import NamedTuple

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.present.descent.cost_map import ContourMap
from linreg_gui.present.format import brief

_RINGS, _SECTORS = 8, 40
_RIM = 1.08  # the rim's radius, over that of the highest step
_MAX_HEIGHT = 1.25  # a path that climbs higher has left the view
_TALLNESS = 1.35  # the bowl's height, in half-widths of the square


class Camera(NamedTuple):
    azimuth: float = -0.45  # radians
    elevation: float = 0.5

    def turned(self, right: float, down: float) -> "Camera":
        return Camera(self.azimuth + right, float(np.clip(self.elevation + down, 0, np.pi / 2)))

    def project(self, points: Floats) -> Floats:
        """Turn (x, y, height), along the last axis, into (right, up, towards the eye)."""
        cos, sin = np.cos(self), np.sin(self)
        spin = np.array([[cos[0], sin[0], 0], [-sin[0], cos[0], 0], [0, 0, _TALLNESS]])
        tilt = np.array([[1, 0, 0], [0, sin[1], -cos[1]], [0, cos[1], sin[1]]])
        return np.asarray((points - (0, 0, 0.45)) @ spin @ tilt)


class Trail(NamedTuple):
    points: Floats  # a line for each step so far
    colour: int
    name: str  # in a race


class Bowl:
    """It has the contours of a map whose other parameters are at their best."""

    def __init__(self, contour_map: ContourMap) -> None:
        self._map, ellipse = contour_map, contour_map.ellipse
        self._radius = _RIM * float(ellipse.radius(contour_map.offsets()).max()) or 1
        self._halves = ellipse.extents * self._radius
        self._paths = [self._lifted(path) for path in contour_map.paths]
        rim = ellipse.around(np.linspace(0, 2 * np.pi, _SECTORS + 1)) * self._radius
        offsets = rim[:, None] * np.linspace(0, 1, _RINGS + 1)[:, None]
        self.rings = self._lifted(offsets + contour_map.best[:, None, None])  # [ring, sector, xyz]

    @property
    def faces(self) -> Floats:
        """The four corners of each patch of the surface."""
        inner, outer = self.rings[:-1], self.rings[1:]
        corners = inner[:, :-1], inner[:, 1:], outer[:, 1:], outer[:, :-1]
        return np.stack(corners, axis=2).reshape(-1, 4, 3)

    @property
    def heights(self) -> str:
        return f"J is {brief(self._map.lesson.least_cost + self._radius**2 / 2)} at the rim"

    @property
    def caption(self) -> str:
        if self._map.lesson.width == 2:
            return ""
        return "The other parameters are at their best, so the path's true cost is higher."

    def axis(self, index: int) -> tuple[str, str, str]:
        """Give the title of x or y, and its values at the two ends."""
        best, half = self._map.best[index], self._halves[index]
        return self._map.title(index), brief(best - half), brief(best + half)

    def trails(self, position: int) -> list[Trail]:
        """Give each run's path so far, up to where it leaves the view."""
        lesson, found = self._map.lesson, []
        runs = zip(self._paths, lesson.reached[position], lesson.tracks, strict=True)
        for path, reached, track in runs:
            in_view = np.logical_and.accumulate(path[: reached + 1, 2] <= _MAX_HEIGHT)
            found.append(Trail(path[: max(int(in_view.sum()), 1)], track.colour, track.name))
        return found

    def _lifted(self, places: Floats) -> Floats:
        """Raise places on the map, given as (x, y) along the first axis, onto the surface."""
        offsets = np.moveaxis(places, 0, -1) - self._map.best
        radii = self._map.ellipse.radius(np.moveaxis(offsets, -1, 0)) / self._radius
        return np.concatenate([offsets / self._halves, radii[..., None] ** 2], axis=-1)
