"""The cost as a bowl that can be turned, painted with QPainter alone."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFont,
    QImage,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
)
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from linreg_gui.arrays import Floats
from linreg_gui.data.write.atomic import write_bytes
from linreg_gui.present.descent.bowl import Bowl, Camera
from linreg_gui.ui.session import Session
from linreg_gui.ui.theme import colour, faded, look
from linreg_gui.ui.widgets.basic import add_action, described, fitted_name, passing_menu
from linreg_gui.ui.widgets.keyboard import ARROWS, claim_keys
from linreg_gui.ui.widgets.pickers import pick_to_save

HOW = "Drag to turn the bowl, or use Shift and the arrows."
_FLOOR = np.array([[-1.0, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
_RADIANS_PER_PIXEL, _RADIANS_PER_KEY = 0.01, 0.12
_PICTURE_PIXELS = 1600  # along its longer side
_MAX_DOTS = 40  # the first steps are marked one by one


class BowlView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus)
        self._session = session
        self.camera = Camera()
        self.bowl: Bowl | None = None
        self._position, self._hidden, self._grabbed = 0, False, QPointF()
        described(self, "Cost bowl", HOW)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setMinimumSize(140, 110)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_step(self, bowl: Bowl, position: int, hidden: bool) -> None:
        """Show the paths up to a position. The optimum may be `hidden`."""
        self.bowl, self._position, self._hidden = bowl, position, hidden
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        move = (event.position() - self._grabbed) * _RADIANS_PER_PIXEL
        self._grabbed = event.position()
        self._look_from(self.camera.turned(move.x(), move.y()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._look_from(Camera())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = passing_menu(self)
        add_action(menu, "Copy plot", self._copy)
        add_action(menu, "Save plot…", self._save)
        menu.popup(event.globalPos())

    def event(self, event: QEvent) -> bool:
        return claim_keys(event, {QKeySequence.StandardKey.Copy: self._copy}) or super().event(
            event
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (arrow := ARROWS.get(Qt.Key(event.key()))) is None:
            event.ignore()
        else:
            self._look_from(self.camera.turned(*np.multiply(arrow, _RADIANS_PER_KEY)))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.bowl is None:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_floor(painter, self.bowl)
            self._paint_surface(painter, self.bowl)
            self._paint_axes(painter, self.bowl)
            self._paint_trails(painter, self.bowl)

    def _picture(self) -> QImage:
        """Paint the bowl as it is turned now, finely enough for a slide."""
        ratio = _PICTURE_PIXELS / max(self.width(), self.height())
        image = QImage(self.size() * ratio, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        image.fill(colour("surface"))
        self.render(image, renderFlags=QWidget.RenderFlag.DrawChildren)
        image.setDevicePixelRatio(1)
        return image

    def _copy(self) -> None:
        QApplication.clipboard().setImage(self._picture())
        self._session.tell("Copied the plot.")

    def _save(self) -> None:
        from linreg_gui.ui.plots.export import image_bytes

        if path := pick_to_save(self, "Save plot", "Cost bowl", {"PNG picture": [".png"]}):
            image = self._picture()
            self._session.save(path, lambda: write_bytes(path, image_bytes(image)))

    def _look_from(self, camera: Camera) -> None:
        self.camera = camera
        self.update()

    def _pixels(self, points: Floats) -> Floats:
        line = self.fontMetrics().height()
        scale = min((self.width() - 2 * line) / 2.85, (self.height() - 3.5 * line) / 2.65)
        centre = self.width() / 2, self.height() / 2 - 0.2 * line
        return np.asarray(self.camera.project(points)[..., :2] * (scale, -scale) + centre)

    def _polygon(self, points: Floats) -> QPolygonF:
        return _polygon(self._pixels(points))

    def _paint_floor(self, painter: QPainter, bowl: Bowl) -> None:
        painter.setPen(QPen(colour("outline"), 1))
        painter.setBrush(colour("stripe"))
        painter.drawPolygon(self._polygon(_FLOOR))
        painter.setPen(QPen(colour("border"), 1))
        for ring in bowl.rings[2::2]:
            painter.drawPolyline(self._polygon(ring * (1, 1, 0)))

    def _paint_surface(self, painter: QPainter, bowl: Bowl) -> None:
        """Paint the patches see-through, and the inside darker towards the bottom."""
        faces, wash = self._pixels(bowl.faces), look().theme.wash
        (right, down), (across, up) = (faces[:, 2] - faces[:, 0]).T, (faces[:, 3] - faces[:, 1]).T
        is_inside = right * up > down * across  # by the sense in which its corners run
        alphas = wash * np.where(is_inside, 2.1 - 1.5 * bowl.faces[:, 2, 2], 0.4)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # or the seams would show
        for face, alpha in zip(faces, alphas.tolist(), strict=True):
            painter.setBrush(colour("accent", alpha))
            painter.drawConvexPolygon(_polygon(face))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(colour("accent", 0.3), 1))
        for line in (*bowl.rings[1:-1], *bowl.rings[:, :-1:4].swapaxes(0, 1)):
            painter.drawPolyline(self._polygon(line))
        painter.setPen(QPen(colour("accent"), 1.5))
        painter.drawPolyline(self._polygon(bowl.rings[-1]))

    def _paint_axes(self, painter: QPainter, bowl: Bowl) -> None:
        """Write the title, and label the two near edges of the floor."""
        font, depths = self.font(), self.camera.project(_FLOOR)
        title_font = QFont(font)
        title_font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(title_font)
        painter.setPen(colour("text"))
        painter.drawText(QRectF(self.rect()).adjusted(8, 4, 0, 0), "Cost bowl")
        font.setPointSizeF(0.9 * font.pointSizeF())
        painter.setFont(font)
        painter.setPen(colour("muted"))
        painter.drawText(
            QRectF(self.rect()).adjusted(8, 4 + self.fontMetrics().height(), 0, 0), bowl.heights
        )
        for index in 0, 1:
            ends = np.tile(_FLOOR[depths[:, 2].argmax()], (2, 1))
            ends[:, index] = -1, 1
            start, end = self._pixels(ends)
            self._label_edge(painter, start, end, *bowl.axis(index))

    def _label_edge(
        self, painter: QPainter, start: Floats, end: Floats, title: str, low: str, high: str
    ) -> None:
        if start[0] > end[0]:
            start, end, low, high = end, start, high, low
        length, metrics = float(np.hypot(*(end - start))), painter.fontMetrics()
        if length < metrics.horizontalAdvance(f"{low}  {high}"):
            return
        painter.save()
        painter.translate(*start)
        painter.rotate(float(np.degrees(np.arctan2(end[1] - start[1], end[0] - start[0]))))
        painter.setPen(colour("muted"))
        box = QRectF(0, 2, length, metrics.height())
        painter.drawText(box, Qt.AlignmentFlag.AlignLeft, low)
        painter.drawText(box, Qt.AlignmentFlag.AlignRight, high)
        name = fitted_name(title, metrics, length)
        painter.drawText(box.translated(0, metrics.height()), Qt.AlignmentFlag.AlignHCenter, name)
        painter.restore()

    def _paint_trails(self, painter: QPainter, bowl: Bowl) -> None:
        size, trails = self.fontMetrics().height() / 16, bowl.trails(self._position)
        if not self._hidden:
            bottom = QPointF(*self._pixels(np.zeros(3)))
            painter.setPen(QPen(colour("text"), 2 * size))
            for arm in QPointF(4, 4) * size, QPointF(4, -4) * size:
                painter.drawLine(bottom - arm, bottom + arm)
        for line, (points, index, name) in enumerate(trails):
            ink = QColor(look().theme.groups[index])
            painter.setPen(ink)
            legend = self.rect().adjusted(0, 4 + line * painter.fontMetrics().height(), -8, 0)
            painter.drawText(legend, Qt.AlignmentFlag.AlignRight, name)
            painter.setPen(QPen(faded(ink.name(), 0.4), 1))
            painter.drawPolyline(self._polygon(np.vstack([points * (1, 1, 0), points[-1:]])))
            path = self._polygon(points)
            painter.setPen(QPen(ink, 1.8 * size))
            painter.drawLines([path.at(k + end) for k in range(len(points) - 1) for end in (0, 1)])
            if len(trails) == 1:
                painter.setPen(QPen(ink, 5 * size, c=Qt.PenCapStyle.RoundCap))
                painter.drawPoints(self._polygon(points[:_MAX_DOTS]))
            painter.setPen(QPen(ink, 11 * size, c=Qt.PenCapStyle.RoundCap))
            painter.drawPoint(path.last())


def _polygon(pixels: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in pixels.tolist()])
