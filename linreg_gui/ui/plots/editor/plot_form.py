"""The settings of one plot. A setting appears when the plot has a use for it."""

from datetime import date
from functools import partial

from PySide6.QtWidgets import QFormLayout, QWidget

from linreg_gui.data.dataset import date_text
from linreg_gui.present.printing.options import AxisOptions, Options
from linreg_gui.project.figure_style import AxisStyle, ErrorBars, Legend, PlotStyle
from linreg_gui.ui.plots.editor.fields import Change, TextEdit, add_heading, form_on, show_number
from linreg_gui.ui.widgets.basic import Choice, check_box, panel, row, text_label, tip_text
from linreg_gui.ui.widgets.number_edit import NumberEdit

_EPOCH = date(1970, 1, 1)
_LOG = "Give each power of ten the same room"


class _AxisRows:
    def __init__(self, form: QFormLayout, letter: str, change: Change) -> None:
        self._form, self._change = form, change
        self._title = TextEdit(f"{letter} axis title", "", lambda text: change(title=text))
        ends = {"low": f"{letter} from", "high": f"{letter} to"}
        self._numbers = [
            NumberEdit(name, "In the variable's own units", partial(self._set, end))
            for end, name in ends.items()
        ]
        self._dates = [
            TextEdit(f"{name} date", "Such as 2024-03-31", partial(self._set_date, end))
            for end, name in ends.items()
        ]
        self._ranges = [
            panel(row(low, text_label("to"), high)) for low, high in (self._numbers, self._dates)
        ]
        self._log = check_box("Log scale", _LOG, lambda log: change(log=log))
        self._log.setAccessibleName(f"{letter} log scale")
        add_heading(form, f"{letter} axis")
        form.addRow(self._title)
        for line in (*self._ranges, self._log):
            form.addRow(line)

    def show_style(self, style: AxisStyle, options: AxisOptions) -> None:
        axis, values = options.axis, (style.low, style.high)
        self._title.show_text(style.title, axis.full_title)
        for at, (value, usual) in enumerate(zip(values, options.ends, strict=True)):
            show_number(self._numbers[at], value, usual)
            if axis.dates:
                self._dates[at].show_text("" if value is None else date_text(value), usual)
        is_numeric = not axis.categories and not axis.dates
        self._form.setRowVisible(self._ranges[0], is_numeric)
        self._form.setRowVisible(self._ranges[1], axis.dates)
        self._form.setRowVisible(self._log, is_numeric)
        self._log.setChecked(axis.log)
        self._log.setEnabled(not options.log_obstacle)
        self._log.setToolTip(tip_text(options.log_obstacle or _LOG))

    def _set(self, end: str, value: float | None) -> None:
        self._change(**{end: value})

    def _set_date(self, end: str, text: str) -> None:
        field, whole = self._dates[end == "high"], text + "0000-01-01"[len(text) :]
        try:
            days = float((date.fromisoformat(whole) - _EPOCH).days) if text else None
        except ValueError:
            field.mark("Type a year, or a date such as 2024-03-31.")
        else:
            field.mark("")
            self._set(end, days)


class PlotForm(QWidget):
    def __init__(self, change: Change) -> None:
        super().__init__()
        self._change = change
        self._form = form = form_on(self)
        self._title = TextEdit("Figure title", "", lambda text: change(title=text))
        self._ticks = {
            field: check_box(text, tip, partial(self._set, field))
            for field, text, tip in (
                ("titled", "Title", "Most journals want it in the caption instead"),
                ("points", "Points", "Draw a point for each row"),
                ("bands", "Bands", "Draw the confidence and prediction bands"),
                ("equation", "Equation", "Write the model's equation on the plot"),
                ("r_squared", "R²", "Write R² on the plot"),
                ("n", "n", "Write the sample size on the plot"),
            )
        }
        ticks = self._ticks
        self._means = Choice(
            "Replicates", "Rows that share a value of x", partial(self._set, "means")
        )
        bars = ((f"Mean ± {kind.value}", kind) for kind in ErrorBars)
        self._means.offer([("No means", None), *bars], None)
        self._legend = Choice("Legend", "Where the legend stands", partial(self._set, "legend"))
        self._legend.offer(((place.value.capitalize(), place) for place in Legend), None)
        self._layers = panel(row(ticks["points"], ticks["bands"], None, spacing=10))
        self._notes = panel(
            row(ticks["equation"], ticks["r_squared"], ticks["n"], None, spacing=10)
        )
        add_heading(form, "This plot")
        form.addRow(row(ticks["titled"], self._title))
        form.addRow(self._layers)
        form.addRow(self._notes)
        form.addRow("Replicates", self._means)
        form.addRow("Legend", self._legend)
        self._x, self._y = (_AxisRows(form, name.upper(), partial(change, name)) for name in "xy")

    def show_style(self, plot: PlotStyle, options: Options) -> None:
        self._title.show_text(plot.title, options.title)
        self._title.setEnabled(plot.titled)
        for field, tick in self._ticks.items():
            tick.setChecked(getattr(plot, field))
        self._ticks["points"].setVisible(options.points)
        self._ticks["bands"].setVisible(options.bands)
        self._means.show_value(plot.means)
        self._legend.show_value(plot.legend)
        self._form.setRowVisible(self._layers, options.points or options.bands)
        self._form.setRowVisible(self._notes, options.notes)
        self._form.setRowVisible(self._means, options.replicates)
        self._form.setRowVisible(self._legend, options.legend)
        self._x.show_style(plot.x, options.x)
        self._y.show_style(plot.y, options.y)

    def _set(self, field: str, value: object) -> None:
        self._change(**{field: value})
