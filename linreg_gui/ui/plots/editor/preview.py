"""The figure as it will be printed, at its real size on the screen."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from linreg_gui.present.printing.styled import MM_PER_INCH, Styled
from linreg_gui.ui.plots.export import figure_image, printed_size
from linreg_gui.ui.theme import colour
from linreg_gui.ui.widgets.basic import column, described, row, show_or_hide, text_label
from linreg_gui.ui.widgets.controls import ElidedLabel
from linreg_gui.ui.widgets.segments import Segments

_MARGIN = 12
_PLAUSIBLE_DPI = 70, 250  # a projector, or a virtual screen, may report any size


class Sheet(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setAccessibleName("The figure as it will be printed")

    def paintEvent(self, event: QPaintEvent) -> None:
        box = QRectF(QPointF(), self.image.deviceIndependentSize())
        box.moveCenter(QRectF(self.rect()).center())
        box.moveTopLeft(QPointF(box.topLeft().toPoint()))
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("border"))
            painter.drawImage(box.topLeft(), self.image)


class FigurePreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.styled: Styled | None = None
        self.sheet, self.size_line = Sheet(), ElidedLabel(role="small")
        self.caution = text_label(wrap=True)
        views = (
            ("Printed size", "Show the figure as large as it will be on paper"),
            ("Fill", "Show the figure as large as there is room for"),
        )
        self._zoom = described(Segments(views, lambda _: self._paint(), folds=False), "Zoom")
        foot = row(self.size_line, self._zoom)
        foot.setStretch(0, 1)
        layout = column(self.sheet, self.caution, foot)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.caution.hide()
        self._settling = QTimer(self, singleShot=True, interval=60)
        self._settling.timeout.connect(self._paint)

    def show_figure(self, styled: Styled, caution: str) -> None:
        self.styled = styled
        show_or_hide(self.caution, caution)
        if (layout := self.layout()) is not None:
            layout.activate()
        self._paint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._settling.start()

    def _paint(self) -> None:
        if (styled := self.styled) is None:
            return
        page, ratio = styled.style.page, self.devicePixelRatioF()
        real = self.screen().physicalDotsPerInch()
        real = real if _PLAUSIBLE_DPI[0] <= real <= _PLAUSIBLE_DPI[1] else 96
        room, size = QSizeF(self.sheet.size()) - QSizeF(_MARGIN, _MARGIN), printed_size(styled)
        filling = max(min(room.width() / size.width(), room.height() / size.height()), 0.4)
        dpi = filling * MM_PER_INCH if self._zoom.index else min(filling * MM_PER_INCH, real)
        self.sheet.image = figure_image(styled, dpi * ratio)
        self.sheet.image.setDevicePixelRatio(ratio)
        self.sheet.update()
        shown = "" if dpi == real else f", shown at {dpi / real:.0%}"
        self.size_line.setText(
            f"{size.width():.0f} × {size.height():.0f} mm, {page.font_size:g} pt text{shown}"
        )
