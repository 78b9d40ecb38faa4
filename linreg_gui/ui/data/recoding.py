"""The dialogs that make a computed column without typing: a scale score, and bands."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Column, Dataset, Kind
from linreg_gui.data.edits import free_name
from linreg_gui.model.formula.expression import Expr, Name, Number, call, named, source
from linreg_gui.present.data.bands import band_table, suggested_cuts
from linreg_gui.present.data.scales import reliability_text
from linreg_gui.present.format import shortened
from linreg_gui.project.editing.computed import add_computed
from linreg_gui.stats.inference.reliability import Items, summarise_items
from linreg_gui.ui.data.rows_page import RowsPage
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.widgets.basic import Choice, column, described, show_or_hide, text_label
from linreg_gui.ui.widgets.dialog import Dialog
from linreg_gui.ui.widgets.keyboard import ENTER
from linreg_gui.ui.widgets.number_edit import NumberEdit
from linreg_gui.ui.widgets.tables import TableView
from linreg_gui.ui.widgets.tick_list import TickList

_MAX_BANDS = 10
_CUTS_IN_A_LINE = 5


def holds_numbers(candidate: Column) -> bool:
    return candidate.is_numeric and candidate.kind is not Kind.DATE


def ask_score(page: RowsPage, ticked: Sequence[str] = ()) -> None:
    """Ask for the items of a scale score. Those `ticked` are proposed."""
    if (project := page.session.project) is not None:
        _ScoreDialog(page, project.dataset, ticked).open()


def ask_bands(page: RowsPage, name: str = "") -> None:
    """Ask where to cut a number into bands. `name` is the column proposed."""
    if (project := page.session.project) is not None:
        _BandsDialog(page, project.dataset, name).open()


def _numbers_in(dataset: Dataset) -> list[str]:
    return [candidate.name for candidate in dataset.columns if holds_numbers(candidate)]


class _RecodingDialog(Dialog):
    """It adds `expression` as a computed column, and cannot be confirmed while there is none."""

    def __init__(self, page: RowsPage, dataset: Dataset, title: str) -> None:
        super().__init__(page, title, "Add column", "It follows the columns that it is made of")
        self.page, self.dataset = page, dataset
        self._expression: Expr | str = ""
        self.name = described(QLineEdit(), "Name of the new column")
        self.name.textChanged.connect(lambda: self.propose(self._expression))
        self._hindrance = text_label(role="muted", wrap=True)
        self.accepted.connect(self._add)

    def lay_out(
        self, advice: str, *lines: tuple[str, QWidget], body: QWidget, body_first: bool
    ) -> None:
        form = QGridLayout()
        form.setColumnStretch(1, 1)
        for at, (text, field) in enumerate((*lines, ("Name", self.name))):
            form.addWidget(text_label(text), at, 0)
            form.addWidget(field, at, 1)
        middle = (body, form) if body_first else (form, body)
        top = text_label(advice, "muted", wrap=True)
        layout = column(top, *middle, self._hindrance, self.buttons, spacing=8, margins=14)
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)
        self.resize(self.fontMetrics().height() * 32, self.fontMetrics().height() * 33)

    def propose(self, expression: Expr | str) -> None:
        """Take the column's expression, or the reason that there is none yet."""
        self._expression, name = expression, self.name.text().strip()
        hindrance = expression if isinstance(expression, str) else ""
        if not hindrance and (not name or name in self.dataset):
            hindrance = "Give the column a name that no other has."
        show_or_hide(self._hindrance, hindrance)
        self.confirm.setEnabled(not hindrance and not isinstance(expression, str))

    def _add(self) -> None:
        if not isinstance(self._expression, str):
            change = partial(add_computed, name=self.name.text(), text=source(self._expression))
            self.page.editor.apply("compute a column", change, self.page.editor.show_last_column)


