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
    QTextOption,
)

from linreg_gui import __version__, progress
from linreg_gui.export.report.blocks import WIDE, Report
from linreg_gui.export.report.page import Flow, Piece, pieces, style_sheet
from linreg_gui.ui.theme import LIGHT

_WIDTH = WIDE[0]  # lengths are in pixels, at 96 to the inch
_TOP, _BOTTOM, _GAP = 56, 64, 11
_TALLEST_WHOLE = 200  # a taller piece may run over pages…
_MIN_PART = 90  # …and leaves at least this much on each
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
    placed = list(_laid_out(list(pieces(report)), writer.height() - _TOP - _BOTTOM))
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


def _laid_out(parts: list[Piece], room: int) -> Iterator[_Placed]:
    """Place the pieces on pages, keeping short ones whole and headings with what follows.

    A picture that does not fit waits for the next page, and the text after it fills this one.
    """
    documents = [_document(piece.html) for piece in parts]
    heights = [document.size().height() for document in documents]

    def fits(at: int, top: float) -> bool:
        flow, end = parts[at].flow, top + heights[at]
        if flow is Flow.LEADS and at + 1 < len(parts):
            return fits(at + 1, end + _GAP)
        can_break = flow is Flow.BREAKS and heights[at] > _TALLEST_WHOLE
        return end <= room or (can_break and top + _MIN_PART <= room <= end - _MIN_PART)

    def next_piece(top: float) -> int | None:
        if top == 0 or fits(waiting[0], top):
            return waiting[0]
        if parts[waiting[0]].flow is not Flow.FLOATS or room - top < _TALLEST_WHOLE:
            return None
        later = next((at for at in waiting if parts[at].flow is not Flow.FLOATS), None)
        return later if later is not None and fits(later, top) else None

    waiting, page, top, bound = list(range(len(parts))), 0, 0.0, None
    while waiting:
        if (at := next_piece(top) if bound is None else bound) is None:
            page, top = page + 1, 0
            continue
        waiting.remove(at)
        bound = at + 1 if parts[at].flow is Flow.LEADS and at + 1 in waiting else None
        if top + heights[at] <= room:
            whole = QRectF(0, 0, documents[at].size().width(), heights[at])
            yield _Placed(page, top, documents[at], whole)
            top += heights[at] + (_GAP if bound is None else _GAP / 2)
        else:
            placed = _over_pages(parts[at], page, top, room)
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
    wrapping = QTextOption()
    wrapping.setWrapMode(QTextOption.WrapMode.WordWrap)  # and never within a word
    document.setDefaultTextOption(wrapping)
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
