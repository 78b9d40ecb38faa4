"""Placing a report's pieces on pages. Lengths are in pixels, at 96 to the inch."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QFont, QTextDocument, QTextOption

from linreg_gui import progress
from linreg_gui.export.report.blocks import WIDE
from linreg_gui.export.report.page import Flow, Piece, split_table, style_sheet

WIDTH = WIDE[0]
_GAP = 11
_TALLEST_WHOLE = 200  # a taller piece may run over pages
_MIN_PROSE = 90  # that is left on each page
_SCALES = 0.97, 0.93
_DEPTHS = 0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.65  # shares of a page that may be filled


class Placed(NamedTuple):
    page: int
    top: float
    document: QTextDocument
    part: QRectF


def paginate(pieces: list[Piece], room: int) -> tuple[float, list[Placed]]:
    """Give a scale and the places, so that no page is half empty.

    A scale under 1 may save a short last page. Failing that, the other pages end sooner to fill it.
    """
    laid_out = cache(_document)
    best = _Pages(pieces, room, laid_out).placed
    last_page = best[-1].page
    if not last_page or _depths(best)[-1] >= room / 2:
        return 1, best
    for scale in _SCALES:
        tighter = _Pages(pieces, int(room / scale), laid_out).placed
        if tighter[-1].page < last_page:
            return scale, tighter
    for share in _DEPTHS:
        looser = _Pages(pieces, int(room * share), laid_out).placed
        if looser[-1].page > last_page or min(_depths(best)) >= room / 2:
            break
        best = max(best, looser, key=lambda placed: min(_depths(placed)))
    return 1, best


def _depths(placed: list[Placed]) -> list[float]:
    """Find how far down each page is filled."""
    return list({piece.page: piece.top + piece.part.height() for piece in placed}.values())


class _Pages:
    """Keeps short pieces whole, and headings with what follows.

    A picture that does not fit waits for the next page, and the text after it fills this one.
    """

    def __init__(
        self, pieces: list[Piece], room: int, laid_out: Callable[[str], QTextDocument]
    ) -> None:
        self._waiting, self._room, self._laid_out = list(pieces), room, laid_out
        self._page, self._top = 0, 0.0
        self.placed: list[Placed] = []
        while self._waiting:
            if (at := self._next()) is None:
                self._page, self._top = self._page + 1, 0
                continue
            while self._place(at).flow is Flow.LEADS and at < len(self._waiting):
                self._top -= _GAP / 2

    def _next(self) -> int | None:
        """Choose the piece to go next on this page, if any can."""
        if self._top == 0 or self._can_start(0, self._top):
            return 0
        if self._waiting[0].flow is not Flow.FLOATS or self._room - self._top < _TALLEST_WHOLE:
            return None
        flows = enumerate(piece.flow for piece in self._waiting)
        later = next((at for at, flow in flows if flow is not Flow.FLOATS), None)
        return later if later is not None and self._can_start(later, self._top) else None

    def _can_start(self, at: int, top: float) -> bool:
        piece = self._waiting[at]
        end = top + self._height(piece.html)
        if piece.flow is Flow.LEADS and at + 1 < len(self._waiting):
            return self._can_start(at + 1, end + _GAP)
        if end <= self._room or piece.flow is not Flow.BREAKS or end - top <= _TALLEST_WHOLE:
            return end <= self._room
        if piece.table is not None:
            return self._split(piece, top) is not None
        return top + _MIN_PROSE <= self._room <= end - _MIN_PROSE

    def _place(self, at: int) -> Piece:
        piece = self._waiting.pop(at)
        is_over = self._top + self._height(piece.html) > self._room
        if is_over and (halves := self._split(piece, self._top)):
            self._add(halves[0])
            self._waiting.insert(0, halves[1])
            self._page, self._top = self._page + 1, 0
        elif is_over:
            self.placed += _over_pages(piece, self._page, self._top, self._room)
            self._page, self._top = self.placed[-1].page, self.placed[-1].part.height() + _GAP
        else:
            self._add(piece)
        return piece

    def _add(self, piece: Piece) -> None:
        document = self._laid_out(piece.html)
        whole = QRectF(0, 0, document.size().width(), document.size().height())
        self.placed.append(Placed(self._page, self._top, document, whole))
        self._top += whole.height() + _GAP

    def _split(self, piece: Piece, top: float) -> tuple[Piece, Piece] | None:
        return split_table(piece, lambda html: top + self._height(html) <= self._room)

    def _height(self, html: str) -> float:
        return self._laid_out(html).size().height()


def _over_pages(piece: Piece, page: int, top: float, room: int) -> list[Placed]:
    """Let Qt break a tall piece between lines."""
    taken = f'<p style="line-height: {top + 1:.0f}px; -qt-line-height-type: fixed">&nbsp;</p>'
    document = _document(taken + piece.html)
    frame = document.rootFrame().frameFormat()
    frame.setTopMargin(3)  # or the tops of a page's first letters show on the page before
    document.rootFrame().setFrameFormat(frame)
    document.setPageSize(QSizeF(WIDTH, room))
    end = document.documentLayout().blockBoundingRect(document.lastBlock()).bottom()
    return [
        Placed(page + at, 0, document, QRectF(0, y, document.size().width(), min(room, end - y)))
        for at, y in enumerate(range(0, int(end), int(room)))
    ]


def _document(html: str) -> QTextDocument:
    progress.check()
    document = QTextDocument()
    document.setDefaultFont(report_font(13))
    wrapping = QTextOption()
    wrapping.setWrapMode(QTextOption.WrapMode.WordWrap)  # and never within a word
    document.setDefaultTextOption(wrapping)
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(0)
    document.setDefaultStyleSheet(style_sheet())
    document.setHtml(f"<body>{html}</body>")
    document.setTextWidth(WIDTH)
    return document


def report_font(pixels: int) -> QFont:
    font = QFont()
    font.setPixelSize(pixels)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setFeature(QFont.Tag("liga"), 0)  # or a search for “fit” would miss “ﬁt”
    return font
