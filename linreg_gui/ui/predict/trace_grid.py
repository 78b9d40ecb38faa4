"""The profiler's inputs: a trace for each predictor, over its name and its value."""

import math
from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLayout, QWidget

from linreg_gui.present.figure import Figure
from linreg_gui.present.predict.traces import picked_text
from linreg_gui.present.titles import column_title
from linreg_gui.stats.prediction.scope import Input
from linreg_gui.ui.predict.form import CaseForm, ValueField
from linreg_gui.ui.predict.trace import Trace
from linreg_gui.ui.widgets.basic import Choice, check_box, column, described, panel, row
from linreg_gui.ui.widgets.controls import ElidedLabel

_CELL_WIDTH, _CELL_HEIGHT = 11, 6  # lines of text, at least


class TraceGrid(CaseForm):
    hold_changed = Signal()
    enlarge_wanted = Signal(object)  # a trace's figure
    rebuilt = Signal()  # for other predictors, which have no figures yet

    def __init__(self) -> None:
        self.traces: dict[str, Trace] = {}
        self.held: frozenset[str] = frozenset()
        self._holds: dict[str, QCheckBox] = {}
        self._cells: list[tuple[QWidget, Trace | None]] = []
        self._grid, self._columns, self._is_holding = QGridLayout(), 0, False
        self._grid.setSpacing(8)
        super().__init__()
        self.search.textEdited.connect(self.rebuilt)

    def show_figures(self, figures: Mapping[str, Figure]) -> None:
        for name, trace in self.traces.items():
            trace.show_figure(figures.get(name))

    def offer_holding(self, offered: bool) -> None:
        self._is_holding = offered
        for name, hold in self._holds.items():
            hold.setVisible(offered)
            hold.setChecked(name in self.held)

    def show_texts(self, texts: Mapping[str, str]) -> None:
        """Set some inputs, without `edited`."""
        self.texts = self.texts | dict(texts)
        for name in texts.keys() & self.fields.keys():
            if isinstance(field := self.fields[name], ValueField):
                field.show_text(texts[name])
            else:
                field.show_value(texts[name])
                with QSignalBlocker(self.traces[name]):
                    self.traces[name].setValue(field.currentIndex())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _lay_out(self) -> QLayout:
        self._list = self._grid
        layout = column(self.search, self._grid, self._more, spacing=8)
        layout.setStretch(1, 1)
        return layout

    def _build(self) -> None:
        self.traces, self._holds, self._cells, self._columns = {}, {}, [], 0
        super()._build()
        self._arrange()
        self.offer_holding(self._is_holding)

    def _add(self, seen: Input) -> ValueField | Choice:
        name, trace = seen.name, None if seen in self._weighting else Trace()
        field = self._field(seen, trace)
        if trace is None:
            cell = panel(column(ElidedLabel(f"{name} (for the weight)"), field, None, spacing=2))
        else:
            if isinstance(field, Choice):
                described(trace, f"{name} slider", f"The prediction at each level of {name}")
                trace.setRange(0, max(field.count() - 1, 0))
                trace.setValue(field.currentIndex())
                field.activated.connect(lambda: self.show_texts({name: field.value}))
                trace.valueChanged.connect(lambda at: self._set(name, field.itemText(at)))
            trace.enlarge_wanted.connect(self.enlarge_wanted)
            trace.picked.connect(partial(self._pick, seen))
            tip = f"Keep {name} at this value while the others are chosen"
            hold = check_box("", tip, partial(self._hold, name))
            self.traces[name], self._holds[name] = trace, described(hold, f"Hold {name}", tip)
            below = row(
                None, hold, ElidedLabel(column_title(seen)), field, None, margins=(6, 0, 6, 0)
            )
            cell = panel(column(trace, below, spacing=0))
        self._grid.addWidget(cell, 0, 0)
        self._cells.append((cell, trace))
        return field

    def _stops(self, name: str) -> list[QWidget]:
        field = self.fields[name]
        if name not in self.traces:
            return super()._stops(name)
        box = field.box if isinstance(field, ValueField) else field
        return [self.traces[name], self._holds[name], box]

    def _arrange(self) -> None:
        """Fill as few rows as there is room for, evenly."""
        count, line = max(len(self._cells), 1), self.fontMetrics().height()
        most = max(min(self.width() // (_CELL_WIDTH * line), 2 if count == 4 else 6), 1)
        rows = math.ceil(count / most)
        if (columns := math.ceil(count / rows)) == self._columns:
            return
        self._columns = columns
        lines = _CELL_HEIGHT + 2 if columns == 1 and count > 2 else _CELL_HEIGHT
        for at in range(max(self._grid.columnCount(), columns)):
            self._grid.setColumnStretch(at, 0 if at >= columns else 9 if at else 10)
        for at, (cell, trace) in enumerate(self._cells):
            cell.setMinimumHeight(lines * line)
            self._grid.removeWidget(cell)
            self._grid.addWidget(cell, *divmod(at, columns))
            if trace is not None:
                trace.has_scale = at % columns == 0

    def _pick(self, seen: Input, place: float) -> None:
        figure = self.traces[seen.name].figure
        assert figure is not None
        if names := figure.x.categories:
            self._set(seen.name, names[min(max(round(place), 0), len(names) - 1)])
        else:
            self._set(seen.name, picked_text(seen, figure.x, place))

    def _set(self, name: str, text: str) -> None:
        if text != self.texts.get(name):
            self.show_texts({name: text})
            self.edited.emit(name)

    def _hold(self, name: str, held: bool) -> None:
        self.held = self.held | {name} if held else self.held - {name}
        self.hold_changed.emit()
