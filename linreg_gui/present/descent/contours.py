"""The contours of a quadratic cost over two parameters, which are ellipses."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.present.figure import Band, Line, Range, Tone

_OVERHANG = 3.5  # widths of the view, beyond which an ellipse is cut off


class Ellipse(NamedTuple):
    """The contour of radius 1. At radius r, the cost is r² / 2 above its least."""

    half_width: float
    tilt: float
    half_height: float  # at the centre

    @staticmethod
    def of_inverse_root(root: Floats) -> Ellipse:
        """Build it from two columns S, where S'S inverts the cost's second derivatives."""
        r = np.linalg.qr(root).R
        return Ellipse(abs(r[0, 0]), r[0, 1] / r[0, 0], abs(r[1, 1]))

    @staticmethod
    def of_root(root: Floats) -> Ellipse:
        """Build it from two columns A, where A'A is the cost's second derivatives."""
        r = np.linalg.qr(root[:, ::-1]).R
        return Ellipse(1 / abs(r[1, 1]), -r[0, 1] / r[0, 0], 1 / abs(r[0, 0]))

    @property
    def extents(self) -> Floats:
        """How far it reaches along each axis."""
        return np.array([self.half_width, np.hypot(self.tilt * self.half_width, self.half_height)])

    def radius(self, offset: Floats) -> Floats:
        """Find the radius of the contour through an offset from the centre, given as (x, y)."""
        upright = (offset[1] - self.tilt * offset[0]) / self.half_height
        return np.asarray(np.hypot(offset[0] / self.half_width, upright))

    def around(self, angles: Floats) -> Floats:
        """Give its points at those angles, as offsets (x, y) from the centre."""
        across = self.half_width * np.cos(angles)
        return np.array([across, self.tilt * across + self.half_height * np.sin(angles)])

    def ring(self, centre: Floats, radius: float, view: Range) -> Band:
        """Make a filled contour, without the ends that lie far outside the horizontal `view`."""
        half = max(radius * self.half_width, 1e-300)
        limits = np.array(view) + np.array([-1, 1]) * _OVERHANG * (view[1] - view[0])
        ends = np.clip(limits - centre[0], -half, half) / half
        angles = np.linspace(np.arccos(ends[0]), np.arccos(ends[1]), 41)
        dx, dy = half * np.cos(angles), radius * self.half_height * np.sin(angles)
        spine = centre[1] + self.tilt * dx
        return Band(centre[0] + dx, spine - dy, spine + dy, faint=True)


def outline(rings: list[Band], tone: Tone, width: float) -> Line:
    """Join the edges of filled contours into one line."""
    x = [part for ring in rings for part in (ring.x, [np.nan]) * 2]
    y = [part for ring in rings for part in (ring.low, [np.nan], ring.high, [np.nan])]
    return Line(np.concatenate([[], *x]), np.concatenate([[], *y]), tone, width)
