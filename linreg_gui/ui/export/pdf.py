"""A report laid out on pages. Safe in any thread."""

import time

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QPageSize,
    QPainter,
    QPdfWriter,
)

from linreg_gui import __version__, progress
from linreg_gui.export.report.blocks import Report
from linreg_gui.export.report.page import pieces
from linreg_gui.ui.export.pagination import WIDTH, Placed, paginate, report_font
from linreg_gui.ui.theme import LIGHT

_TOP, _BOTTOM = 56, 64  # pixels, at 96 to the inch
_BREATH = 0.003  # seconds; Qt draws with the GIL held, and the window needs it between pictures


def pdf_bytes(report: Report) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = _writer(buffer, report.title)
    scale, placed = paginate(list(pieces(report)), writer.height() - _TOP - _BOTTOM)
    pages, left = placed[-1].page + 1, (writer.width() - WIDTH * scale) / 2
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for page in range(pages):
            if page:
                writer.newPage()
            for piece in (piece for piece in placed if piece.page == page):
                progress.report("Printing the report", page / pages)
                painter.save()
                painter.translate(left, _TOP + (piece.top - piece.part.top()) * scale)
                painter.scale(scale, scale)
                _draw(painter, piece)
                painter.restore()
            foot = QRectF(left, writer.height() - _BOTTOM + 20, WIDTH * scale, 20)
            _footer(painter, foot, report.title, f"Page {page + 1} of {pages}")
    return bytes(buffer.data().data())


def uses_letter() -> bool:
    return QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem


def _writer(buffer: QBuffer, title: str) -> QPdfWriter:
    writer, sizes = QPdfWriter(buffer), QPageSize.PageSizeId
    writer.setPageSize(QPageSize(sizes.Letter if uses_letter() else sizes.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(96)
    writer.setTitle(title)
    writer.setCreator(f"Linreg {__version__}")
    return writer


def _draw(painter: QPainter, placed: Placed) -> None:
    """Paint a piece, squeezing a table that cannot be made narrow enough."""
    scale = min(1, WIDTH / placed.part.width())
    painter.scale(scale, 1)
    placed.document.drawContents(painter, placed.part)
    time.sleep(_BREATH)


def _footer(painter: QPainter, box: QRectF, title: str, number: str) -> None:
    painter.setFont(report_font(10))
    painter.setPen(QColor(LIGHT.muted))
    short = QFontMetricsF(report_font(10)).elidedText(
        title, Qt.TextElideMode.ElideRight, box.width() - 120
    )
    painter.drawText(box, Qt.AlignmentFlag.AlignLeft, short)
    painter.drawText(box, Qt.AlignmentFlag.AlignRight, number)
