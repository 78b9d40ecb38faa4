"""The next periods of a series: a chart, a table and a back-test."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QSplitter

from linreg_gui.data.write.writer import TABLE_FORMATS, write_table
from linreg_gui.errors import LinregError
from linreg_gui.formats import dialog_kinds
from linreg_gui.present.forecast.forecast import forecast_dataset
from linreg_gui.present.forecast.future_values import Outlook, last_values
from linreg_gui.present.forecast.outlook import Outcome, outcome
from linreg_gui.stats.forecast.forecast import Forecast
from linreg_gui.stats.forecast.future import MAX_STEPS
from linreg_gui.stats.problem import Unfittable
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.predict.future_grid import FutureGrid
from linreg_gui.ui.predict.page import Page, Subject
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import button, column, panel, row, text_label
from linreg_gui.ui.widgets.controls import Banner, Offer
from linreg_gui.ui.widgets.number_edit import NumberEdit
from linreg_gui.ui.widgets.pickers import pick_to_save
from linreg_gui.ui.widgets.tables import TableView, copy_button
from linreg_gui.words import counted

_NO_ROWS = (
    "A forecast carries on from the last rows of a series, and a saved model holds no rows. Open "
    "its project, or predict a table of future periods under Many rows."
)


class ForecastPage(Page[Outcome]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Forecasting")
        self.outcome: Outcome | None = None
        self._steps: int | None = None
        self._holding = Lane(session.jobs, self)
        self._used = False  # a forecast has been made, so the report has one
        self.steps = NumberEdit(
            "Periods ahead", "How far to forecast", self._set_steps, (1, MAX_STEPS), whole=True
        )
        self.steps.setMaximumWidth(8 * self.fontMetrics().averageCharWidth() + 16)
        self._unit, self.banner = text_label(), Banner()
        self.plot, self.table, self.grid = PlotView(session), TableView(session), FutureGrid()
        self.export_button = button("Export…", "Save the forecast", self._export, icon="save")
        tip = "Fill each empty cell with the last value that the predictor had"
        hold = button("Hold the last values", tip, self._hold, "link")
        heading = row(text_label("Future values", "heading"), None, hold)
        self._values = panel(column(heading, self.grid, spacing=2))
        self._lay_out()
        self.grid.values.edited.connect(self._edited)

    @property
    def outlook(self) -> Outlook | None:
        typed = {
            name: {period: text for period, text in texts.items() if text}
            for name, texts in self.grid.values.typed.items()
        }
        return Outlook(self._steps, typed) if self._used or self._steps or typed else None

    def restore(self, outlook: Outlook | None) -> None:
        self._used, outlook = outlook is not None, outlook or Outlook()
        self._steps = outlook.steps
        self.steps.show_value(outlook.steps)
        self.grid.values.typed = {name: dict(texts) for name, texts in outlook.values.items()}

    def job(self, subject: Subject) -> Callable[[], Outcome]:
        project, outlook = self.session.project, self.outlook or Outlook()

        def work() -> Outcome:
            if subject.fit is None or project is None:
                raise LinregError(_NO_ROWS)
            return outcome(subject.fit, project.computed, outlook)

        return work

    def present(self, result: Outcome) -> None:
        self.outcome, future = result, result.future
        if not self.steps.isModified():
            self.steps.show_value(steps := int(future.horizons.max()))
            self._unit.setText(result.period if steps == 1 else f"{result.period}s")
        self.grid.values.show(result.periods, [future.columns[name] for name in future.asked])
        self._values.setVisible(bool(future.asked))
        self.banner.say(" ".join(result.notices), "caution" if result.doubtful else "note")
        for part in (self.plot, self.table):
            part.setVisible(result.forecast is not None)
        self.export_button.setEnabled(result.forecast is not None)
        if result.figure is not None and result.table is not None:
            self._used = True
            self.plot.show_figure(result.figure)
            self.table.show_table(result.table)

    def explain(self, error: Exception) -> None:
        if isinstance(error, Unfittable):
            change = partial(self.session.set_spec, "time order")
            self.say(str(error), [(text, partial(change, spec)) for text, spec in error.ways_out])
        else:
            super().explain(error)

    def say(self, text: str, offers: Sequence[Offer] = (), failed: bool = False) -> None:
        self.outcome = None
        self.export_button.setEnabled(False)
        super().say(text, offers, failed)

    def _lay_out(self) -> None:
        parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        parts.addWidget(self.plot)
        below = row(self._values, self.table, spacing=10, margins=(0, 4, 0, 0))
        below.setStretch(0, 2)
        below.setStretch(1, 3)
        parts.addWidget(panel(below))
        parts.setSizes([6800, 3200])
        shown = column(self.banner, parts, spacing=4)
        shown.setStretch(1, 1)
        self.body.setLayout(shown)
        ahead = text_label("The next"), self.steps, self._unit
        top = row(*ahead, None, copy_button(self.table), self.export_button)
        layout = column(top, self.content, spacing=6)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def _set_steps(self, steps: float | None) -> None:
        self._steps = None if steps is None else int(steps)
        self._edited()

    @Slot()
    def _edited(self) -> None:
        self.session.mark_unsaved()
        self.refresh()

    def _hold(self) -> None:
        if self.outcome is None or self.subject is None or self.subject.fit is None:
            return
        values, fit, future = self.grid.values, self.subject.fit, self.outcome.future
        periods, names = values.periods, [known.name for known in values.columns]

        def fill(columns: list[list[str]]) -> None:
            if (periods, names) != (values.periods, [known.name for known in values.columns]):
                return
            cells = {
                (at, place): last
                for place, lasts in enumerate(columns)
                for at, last in enumerate(lasts)
                if not values.index(at, place).data()
            }
            values.write(cells)

        self._holding.run("", lambda: [last_values(fit, future, x) for x in names], fill)

    def _export(self) -> None:
        if self.outcome is None or (found := self.outcome.forecast) is None or self.stale:
            self.session.tell("The forecast is still being made.")
        elif path := pick_to_save(self, "Export forecast", "forecast", dialog_kinds(TABLE_FORMATS)):
            self.session.save(path, partial(_write, found, path))

    def _forget(self) -> None:
        self._holding.cancel()
        self.restore(None)
        super()._forget()


def _write(found: Forecast, path: Path) -> str:
    write_table(forecast_dataset(found), path)
    return f"Saved {counted(len(found.paths.future), 'period')} to {path.name}."
