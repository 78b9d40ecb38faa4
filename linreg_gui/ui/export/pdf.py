"""A report laid out on pages. Safe in any thread."""

import time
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
from linreg_gui.export.report.content import WIDE, Report
from linreg_gui.export.report.page import Piece, pieces, style_sheet
from linreg_gui.ui.theme import LIGHT

_WIDTH = WIDE[0]  # lengths are in pixels, at 96 to the inch
_TOP, _BOTTOM, _GAP = 56, 70, 16
_TALLEST_WHOLE = 600  # a taller piece may run over pages…
_MIN_START = 180  # …and starts wherever there is this much room
_BREATH = 0.003  # seconds; Qt draws with the GIL held, and the window needs it between pictures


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
            for piece in (piece for piece in placed if piece.page == page):
                progress.report("Printing the report", page / pages)
                painter.save()
                painter.translate(left, _TOP + piece.top - piece.part.top())
                _draw(painter, piece)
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


def _laid_out(parts: list[Piece], room: int) -> Iterator[_Placed]:
    """Place the pieces on pages, keeping short ones whole and headings with what follows."""
    documents = [_document(piece.html) for piece in parts]
    heights = [document.size().height() for document in documents]
    needs = [_MIN_START if height > _TALLEST_WHOLE else height for height in heights]
    for at in reversed(range(len(parts) - 1)):
        together = needs[at] + _GAP + needs[at + 1]
        if parts[at].leads and together <= room:
            needs[at] = together
    page, top = 0, 0.0
    for piece, document, height, need in zip(parts, documents, heights, needs, strict=True):
        if top + need > room:
            page, top = page + 1, 0
        if top + height <= room:
            yield _Placed(page, top, document, QRectF(0, 0, document.size().width(), height))
            top += height + _GAP
        else:
            placed = _over_pages(piece, page, top, room)
            yield from placed
            page, top = placed[-1].page, placed[-1].part.height() + _GAP


def _over_pages(piece: Piece, page: int, top: float, room: int) -> list[_Placed]:
    """Break a tall piece between lines. Qt repeats a table's headings on each page."""
    taken = f'<p style="line-height: {top + 1:.0f}px; -qt-line-height-type: fixed">&nbsp;</p>'
    document = _document(taken + piece.html)
    document.setPageSize(QSizeF(_WIDTH, room))
    end = document.documentLayout().blockBoundingRect(document.lastBlock()).bottom()
    return [
        _Placed(page + at, 0, document, QRectF(0, y, document.size().width(), min(room, end - y)))
        for at, y in enumerate(range(0, int(end), int(room)))
    ]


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
    """Paint a piece, squeezing a table that cannot be made narrow enough."""
    scale = min(1, _WIDTH / placed.part.width())
    painter.scale(scale, 1)
    placed.document.drawContents(painter, placed.part)
    time.sleep(_BREATH)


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
    font.setFeature(QFont.Tag("liga"), 0)  # or a search for “fit” would miss “ﬁt”
    return font
