"""A figure drawn on a pyqtgraph plot, with no interaction."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QGraphicsGridLayout

from linreg_gui.present.density import Density, is_dense
from linreg_gui.present.figure import Axis, Figure, Layer, Points, Range
from linreg_gui.present.ticks import ticks
from linreg_gui.ui.plots.axes import RIGHT_MARGIN, AxisItem
from linreg_gui.ui.plots.heading import Heading
from linreg_gui.ui.plots.items import Painter
from linreg_gui.ui.plots.marks import small_font
from linreg_gui.ui.theme import Theme

EMPTY = Figure("", Axis(""), Axis(""), ())
_EXPORT_TEXT = 11  # pixels


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    """A view box and two axes. pyqtgraph's PlotWidget would add some sixty hidden widgets."""

    corner = 0  # pixels at the top right that the legend leaves free
    pinned = 0  # pixels there that the title leaves free too
    magnified = 1.0  # the size of text, dots and lines, from the next `set_theme` on

    def __init__(self, theme: Theme, ratio: float | None = None) -> None:
        """Make a canvas. For an export, give its pixel ratio; its text then has a fixed size."""
        self._ratio, self.figure, self._ready = ratio, EMPTY, False
        super().__init__()
        self.painter = Painter(theme, EMPTY, small_font())
        self._drawn: dict[Layer, list[Any]] = {}
        self._heading, self.box = Heading(), pg.ViewBox(enableMenu=False)
        self.box.disableAutoRange()
        self.box.setLimits(minXRange=1e-7, minYRange=1e-7, maxXRange=200, maxYRange=200)
        self._axes = {side: AxisItem(side, self.box) for side in ("left", "bottom")}
        self.grid, whole = QGraphicsGridLayout(), pg.GraphicsWidget()
        self.grid.setSpacing(0)
        self.grid.setContentsMargins(8, 4, RIGHT_MARGIN, 4)
        self.grid.addItem(self._heading, 0, 0, 1, 2)
        self.grid.addItem(self._axes["left"], 1, 0)
        self.grid.addItem(self.box, 1, 1)
        self.grid.addItem(self._axes["bottom"], 2, 1)
        whole.setLayout(self.grid)
        self.setCentralItem(whole)
        self.set_theme(theme)
        self.box.sigRangeChanged.connect(self._retick)
        self.box.sigResized.connect(self._retick)
        self._ready = True

    def set_theme(self, theme: Theme) -> None:
        ratio, font = self._ratio or self.devicePixelRatioF(), small_font()
        if self._ratio is not None:
            font.setPixelSize(_EXPORT_TEXT)
        font.setPixelSize(round(font.pixelSize() * self.magnified))
        self.painter = Painter(theme, self.figure, font, ratio, self.magnified)
        self.setBackground(theme.surface)
        for axis in self._axes.values():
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
        grid = False if figure.x.categories and figure.y.categories else 255  # none on a heat map
        for axis in (item for item in self._axes.values() if item.grid != grid):
            axis.setGrid(grid)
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
    def pixels(self) -> tuple[int, int]:
        return int(self.box.width()), int(self.box.height())

    @property
    def names_down(self) -> int:
        """Count the categories that the vertical axis has room to name."""
        return int(self._plot_height() / (1.1 * self.painter.font.pixelSize()))

    def values_at(self, pixel: QPointF) -> tuple[float, float]:
        place = self.box.mapSceneToView(self.mapToScene(pixel.toPoint()))
        return self.painter.value(place.x(), 0), self.painter.value(place.y(), 1)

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

    def _arrange_heading(self) -> None:
        self._heading.arrange(
            self.figure, self.painter, self.width() - 22, self.corner, self.pinned
        )

    def _erase(self, layers: list[Layer]) -> None:
        for layer in layers:
            self.remove(self._drawn.pop(layer))

    def _retick(self, *_: object) -> None:
        """Choose ticks for the widget's size, since the plot's own depends on the ticks."""
        metrics, x, y = QFontMetrics(self.painter.font), self.figure.x, self.figure.y
        line, (across, up) = metrics.height(), self.shown
        width, height = max(self.width() - 5 * line, 40), self._plot_height()
        most = self.names_down // 2 if y.categories else max(int(height / (2.5 * line)), 4)
        found, widest = ticks(y, *up, most), self.width() // (3 if y.categories else 4)
        self._axes["left"].show_ticks(self.painter, y, found, widest, height + line // 2)
        found = ticks(x, *across, max(int(width / (4 * line)), 4))
        if len(found) > 2 and not x.categories:
            needed = max(metrics.horizontalAdvance(text) for _, text in found) + line
            apart = min(b[0] - a[0] for a, b in pairwise(found)) / (across[1] - across[0]) * width
            found = found[:: min(int(needed / max(apart, 1)) + 1, len(found) - 1)]
        widest = max(width // max(len(found), 1) - 4, 20) if x.categories else width
        length = int(self.width() - self._axes["left"].maximumWidth())
        self._axes["bottom"].show_ticks(self.painter, x, found, widest, length)

    def _plot_height(self) -> int:
        taken = self._heading.maximumHeight() + self._axes["bottom"].maximumHeight() + 8
        return max(int(self.height() - taken), 40)
