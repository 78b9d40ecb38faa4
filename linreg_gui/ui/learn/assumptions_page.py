"""The page on the four assumptions."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSlider, QWidget

from linreg_gui.advice.finding import Check, Finding
from linreg_gui.present.learn import assumptions as lesson
from linreg_gui.present.learn.assumptions import SLIDERS, Coverage, Target
from linreg_gui.present.learn.scatter import Scatter
from linreg_gui.present.learn.simulation import SAMPLES, Population, Simulation
from linreg_gui.present.summary import Readout
from linreg_gui.ui.checks.verdict import VerdictLine
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.learn.controls import animation
from linreg_gui.ui.learn.page import Data, Page
from linreg_gui.ui.plots.canvas import EMPTY
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.arranging import Wrapping
from linreg_gui.ui.widgets.basic import (
    Choice,
    button,
    check_box,
    column,
    described,
    keep_room,
    panel,
    row,
    tip_text,
)

_STEPS = 50
_REST = 80  # ms without a change, after which the sample is checked


class AssumptionsPage(Page):
    prompt = lesson.PROMPT
    example = "A known line"
    editable = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.simulation: Simulation | None = None
        self._population: Population | None = None
        self._seed, self._drawn, self._last_moved = 0, SAMPLES, Check.LINEARITY
        self.left, self.right = (
            PlotView(session, captioned=False, picking=True, editable=False) for _ in range(2)
        )
        self._sliders = {check: self._make_slider(check) for check in SLIDERS}
        self._verdicts = {check: VerdictLine() for check in SLIDERS}
        self._lane = Lane(session.jobs, self)
        self._rest = QTimer(self, singleShot=True, interval=_REST)
        self._rest.timeout.connect(self._check)
        self._sampling = animation(self, 1500, self._draw_samples)
        tip = "Fit a line to each of 100 samples, and see whose 95% intervals hold the truth"
        self._many = check_box("Draw 100 samples", tip, lambda _: self._restart())
        self._target = Choice(
            "Intervals for", "What each interval estimates", lambda _: self._draw()
        )
        self._target.offer([(target.value, target) for target in Target], Target.SLOPE)
        self._target.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        keep_room(self._target)
        again = button("New sample", "Draw fresh errors", self._resample)
        self.lay_out(
            [self.left, self.right],
            Wrapping(*((self._make_card(check), 1) for check in SLIDERS)),
            row(self._many, self._target, None, again, spacing=12, margins=(9, 0, 0, 0)),
        )

    def show_data(self, data: Data, edited: bool) -> None:
        self._population = (
            Population.like(data) if isinstance(data, Scatter) else Population.example()
        )
        self._simulate()

    def _make_slider(self, check: Check) -> QSlider:
        name, tip = SLIDERS[check]
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setMaximum(_STEPS)
        slider.valueChanged.connect(partial(self._break, check))
        return described(slider, f"Break {name.lower()}", tip)

    def _make_card(self, check: Check) -> QWidget:
        parts = self._verdicts[check], self._sliders[check]
        self._verdicts[check].show_title(SLIDERS[check][0])
        return panel(column(*parts, spacing=2, margins=(9, 0, 14, 0)))

    def _break(self, check: Check, _: int) -> None:
        self._last_moved = check
        self._simulate()

    def _resample(self) -> None:
        self._seed += 1
        self._restart()

    def _restart(self) -> None:
        self._sampling.stop()
        if self._many.isChecked():
            self._drawn = 1
            self._sampling.start()
        self._simulate()

    def _draw_samples(self, share: float) -> None:
        self._drawn = max(round(share * SAMPLES), 1)
        self._draw()

    def _simulate(self) -> None:
        self._lane.cancel()
        self._rest.start()
        self.simulation = None
        if self._population is not None:
            faults = {check: slider.value() / _STEPS for check, slider in self._sliders.items()}
            self.simulation = Simulation(self._population, faults, self._seed)
        self._draw()

    def _draw(self) -> None:
        simulation = self.simulation
        self._target.setVisible(self._many.isChecked())
        if simulation is None:
            figures = EMPTY, EMPTY
            self.explanation.setText(lesson.TOO_FEW)
        elif self._many.isChecked():
            coverage = Coverage(simulation, self._target.value)
            figures = coverage.lines_figure(self._drawn), coverage.intervals_figure(self._drawn)
            is_done = self._drawn == SAMPLES
            self.explanation.setText(coverage.explanation() if is_done else "Drawing samples…")
        else:
            figures = lesson.sample_figure(simulation), lesson.residual_figure(simulation)
        for plot, figure in zip((self.left, self.right), figures, strict=True):
            plot.show_figure(figure, keep_view=True)
        self.read_out.emit(lesson.readout(simulation) if simulation else Readout("No line", []))

    def _check(self) -> None:
        if self.simulation is None:
            for check, line in self._verdicts.items():
                line.show_title(SLIDERS[check][0])
        else:
            self._lane.run("", self.simulation.verdicts, self._show_verdicts)

    def _show_verdicts(self, findings: dict[Check, Finding]) -> None:
        for check, line in self._verdicts.items():
            line.show_finding(findings[check])
            line.setToolTip(tip_text(findings[check].text))
        if self.simulation is not None and not self._many.isChecked():
            text = lesson.verdict_text(self.simulation, findings, self._last_moved)
            self.explanation.setText(text)
