"""The page on the line and its cost."""

from dataclasses import replace
from functools import partial

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.present.format import brief
from linreg_gui.present.learn import line_and_cost as lesson
from linreg_gui.present.learn.line_and_cost import Hypothesis
from linreg_gui.present.learn.scatter import Scatter, first_points
from linreg_gui.ui.learn.controls import NamedSlider, animation
from linreg_gui.ui.learn.page import Data, Page
from linreg_gui.ui.learn.sketch_plot import PickPlot, SketchPlot
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.arranging import Wrapping
from linreg_gui.ui.widgets.basic import button, check_box, panel, row

_STEPS = 350  # of each slider


class LinePage(Page):
    prompt = lesson.PROMPT

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.line = self._glided_from = Hypothesis.starting(first_points())
        self.plot, self.map = SketchPlot(session), PickPlot(session)
        self._sliders = [
            NamedSlider(name, tip, partial(self._slide, index), _STEPS, "−0.0088")
            for index, (name, tip) in enumerate(
                (("θ₀", "The intercept: h(x) at x = 0"), ("θ₁", "The slope: the rise for each x"))
            )
        ]
        tip = "Reveal the line of least squares, and the bottom of the cost map"
        self._reveal = check_box("Show the best line", tip, lambda _: self._draw())
        self._go = button("Go to it", "Move your line onto the best one", self._go_to_best)
        self._glide = animation(self, 700, self._approach)
        sliders = ((slider, 1) for slider in self._sliders)
        buttons = panel(row(self._reveal, self._go, None, spacing=10))
        self.lay_out([self.plot, self.map], Wrapping(*sliders, (buttons, 0)))
        self.plot.edited.connect(self.edited)
        self.plot.line_moved.connect(lambda line: self._set(line.theta))
        self.map.picked.connect(lambda x, y: self._set(np.array([x, y])))
        self.map.nudged.connect(self._nudge)

    def show_data(self, data: Data, edited: bool) -> None:
        assert isinstance(data, Scatter)
        self._glide.stop()
        old = self.line.scatter
        if edited or (old.x_range, old.y_range) == (data.x_range, data.y_range):
            self.line = replace(self.line, scatter=data)
        else:
            self.line = Hypothesis.starting(data)
        self._draw()

    def _set(self, theta: Floats) -> None:
        self._glide.stop()
        self.line = replace(self.line, theta=theta)
        self._draw()

    def _slide(self, index: int, position: int) -> None:
        theta = self.line.theta.copy()
        theta[index] = np.interp(position, (0, _STEPS), lesson.map_ranges(self.line.scatter)[index])
        self._set(theta)

    def _nudge(self, right: int, up: int) -> None:
        step = np.ptp(lesson.map_ranges(self.line.scatter), axis=1) / _STEPS
        self._set(self.line.theta + 2 * step * (right, up))

    def _go_to_best(self) -> None:
        self._glided_from = self.line
        self._glide.start()

    def _approach(self, share: float) -> None:
        if (best := self.line.scatter.best) is not None:
            theta = (1 - share) * self._glided_from.theta + share * best
            self.line = replace(self.line, theta=theta)
            self._draw()

    def _draw(self) -> None:
        line, revealed = self.line, self._reveal.isChecked()
        self.plot.show_sketch(lesson.data_figure(line, revealed), line.scatter, line)
        self.map.show_figure(cost_map := lesson.cost_map(line, revealed), keep_view=True)
        for slider, value, ends in zip(self._sliders, line.theta, cost_map.frame, strict=True):
            slider.show_value(round(float(np.interp(value, ends, (0, _STEPS)))), brief(value))
        self._go.setEnabled(revealed and line.scatter.best is not None)
        self.explanation.setText(lesson.explanation(line, revealed))
        self.read_out.emit(lesson.readout(line))
