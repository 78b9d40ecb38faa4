"""The dialogs that list a category's levels: to reorder, rename or merge them, and to filter."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView, QWidget

from linreg_gui.data.dataset import Column, number_text
from linreg_gui.errors import LinregError
from linreg_gui.present.format import count, shortened
from linreg_gui.project.editing.computed import filter_levels, filtered_levels
from linreg_gui.project.editing.edits import rename_levels, reorder_levels
from linreg_gui.project.project import Project
from linreg_gui.ui.data.editor import Editor
from linreg_gui.ui.data.grid import spans_of
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import (
    button,
    column,
    described,
    row,
    text_label,
    tool_button,
    with_role,
)
from linreg_gui.ui.widgets.dialog import Dialog
from linreg_gui.ui.widgets.item_views import LEFT, TOP, Index, Role

_MAX_LEVELS = 20_000
_LEVEL, _CODE, _ROWS, _NEW_NAME = range(4)
_HEADINGS = ("Level", "Code", "Rows", "New name")
_CENTRE = Qt.AlignmentFlag.AlignCenter
Counts = dict[str, int]


class _Levels(QAbstractTableModel):
    """A list of levels to tick if `ticked` is given, and otherwise to move and rename."""

    def __init__(self, category: Column, counts: Counts, ticked: set[str] | None) -> None:
        super().__init__()
        self.counts, self.ticked = counts, ticked
        self.codes = {label: number_text(code) for code, label in category.value_labels}
        self.order = self.listed = list(counts)
        self.new_names: dict[str, str] = {}
        self._sought = ""

    def list_only(self, text: str) -> None:
        self.beginResetModel()
        self._sought = text.casefold()
        self.listed = [level for level in self.order if self._sought in level.casefold()]
        self.endResetModel()

    def move(self, chosen: Collection[str], step: int) -> None:
        """Move these levels past their listed neighbours: up for -1, and down for 1."""
        listed = self.listed[::-step]
        for at in range(1, len(listed)):
            if listed[at] in chosen and listed[at - 1] not in chosen:
                listed[at - 1], listed[at] = listed[at], listed[at - 1]
        moved, shown = iter(listed[::-step]), set(listed)
        self.order = [next(moved) if level in shown else level for level in self.order]
        self.list_only(self._sought)

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.listed)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(_HEADINGS) if self.ticked is None else _NEW_NAME

    def flags(self, index: Index) -> Qt.ItemFlag:
        flag = Qt.ItemFlag
        more = {_LEVEL: flag.ItemIsUserCheckable, _NEW_NAME: flag.ItemIsEditable}
        return (
            flag.ItemIsEnabled | flag.ItemIsSelectable | more.get(index.column(), flag.NoItemFlags)
        )

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation is Qt.Orientation.Vertical:
            return None
        if role == Role.TextAlignmentRole:
            return _CENTRE if section in (_CODE, _ROWS) else LEFT
        return _HEADINGS[section] if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        level, at = self.listed[index.row()], index.column()
        if role in (Role.DisplayRole, Role.EditRole):
            code, rows = self.codes.get(level, ""), count(self.counts[level])
            return (level, code, rows, self.new_names.get(level, level))[at]
        if role == Role.CheckStateRole and at == _LEVEL and self.ticked is not None:
            return Qt.CheckState.Checked if level in self.ticked else Qt.CheckState.Unchecked
        return _CENTRE if role == Role.TextAlignmentRole and at in (_CODE, _ROWS) else None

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
        self.view.setWordWrap(False)
        self.view.setTabKeyNavigation(False)
        self.view.verticalHeader().hide()
        self.view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.view.horizontalHeader().setSectionsClickable(False)
        self.view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for at in (_CODE, _ROWS):
            self.view.horizontalHeader().setSectionResizeMode(at, QHeaderView.ResizeMode.Fixed)
            self.view.setColumnWidth(at, self.fontMetrics().horizontalAdvance("0" * 10))
        self.view.setColumnHidden(_CODE, not levels.codes)
        self.top = row(search)
        advice_label = text_label(advice, "muted", wrap=True)
        self.setLayout(
            column(advice_label, self.top, self.view, self.buttons, spacing=8, margins=14)
        )
        self.resize(self.fontMetrics().height() * 42, self.fontMetrics().height() * 27)
        self.view.setFocus()


class _EditingDialog(_LevelsDialog):
    def __init__(self, editor: Editor, parent: QWidget, category: Column, counts: Counts) -> None:
        advice = (
            "Models and plots follow this order, and the first level is the usual reference. "
            "Type new names: equal names merge, and an empty one makes it missing."
        )
        title = f"Levels of {shortened(category.name)}"
        super().__init__(parent, title, advice, _Levels(category, counts, None))
        self._editor, self._name = editor, category.name
        for way, step in (("up", -1), ("down", 1)):
            move, keys = partial(self._move, step), f"Alt+{way.capitalize()}"
            tip = f"Move the selected levels {way} ({keys})"
            self.top.addWidget(tool_button(way, f"Move {way}", tip, move))
            QShortcut(QKeySequence(keys), self).activated.connect(move)
        tip = "Give the selected levels the name of the commonest among them"
        self.top.addWidget(button("Merge selected", tip, self._merge))
        self.view.setEditTriggers(self.view.editTriggers() | QTableView.EditTrigger.SelectedClicked)
        self.view.setCurrentIndex(self.levels.index(0, _NEW_NAME))
        self.accepted.connect(self._apply)

    def _selected(self) -> list[str]:
        spans = spans_of(self.view)
        lines = sorted({line for top, _, bottom, _ in spans for line in range(top, bottom + 1)})
        return [self.levels.listed[line] for line in lines]

    def _move(self, step: int) -> None:
        chosen, selection = set(self._selected()), self.view.selectionModel()
        self.view.setCurrentIndex(QModelIndex())  # enters a name that is still being typed
        self.levels.move(chosen, step)
        flags = QItemSelectionModel.SelectionFlag
        for line, level in enumerate(self.levels.listed):
            if level in chosen:
                index = self.levels.index(line, _NEW_NAME)
                selection.setCurrentIndex(index, flags.Select | flags.Rows)

    def _merge(self) -> None:
        chosen, names = self._selected(), self.levels.new_names
        commonest = max(chosen, key=self.levels.counts.__getitem__, default="")
        names |= dict.fromkeys(chosen, names.get(commonest, commonest))
        self.view.viewport().update()

    def _apply(self) -> None:
        self.view.setCurrentIndex(QModelIndex())
        name, order = self._name, self.levels.order
        new_names = {old: new for old, new in self.levels.new_names.items() if old != new}
        moved = order != list(self.levels.counts)

        def change(project: Project) -> Project:
            if new_names:
                project = rename_levels(project, name, new_names)
            renamed = dict.fromkeys(new_names.get(level, level).strip() for level in order)
            return reorder_levels(project, name, list(renamed)) if moved else project

        if new_names or moved:
            self._editor.apply_reporting("rename levels" if new_names else "reorder levels", change)


def edit_levels(session: Session, editor: Editor, parent: QWidget, category: Column) -> None:
    def show(counts: Counts) -> None:
        _EditingDialog(editor, parent, category, counts).open()

    _with_counts(session, parent, category, show)


def pick_levels(session: Session, parent: QWidget, category: Column) -> None:
    def show(counts: Counts) -> None:
        kept = filtered_levels(session.project, category.name) if session.project else None
        ticked = set(counts) if kept is None else kept & set(counts)
        levels, title = _Levels(category, counts, ticked), f"Filter by {shortened(category.name)}"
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
        return dict(zip(category.level_names(), counts.tolist(), strict=True))

    lane = Lane(session.jobs, parent)

    def done(counts: Counts) -> None:
        lane.deleteLater()
        show(counts)

    lane.run("Counting levels", work, done)
