"""A report laid out on pages. Safe in any thread."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextDocument,
)

from linreg_gui import __version__, progress
from linreg_gui.present.report import WIDE, Report
from linreg_gui.present.report_html import Piece, pieces, style_sheet
from linreg_gui.ui.theme import LIGHT

_WIDTH = WIDE[0]  # lengths are in pixels, at 96 to the inch
_TOP, _BOTTOM, _GAP = 56, 70, 14


class _Placed(NamedTuple):
    page: int
    top: float
    document: QTextDocument
    part: QRectF


def pdf_bytes(report: Report) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = _writer(buffer, report.title)
    placed = list(_laid_out(pieces(report), writer.height() - _TOP - _BOTTOM))
    pages, left = placed[-1].page + 1, (writer.width() - _WIDTH) / 2
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for page in range(pages):
            if page:
                writer.newPage()
            for each in (each for each in placed if each.page == page):
                progress.report("Printing the report", page / pages)
                painter.save()
                painter.translate(left, _TOP + each.top - each.part.top())
                _draw(painter, each)
                painter.restore()
            foot = QRectF(left, writer.height() - _BOTTOM + 20, _WIDTH, 20)
            _footer(painter, foot, report.title, f"Page {page + 1} of {pages}")
    return bytes(buffer.data().data())


def _writer(buffer: QBuffer, title: str) -> QPdfWriter:
    writer, sizes = QPdfWriter(buffer), QPageSize.PageSizeId
    is_american = QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    writer.setPageSize(QPageSize(sizes.Letter if is_american else sizes.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(96)
    writer.setTitle(title)
    writer.setCreator(f"Linreg {__version__}")
    return writer


def _laid_out(parts: list[Piece], room: float) -> Iterator[_Placed]:
    """A piece is kept whole if a page can hold it, and a heading stays with what follows it."""
    documents = [_document(piece.html) for piece in parts]
    needs = [document.size().height() for document in documents]
    for at in reversed(range(len(parts) - 1)):
        together = needs[at] + _GAP + needs[at + 1]
        if parts[at].leads and together <= room:
            needs[at] = together
    page, top = 0, 0.0
    for document, need in zip(documents, needs, strict=True):
        if top and top + need > room:
            page, top = page + 1, 0
        for number, part in enumerate(_page_parts(document, room)):
            page += number > 0
            yield _Placed(page, 0 if number else top, document, part)
            top = (0 if number else top) + part.height() + _GAP


def _page_parts(document: QTextDocument, room: float) -> list[QRectF]:
    """Qt breaks a long piece between lines, and repeats a table's headings on each page."""
    size = document.size()
    if size.height() <= room:
        return [QRectF(0, 0, size.width(), size.height())]
    document.setPageSize(QSizeF(_WIDTH, room))
    end = document.documentLayout().blockBoundingRect(document.lastBlock()).bottom()
    tops = (page * room for page in range(document.pageCount()))
    return [QRectF(0, top, size.width(), min(room, end - top)) for top in tops if top < end]


def _document(html: str) -> QTextDocument:
    progress.check()
    document = QTextDocument()
    document.setDefaultFont(_font(13))
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(0)
    document.setDefaultStyleSheet(style_sheet())
    document.setHtml(f"<body>{html}</body>")
    document.setTextWidth(_WIDTH)
    return document


def _draw(painter: QPainter, placed: _Placed) -> None:
    """A table that cannot be made narrow enough is drawn smaller."""
    scale = min(1, _WIDTH / placed.part.width())
    painter.translate(0, placed.part.top() * (1 - scale))
    painter.scale(scale, scale)
    placed.document.drawContents(painter, placed.part)


def _footer(painter: QPainter, box: QRectF, title: str, number: str) -> None:
    painter.setFont(_font(10))
    painter.setPen(QColor(LIGHT.muted))
    short = QFontMetricsF(_font(10)).elidedText(title, Qt.TextElideMode.ElideRight, _WIDTH - 120)
    painter.drawText(box, Qt.AlignmentFlag.AlignLeft, short)
    painter.drawText(box, Qt.AlignmentFlag.AlignRight, number)


def _font(pixels: int) -> QFont:
    font = QFont()
    font.setPixelSize(pixels)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font
