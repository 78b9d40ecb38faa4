"""The shapes that tell groups apart where colour cannot, as in print."""

import math

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPolygonF


def _star(tips: int, radius: float, turn: float = 0, waist: float = 1) -> QPolygonF:
    """Make a star with a tip at the top, turned by degrees. With no waist it is a polygon."""
    corners = []
    for corner in range(2 * tips):
        angle = math.radians(turn) + math.pi * corner / tips
        reach = radius * (waist * math.cos(math.pi / tips) if corner % 2 else 1)
        corners.append(QPointF(reach * math.sin(angle), -reach * math.cos(angle)))
    return QPolygonF(corners)


# Each has about the area of a dot of width 1. None is a cross, which marks an excluded row.
_SHAPES = (
    _star(12, 0.5),
    _star(3, 0.72),
    _star(4, 0.62, 45),
    _star(4, 0.66),
    _star(3, 0.72, 180),
    _star(5, 0.75, waist=0.55),
    _star(3, 0.72, 90),
    _star(4, 0.8, waist=0.45),
)


def marker(group: int, size: float) -> QPolygonF:
    """Make a group's marker, centred on the origin."""
    return QPolygonF([corner * size for corner in _SHAPES[group % len(_SHAPES)].toList()])
