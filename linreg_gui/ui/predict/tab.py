"""The Predict tab of the open project."""

from collections.abc import Callable, Iterator
from typing import Any

from PySide6.QtCore import Slot

from linreg_gui.advice.review import reviewed
from linreg_gui.model.time_columns import time_columns
from linreg_gui.present.predict.scored_notices import prediction_caution
from linreg_gui.stats.prediction.saved_model import saved_model
from linreg_gui.stats.result import Fit
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.panes import FitPane
from linreg_gui.ui.predict.page import Subject
from linreg_gui.ui.predict.pages import Pages
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import column


class PredictTab(FitPane[Subject]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Preparing to predict")
        self.pages, self._checking = Pages(session), Lane(session.jobs, self)
        self.body.setLayout(column(self.pages))
        session.fitted.connect(self._withdraw)

    def parts(self) -> Iterator[object]:
        return self.pages.parts()

    def job(self, fit: Fit) -> Callable[[], Subject]:
        computed = self.session.project.computed if self.session.project else ()

        def work() -> Subject:
            is_series = fit.spec.is_sequence or bool(time_columns(fit.problem.dataset))
            return Subject(fit.memo(saved_model, tuple(computed)), fit, is_series)

        return work

    def present(self, result: Subject) -> None:
        self.pages.show_subject(result)
        if (fit := result.fit) is not None:
            self._checking.run(
                "", lambda: prediction_caution(result.saved, reviewed(fit)), self._warn
            )

    def view_state(self) -> dict[str, Any]:
        return self.pages.view_state()

    def restore_view(self, state: object) -> None:
        self.pages.restore_view(state)

    @Slot()
    def _withdraw(self) -> None:
        """Take the last model from the pages, so that nothing more is predicted from it."""
        self.pages.show_subject(None)
        self._checking.cancel()
        self._warn("")

    def _warn(self, caution: str) -> None:
        self.pages.caution.say(caution, "caution")
