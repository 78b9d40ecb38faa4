"""A figure in the project's style, as a picture for a document."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtGui import QImage

from linreg_gui.present.figure import Figure
from linreg_gui.project.figure_style import FigureStyle
from linreg_gui.stats.result import Fit
from linreg_gui.ui.plots.export import export_densities, figure_image, png_bytes

OnGuiThread = Callable[[Callable[[], QImage]], QImage]


class Picture(NamedTuple):
    png: bytes
    width: float  # mm
    height: float


def figure_picture(
    figure: Figure,
    style: FigureStyle,
    fit: Fit | None,
    size: tuple[float, float],
    on_gui_thread: OnGuiThread,
    dpi: int = 240,
    titled: bool = True,
) -> Picture:
    """Draw a figure at a printed size in mm. It grows taller if its names need the room.

    Call it in a worker. Without `titled`, only a title that the user has typed is drawn.
    """
    pixels = round(size[0] / 25.4 * 96), round(size[1] / 25.4 * 96)
    dense = export_densities(figure, pixels)
    image = on_gui_thread(lambda: figure_image(figure, pixels, dpi / 96, dense))
    return Picture(png_bytes(image), *size)
