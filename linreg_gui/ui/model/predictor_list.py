"""The two lists of the model panel: what is in the model, and the other columns."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QEvent, QModelIndex, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from linreg_gui.data.dataset import Column, Dataset, Kind
from linreg_gui.model.formula.edits import forms_by_column
from linreg_gui.model.formula.expression import Expr, Name, columns_in, label, substitute
from linreg_gui.model.formula.formula import Formula, Term, term_columns, term_name
from linreg_gui.present.format import shortened
from linreg_gui.ui.theme import colour
from linreg_gui.ui.widgets.basic import described, fitted_name, tip_text, with_role
from linreg_gui.ui.widgets.icons import icon
from linreg_gui.ui.widgets.item_views import TOP, Index, Role
from linreg_gui.ui.widgets.keyboard import ENTER

Entry = Column | Term
_TICK_BOX = 30  # pixels, with its margins
_PADDING = 7  # pixels that a line has beyond its text
_MIN_LINES = 3
_DISPLAY, _CHECK, _TIP = map(int, (Role.DisplayRole, Role.CheckStateRole, Role.ToolTipRole))


def entries_of(dataset: Dataset, formula: Formula | None) -> tuple[list[Entry], list[Entry]]:
    """List the model's columns and then its interactions, and apart from them the other columns."""
    if formula is None:
        return [], list(dataset.columns)
    used: list[Entry] = [dataset[name] for name in formula.predictors if name in dataset]
    used += [term for term in formula.terms if len(term) > 1 or not term_columns(term)]
    taken = {*formula.predictors, *columns_in(formula.response)}
    return used, [column for column in dataset.columns if column.name not in taken]


def _own_forms(formula: Formula) -> dict[str, list[Expr]]:
    """List each column's forms, less any that is only in an interaction, which has its own line."""
    return {
        name: [form for form in forms if (form,) in formula.terms] or forms
        for name, forms in forms_by_column(formula).items()
    }


def matching(entries: list[Entry], search: str) -> list[Entry]:
    def name(entry: Entry) -> str:
        return f"{entry.name} {entry.label}" if isinstance(entry, Column) else term_name(entry)

    return [entry for entry in entries if search in name(entry).casefold()] if search else entries


class PredictorModel(QAbstractListModel):
    def __init__(self, parent: QListView, ticked: bool) -> None:
        super().__init__(parent)
        self.entries: list[Entry] = []
        self._check = Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        self._forms: dict[str, list[Expr]] = {}
        self._absorbed: set[str] = set()

    def show(self, entries: list[Entry], formula: Formula | None) -> None:
        effects = () if formula is None else formula.absorbed
        self._forms = {} if formula is None else _own_forms(formula)
        self._absorbed = {name for effect in effects for name in columns_in(effect)}
        if len(entries) == len(self.entries):  # so the current line and the scrolling stay
            self.entries = entries
            self.dataChanged.emit(self.index(0), self.index(len(entries) - 1), [_DISPLAY])
        else:
            self.beginResetModel()
            self.entries = entries
            self.endResetModel()

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _CHECK, _TIP):
            return None
        entry = self.entries[index.row()]
        if role == _CHECK:
            return self._check
        if not isinstance(entry, Column):
            text = " × ".join(map(label, entry))
            return tip_text(text) if role == _TIP else text
        forms = self._forms.get(entry.name, [])[:4]
        text = ", ".join(map(label, forms)) or entry.name
        if len(forms) > 1 and role == _DISPLAY:  # so that a long name leaves room for them all
            brief = (label(substitute(form, Name(entry.name), Name("x"))) for form in forms)
            text = text if len(text) <= 16 else f"{entry.name}: {', '.join(brief)}"
        if entry.name in self._absorbed:
            text += " (absorbed)"
        levels = f" with {entry.level_count:,} levels" if entry.kind is Kind.CATEGORY else ""
        about = "\n".join(filter(None, [text, entry.label, f"A {entry.kind}{levels}"]))
        return tip_text(about) if role == _TIP else shortened(text, 80)


