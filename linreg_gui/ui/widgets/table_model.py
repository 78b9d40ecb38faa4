"""A `present.table.Table` as Qt's model."""

import math
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt

from linreg_gui.present import format as show
from linreg_gui.present.table import Field, Table
from linreg_gui.ui.widgets.basic import (
    tip_text,
)
from linreg_gui.ui.widgets.item_views import LEFT, RIGHT, TOP, Index, Role

_DISPLAY, _ALIGNMENT, _TIP = map(int, (Role.DisplayRole, Role.TextAlignmentRole, Role.ToolTipRole))
_SPOKEN = int(Role.AccessibleTextRole)


class TableModel(QAbstractTableModel):
    table: Table | None = None

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if self.table is None or parent.isValid() else len(self.table)

    def columnCount(self, parent: Index = TOP) -> int:
        return 0 if self.table is None or parent.isValid() else len(self.table.fields)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if self.table is None or role not in (_DISPLAY, _ALIGNMENT, _TIP):
            return None
        field = self.table.fields[index.column()]
        if role == _TIP:
            return tip_text(_in_full(field, index.row()))
        return field.text(index.row()) if role == _DISPLAY else RIGHT if field.style else LEFT

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if (
            role not in (_DISPLAY, _ALIGNMENT, _TIP, _SPOKEN)
            or orientation is Qt.Orientation.Vertical
        ):
            return None
        if self.table is None or section >= len(self.table.fields):
            return None
        field = self.table.fields[section]
        if role == _TIP:
            return tip_text(field.tip or field.heading)
        if role == _ALIGNMENT:
            return RIGHT if field.style else LEFT
        return field.heading if role == _SPOKEN else own_heading(self.table, section)


def _in_full(field: Field, line: int) -> str:
    value = field.values[line]
    if isinstance(value, str):
        return value
    if math.isnan(value):
        return ""
    return show.exact_p(value) if field.style is show.p_value else show.brief(value, 15)


def own_heading(table: Table, at: int) -> str:
    """Return a column's heading, or "" if it shares one."""
    shares = table.fields[at].pair or (at > 0 and table.fields[at - 1].pair)
    return "" if shares else table.fields[at].heading