class _ScoreDialog(_RecodingDialog):
    def __init__(self, page: RowsPage, dataset: Dataset, ticked: Sequence[str]) -> None:
        super().__init__(page, dataset, "Add a scale score")
        self._lane = Lane(page.session.jobs, self)
        self._summary: Items | None = None  # of the ticked items
        labels = {each.name: each.label for each in dataset.columns}
        tip = "Tick two columns or more. Shift and a click ticks a run"
        self._items = TickList("Items", tip, _numbers_in(dataset), ticked, labels)
        self._items.changed.connect(self._summarise)
        self._reversed = TickList(
            "Reversed", "Tick the items that are worded the other way", (), ()
        )
        self._reversed.changed.connect(self._show)
        self._reliability = text_label(wrap=True)
        self._reliability.setMinimumHeight(3 * self.fontMetrics().height())
        self._function = Choice("Score", "How a row's answers are combined", self._offer_counts)
        self._function.offer([("Mean", "rowmean"), ("Sum", "rowsum")], "rowmean")
        tip = "A row with fewer answers gets no score"
        self._least = Choice("Answers needed", tip, lambda _: self._show())
        advice = "Tick the items. Each row is scored from the answers that it has."
        lines = ("Score", self._function), ("Answers needed", self._least)
        self.lay_out(advice, *lines, body=self._lists(), body_first=True)
        self.resize(self.width() * 4 // 3, self.height())
        self.name.setText(free_name(dataset, "score"))
        self._summarise()

    def _lists(self) -> QWidget:
        lists = QWidget()
        grid = QGridLayout(lists)
        grid.setContentsMargins(0, 0, 0, 0)
        for at, listing in enumerate((self._items, self._reversed)):
            grid.addWidget(text_label(listing.accessibleName(), "heading"), 0, at)
            grid.addWidget(listing, 1, at)
        grid.setColumnStretch(0, 3)
        grid.setColumnStretch(1, 1)
        grid.addWidget(self._reliability, 2, 0, 1, 2)
        return lists

    def _summarise(self) -> None:
        names, self._summary = self._items.ticked, None

        def work() -> Items:
            return summarise_items([self.dataset[name].as_numbers().values for name in names])

        def done(summary: Items) -> None:
            if names == self._items.ticked:
                self._summary = summary
                self._show()

        self._reversed.offer(names)
        self._offer_counts()
        if len(names) > 1:
            self._lane.run("Reading the items", work, done)

    def _offer_counts(self, *_: object) -> None:
        """Propose most of the answers for a mean, and all for a sum, which gaps would lower."""
        count = len(self._items.ticked)
        options = [(f"At least {least} of {count}", least) for least in range(1, count)]
        proposed = count // 2 + 1 if self._function.value == "rowmean" else count
        self._least.offer([*options, ("All", count)], proposed if count else 0)
        self._show()

    def _show(self) -> None:
        names, turned, summary = self._items.ticked, self._reversed.ticked, self._summary
        if summary is None:
            self._reliability.setText("Tick two columns or more." if len(names) < 2 else "")
            self.propose("")
            return
        self._reliability.setText(reliability_text(summary, names, turned))
        if turned and not np.isfinite(summary.low + summary.high):
            self.propose("These items have no lowest and highest answer to swap.")
            return
        ends = Number(summary.low + summary.high)
        items = (call("-", ends, Name(name)) if name in turned else Name(name) for name in names)
        least = named("least", Number(self._least.value))
        self.propose(call(self._function.value, *items, least))


class _BandsDialog(_RecodingDialog):
    def __init__(self, page: RowsPage, dataset: Dataset, name: str) -> None:
        super().__init__(page, dataset, "Recode into bands")
        self._lane = Lane(page.session.jobs, self)
        self._ascending: Floats = np.empty(0)
        self._cuts: list[float | None] = []
        names = _numbers_in(dataset)
        self._column = Choice("Column", "The number to recode", self._read)
        self._column.offer(((shortened(n, 80), n) for n in names), name)
        self._count = Choice("Bands", "How many bands to make", self._suggest)
        self._count.offer(((str(count), count) for count in range(2, _MAX_BANDS + 1)), 3)
        self._equal_counts = Choice("Spacing", "Where the cuts start out", self._suggest)
        self._equal_counts.offer([("About equal counts", True), ("Equal widths", False)], True)
        tip = "A value on a cut goes in the band above it"
        self._fields = [
            NumberEdit(f"Cut {at + 1}", tip, partial(self._move, at), placeholder="")
            for at in range(_MAX_BANDS - 1)
        ]
        cuts, self._table = QWidget(), TableView(page.session)
        grid = QGridLayout(cuts)
        grid.setContentsMargins(0, 0, 0, 0)
        for at, field in enumerate(self._fields):
            grid.addWidget(field, *divmod(at, _CUTS_IN_A_LINE))
        self.lay_out(
            "The bands become a category, with its levels in order. Any cut can be changed.",
            ("Column", self._column),
            ("Bands", self._count),
            ("Spacing", self._equal_counts),
            ("Cut at", cuts),
            body=self._table,
            body_first=False,
        )
        self._suggest()
        if names:
            self._read(name if name in names else names[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Move from a cut to the next on Enter, so that the first does not confirm them all."""
        entered = event.key() in ENTER
        if entered and self.focusWidget() in self._fields:
            self.focusNextChild()
        else:
            super().keyPressEvent(event)

    def accept(self) -> None:
        """Take in a cut that is still being typed, and stay open if one is not a number."""
        for field in self._fields:
            field.editingFinished.emit()
        mistaken = any(field.property("role") == "invalid" for field in self._fields)
        if self.confirm.isEnabled() and not mistaken:
            super().accept()

    def _read(self, name: str) -> None:
        def ascending() -> Floats:
            values = self.dataset[name].as_numbers().values
            return np.sort(values[np.isfinite(values)])

        def done(values: Floats) -> None:
            self._ascending = values
            self._suggest()

        self._column.show_value(name)
        self.name.setText(free_name(self.dataset, f"{name}_band"))
        self.propose("")
        self._lane.run("Sorting", ascending, done)

    def _suggest(self, *_: object) -> None:
        self._cuts = []
        if len(self._ascending):
            count, equal = self._count.value, self._equal_counts.value
            self._cuts += suggested_cuts(self._ascending, count, equal_counts=equal)
            self._cuts += [None] * (count - 1 - len(self._cuts))
        for at, field in enumerate(self._fields):
            field.setVisible(at < len(self._cuts))
            field.show_value(self._cuts[at] if at < len(self._cuts) else None)
        self._show()

    def _move(self, at: int, cut: float | None) -> None:
        self._cuts[at] = cut
        self._show()

    def _show(self) -> None:
        cuts = sorted({cut for cut in self._cuts if cut is not None})
        self._table.setVisible(bool(cuts))
        if not cuts:
            self.propose("Type a cut." if self._cuts else "Choose a column that has numbers.")
            return
        self._table.show_table(band_table(self._ascending, cuts))
        self.propose(call("bands", Name(self._column.value), *map(Number, cuts)))
