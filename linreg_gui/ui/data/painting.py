"""The grid's cells and headings, each painted in one pass.

Qt's own painting asks Python several questions a cell, and waits for the GIL at each. Its headers
also walk every row to learn whether a column is selected.
"""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QHeaderView

from linreg_gui.arrays import Bools
from linreg_gui.data.dataset import Kind
from linreg_gui.present.format import DASH, shortened
from linreg_gui.project.project import EXCLUDED
from linreg_gui.ui.data.model import GridModel, State
from linreg_gui.ui.theme import colour
from linreg_gui.ui.widgets.basic import fitted_name
from linreg_gui.ui.widgets.icons import icon
from linreg_gui.ui.widgets.item_views import LEFT, RIGHT

Section = tuple[int, int, int]  # its number, where it starts on the screen, and its size
PADDING = 7


def sections(header: QHeaderView) -> list[Section]:
    """List the sections that are in view."""
    across = header.orientation() is Qt.Orientation.Horizontal
    end, found = header.width() if across else header.height(), []
    for at in range(max(header.logicalIndexAt(0), 0), header.count()):
        if (start := header.sectionViewportPosition(at)) >= end:
            break
        found.append((at, start, header.sectionSize(at)))
    return found


def paint_cells(
    painter: QPainter,
    model: GridModel,
    lines: Sequence[Section],
    columns: Sequence[Section],
    selection: Bools,
    ranges: Sequence[QRect],
) -> None:
    """Paint the cells. Selected rows are tinted, and the `ranges` within them more so."""
    if not lines or not columns:
        return
    right, bottom = sum(columns[-1][1:]), sum(lines[-1][1:])
    for line, top, height in lines:
        row = model.row_at(line)
        if row < len(selection) and selection[row]:
            painter.fillRect(0, top, right, height, colour("tint" if ranges else "selection"))
        elif model.marks.reason(row):
            painter.fillRect(0, top, right, height, colour("window"))
    for marked in ranges:
        painter.fillRect(marked, colour("selection"))
    rule = colour("grid")
    for _, top, height in lines:
        painter.fillRect(0, top + height - 1, right, 1, rule)
    for _, left, width in columns:
        painter.fillRect(left + width - 1, 0, 1, bottom, rule)
    plain = QFont(painter.font())
    for line, top, height in lines:
        row = model.row_at(line)
        reason, font = model.marks.reason(row), QFont(plain)
        font.setStrikeOut(reason == EXCLUDED)
        font.setItalic(bool(reason))
        painter.setFont(font)
        for at, left, width in columns:
            _paint_cell(painter, model, row, at, QRect(left, top, width, height), bool(reason))


def _paint_cell(
    painter: QPainter, model: GridModel, row: int, at: int, box: QRect, out: bool
) -> None:
    text, state = model.cell(row, at)
    if state is State.SPARE:
        return
    column, tone = model.column_at(at), "muted" if out else "text"
    room = box.adjusted(PADDING, 0, -PADDING, 0)
    if state is State.MISSING:
        text, tone = DASH, "faint"
    elif state is State.UNREAD:
        tone = "warn"
        painter.fillRect(box.adjusted(0, 0, -1, -1), colour("warn", 0.14))
        room.setLeft(_paint_icon(painter, "unclear", tone, room.left(), box))
    worded = column is not None and column.kind is Kind.CATEGORY
    _paint_text(painter, text, tone, room, LEFT if worded else RIGHT)


def paint_cursor(painter: QPainter, box: QRect, focused: bool) -> None:
    pen = QPen(colour("accent" if focused else "outline"), 2)
    pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
    painter.setPen(pen)
    painter.drawRect(box.adjusted(1, 1, -1, -1))


