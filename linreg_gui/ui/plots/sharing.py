"""Copying a plot to the clipboard, and saving it, in the project's style for print."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Slot
from PySide6.QtWidgets import QApplication

from linreg_gui.data.write.atomic import write_bytes
from linreg_gui.formats import dialog_kinds, format_of
from linreg_gui.present.printing.styled import Styled, styled, zoomed
from linreg_gui.project.figure_style import DEFAULT_STYLE
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.plots.canvas import Canvas
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.pickers import pick_to_save

_MAX_COPIED_DPI = 400  # the clipboard encodes a picture on the GUI thread


class Sharing(QObject):
    """With `as_zoomed`, a zoom on the canvas overrides the style's ranges."""

    def __init__(self, session: Session, canvas: Canvas, as_zoomed: bool = True) -> None:
        super().__init__(canvas)
        self._as_zoomed = as_zoomed
        self._session, self._canvas = session, canvas
        self._copying, self._saving = Lane(session.jobs, self), Lane(session.jobs, self)

    @Slot()
    def copy(self) -> None:
        from linreg_gui.ui.plots.export import figure_image

        def done(figure: Styled) -> None:
            dpi = min(figure.style.page.dpi, _MAX_COPIED_DPI)
            QApplication.clipboard().setImage(figure_image(figure, dpi))
            self._session.tell("Copied the plot.")

        self._prepare(self._copying, done)

    def save(self) -> None:
        from linreg_gui.ui.plots.export import PLOT_FORMATS

        kinds = dialog_kinds(PLOT_FORMATS)
        path = pick_to_save(self._canvas, "Save plot", self._canvas.figure.title, kinds)
        if path is None:
            return

        def draw(figure: Styled) -> None:
            content = format_of(path, PLOT_FORMATS).write(figure)
            self._session.save(path, lambda: write_bytes(path, content()))

        self._prepare(self._saving, draw)

    def _prepare(self, lane: Lane, then: Callable[[Styled], None]) -> None:
        figure, project = self._canvas.figure, self._session.project
        style = DEFAULT_STYLE if project is None else project.figure_style
        if self._as_zoomed and self._canvas.is_zoomed:
            figure, style = zoomed(style, figure, self._canvas.shown)
        lane.run("Drawing", partial(styled, figure, style), then)
