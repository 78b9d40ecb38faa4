"""A figure in the project's style, as a picture for a document."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtGui import QImage

from linreg_gui.present.figure import Figure
from linreg_gui.present.printing.styled import plot_key, styled
from linreg_gui.project.figure_style import FigureStyle, Preset
from linreg_gui.ui.plots.export import figure_image, image_bytes

OnGuiThread = Callable[[Callable[[], QImage]], QImage]


class Picture(NamedTuple):
    png: bytes
    width: float  # mm
    height: float


def figure_picture(
    figure: Figure,
    style: FigureStyle,
    size: tuple[float, float],
    on_gui_thread: OnGuiThread,
    dpi: int = 240,
    titled: bool = True,
) -> Picture:
    """Draw a figure at a printed size in mm. It grows taller if its names need the room.

    Call it in a worker. Without `titled`, only a title that the user has typed is drawn.
    """
    plot = style.of_plot(plot_key(figure))
    if not titled and not plot.title:
        style = style.with_plot(plot.replace(titled=False))
    font_size = None if style.preset is Preset.SLIDE else style.font_size  # too large for a page
    style = style.replace(width=size[0], height=size[1], font_size=font_size, preset=Preset.COLUMN)
    drawn = replace(styled(figure, style), grows=True)
    image = on_gui_thread(lambda: figure_image(drawn, dpi))
    return Picture(image_bytes(image), size[0], size[0] * image.height() / image.width())