class _Delegate(QStyledItemDelegate):
    """Adds the column's kind, and the arrow that opens its menu."""

    def __init__(self, model: PredictorModel) -> None:
        super().__init__(model)
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(40, option.fontMetrics.height() + _PADDING)

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.text = fitted_name(option.text, option.fontMetrics, option.rect.width() - _TICK_BOX)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        whole, entry = QRect(option.rect), self._model.entries[index.row()]
        state, side = QStyle.StateFlag, whole.height()
        if option.state & (state.State_MouseOver | state.State_HasFocus):
            painter.fillRect(whole, colour("tint"))
        narrower = QStyleOptionViewItem(option)
        narrower.rect = whole.adjusted(2, 0, -2 * side + 6, 0)
        narrower.state &= ~(state.State_MouseOver | state.State_HasFocus)
        super().paint(painter, narrower, index)
        if isinstance(entry, Column):
            place = QRect(whole.right() - side, whole.top(), side, side).adjusted(5, 5, -5, -5)
            icon("down").paint(painter, place)
            icon(entry.kind, "faint").paint(painter, place.translated(6 - side, 0))


class PredictorList(QListView):
    """A list no taller than its lines. A click ticks or unticks one, except on its arrow."""

    toggled = Signal(object)  # an Entry
    menu_wanted = Signal(object, QPoint)  # a Column

    def __init__(self, name: str, ticked: bool) -> None:
        super().__init__()
        self.items = PredictorModel(self, ticked)
        self._max_lines = 0  # in lines
        self._repeated = False  # the second of two clicks, which falls on a line that has moved
        self.setModel(self.items)
        self.setItemDelegate(_Delegate(self.items))
        self.setUniformItemSizes(True)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setBatchSize(1000)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMouseTracking(True)
        tip = "Tick with a click or Space. The arrow, or Enter, gives transforms and interactions."
        with_role(described(self, name, tip), "card" if ticked else "bare")

    def show_entries(self, entries: list[Entry], formula: Formula | None, room: int) -> None:
        """List the entries, keeping the place. `room` is the most lines that the list may take."""
        current, scrolled = self.currentIndex().row(), self.verticalScrollBar().value()
        self.items.show(entries, formula)
        if not self.currentIndex().isValid() and current >= 0 and entries:
            self.setCurrentIndex(self.items.index(min(current, len(entries) - 1)))
            self.verticalScrollBar().setValue(scrolled)
        self._max_lines = room
        self._fit_height()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.StyleChange):
            self._fit_height()

    def _fit_height(self) -> None:
        line, frame = self.fontMetrics().height() + _PADDING, 8
        self.setMinimumHeight(min(self._max_lines, _MIN_LINES) * line + frame)
        self.setMaximumHeight(self._max_lines * line + frame)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._repeated = True

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        index = self.indexAt(event.position().toPoint())
        repeated, self._repeated = self._repeated, False
        if index.isValid() and event.button() is Qt.MouseButton.LeftButton and not repeated:
            line = self.visualRect(index)
            on_arrow = event.position().x() > line.right() - 2 * line.height() + 6
            if not (on_arrow and self._ask_menu(index)):
                self.toggled.emit(self.items.entries[index.row()])

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() is QContextMenuEvent.Reason.Mouse
        self._ask_menu(self.indexAt(event.pos()) if by_mouse else self.currentIndex())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.currentIndex()
        if event.key() == Qt.Key.Key_Space and index.isValid():
            self.toggled.emit(self.items.entries[index.row()])
        elif event.key() in (*ENTER, Qt.Key.Key_Right):
            self._ask_menu(index)
        else:
            super().keyPressEvent(event)

    def _ask_menu(self, index: QModelIndex) -> bool:
        entry = self.items.entries[index.row()] if index.isValid() else None
        if isinstance(entry, Column):
            corner = self.viewport().mapToGlobal(self.visualRect(index).bottomRight())
            self.menu_wanted.emit(entry, corner - QPoint(40, 0))
        return isinstance(entry, Column)
