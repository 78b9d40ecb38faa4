"""The dialogs that list a category's levels: to rename and merge them, and to filter by them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView, QWidget

from linreg_gui.data.dataset import Column
from linreg_gui.errors import LinregError
from linreg_gui.present.format import count, shortened
from linreg_gui.project.computed import filter_levels, filtered_levels
from linreg_gui.project.edits import rename_levels
from linreg_gui.ui.data.dialogs import Dialog
from linreg_gui.ui.data.grid import spans_of
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import button, column, described, row, text_label, with_role
from linreg_gui.ui.widgets.item_views import LEFT, TOP, Index, Role

_MAX_LEVELS = 20_000
_HEADINGS = ("Level", "Rows", "New name")
_CENTRE = Qt.AlignmentFlag.AlignCenter
Counts = dict[str, int]


class _Levels(QAbstractTableModel):
    """With `ticked` its levels are ticked, and otherwise they are given new names."""

    def __init__(self, counts: Counts, ticked: set[str] | None) -> None:
        super().__init__()
        self.counts, self.ticked, self.listed = counts, ticked, list(counts)
        self.new_names: dict[str, str] = {}

    def list_only(self, text: str) -> None:
        self.beginResetModel()
        self.listed = [level for level in self.counts if text.casefold() in level.casefold()]
        self.endResetModel()

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.listed)

    def columnCount(self, parent: Index = TOP) -> int:
        return 3 if self.ticked is None else 2

    def flags(self, index: Index) -> Qt.ItemFlag:
        flag = Qt.ItemFlag
        more = {0: flag.ItemIsUserCheckable, 2: flag.ItemIsEditable}
        return (
            flag.ItemIsEnabled | flag.ItemIsSelectable | more.get(index.column(), flag.NoItemFlags)
        )

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation is Qt.Orientation.Vertical:
            return None
        if role == Role.TextAlignmentRole:
            return _CENTRE if section == 1 else LEFT
        return _HEADINGS[section] if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        level, at = self.listed[index.row()], index.column()
        if role in (Role.DisplayRole, Role.EditRole):
            return (level, count(self.counts[level]), self.new_names.get(level, level))[at]
        if role == Role.CheckStateRole and at == 0 and self.ticked is not None:
            return Qt.CheckState.Checked if level in self.ticked else Qt.CheckState.Unchecked
        return _CENTRE if role == Role.TextAlignmentRole and at == 1 else None

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        level = self.listed[index.row()]
        if self.ticked is None:
            self.new_names[level] = value
        else:
            self.ticked ^= {level}
        self.dataChanged.emit(index, index)
        return True


class _LevelsDialog(Dialog):
    def __init__(self, parent: QWidget, title: str, advice: str, levels: _Levels) -> None:
        super().__init__(parent, title, "Apply", "Make the change. It can be undone")
        self.levels, self.view = levels, with_role(QTableView(), "card")
        levels.setParent(self)
        search = described(QLineEdit(placeholderText="Search"), "Search levels")
        search.textChanged.connect(levels.list_only)
        self.view.setAccessibleName("Levels")
        self.view.setModel(levels)
        self.view.setShowGrid(False)
        self.view.setTabKeyNavigation(False)
        self.view.verticalHeader().hide()
        self.view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.view.horizontalHeader().setSectionsClickable(False)
        self.view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.top = row(search)
        advice_label = text_label(advice, "muted", wrap=True)
        self.setLayout(
            column(advice_label, self.top, self.view, self.buttons, spacing=8, margins=14)
        )
        self.resize(self.fontMetrics().height() * 30, self.fontMetrics().height() * 27)
        self.view.setFocus()


def edit_levels(session: Session, parent: QWidget, category: Column) -> None:
    def show(counts: Counts) -> None:
        advice = "Type new names. Equal names merge, and an empty one makes a gap."
        levels, title = _Levels(counts, None), f"Levels of {shortened(category.name)}"
        dialog = _LevelsDialog(parent, title, advice, levels)
        view = dialog.view

        def merge() -> None:
            spans = spans_of(view)
            lines = sorted({line for top, _, bottom, _ in spans for line in range(top, bottom + 1)})
            chosen = [levels.listed[line] for line in lines]
            commonest = max(chosen, key=counts.__getitem__, default="")
            levels.new_names |= dict.fromkeys(chosen, levels.new_names.get(commonest, commonest))
            view.viewport().update()

        def apply() -> None:
            view.setCurrentIndex(QModelIndex())  # enters a name that is still being typed
            if new_names := {old: new for old, new in levels.new_names.items() if old != new}:
                change = partial(rename_levels, name=category.name, new_names=new_names)
                session.edit_in_worker("rename levels", change)

        tip = "Give the selected levels the name of the commonest among them"
        dialog.top.addWidget(button("Merge selected", tip, merge))
        view.setEditTriggers(view.editTriggers() | QTableView.EditTrigger.SelectedClicked)
        view.setCurrentIndex(levels.index(0, 2))
        dialog.accepted.connect(apply)
        dialog.open()

    _with_counts(session, parent, category, show)


def pick_levels(session: Session, parent: QWidget, category: Column) -> None:
    def show(counts: Counts) -> None:
        kept = filtered_levels(session.project, category.name) if session.project else None
        ticked = set(counts) if kept is None else kept & set(counts)
        levels, title = _Levels(counts, ticked), f"Filter by {shortened(category.name)}"
        dialog = _LevelsDialog(parent, title, "Only rows with a ticked level are used.", levels)

        def tick(change: Callable[[list[str]], None]) -> None:
            change(levels.listed)
            dialog.view.viewport().update()

        def apply() -> None:
            chosen = [level for level in counts if level in ticked]
            change = partial(filter_levels, name=category.name, levels=chosen)
            session.edit_in_worker("filter rows", change)

        dialog.top.addWidget(button("All", "Tick every level listed", partial(tick, ticked.update)))
        untick = partial(tick, ticked.difference_update)
        dialog.top.addWidget(button("None", "Untick every level listed", untick))
        dialog.accepted.connect(apply)
        dialog.open()

    _with_counts(session, parent, category, show)


def _with_counts(
    session: Session, parent: QWidget, category: Column, show: Callable[[Counts], None]
) -> None:
    def work() -> Counts:
        if category.level_count > _MAX_LEVELS:
            raise LinregError(
                f"“{category.name}” has {category.level_count:,} levels, and the list holds up to "
                f"{_MAX_LEVELS:,}. Use a filter's condition or a computed column instead."
            )
        counts = np.bincount(category.values + 1, minlength=category.level_count + 1)[1:]
        alike: dict[str, Counts] = {}  # so that west stands beside West
        for level, size in zip(category.level_names(), counts.tolist(), strict=True):
            alike.setdefault(level.casefold(), {})[level] = size
        return {level: size for each in alike.values() for level, size in each.items()}

    lane = Lane(session.jobs, parent)

    def done(counts: Counts) -> None:
        lane.deleteLater()
        show(counts)

    lane.run("Counting levels", work, done)
