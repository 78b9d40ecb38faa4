"""The page on over-fitting."""

from functools import partial

from linreg_gui.present.figure import Axis, Figure
from linreg_gui.present.format import brief
from linreg_gui.present.learn import overfitting as lesson
from linreg_gui.present.learn.overfitting import MAX_DEGREE, MIN_TRAINING, PENALTIES, Polynomials
from linreg_gui.present.learn.scatter import Scatter
from linreg_gui.present.summary import Readout
from linreg_gui.ui.learn.controls import NamedSlider
from linreg_gui.ui.learn.page import Data, Page
from linreg_gui.ui.learn.sketch_plot import PickPlot, SketchPlot
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.arranging import Wrapping
from linreg_gui.ui.widgets.basic import button, panel, row


class OverfittingPage(Page):
    prompt = lesson.PROMPT
    example = "A noisy wave"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.fits: Polynomials | None = None
        self._seed, self._is_example = 0, True
        self._scatter = self._wave = lesson.wave(self._seed)
        self._wanted = {"degree": 1, "training": lesson.USUAL_TRAINING, "penalty": 0}
        self.plot, self.errors = SketchPlot(session), PickPlot(session)
        tip = "The highest power of x"
        self._degree = NamedSlider("Degree", tip, self._set_degree, MAX_DEGREE, "12")
        tip = "The split: how many points the curve is fitted to. The others test it."
        self._training = NamedSlider(
            "Training points", tip, partial(self._set, "training"), 100, "188"
        )
        tip = "The ridge penalty λ, which pulls the standardised coefficients towards 0"
        last = len(PENALTIES) - 1
        self._penalty = NamedSlider("Ridge", tip, partial(self._set, "penalty"), last, "0.00005")
        again = button("New sample", "Draw the training points afresh", self._resample)
        sliders = (self._degree, 1), (self._training, 1), (self._penalty, 1)
        self.lay_out([self.plot, self.errors], Wrapping(*sliders, (panel(row(None, again)), 0)))
        self.plot.edited.connect(self._edit)
        self.errors.picked.connect(lambda x, _: self._set_degree(round(x)))
        self.errors.nudged.connect(lambda by, _: self._set_degree(self._degree.slider.value() + by))

    def show_data(self, data: Data, edited: bool) -> None:
        self._is_example = data is None
        self._scatter = data if isinstance(data, Scatter) else self._wave
        if not edited:
            self._wanted["training"] = min(lesson.USUAL_TRAINING, round(0.7 * len(self._scatter)))
        self._refit()

    def _edit(self, scatter: Scatter) -> None:
        if self._is_example:
            self._wave = scatter
            self.show_data(None, edited=True)
        else:
            self.edited.emit(scatter)

    def _resample(self) -> None:
        self._seed += 1
        if self._is_example:
            self._scatter = self._wave = lesson.wave(self._seed)
        self._refit()

    def _set(self, name: str, position: int) -> None:
        self._wanted[name] = position
        self._refit()

    def _set_degree(self, degree: int) -> None:
        self._wanted["degree"] = max(degree, 0)
        self._draw()

    def _refit(self) -> None:
        scatter, position = self._scatter, self._wanted["penalty"]
        count = max(min(self._wanted["training"], len(scatter) - 1), MIN_TRAINING)
        self._training.show_range(MIN_TRAINING, len(scatter) - 1)
        self._training.show_value(count, str(count))
        self._penalty.show_value(position, brief(PENALTIES[position]) if position else "none")
        self.fits = None
        if len(scatter) > count:
            training = lesson.split(scatter, count, self._seed)
            self.fits = Polynomials(scatter, training, PENALTIES[position])
        self._draw()

    def _draw(self) -> None:
        scatter, fits = self._scatter, self.fits
        degree = min(self._wanted["degree"], MAX_DEGREE if fits is None else fits.highest)
        self._degree.show_value(degree, str(degree))
        if fits is None:
            self.plot.show_sketch(scatter.figure("Points", scatter.points), scatter)
            self.errors.show_figure(Figure("Error", Axis("Degree"), Axis(""), ()))
            self.explanation.setText(lesson.TOO_FEW)
            self.read_out.emit(Readout(lesson.polynomial_text(degree), [scatter.headline()]))
            return
        self.plot.show_sketch(fits.curve_figure(degree), scatter)
        self.errors.show_figure(fits.error_figure(degree), keep_view=True)
        self.explanation.setText(fits.explanation(degree))
        self.read_out.emit(fits.readout(degree))
