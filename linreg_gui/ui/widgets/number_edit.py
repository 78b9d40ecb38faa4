"""A box for a number, which says why it refuses one."""

import math
from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from linreg_gui.ui.widgets.basic import (
    described,
    text_label,
    tip_text,
    with_role,
)

_MESSAGE_STAYS = 8000  # ms


class NumberEdit(QLineEdit):
    """A number within limits, with a point or a comma. Left empty it is None: the placeholder."""

    def __init__(
        self,
        name: str,
        tip: str,
        act: Callable[[float | None], object],
        limits: tuple[float, float] = (-math.inf, math.inf),
        whole: bool = False,
        placeholder: str = "automatic",
    ) -> None:
        super().__init__(placeholderText=placeholder)
        self._act, self._limits, self._whole, self._tip = act, limits, whole, tip
        described(self, name, tip)
        self._message: QLabel | None = None
        self.editingFinished.connect(self._finish)
        self.textEdited.connect(self._withdraw)

    def show_value(self, value: float | None) -> None:
        self.setText("" if value is None else f"{value:.12g}")
        self._mark("")

    def hideEvent(self, event: QHideEvent) -> None:
        self._withdraw()

    def _finish(self) -> None:
        if not self.isModified():
            return
        self.setModified(False)
        text, (low, high) = "".join(self.text().split()).replace("−", "-"), self._limits
        try:
            value = float(text.replace(",", "" if self._whole else ".")) if text else None
        except ValueError:
            value = math.nan
        if value is None or (
            math.isfinite(value)
            and low <= value <= high
            and (value.is_integer() or not self._whole)
        ):
            self._mark("")
            self._act(int(value) if self._whole and value is not None else value)
        else:
            # Limits that only guard the arithmetic are not worth telling.
            ends = f" from {low:g}" if math.isfinite(low) else ""
            if 0 < low < 1e-100:
                ends = " above 0"
            if high < 1e12:
                ends += f" up to {high:,.12g}"
            self._mark(f"Type a {'whole number' if self._whole else 'number'}{ends}.")

    def _mark(self, mistake: str) -> None:
        with_role(self, "invalid" if mistake else "").setToolTip(tip_text(mistake or self._tip))
        self._withdraw()
        if mistake:
            self._message = message = _message_at(self, mistake)
            QTimer.singleShot(_MESSAGE_STAYS, message, message.hide)

    def _withdraw(self) -> None:
        if self._message is not None:
            self._message.hide()
            self._message.deleteLater()
            self._message = None


def _message_at(field: QWidget, text: str) -> QLabel:
    """Place the message under the field, or else over it. A tooltip would not stay."""
    window, label = field.window(), text_label(text, "mistake")
    label.setParent(window)
    label.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    label.adjustSize()
    corner = field.mapTo(window, QPoint(0, field.height() + 2))
    if corner.y() + label.height() > window.height():
        corner -= QPoint(0, field.height() + label.height() + 4)
    label.move(max(min(corner.x(), window.width() - label.width()), 0), corner.y())
    label.show()
    return label
