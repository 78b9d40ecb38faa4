"""The small plots of the fits, a few at a time."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from linreg_gui.present.by_group.figures import small_figures, with_one_caption
from linreg_gui.present.by_group.lines import Line
from linreg_gui.present.figure import Figure
from linreg_gui.ui.by_group.opening import open_line
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import column, panel, row, show_or_hide, text_label, tool_button
from linreg_gui.ui.widgets.controls import ElidedLabel

_COLUMNS, _PER_PAGE = 3, 6
_MAX_ROW_LINES = 19  # of text, as the greatest height of a row of plots


class PlotGrid(QWidget):
    """A page of plots. Its `pager` is for the owner to place."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._lane = session, Lane(session.jobs, self)
        self._lines: list[Line] = []
        self._shown: list[Line] = []
        self._first = 0
        self.plots: list[PlotView] = []  # made when they are first needed
        self._range = text_label(role="small")
        self._earlier = tool_button("left", "Earlier plots", act=partial(self._turn, -_PER_PAGE))
        self._later = tool_button("right", "Later plots", act=partial(self._turn, _PER_PAGE))
        self.pager = panel(row(self._range, self._earlier, self._later, spacing=2))
        self._grid, self._caption = QGridLayout(), ElidedLabel(role="small")
        self._grid.setSpacing(0)
        self._caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = column(self._grid, self._caption, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    @property
    def row_count(self) -> int:
        return 1 + (len(self._lines) > _COLUMNS)

    def show_lines(self, lines: Sequence[Line]) -> None:
        self._lines = [line for line in lines if line.found.model is not None]
        self.setVisible(bool(self._lines))
        self.pager.setVisible(len(self._lines) > _PER_PAGE)
        self._turn(0 if self._first < len(self._lines) else -self._first)

    def bring_into_view(self, line: Line) -> None:
        place = next((at for at, own in enumerate(self._lines) if own is line), self._first)
        if step := place // _PER_PAGE * _PER_PAGE - self._first:
            self._turn(step)

    def _turn(self, step: int) -> None:
        self._first += step
        lines, total = self._lines[self._first : self._first + _PER_PAGE], len(self._lines)
        self._range.setText(f"Plots {self._first + 1:,}–{self._first + len(lines):,} of {total:,}")
        self._earlier.setEnabled(self._first > 0)
        self._later.setEnabled(self._first + _PER_PAGE < total)
        work, done = partial(small_figures, lines), partial(self._draw, lines)
        self._lane.run("Plotting", work, done, self._session.fail)

    def _draw(self, lines: list[Line], figures: list[Figure]) -> None:
        self._shown, caption = lines, ""
        if self.row_count > 1:
            figures, caption = with_one_caption(figures)
        show_or_hide(self._caption, caption)
        self.setMaximumHeight(self.row_count * _MAX_ROW_LINES * self.fontMetrics().height())
        across = 2 if len(self._lines) == 4 else min(len(self._lines), _COLUMNS)
        for at in range(_COLUMNS):
            self._grid.setColumnStretch(at, int(at < across))
        for at in range(2):
            self._grid.setRowStretch(at, int(at < self.row_count))
        for plot in self.plots[len(figures) :]:
            plot.hide()
        for at, figure in enumerate(figures):
            if at == len(self.plots):
                self.plots.append(
                    PlotView(self._session, captioned=False, picking=True, editable=False)
                )
                self.plots[at].picked.connect(partial(self._open, at))
            self._grid.addWidget(self.plots[at], *divmod(at, across))
            self.plots[at].show()
            self.plots[at].show_figure(figure)

    def _open(self, at: int, x: float, y: float) -> None:
        open_line(self._session, self._shown[at])
