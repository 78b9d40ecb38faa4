"""A field for each of a model's inputs, in the columns' own units."""

from collections.abc import Callable
from functools import partial
from itertools import chain, pairwise

import numpy as np
from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QLayout, QLineEdit, QSlider, QWidget

from linreg_gui.data.dataset import Kind
from linreg_gui.present.predict.predicted import range_text
from linreg_gui.present.predict.traces import input_text
from linreg_gui.present.predict.typed_cases import choices, typed_column, typical_column
from linreg_gui.stats.prediction.saved_model import SavedModel
from linreg_gui.stats.prediction.scope import Input
from linreg_gui.ui.widgets.basic import (
    Choice,
    clear,
    column,
    described,
    panel,
    row,
    text_label,
    with_role,
)
from linreg_gui.ui.widgets.controls import ElidedLabel

_MAX_FIELDS = 30  # the others are found by name
_MAX_STEPS = 1000


class ValueField(QWidget):
    """A box to type in, and a slider over the range that was fitted."""

    def __init__(
        self,
        seen: Input,
        text: str,
        act: Callable[[str], object],
        blank: str = "",
        slider: QSlider | None = None,
    ) -> None:
        """Make the field. Give `blank` if it may be left empty, to say what that means.

        A `slider` that is given is for the caller to place.
        """
        super().__init__()
        self._seen, self._act = seen, act
        fitted = f"The fitted rows run from {range_text(seen)}."
        self.box = described(QLineEdit(text), seen.name, f"The case's {seen.name}. {fitted}")
        self.box.setPlaceholderText(blank)
        self._size_box()
        self.box.setCursorPosition(0)
        self.slider = described(
            slider or QSlider(Qt.Orientation.Horizontal), f"{seen.name} slider", fitted
        )
        self.slider.setMaximum(
            round(min((seen.high - seen.low) * 10.0 ** min(seen.decimals, 300), _MAX_STEPS))
        )
        self.slider.setSingleStep(max(self.slider.maximum() // 100, 1))
        self.slider.setPageStep(max(self.slider.maximum() // 10, 1))
        self.slider.setEnabled(seen.high > seen.low)
        self.setLayout(row(self.box) if slider else row(self.box, self.slider, spacing=8))
        self._place(text)
        self.box.textEdited.connect(self._typed)
        self.slider.valueChanged.connect(self._slid)

    def show_text(self, text: str) -> None:
        self.box.setText(text)
        self.box.setCursorPosition(0)
        self._place(text)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._size_box()

    def _size_box(self) -> None:
        digits = 8 if self._seen.kind is Kind.NUMBER else 11
        self.box.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * digits) + 14)

    def _typed(self, text: str) -> None:
        self._place(text)
        self._act(text)

    def _place(self, text: str) -> None:
        seen, value = self._seen, typed_column(self._seen, [text]).values[0]
        left_blank = self.box.placeholderText() and not text.strip()
        with_role(self.box, "" if np.isfinite(value) or left_blank else "invalid")
        if np.isfinite(value) and seen.high > seen.low:
            share = (min(max(value, seen.low), seen.high) - seen.low) / (seen.high - seen.low)
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(share * self.slider.maximum()))

    def _slid(self, step: int) -> None:
        seen, share = self._seen, step / self.slider.maximum()
        value = seen.low * (1 - share) + seen.high * share
        text = input_text(seen, seen.rounded(value) if 0 < share < 1 else value)
        with_role(self.box, "").setText(text)
        self.box.setCursorPosition(0)
        self._act(text)


class CaseForm(QWidget):
    """The fields of one case. What was typed outlasts a change of model."""

    edited = Signal(str)  # the input's name

    def __init__(self) -> None:
        super().__init__()
        self.texts: dict[str, str] = {}
        self.fields: dict[str, ValueField | Choice] = {}
        self._options: dict[Input, tuple[str, ...]] = {}
        self._weighting: tuple[Input, ...] = ()
        self._saved: SavedModel | None = None
        self._blank_weight = ""
        self.search = described(QLineEdit(placeholderText="Find a predictor"), "Find a predictor")
        self.search.textEdited.connect(self._build)
        self._more = text_label(role="small", wrap=True)
        self.setLayout(self._lay_out())

    def show_inputs(self, saved: SavedModel, inputs: tuple[Input, ...]) -> None:
        if saved is self._saved:
            return
        options = {seen: choices(saved, seen) for seen in inputs}
        self._saved, self._weighting = saved, saved.weighting
        self._blank_weight = "automatic" if saved.model.spread else "not given"
        if options != self._options or not options:
            self._options = options
            self.search.clear()
            self.search.setVisible(len(options) > _MAX_FIELDS)
            self._forget_lost_levels()
            self._build()

    def fill(self, texts: dict[str, str]) -> None:
        self.texts = texts
        self._build()

    def _lay_out(self) -> QLayout:
        self._list: QLayout = column(spacing=8)
        return column(self.search, self._list, self._more, None, spacing=8)

    def _forget_lost_levels(self) -> None:
        for seen, options in self._options.items():
            if options and seen.name in self.texts and self.texts[seen.name] not in options:
                del self.texts[seen.name]

    def _build(self) -> None:
        clear(self._list)
        wanted = self.search.text().strip().casefold()
        found = [seen for seen in self._options if wanted in seen.name.casefold()]
        self.fields = {seen.name: self._add(seen) for seen in found[:_MAX_FIELDS]}
        for first, second in pairwise(chain([self.search], *map(self._stops, self.fields))):
            self.setTabOrder(first, second)  # a new widget would come last in the window
        hidden = len(self._options) - len(self.fields)
        self._more.setText(f"{hidden:,} more are as you set them, or else at their usual values.")
        self._more.setVisible(hidden > 0)

    def _stops(self, name: str) -> list[QWidget]:
        field = self.fields[name]
        return [field.box, field.slider] if isinstance(field, ValueField) else [field]

    def _add(self, seen: Input) -> ValueField | Choice:
        field = self._field(seen)
        hint = range_text(seen) if isinstance(field, ValueField) else ""
        name = f"{seen.name} (for the weight)" if seen in self._weighting else seen.name
        heading = row(ElidedLabel(name), None, text_label(hint, "small"))
        self._list.addWidget(panel(column(heading, field, spacing=2)))
        return field

    def _field(self, seen: Input, slider: QSlider | None = None) -> ValueField | Choice:
        weighs = seen in self._weighting
        text = self.texts.get(seen.name, "" if weighs else typical_column(seen).text(0))
        blank = self._blank_weight if weighs else ""
        act, options = partial(self._enter, seen.name), self._options[seen]
        if not options and seen.kind is not Kind.CATEGORY:
            return ValueField(seen, text, act, blank, slider)
        field = Choice(seen.name, f"The case's {seen.name}", act)
        listed = ("", *options) if weighs else options
        field.offer(((option or blank, option) for option in listed), text)
        return field

    def _enter(self, name: str, text: str) -> None:
        self.texts = self.texts | {name: text}  # a new one, as a worker may be reading the last
        self.edited.emit(name)
