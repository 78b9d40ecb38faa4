"""The Descent tab: the model's own descent, or one run beside it for a lesson."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

import msgspec
from PySide6.QtCore import QTimer, Signal, Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QTabBar, QWidget

from linreg_gui.arrays import Floats
from linreg_gui.errors import LinregError
from linreg_gui.model.descent_options import DescentOptions
from linreg_gui.model.spec import Method, ModelSpec
from linreg_gui.present.descent.data_view import Excerpt
from linreg_gui.present.descent.lesson import Lesson
from linreg_gui.present.descent.outcome import outcome, plain_outcome
from linreg_gui.present.descent.race import race_result
from linreg_gui.present.summary import Readout
from linreg_gui.progress import Cancelled
from linreg_gui.solvers.descent.run import Run, Status
from linreg_gui.stats.estimators.descent.estimate import Diverged, Underway, run_descent, yardstick
from linreg_gui.stats.estimators.descent.plan import with_options
from linreg_gui.stats.estimators.descent.race import Race, race
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.fit import require_nothing_absorbed
from linreg_gui.stats.problem import Problem, Unfittable
from linreg_gui.stats.result import Fit
from linreg_gui.ui.descent.settings import Settings
from linreg_gui.ui.descent.transport import PlaybackPage
from linreg_gui.ui.descent.views import Views
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.panes import FitPane
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import column, scrolling, tip_text
from linreg_gui.ui.widgets.controls import Banner, Offer
from linreg_gui.ui.widgets.tab_order import order_tab_stops

Shown = tuple[Lesson, Excerpt]
_ROLES: dict[Status | None, str] = {
    Status.CONVERGED: "note",
    Status.LIMIT: "caution",
    Status.DIVERGED: "failure",
}
_NOT_THE_MODEL = "This is the descent of plain least squares, not of the model's own method."
_LIVE_FRAME = 120  # ms; drawing takes its time from the run that is being drawn


class _Trial(msgspec.Struct):
    """What a project file keeps of a lesson."""

    method: Method
    descent: DescentOptions
    seed: int


class DescentTab(QWidget):
    """While the model has another method, the settings here are a trial that leaves it alone."""

    wide = True  # the verdict cards make way for it
    read_out = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.presenting = session, False
        self.readout: Readout | None = None  # of the present step
        self.spec: ModelSpec | None = None  # of the descent on show; its method always descends
        self.settings = Settings(self.change, lambda: self.pane.refresh())
        session.opened.connect(self._forget)
        session.changed.connect(self._follow)
        self.pane = _Pane(session, self)
        self.page = PlaybackPage()
        self.page.setLayout(layout := column(self.settings, self.pane, margins=(8, 8, 8, 6)))
        layout.setStretch(1, 1)
        self.setLayout(column(scrolling(self.page)))
        self.setFocusProxy(self.page)
        self._follow()

    def showEvent(self, event: QShowEvent) -> None:
        """Take the focus, so that the keys steer the playback, unless it is on the tabs."""
        if not event.spontaneous() and not isinstance(QApplication.focusWidget(), QTabBar):
            self.setFocus()

    @property
    def is_model(self) -> bool:
        return self.session.spec is not None and ESTIMATORS[self.session.spec.method].descends

    def change(self, label: str, spec: ModelSpec, dragged: bool = False) -> None:
        if self.is_model:
            self.session.set_spec(label, spec, dragged)
        elif spec != self.spec:
            self._show(spec)
            self.pane.refresh()

    def set_presenting(self, presenting: bool) -> None:
        if presenting != self.presenting:
            self.presenting = presenting
            self.settings.set_presenting(presenting)
            self.pane.views.set_presenting(presenting)
            self.pane.show_banner()

    @Slot(object)
    def show_readout(self, readout: Readout | None) -> None:
        self.readout = readout
        self.read_out.emit()

    def view_state(self) -> dict[str, Any]:
        if (spec := self.spec) is None:
            return {}
        return dict(msgspec.to_builtins(_Trial(spec.method, spec.descent, spec.seed)))

    def restore_view(self, view: dict[str, Any]) -> None:
        with suppress(msgspec.ValidationError, LinregError):  # it comes from a file
            trial = msgspec.convert(view, _Trial)
            if self.spec is not None and ESTIMATORS[trial.method].descends and not self.is_model:
                self.change("", self.spec.replace(**msgspec.structs.asdict(trial)))

    @Slot()
    def _forget(self) -> None:
        self.spec = None
        self.settings.race.show_value(None)

    @Slot()
    def _follow(self) -> None:
        spec, trial = self.session.spec, self.spec
        if spec is None or self.is_model:
            self._show(spec)
        elif trial is None:
            self._show(spec.replace(method=Method.BATCH))
        else:
            same = (spec.formula, spec.references) == (trial.formula, trial.references)
            options = trial.descent if same else trial.descent.replace(start=None)
            self._show(spec.replace(method=trial.method, descent=options, seed=trial.seed))

    def _show(self, spec: ModelSpec | None) -> None:
        self.spec = spec
        self.settings.show_spec(spec)


class _Pane(FitPane[Shown]):
    def __init__(self, session: Session, tab: DescentTab) -> None:
        super().__init__(session, "Descending")
        self._tab, self.banner = tab, Banner()
        self._layout = column(self.banner, spacing=4)
        self.body.setLayout(self._layout)
        QTimer.singleShot(0, self, lambda: self.views)
        self._live: Underway | None = None  # a run that has not ended
        self._excerpt: Excerpt | None = None  # of its rows
        self._play_next = False
        self._excerpt_lane = Lane(session.jobs, self)
        self._timer = QTimer(self, singleShot=True, interval=_LIVE_FRAME)
        self._timer.timeout.connect(self._draw_live)
        session.iterated.connect(self._note)
        self.lane.iterated.connect(self._note)

    @cached_property
    def views(self) -> Views:
        """The views, built in a turn of their own so that the window is never held for long."""
        views = Views(self.session, self._start_from)
        self._layout.addWidget(views, 1)
        views.read_out.connect(self._tab.show_readout)
        self._tab.page.installEventFilter(views.transport)
        self._tab.page.play_button = views.transport.play_button
        return views

    def job(self, fit: Fit) -> Callable[[], Shown]:
        run = fit.details if isinstance(fit.details, Run) else None
        return self._work(fit.problem, run, fit if fit.spec.method is Method.NORMAL else None)

    def present(self, result: Shown) -> None:
        lesson, spec = result[0], self._tab.spec
        assert spec is not None
        self.views.show_lesson(*result)
        self._allow_playback(lesson.run.status is not None or self._live is None)
        self._tab.settings.show_choices(lesson.run)
        if lesson.racing:
            text, mends = race_result(lesson, spec)
            offers = [*self._offers(mends), ("End the race", self._end_race)]
            self._tell(text, "caution" if mends else "note", offers)
            return
        if lesson.run.status is not None:
            self._tell_outcome(lesson.run, spec)
        if lesson.run.status is not None and self._play_next:
            self._play_next = False
            self.views.transport.play()

    def say(self, text: str, offers: Sequence[Offer] = (), failed: bool = False) -> None:
        super().say(text, offers, failed)
        self._tab.show_readout(None)

    def show_banner(self) -> None:
        """Show the outcome, but to a class only if something went wrong."""
        is_spared = self._tab.presenting and self.banner.property("role") == "note"
        self.banner.setVisible(bool(self.banner.label.text()) and not is_spared)

    def _allow_playback(self, allowed: bool) -> None:
        transport, page = self.views.transport, self._tab.page
        had_focus = transport.play_button.hasFocus()
        transport.setEnabled(allowed)
        if had_focus:
            page.setFocus()
        page.pass_focus()

    def _tell(self, text: str, role: str, offers: list[Offer], tip: str = "") -> None:
        model = self.session.spec
        if model is not None and not ESTIMATORS[model.method].least_squares:
            text += f" {_NOT_THE_MODEL}"
        self.banner.say(text, role, offers)
        self.banner.setToolTip(tip_text(tip))
        self.show_banner()
        order_tab_stops(self._tab.page)

    def _tell_outcome(self, run: Run, spec: ModelSpec) -> None:
        ending = plain_outcome(run, spec)
        offers = self._offers(ending.mends[:2])
        if not self._tab.is_model and run.status is Status.CONVERGED:
            adopt = partial(self.session.set_spec, "use gradient descent", spec)
            offers.append(("Use as the model's method", adopt))
        self._tell(ending.text, _ROLES[run.status], offers, outcome(run, spec).text)

    def explain_absence(self) -> None:
        failure = self.session.failure
        if isinstance(failure, Diverged):
            self.run(self._work(failure.problem, failure.run, None))
        elif not (isinstance(failure, Cancelled) and self._show_cancelled(self.session.refit)):
            super().explain_absence()

    @Slot()
    def refresh(self) -> None:
        if not isinstance(self.session.failure, Cancelled):
            self._live = self._excerpt = None
            self._excerpt_lane.cancel()
        super().refresh()

    def _work(self, problem: Problem, run: Run | None, exact: Fit | None) -> Callable[[], Shown]:
        assert self._tab.spec is not None
        return partial(_prepare, problem, self._tab.spec, self._tab.settings.race.value, run, exact)

    def receive(self, result: Shown) -> None:
        if result[0].run.status is not None:
            self._live = None
            self._excerpt_lane.cancel()
        super().receive(result)

    def explain(self, error: Exception) -> None:
        if isinstance(error, Unfittable):
            self.say(str(error), self._offers(error.ways_out), failed=True)
        elif not (isinstance(error, Cancelled) and self._show_cancelled(self.refresh)):
            super().explain(error)

    def _offers(self, mends: tuple[tuple[str, ModelSpec], ...]) -> list[Offer]:
        return [(text, partial(self._take_offer, f"“{text}”", spec)) for text, spec in mends]

    def _take_offer(self, label: str, spec: ModelSpec) -> None:
        if ESTIMATORS[spec.method].descends:
            self._tab.change(label, spec)
        else:
            self.session.set_spec(label, spec)

    def _end_race(self) -> None:
        self._tab.settings.race.show_value(None)
        self.refresh()

    def _start_from(self, estimates: Floats) -> None:
        assert self._tab.spec is not None
        self._play_next = True
        start = tuple(estimates.tolist())
        self._tab.change("the descent's start", with_options(self._tab.spec, start=start))

    @Slot(object)
    def _note(self, record: object) -> None:
        """Keep the record, which the timer will draw."""
        if isinstance(record, Underway):
            self._live = record
            if not self._timer.isActive():
                self._timer.start()

    @Slot()
    def _draw_live(self) -> None:
        if (live := self._live) is None or not self.isVisible():
            return
        if self._excerpt is None:
            work = partial(Excerpt.of, live.problem)
            if not self._excerpt_lane.busy:
                self._excerpt_lane.run("", work, self._keep_excerpt)
        else:
            self.receive((Lesson.of(live.problem, {"": live.run}), self._excerpt))

    def _keep_excerpt(self, excerpt: Excerpt) -> None:
        self._excerpt = excerpt
        self._timer.start()
        self._tell("Descending…", "note", [("Cancel", self.session.jobs.cancel)])

    def _show_cancelled(self, again: Callable[[], object]) -> bool:
        """Show what there is of a cancelled run. Returns False if there is nothing."""
        live, self._live = self._live, None
        if live is None or self._excerpt is None:
            return False
        self.receive((Lesson.of(live.problem, {"": live.run}), self._excerpt))
        text = "Cancelled. This is as far as it came, and it is not a model."
        self._tell(text, "caution", [("Run again", again)])
        return True


def _prepare(
    problem: Problem, spec: ModelSpec, kind: Race | None, run: Run | None, exact: Fit | None
) -> Shown:
    """Run the descent or race. `run` and `exact` are what the model's fit has worked out."""
    require_nothing_absorbed(problem.spec, "Gradient descent")
    if kind is not None:
        runs = race(problem, spec, exact or yardstick(problem), kind)
    else:
        runs = {"": run or run_descent(problem, spec, exact or yardstick(problem))}
    return Lesson.of(problem, runs), Excerpt.of(problem)
