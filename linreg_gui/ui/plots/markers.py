"""The shapes that tell groups apart where colour cannot, as in print."""

import math
from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPolygonF


class Symbol(NamedTuple):
    """A marker as it is drawn."""

    shape: QPolygonF | None  # about the origin; None is a circle
    size: float
    colour: QColor
    hollow: bool = False


def _star(tips: int, radius: float, turn: float = 0, waist: float = 1) -> QPolygonF:
    """Make a star with a tip at the top, turned by degrees. With no waist it is a polygon."""
    corners = []
    for corner in range(0, 2 * tips, 2 if waist == 1 else 1):
        angle = math.radians(turn) + math.pi * corner / tips
        length = radius * (waist * math.cos(math.pi / tips) if corner % 2 else 1)
        corners.append(QPointF(length * math.sin(angle), -length * math.cos(angle)))
    return QPolygonF(corners)


# Each has about the area of a dot of width 1. None is a cross, which marks an excluded row.
# The first four are in the order of `figure_style.Marker`.
_SHAPES = (
    None,
    _star(3, 0.72),
    _star(4, 0.62, 45),
    _star(4, 0.66),
    _star(3, 0.72, 180),
    _star(5, 0.75, waist=0.55),
    _star(3, 0.72, 90),
    _star(4, 0.8, waist=0.45),
)


def symbol(number: int, size: float, colour: QColor, hollow: bool = False) -> Symbol:
    """Make the marker of a group."""
    shape = _SHAPES[number % len(_SHAPES)]
    sized = None if shape is None else QPolygonF([corner * size for corner in shape.toList()])
    return Symbol(sized, size, colour, hollow)


def cap(length: float, width: float, colour: QColor, level: bool) -> Symbol:
    """Make the stroke that ends an error bar."""
    x, y = (length / 2, width / 2) if level else (width / 2, length / 2)
    corners = [QPointF(-x, -y), QPointF(x, -y), QPointF(x, y), QPointF(-x, y)]
    return Symbol(QPolygonF(corners), length, colour)
