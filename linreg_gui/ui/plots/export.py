"""A figure as a picture, always on white. Call these on the GUI thread.

Work out `export_densities` in the worker first, if the figure may have many points.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from PySide6.QtCore import QBuffer, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from linreg_gui.present.density import Density, densities
from linreg_gui.present.figure import Figure, Points, Size
from linreg_gui.ui.plots.canvas import Canvas
from linreg_gui.ui.theme import LIGHT

Densities = Mapping[Points, Density]
SIZE = (720, 450)


def export_densities(figure: Figure, size: Size = SIZE) -> Densities:
    """Safe in any thread."""
    return densities(figure, figure.frame, size)


def figure_image(
    figure: Figure, size: Size = SIZE, ratio: float = 3, dense: Densities | None = None
) -> QImage:
    """With `ratio` pixels to each of the screen's."""
    image = QImage(round(size[0] * ratio), round(size[1] * ratio), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.white)
    with _laid_out(figure, size, dense, ratio) as canvas, QPainter(image) as painter:
        _render(canvas, painter, size)
    image.setDotsPerMeterX(round(96 / 0.0254 * ratio))
    image.setDotsPerMeterY(round(96 / 0.0254 * ratio))
    return image


def png_bytes(image: QImage) -> bytes:
    """Slow, and safe in any thread."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def figure_svg(figure: Figure, size: Size = SIZE, dense: Densities | None = None) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setSize(QSize(*size))
    generator.setViewBox(QRect(0, 0, *size))
    generator.setTitle(figure.title)
    generator.setDescription(figure.caption)
    with _laid_out(figure, size, dense, 1) as canvas:
        generator.setResolution(canvas.logicalDpiX())
        with QPainter(generator) as painter:
            painter.fillRect(0, 0, *size, Qt.GlobalColor.white)
            _render(canvas, painter, size)
    return bytes(buffer.data().data())


@contextmanager
def _laid_out(
    figure: Figure, size: Size, dense: Densities | None, ratio: float
) -> Iterator[Canvas]:
    canvas = Canvas(LIGHT, ratio)
    canvas.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    canvas.resize(*size)
    canvas.show()
    canvas.draw(figure)
    canvas.draw_densities(export_densities(figure, size) if dense is None else dense)
    canvas.grid.activate()
    try:
        yield canvas
    finally:
        canvas.hide()
        canvas.deleteLater()


def _render(canvas: Canvas, painter: QPainter, size: Size) -> None:
    scene = canvas.scene()
    for item in scene.items():
        if hasattr(item, "setExportMode"):
            item.setExportMode(True, {"antialias": True, "resolutionScale": 1.0})
    scene.prepareForPaint()
    whole = QRectF(0, 0, *size)
    scene.render(painter, whole, whole)