def paint_row_numbers(
    painter: QPainter, model: GridModel, lines: Sequence[Section], box: QRect, selection: Bools
) -> None:
    painter.fillRect(box, colour("surface"))
    for line, top, height in lines:
        row, place = model.row_at(line), QRect(0, top, box.width(), height)
        if row < len(selection) and selection[row]:
            painter.fillRect(place, colour("selection"))
        if reason := model.marks.reason(row):
            filtered = reason.startswith("outside the filter")
            mark = ("filter", "muted") if filtered else ("not-checked", "warn")
            _paint_icon(painter, *(("close", "bad") if reason == EXCLUDED else mark), 4, place)
        tone = "muted" if line < model.lines else "outline"
        _paint_text(painter, str(row + 1), tone, place.adjusted(0, 0, -PADDING, 0), RIGHT)
    painter.fillRect(box.right(), 0, 1, box.height(), colour("border"))


def paint_headings(
    painter: QPainter, model: GridModel, columns: Sequence[Section], box: QRect
) -> None:
    painter.fillRect(box, colour("surface"))
    (bold, small), half = heading_fonts(painter.font()), (box.height() - 8) // 2
    for at, left, width in columns:
        painter.fillRect(left + width - 1, 0, 1, box.height(), colour("grid"))
        upper = QRect(left + PADDING, 4, width - 2 * PADDING, half)
        lower = upper.translated(0, half)
        painter.setFont(small)
        if (column := model.column_at(at)) is None:
            upper.setHeight(2 * half)
            upper.setLeft(_paint_icon(painter, "plus", "muted", upper.left(), upper))
            _paint_text(painter, "Column", "muted", upper, LEFT)
            continue
        kind = "function" if column.name in model.computed else str(column.kind)
        lower.setLeft(_paint_icon(painter, kind, "muted", lower.left(), lower))
        _paint_text(painter, model.facts(column), "warn" if column.unread else "muted", lower, LEFT)
        painter.setFont(bold)
        upper.setRight(upper.right() - half + 3)
        _paint_icon(painter, "down", "faint", upper.right() + 3, upper)
        sort = model.sorting if model.sorting and model.sorting.name == column.name else None
        arrow = "" if sort is None else "↓ " if sort.descending else "↑ "
        name = arrow + shortened(column.name, 200)
        name = fitted_name(name, painter.fontMetrics(), upper.width())
        _paint_text(painter, name, "accent" if sort else "text", upper, LEFT)
    painter.fillRect(0, box.bottom(), box.width(), 1, colour("border"))


def heading_fonts(font: QFont) -> tuple[QFont, QFont]:
    bold, small = QFont(font), QFont(font)
    bold.setWeight(QFont.Weight.DemiBold)
    small.setPointSizeF(font.pointSizeF() * 0.9)
    return bold, small


def column_width(model: GridModel, at: int, font: QFont) -> int:
    """Measure the width that the heading and a sample of the cells need."""
    metrics, column = QFontMetrics(font), model.column_at(at)
    unit = metrics.height()
    if column is None:
        return unit * 6
    bold, small = map(QFontMetrics, heading_fonts(font))
    texts = (model.cell(row, at)[0] for row in range(0, len(column), len(column) // 16 + 1))
    needed = max(
        metrics.horizontalAdvance(max(texts, key=len, default="") + "00"),
        min(bold.horizontalAdvance(f"↑ {column.name[:100]}") + unit, unit * 9),
        small.horizontalAdvance(model.facts(column)) + unit + 4,
    )
    return min(max(needed, unit * 5), unit * 18) + 2 * PADDING


def _paint_text(
    painter: QPainter, text: str, tone: str, room: QRect, side: Qt.AlignmentFlag
) -> None:
    painter.setPen(colour(tone))
    fitting = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room.width())
    painter.drawText(room, side, fitting)


def _paint_icon(painter: QPainter, name: str, tone: str, left: int, line: QRect) -> int:
    """Paint an icon, and return where text may start."""
    side = painter.fontMetrics().height() - 1
    icon(name, tone).paint(painter, left, line.top() + (line.height() - side) // 2, side, side)
    return left + side + 4
