"""Copying a plot to the clipboard, and saving it, as it is zoomed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Slot
from PySide6.QtWidgets import QApplication

from linreg_gui.data.write.atomic import write_bytes
from linreg_gui.formats import dialog_kinds, format_of
from linreg_gui.present.figure import Figure
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.plots import export
from linreg_gui.ui.plots.canvas import Canvas
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.pickers import pick_to_save


class Sharing(QObject):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._session, self._canvas = session, canvas
        self._copying, self._saving = Lane(session.jobs, self), Lane(session.jobs, self)

    @Slot()
    def copy(self) -> None:
        def done(figure: Figure, dense: export.Densities) -> None:
            QApplication.clipboard().setImage(export.figure_image(figure, dense=dense))
            self._session.tell("Copied the plot.")

        self._prepare(self._copying, done)

    def save(self) -> None:
        kinds = dialog_kinds(export.PLOT_FORMATS)
        path = pick_to_save(self._canvas, "Save plot", self._canvas.figure.title, kinds)
        if path is None:
            return

        def draw(figure: Figure, dense: export.Densities) -> None:
            content = format_of(path, export.PLOT_FORMATS).write(figure, dense)
            self._session.save(path, lambda: write_bytes(path, content()))

        self._prepare(self._saving, draw)

    def _prepare(self, lane: Lane, then: Callable[[Figure, export.Densities], None]) -> None:
        figure, (x, y) = self._canvas.figure, self._canvas.shown
        figure = replace(figure, x=replace(figure.x, range=x), y=replace(figure.y, range=y))
        lane.run("Drawing", partial(export.export_densities, figure), partial(then, figure))
