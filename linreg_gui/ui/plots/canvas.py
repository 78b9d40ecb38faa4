"""A figure drawn on a pyqtgraph plot, with no interaction."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QSizeF
from PySide6.QtGui import QFontMetricsF, QResizeEvent
from PySide6.QtWidgets import QGraphicsGridLayout

from linreg_gui.present.density import Density, is_dense
from linreg_gui.present.figure import Axis, Figure, Layer, Points, Range
from linreg_gui.present.ticks import Ticks, minor_ticks, ticks
from linreg_gui.ui.plots.axes import RIGHT_MARGIN, AxisItem, Marking, names_across
from linreg_gui.ui.plots.heading import heading
from linreg_gui.ui.plots.items import Painter
from linreg_gui.ui.plots.legend import Block, bounds
from linreg_gui.ui.plots.marks import small_font
from linreg_gui.ui.plots.text import extent, fitted_names
from linreg_gui.ui.theme import Theme

EMPTY = Figure("", Axis(""), Axis(""), ())
_MAX_PRINTED_TICKS = 8


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    """A view box and two axes. pyqtgraph's PlotWidget would add some sixty hidden widgets."""

    corner = 0  # pixels at the top right that the legend leaves free
    pinned = 0  # pixels there that the title leaves free too
    magnified = 1.0  # the size of text, dots and lines, from the next `set_theme` on

    def __init__(self, theme: Theme) -> None:
        self.figure, self._ready = EMPTY, False
        super().__init__()
        self.painter = self._make_painter(theme)
        self._drawn: dict[Layer, list[Any]] = {}
        self._heading, self.box = Block(), pg.ViewBox(enableMenu=False)
        self.box.disableAutoRange()
        self.box.setLimits(minXRange=1e-7, minYRange=1e-7, maxXRange=200, maxYRange=200)
        self.left = AxisItem(True, self.box, self.painter)
        self.bottom = AxisItem(False, self.box, self.painter)
        self.grid, whole = QGraphicsGridLayout(), pg.GraphicsWidget()
        self.grid.setSpacing(0)
        self._set_margins(8, 4, RIGHT_MARGIN, 4)
        self.grid.addItem(self._heading, 0, 0, 1, 2)
        self.grid.addItem(self.left, 1, 0)
        self.grid.addItem(self.box, 1, 1)
        self.grid.addItem(self.bottom, 2, 1)
        whole.setLayout(self.grid)
        self.setCentralItem(whole)
        self.set_theme(theme)
        self.box.sigRangeChanged.connect(self._retick)
        self.box.sigResized.connect(self._retick)
        self._ready = True

    def set_theme(self, theme: Theme) -> None:
        self.painter = self._make_painter(theme)
        self.setBackground(theme.surface)
        for axis in (self.left, self.bottom):
            axis.restyle(self.painter)
        self._erase(list(self._drawn))
        self.draw(self.figure, keep_view=True)

    def draw(self, figure: Figure, keep_view: bool = False) -> None:
        """Draw a figure, leaving in place the layers that the last one also had.

        Dense layers are left to `draw_densities`.
        """
        moved = figure.frame != self.figure.frame
        self.figure, self.painter = figure, replace(self.painter, figure=figure)
        self._erase([layer for layer in self._drawn if moved or layer not in figure.layers])
        for depth, layer in enumerate(figure.layers):
            if layer not in self._drawn:
                self._drawn[layer] = self.add([] if is_dense(layer) else self.painter.items(layer))
            for item in self._drawn[layer]:
                item.setZValue(depth)
        self._arrange_heading()
        (left, right), (bottom, top) = figure.frame
        self.box.setAspectLocked(figure.equal_scales, (right - left) / (top - bottom))
        if moved or not keep_view:
            self.reset_view()
        self._settle()

    def draw_densities(self, densities: Mapping[Points, Density]) -> None:
        self._erase([layer for layer in densities if layer in self._drawn])
        for layer, density in densities.items():
            items = self.painter.cloud(layer, density)
            self._drawn[layer] = self.add(items, self.figure.layers.index(layer))

    def add(self, items: list[Any], depth: float = 0) -> list[Any]:
        for item in items:
            self.box.addItem(item, ignoreBounds=True)
            item.setZValue(depth)
        return items

    def remove(self, items: list[Any]) -> None:
        for item in items:
            self.box.removeItem(item)

    def reset_view(self) -> None:
        self.box.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)

    @property
    def shown(self) -> tuple[Range, Range]:
        """Give the ranges in view, in the data's units."""
        (left, right), (bottom, top) = self.box.viewRange()
        value = self.painter.value
        return (value(left, 0), value(right, 0)), (value(bottom, 1), value(top, 1))

    @property
    def is_zoomed(self) -> bool:
        """Tell whether the view has been moved. With equal scales, one range is wider anyway."""
        ranges = self.box.viewRange()
        is_centred = all(abs(low + high - 1) < 1e-6 for low, high in ranges)
        return not is_centred or bool(abs(min(high - low for low, high in ranges) - 1) > 1e-6)

    @property
    def pixels(self) -> tuple[int, int]:
        return int(self.box.width()), int(self.box.height())

    @property
    def names_down(self) -> int:
        """Count the categories that the vertical axis has room to name."""
        return int(self._plot_height() / (1.1 * self.painter.font.pixelSize()))

    def values_at(self, pixel: QPointF) -> tuple[float, float]:
        place = self.box.mapSceneToView(self.mapToScene(pixel.toPoint()))
        return self.painter.value(place.x(), 0), self.painter.value(place.y(), 1)

    def category_at(self, pixel: QPointF) -> str:
        """Give the whole name of the category whose place on an axis is pointed at."""
        plot, (x, y) = self.box.sceneBoundingRect(), self.values_at(pixel)
        is_under, is_beside = pixel.y() > plot.bottom(), pixel.x() < plot.left()
        names, at = (self.figure.x.categories, x) if is_under else (self.figure.y.categories, y)
        return names[round(at)] if is_under != is_beside and 0 <= round(at) < len(names) else ""

    def pixel_of(self, x: float, y: float) -> QPointF:
        place = QPointF(float(self.painter.place(x, 0)), float(self.painter.place(y, 1)))
        return QPointF(self.mapFromScene(self.box.mapViewToScene(place)))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._ready:
            self._arrange_heading()
            self._settle()

    def _settle(self) -> None:
        """Lay out now, since a change of layout while painting would paint all again."""
        self._retick()
        self.grid.activate()
        self.box.prepareForPaint()

    def _set_margins(self, left: float, top: float, right: float, bottom: float) -> None:
        self._margins = QSizeF(left + right, top + bottom)
        self.grid.setContentsMargins(left, top, right, bottom)

    def _make_painter(self, theme: Theme) -> Painter:
        font = small_font()
        font.setPixelSize(round(font.pixelSize() * self.magnified))
        return Painter(theme, self.figure, font, self.devicePixelRatioF(), self.magnified)

    def _arrange_heading(self) -> None:
        entries = heading(self.painter, self.width() - 22, self.corner, self.pinned)
        self._heading.write(entries, self.painter)
        self._heading.setFixedHeight(bounds(entries).bottom() + 3)

    def _erase(self, layers: list[Layer]) -> None:
        for layer in layers:
            self.remove(self._drawn.pop(layer))

    def _retick(self, *_: object) -> None:
        """Choose ticks for the widget's size, since the plot's own depends on the ticks."""
        self._mark_left()
        below = self.bottom.maximumHeight()
        self._mark_bottom()
        if self.bottom.maximumHeight() != below:
            self._mark_left()

    def _mark_left(self) -> None:
        metrics, axis = QFontMetricsF(self.painter.font), self.figure.y
        line, height, span = metrics.height(), self._plot_height(), self.shown[1]
        most = self.names_down // 2 if axis.categories else self._max_ticks(height / (2.2 * line))
        found = ticks(axis, *span, most)
        texts = [text for _, text in found]
        if axis.categories:
            lines = max(int(height / max(len(found), 1) / line - 0.2), 1)
            texts = fitted_names(texts, metrics, self._name_room(), lines)
        folds = self.painter.paper or self.width() > 20 * line  # or else there is no room to spare
        title = self.left.fitted_title(self._title(axis), height + line / 2, 3 if folds else 1)
        self.left.mark(self._marking(axis, span, found, texts, title))

    def _mark_bottom(self) -> None:
        metrics, axis, span = QFontMetricsF(self.painter.font), self.figure.x, self.shown[0]
        line, before = metrics.height(), self.left.maximumWidth()
        width, angle = max(self.width() - before - self._margins.width(), 40), 0
        is_named = bool(axis.categories) and span[1] - span[0] <= width / (0.9 * line)
        most = len(axis.categories) if is_named else self._max_ticks(width / (3.5 * line))
        for count in range(most, min(most - 1, 1), -1):  # ever fewer, until they are clear
            found = ticks(axis, *span, count)
            texts = [text for _, text in found]
            apart = min((b[0] - a[0] for a, b in pairwise(found)), default=span[1] - span[0])
            slot, needed = apart / (span[1] - span[0]) * width, extent(texts, metrics)[0] + line / 2
            if is_named or slot >= (min(needed, 6 * line) if axis.categories else needed):
                break
        else:
            found, texts, slot = found[::2], texts[::2], 2 * slot
        if axis.categories:
            texts, angle = names_across(texts, metrics, slot, self._name_depth(), before + slot / 2)
        lines = 3 if self.painter.paper else 1
        title = self.bottom.fitted_title(self._title(axis), before + width, lines)
        self.bottom.mark(self._marking(axis, span, found, texts, title)._replace(angle=angle))

    def _marking(
        self, axis: Axis, span: Range, found: Ticks, texts: list[str], title: str
    ) -> Marking:
        (low, high), paper = span, self.painter.paper
        is_heat_map = self.figure.x.categories and self.figure.y.categories
        return Marking(
            [(value - low) / (high - low) for value, _ in found],
            texts,
            title,
            minor=tuple((at - low) / (high - low) for at in minor_ticks(axis, *span) if paper),
            grid=not is_heat_map and (paper is None or paper.grid),
        )

    def _max_ticks(self, room: float) -> int:
        return max(int(min(room, _MAX_PRINTED_TICKS) if self.painter.paper else room), 5)

    def _title(self, axis: Axis) -> str:
        return axis.title if self.painter.paper else axis.full_title

    def _name_room(self) -> float:
        """Give the width that the names of categories may take beside the plot."""
        return float(self.width() * 0.36)

    def _name_depth(self) -> float:
        """Give the height that they may take under it."""
        return float(self.height() * 0.36)

    def _plot_height(self) -> int:
        taken = self._heading.maximumHeight() + self.bottom.maximumHeight() + self._margins.height()
        return max(int(self.height() - taken), 40)
