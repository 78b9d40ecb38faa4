"""Above the grid: an offer to stack or fill down a table that looks as if it needs it."""

from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Slot

from linreg_gui.data.reshape import looks
from linreg_gui.data.reshape.headings import Series, read_headings
from linreg_gui.present.format import shortened
from linreg_gui.project.editing import reshaping, steps
from linreg_gui.project.editing.replicate_weights import has_stale_weights, weight_by_spread
from linreg_gui.project.project import Project
from linreg_gui.ui.data.editor import Change, Editor
from linreg_gui.ui.data.reshape_dialogs import ask_stack
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.widgets.controls import Banner, Offer
from linreg_gui.words import quoted

_LOOKS_LIKE = {
    Series.YEARS: "years",
    Series.DATES: "dates",
    Series.MONTHS: "months",
    Series.QUARTERS: "quarters",
    Series.REPLICATES: "replicates",
    Series.TIMES: "one measure, repeated",
    Series.AMOUNTS: "one measure, repeated",
    Series.NUMBERED: "one measure, repeated",
    Series.GROUPS: "groups",
}
_STALE = "The weights rest on replicate SDs from before the rows or the model changed."


class _Suggestion(NamedTuple):
    text: str
    verb: str
    change: Change
    stacked: tuple[str, ...] = ()


class OfferStrip(Banner):
    def __init__(self, editor: Editor) -> None:
        super().__init__(closable=True)
        self.setProperty("pinned", True)  # most downloads have a reading note, which would hide it
        self._editor, self._session = editor, editor.session
        self._lane = Lane(self._session.jobs, self)
        self._seen: Hashable = None
        self._offered = ""  # once dismissed, the same offer does not come back
        self._session.opened.connect(self._forget)
        self._session.changed.connect(self._follow)
        self._follow()

    @Slot()
    def _forget(self) -> None:
        self._lane.cancel()
        self._seen = None
        self._show(None)

    @Slot()
    def _follow(self) -> None:
        if (project := self._session.project) is None:
            return
        weighted = project.spec is not None and project.spec.weights is not None
        seen = project.dataset, project.key if weighted else None
        if seen != self._seen:
            self._seen = seen
            self._lane.run("", partial(_suggestion, project), self._show)

    def _show(self, suggestion: _Suggestion | None) -> None:
        if suggestion is None:
            self._offered = ""
            self.hide()
        elif suggestion.text != self._offered or not self.isHidden():
            self._offered, stale = suggestion.text, suggestion.text == _STALE
            self.say(suggestion.text, "caution" if stale else "note", self._offers_of(suggestion))
            if stale:
                self._session.tell(f"{_STALE} Update them from the Model menu.")

    def _offers_of(self, suggestion: _Suggestion) -> list[Offer]:
        def accept() -> None:
            self.hide()
            self._offered = ""
            done = self._editor.show_last_column if suggestion.stacked else None
            self._editor.apply_reporting(suggestion.verb.lower(), suggestion.change, done)

        def choose() -> None:
            if self._session.project is not None:
                ask_stack(self._editor, self._session.project, suggestion.stacked)

        offers: list[Offer] = [(suggestion.verb, accept)]
        return [*offers, ("Choose…", choose)] if suggestion.stacked else offers


def _suggestion(project: Project) -> _Suggestion | None:
    if has_stale_weights(project):
        return _Suggestion(_STALE, "Update weights", weight_by_spread)
    typed = project.source.path is None and project.source.pasted is None
    declined = project.source.asked.keep_blank_cells
    if not (typed or declined) and (names := looks.fillable(project.dataset)):
        text = f"In {quoted(names)}, each group seems to be named on its first row only."
        return _Suggestion(text, "Fill down", partial(reshaping.fill_down, names=names))
    if any(isinstance(step, steps.RESHAPES) for step in project.steps):
        return None
    if not (names := looks.stackable(project.dataset)):
        return None
    first, last = shortened(names[0]), shortened(names[-1])
    text = (
        f"The columns “{first}” {'to' if len(names) > 2 else 'and'} “{last}” look like "
        f"{_LOOKS_LIKE[read_headings(names).series]}. To fit them together, stack them into one."
    )
    return _Suggestion(text, "Stack columns", partial(reshaping.stack, names=names), tuple(names))
