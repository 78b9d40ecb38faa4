"""A plot's title and legend on screen, above it so that they never hide a point."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontMetricsF

from linreg_gui.ui.plots.items import Painter
from linreg_gui.ui.plots.legend import Entry, bounds, flowed, legend_entries, moved
from linreg_gui.ui.plots.text import bold, folded

_MAX_LINES, _MAX_ENTRY = 3, 20  # lines of text; the latter is a width


def heading(painter: Painter, width: float, corner: float, pinned: float) -> list[Entry]:
    """Place the legend after the title if it fits there, clear of the top right corner."""
    font = bold(painter.font, 1, QFont.Weight.DemiBold)
    metrics = QFontMetricsF(font)
    title, line = folded(painter.figure.title, metrics, width - pinned, 1), metrics.height() + 3
    found = [Entry(title, QRectF(0, 0, width, line), title_font=font)] if title else []
    entries = legend_entries(painter, min(_MAX_ENTRY * metrics.height(), width), 1)
    beside = flowed(entries, float("inf"), metrics.horizontalAdvance(title) + 18 if title else 0)
    if bounds(beside).right() <= width - corner - pinned:
        return found + moved(beside, 0, (line - bounds(beside).height()) / 2)
    under = moved(flowed(entries, width if title else width - pinned), 0, line if title else 0)
    return found + [entry for entry in under if entry.box.bottom() <= _MAX_LINES * line]
