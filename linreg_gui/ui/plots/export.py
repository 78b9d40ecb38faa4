"""A figure as a picture, always on white. Call these on the GUI thread.

Work out `export_densities` in the worker first, if the figure may have many points.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from linreg_gui.formats import Format
from linreg_gui.present.density import Density, densities
from linreg_gui.present.figure import Figure, Points, Size
from linreg_gui.ui.plots.canvas import Canvas
from linreg_gui.ui.theme import LIGHT
from linreg_gui.words import xml_safe

Densities = Mapping[Points, Density]
SIZE = (720, 450)


def export_densities(figure: Figure, size: Size = SIZE) -> Densities:
    """Bin the layers that have too many points to draw. Safe in any thread."""
    return densities(figure, figure.frame, size)


def figure_image(
    figure: Figure, size: Size = SIZE, ratio: float = 3, dense: Densities | None = None
) -> QImage:
    """Paint a figure, with `ratio` pixels to each of the screen's."""
    image = QImage(round(size[0] * ratio), round(size[1] * ratio), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.white)
    with _laid_out(figure, size, dense, ratio) as canvas, QPainter(image) as painter:
        _render(canvas, painter, size)
    image.setDotsPerMeterX(round(96 / 0.0254 * ratio))
    image.setDotsPerMeterY(round(96 / 0.0254 * ratio))
    return image


def png_bytes(image: QImage) -> bytes:
    """Encode an image as PNG. This is slow, and safe in any thread."""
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
    return xml_safe(bytes(buffer.data().data()).decode()).encode()


def figure_pdf(figure: Figure, size: Size = SIZE, dense: Densities | None = None) -> bytes:
    """Draw a figure as lines and text, on one page of its own size."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(figure.title)
    with _laid_out(figure, size, dense, 1) as canvas:
        writer.setResolution(canvas.logicalDpiX())
        inches, exact = QSizeF(*size) / writer.resolution(), QPageSize.SizeMatchPolicy.ExactMatch
        writer.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exact))
        writer.setPageMargins(QMarginsF())
        with QPainter(writer) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            _render(canvas, painter, size)
    return bytes(buffer.data().data())


def _as_png(figure: Figure, dense: Densities) -> Callable[[], bytes]:
    return partial(png_bytes, figure_image(figure, dense=dense))


def _as_svg(figure: Figure, dense: Densities) -> Callable[[], bytes]:
    return partial(bytes, figure_svg(figure, dense=dense))


def _as_pdf(figure: Figure, dense: Densities) -> Callable[[], bytes]:
    return partial(bytes, figure_pdf(figure, dense=dense))


# A writer draws on the GUI thread, and returns what is left for a worker to do.
PLOT_FORMATS = (
    Format(".png", "PNG picture", _as_png),
    Format(".svg", "SVG drawing", _as_svg),
    Format(".pdf", "PDF", _as_pdf),
)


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
