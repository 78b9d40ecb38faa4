"""A styled figure as a picture or a drawing, at its printed size. Call these on the GUI thread."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPainter, QPdfWriter, QPicture
from PySide6.QtSvg import QSvgGenerator

from linreg_gui.errors import LinregError
from linreg_gui.formats import Format
from linreg_gui.present.printing.styled import MM_PER_INCH, Styled
from linreg_gui.ui.plots.paper import PaperCanvas
from linreg_gui.words import xml_safe

_LZW = 1  # as Qt numbers TIFF's compressions


def figure_image(styled: Styled, dpi: float | None = None) -> QImage:
    """Paint a figure at a resolution, or else its style's. The image records it."""
    return _painted(styled, *_recorded(styled), dpi or styled.style.page.dpi)


def _recorded(styled: Styled) -> tuple[QPicture, QSizeF]:
    """Record the strokes of a figure, which any thread can then paint, and its size in mm."""
    strokes = QPicture()
    with _laid_out(styled) as canvas, QPainter(strokes) as painter:
        _render(canvas, painter)
        return strokes, _millimetres(styled, canvas)


def _painted(styled: Styled, strokes: QPicture, size: QSizeF, dpi: float) -> QImage:
    image = QImage((size * dpi / MM_PER_INCH).toSize(), QImage.Format.Format_RGB32)
    if image.isNull():
        raise LinregError("There is not enough memory for this picture. Lower its resolution.")
    image.setDevicePixelRatio(dpi / styled.pixels_per_inch)
    np.frombuffer(image.bits(), np.uint8).fill(255)  # white; Qt's own fill would hold the GIL
    with QPainter(image) as painter:
        painter.drawPicture(0, 0, strokes)
    image.setDevicePixelRatio(1)
    image.setDotsPerMeterX(round(dpi * 1000 / MM_PER_INCH))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def printed_size(styled: Styled) -> QSizeF:
    """Lay a figure out, to find its size in mm."""
    with _laid_out(styled) as canvas:
        return _millimetres(styled, canvas)


def image_bytes(image: QImage, kind: str = "png", grey: bool = False) -> bytes:
    """Encode an image as png or tiff, without loss. This is slow, and safe in any thread."""
    buffer = QBuffer()
    writer = QImageWriter(buffer, kind.encode())
    if kind == "tiff":
        writer.setCompression(_LZW)
    depth = QImage.Format.Format_Grayscale8 if grey else QImage.Format.Format_RGB888
    if not writer.write(image.convertToFormat(depth)):
        raise LinregError(f"The picture could not be made: {writer.errorString()}.")
    return bytes(buffer.data().data())


def figure_svg(styled: Styled) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(styled.pixels_per_inch)
    generator.setTitle(styled.figure.title)
    generator.setDescription(styled.figure.caption)
    with _laid_out(styled) as canvas:
        generator.setSize(canvas.size())
        generator.setViewBox(QRect(canvas.rect()))
        with QPainter(generator) as painter:
            painter.fillRect(canvas.rect(), Qt.GlobalColor.white)
            _render(canvas, painter)
    return xml_safe(bytes(buffer.data().data()).decode()).encode()


def figure_pdf(styled: Styled) -> bytes:
    """Draw a figure as lines and text, on one page of its own size."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(styled.figure.title)
    writer.setResolution(styled.pixels_per_inch)
    with _laid_out(styled) as canvas:
        size, exact = _millimetres(styled, canvas), QPageSize.SizeMatchPolicy.ExactMatch
        writer.setPageSize(QPageSize(size, QPageSize.Unit.Millimeter, "", exact))
        writer.setPageMargins(QMarginsF())
        with QPainter(writer) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            _render(canvas, painter)
    return bytes(buffer.data().data())


def _as_image(kind: str, styled: Styled) -> Callable[[], bytes]:
    paint = partial(_painted, styled, *_recorded(styled), styled.style.page.dpi)
    return lambda: image_bytes(paint(), kind, styled.style.greyscale)


def _as_drawing(draw: Callable[[Styled], bytes], styled: Styled) -> Callable[[], bytes]:
    return partial(bytes, draw(styled))


# A writer draws on the GUI thread, and returns what is left for a worker to do.
PLOT_FORMATS: tuple[Format[Callable[[Styled], Callable[[], bytes]]], ...] = (
    Format(".png", "PNG picture", partial(_as_image, "png")),
    Format(".pdf", "PDF", partial(_as_drawing, figure_pdf)),
    Format(".svg", "SVG drawing", partial(_as_drawing, figure_svg)),
    Format(".tiff", "TIFF picture", partial(_as_image, "tiff")),
    Format(".tif", "TIFF picture (.tif)", partial(_as_image, "tiff")),
)


def _millimetres(styled: Styled, canvas: PaperCanvas) -> QSizeF:
    """Give the size that was asked for, and whatever height the canvas has added."""
    page, grown = styled.style.page, canvas.height() - styled.size[1]
    return QSizeF(page.width, page.height + grown / styled.pixels_per_inch * MM_PER_INCH)


@contextmanager
def _laid_out(styled: Styled) -> Iterator[PaperCanvas]:
    canvas = PaperCanvas(styled)
    try:
        yield canvas
    finally:
        canvas.hide()
        canvas.deleteLater()


def _render(canvas: PaperCanvas, painter: QPainter) -> None:
    scene = canvas.scene()
    scene.prepareForPaint()
    whole = QRectF(canvas.rect())
    scene.render(painter, whole, whole)
