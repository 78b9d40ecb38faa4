"""A plot in the window: tied to the session's selection, with densities found in the worker."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QTimer, Signal, Slot
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QToolTip, QWidget

from linreg_gui.arrays import Ints
from linreg_gui.present.density import Density, densities, density, is_dense, within
from linreg_gui.present.figure import Figure, Points, Range
from linreg_gui.present.rows import row_description
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.plots.corner import Corner
from linreg_gui.ui.plots.gestures import LiveCanvas
from linreg_gui.ui.plots.sharing import Sharing
from linreg_gui.ui.plots.stage import Stage
from linreg_gui.ui.session import Session
from linreg_gui.ui.theme import look
from linreg_gui.ui.widgets.basic import (
    add_action,
    column,
    passing_menu,
    text_label,
    tip_text,
    tool_button,
)

_HIT_RADIUS = 8  # pixels from the pointer within which a point is meant
_MAGNIFIED = 1.35  # when enlarged
_EDIT = "Edit this plot for a paper or a slide, at its printed size"
_HOW = "Drag to select rows, scroll to zoom, right-drag to pan, and double-click to reset."


class PlotView(QWidget):
    """An interactive plot. With `picking`, a click or drag emits `picked` and selects nothing."""

    picked = Signal(float, float)
    redrawn = Signal()
    hidden = Signal()

    def __init__(
        self, session: Session, captioned: bool = True, picking: bool = False, editable: bool = True
    ) -> None:
        super().__init__()
        self._session, self._captioned = session, captioned
        self._mode = "pick" if picking else "brush"
        self.canvas = LiveCanvas(look().theme)
        self._sharing = Sharing(session, self.canvas)
        self._caption = text_label(role="small", wrap=True)
        self._caption.setContentsMargins(10, 0, 10, 4)
        self._densities: dict[Points, Density] = {}
        self._marks: list[Any] = []
        self._count_lane = Lane(session.jobs, self)
        self._recount = QTimer(self, singleShot=True, interval=30)
        self._stage: Stage | None = None
        self._corner = Corner(self.canvas, self._make_tools)
        if editable:
            self.pin(tool_button("edit", "Edit figure", _EDIT, self.edit))
        self._status = ""
        self._layout = column(self.canvas, self._caption, spacing=0)
        self._layout.setStretch(0, 1)
        self.setLayout(self._layout)
        self.canvas.setMinimumSize(140, 110)
        self.canvas.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.canvas.mode = self._mode
        self.canvas.setAccessibleName("Plot")
        self._caption.hide()
        self._connect()

    @property
    def figure(self) -> Figure:
        return self.canvas.figure

    def show_figure(self, figure: Figure, keep_view: bool = False) -> None:
        """Draw a figure. With `keep_view` and the same frame, the zoom stays."""
        same = figure.frame == self.figure.frame
        self._count_lane.cancel()
        self._place_tools()
        self.canvas.draw(figure, keep_view)
        self._densities = {k: v for k, v in self._densities.items() if same and k in figure.layers}
        self.canvas.setAccessibleName(figure.title or "Plot")
        self.canvas.setAccessibleDescription(f"{figure.caption} {_HOW}")
        self._caption.setText(figure.caption)
        self._caption.setVisible(self._captioned and bool(figure.caption))
        self._mark_selection()
        self.redrawn.emit()

    def edit(self) -> None:
        """Open the figure editor over the window."""
        from linreg_gui.ui.plots.editor.editor import FigureEditor

        if self.enlarged:
            self.toggle_enlarged()
        editor = FigureEditor(self._session, self, self.canvas)
        self.redrawn.connect(editor.refresh)
        self.hidden.connect(editor.leave)

    def pin(self, control: QWidget) -> None:
        """Keep a small control in the plot's top right corner, on the line of its title."""
        self._corner.pin(control)

    def show_status(self, text: str) -> None:
        """Set the line shown above the plot while it is enlarged and hides the controls."""
        self._status = text
        if self._stage is not None:
            self._stage.status.setText(text)

    def showEvent(self, event: QShowEvent) -> None:
        self._mark_selection()

    def hideEvent(self, event: QHideEvent) -> None:
        if event.spontaneous():
            return
        self.hidden.emit()
        if self.enlarged:
            self.toggle_enlarged()

    @property
    def enlarged(self) -> bool:
        return self._stage is not None

    @Slot()
    def toggle_enlarged(self) -> None:
        """Move the canvas to fill the window, or back. Its pane goes on drawing in it."""
        parts, stage = (self.canvas, self._caption), self._stage
        self._show_tools(False)
        if stage is None:
            self._stage = Stage(self, parts, self.toggle_enlarged)
            self.show_status(self._status)
        else:
            self._stage = None
            for part in parts:
                self._layout.addWidget(part, int(part is self.canvas))
            stage.hide()
            stage.deleteLater()
        self._magnify()
        self.canvas.setFocus()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and self.layout():
            self._magnify()

    def _magnify(self) -> None:
        """Grow the text, dots and lines when enlarged, or with a font larger than the program's."""
        own = round(self.font().pointSizeF() / QApplication.font().pointSizeF(), 1)
        if (wanted := max(own, _MAGNIFIED if self.enlarged else 1)) != self.canvas.magnified:
            self.canvas.magnified = wanted
            self._restyle()

    @Slot(bool)
    def _show_tools(self, shown: bool) -> None:
        self._corner.show_tools(shown)

    def _place_tools(self, *_: object) -> None:
        self._corner.arrange()

    def _make_tools(self) -> list[QWidget]:
        pan = tool_button("move", "Pan", f"Drag to move the view. Otherwise: {_HOW}")
        pan.setCheckable(True)
        pan.toggled.connect(self._set_panning)
        reset = tool_button("home", "Reset view", "Show the whole plot", self.canvas.reset_view)
        copy = tool_button("copy", "Copy plot", "Copy the plot as a picture", self._sharing.copy)
        save = tool_button("save", "Save plot", "Save the plot for print", self._sharing.save)
        tip = "Fill the window with this plot, or put it back (F11)"
        return [pan, reset, copy, save, tool_button("frame", "Enlarge", tip, self.toggle_enlarged)]

    def _connect(self) -> None:
        canvas = self.canvas
        canvas.entered.connect(self._show_tools)
        canvas.hovered.connect(self._hover)
        canvas.tapped.connect(self._tap)
        canvas.brushed.connect(self._brush)
        canvas.picked.connect(self._pick)
        canvas.menu_wanted.connect(self._show_menu)
        canvas.copy_wanted.connect(self._sharing.copy)
        canvas.box.sigRangeChanged.connect(self._view_moved)
        canvas.box.sigResized.connect(self._view_moved)
        canvas.box.sigResized.connect(self._place_tools)
        self._recount.timeout.connect(self._count)
        self._session.selected.connect(self._selection_changed)
        look().changed.connect(self._restyle)

    def _set_panning(self, panning: bool) -> None:
        self.canvas.mode = "pan" if panning else self._mode

    @Slot()
    def _restyle(self) -> None:
        self.canvas.set_theme(look().theme)
        self.canvas.draw_densities(self._densities)
        self._selection_changed()

    def _view_moved(self, *_: object) -> None:
        if self._densities and not self._recount.isActive():
            self._recount.start()

    def _linked(self) -> Iterator[tuple[Points, Ints]]:
        """List the layers of rows, unless rows have been deleted since the figure was made."""
        total = len(self._session.selection)
        for layer in self.figure.layers:
            rows = layer.rows if isinstance(layer, Points) else None
            if isinstance(layer, Points) and rows is not None and 0 <= layer.last_row < total:
                yield layer, rows

    @Slot()
    def _selection_changed(self) -> None:
        if self.isVisible():
            self._mark_selection()

    def _mark_selection(self, counted: dict[Points, Density] | None = None) -> None:
        selection, painter, marks = self._session.selection, self.canvas.painter, []
        for layer, rows in self._linked():
            if counted and layer in counted:
                marks += painter.cloud(layer, counted[layer], chosen=True)
            elif not is_dense(layer) and len(which := np.flatnonzero(selection[rows])):
                marks += painter.dots(layer, which, chosen=True)
        self.canvas.remove(self._marks)
        self._marks = self.canvas.add(marks, len(self.figure.layers) - 0.5)
        dense = [layer for layer in self.figure.layers if is_dense(layer)]
        linked = any(is_dense(layer) for layer, _ in self._linked())
        if counted is None and (len(dense) > len(self._densities) or (linked and selection.any())):
            self._count()

    @Slot()
    def _count(self) -> None:
        figure, view, pixels = self.figure, self.canvas.shown, self.canvas.pixels
        selection = self._session.selection
        linked = [layer for layer, _ in self._linked() if is_dense(layer) and selection.any()]

        def work() -> tuple[dict[Points, Density], dict[Points, Density]]:
            chosen = {layer: density(layer, view, pixels, selection) for layer in linked}
            return densities(figure, view, pixels), chosen

        def done(found: tuple[dict[Points, Density], dict[Points, Density]]) -> None:
            self._densities = found[0]
            self.canvas.draw_densities(found[0])
            self._mark_selection(found[1] if selection is self._session.selection else None)
            if (view, pixels) != (self.canvas.shown, self.canvas.pixels):
                self._view_moved()

        self._count_lane.run("", work, done)

    def _rectangle(self, first: QPointF, second: QPointF) -> tuple[Range, Range]:
        x, y = zip(self.canvas.values_at(first), self.canvas.values_at(second), strict=True)
        return (min(x), max(x)), (min(y), max(y))

    def _row_at(self, pixel: QPointF) -> int | None:
        radius = QPointF(_HIT_RADIUS, _HIT_RADIUS)
        x, y = self._rectangle(pixel - radius, pixel + radius)
        found: list[tuple[float, int]] = []
        for layer, rows in self._linked():
            if is_dense(layer) and layer not in self._densities:
                continue
            near = self._densities[layer].near(x, y) if is_dense(layer) else within(layer, x, y)
            across = (layer.x[near] - sum(x) / 2) * (y[1] - y[0])
            distances = np.hypot(across, (layer.y[near] - sum(y) / 2) * (x[1] - x[0]))
            found += zip(distances.tolist(), rows[near].tolist(), strict=True)
        return min(found)[1] if found else None

    def _hover(self, pixel: QPointF) -> None:
        if name := self.canvas.category_at(pixel):
            QToolTip.showText(self.canvas.mapToGlobal(pixel.toPoint()), tip_text(name), self.canvas)
            return
        row, project = self._row_at(pixel), self._session.project
        if row is None or project is None:
            QToolTip.hideText()
            return
        columns = project.dataset.names if project.spec is None else project.spec.columns
        axes = dict.fromkeys((self.figure.x.title, self.figure.y.title, *columns[:8]))
        text = tip_text(row_description(project.dataset, row, axes))
        QToolTip.showText(self.canvas.mapToGlobal(pixel.toPoint()), text, self.canvas)

    def _pick(self, pixel: QPointF) -> None:
        self.picked.emit(*self.canvas.values_at(pixel))

    def _tap(self, pixel: QPointF, adding: bool) -> None:
        if any(self._linked()):
            row = self._row_at(pixel)
            self._session.select(np.array([] if row is None else [row], int), adding)

    def _brush(self, first: QPointF, second: QPointF, adding: bool) -> None:
        (x, y), linked = self._rectangle(first, second), list(self._linked())
        if linked:
            inside = (rows[within(layer, x, y)] for layer, rows in linked)
            self._session.select_in_worker(lambda: np.concatenate(list(inside)), adding)

    def _show_menu(self, pixel: QPointF) -> None:
        menu, session = passing_menu(self), self._session
        if session.selected_count and any(self._linked()):
            add_action(menu, "Exclude selected rows", session.exclude_selected)
            add_action(menu, "Bring back selected rows", session.include_selected)
            menu.addSeparator()
        add_action(menu, "Put back" if self.enlarged else "Enlarge", self.toggle_enlarged)
        add_action(menu, "Reset view", self.canvas.reset_view)
        add_action(menu, "Edit figure…", self.edit)
        add_action(menu, "Copy plot", self._sharing.copy)
        add_action(menu, "Save plot as…", self._sharing.save)
        menu.popup(self.canvas.mapToGlobal(pixel.toPoint()))


def enlarge_likeliest(window: QWidget) -> bool:
    """Enlarge the plot that the user is at, or else the largest, or put it back."""

    def claim(plot: PlotView) -> tuple[int, ...]:
        canvas = plot.canvas
        return plot.enlarged, canvas.underMouse(), canvas.hasFocus(), plot.width() * plot.height()

    if plots := [plot for plot in window.findChildren(PlotView) if plot.isVisible()]:
        max(plots, key=claim).toggle_enlarged()
    return bool(plots)
