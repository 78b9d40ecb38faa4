"""The controls that the lessons share."""

from collections.abc import Callable

from PySide6.QtCore import QEasingCurve, QEvent, QObject, QSignalBlocker, Qt, QVariantAnimation
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QSlider, QWidget

from linreg_gui.ui.widgets.basic import described, row, text_label, tip_text


class NamedSlider(QWidget):
    """A name, a slider and its value. `act` is called only when the user moves it."""

    def __init__(
        self, name: str, tip: str, act: Callable[[int], object], last: int, widest: str = "100%"
    ) -> None:
        super().__init__()
        self.slider = described(QSlider(Qt.Orientation.Horizontal), name, tip)
        self.slider.setMaximum(last)
        self.slider.setPageStep(max(last // 10, 1))
        self.slider.setMinimumWidth(60)
        self.slider.valueChanged.connect(lambda position: act(position))
        self._value, self._widest = text_label(role="heading"), widest
        self.setLayout(row(text_label(name), self._value, self.slider, margins=(9, 0, 14, 0)))
        self._set_width()

    def show_value(self, position: int, text: str) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(position)
        self._value.setText(text)

    def show_range(self, first: int, last: int) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setRange(first, max(first, last))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and self.layout():
            self._set_width()

    def _set_width(self) -> None:
        self._value.setFixedWidth(self.fontMetrics().horizontalAdvance(self._widest) + 6)


class Explanation(QLabel):
    """Two lines that grow if they must but do not shrink, so that the plots hold still."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setProperty("role", "note")
        self.setContentsMargins(12, 0, 12, 0)
        self._fit()

    def setText(self, text: str) -> None:
        super().setText(text.strip())
        self.setToolTip(tip_text(text))
        if self._needed() > self.minimumHeight():
            self.setFixedHeight(self._needed())

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        widened = (
            isinstance(event, QResizeEvent) and event.size().width() != event.oldSize().width()
        )
        if widened or event.type() in (QEvent.Type.FontChange, QEvent.Type.Show):
            self._fit()
        return handled

    def _fit(self) -> None:
        self.setFixedHeight(max(2 * self.fontMetrics().lineSpacing() + 12, self._needed()))

    def _needed(self) -> int:
        """Find the height of the text at the present width."""
        if not self.isVisible():
            return 0
        room = self.contentsRect()
        return (
            self.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, self.text()).height()
            + 12
        )


def animation(
    owner: QObject, milliseconds: int, step: Callable[[float], object]
) -> QVariantAnimation:
    """Make an animation that calls `step` with a share from 0 to 1, each time it is started."""
    made = QVariantAnimation(owner, startValue=0.0, endValue=1.0, duration=milliseconds)
    made.setEasingCurve(QEasingCurve.Type.InOutQuad)
    made.valueChanged.connect(step)
    return made
