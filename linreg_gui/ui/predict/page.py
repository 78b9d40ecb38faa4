"""What the Predict tab's pages share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from linreg_gui.stats.prediction.saved_model import SavedModel
from linreg_gui.stats.result import Fit
from linreg_gui.ui.panes import Pane

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Subject:
    saved: SavedModel
    fit: Fit | None = None  # none for a model that was opened from a file
    is_series: bool = False  # its rows have a time order, or a column that could give one


class Page(Pane[T]):
    """A pane that shows a model, which may have no fit."""

    subject: Subject | None = None

    def job(self, subject: Subject) -> Callable[[], T]:
        """Bring the controls into step with the model, and return the work for the worker."""
        raise NotImplementedError

    def show_subject(self, subject: Subject | None) -> None:
        self.subject = subject
        self.refresh()

    def start(self) -> None:
        if self.subject is not None:
            self.run(self.job(self.subject))
