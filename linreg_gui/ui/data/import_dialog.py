"""Overriding how a file is read, with a live preview."""

from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from PySide6.QtCore import QPoint, QTimer, Slot
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSpinBox, QWidget

from linreg_gui.data.dataset import Kind
from linreg_gui.data.read.options import (
    AUTOMATIC,
    NO_HEADER,
    ONE_COLUMN,
    SPACES,
    Reading,
    ReadOptions,
)
from linreg_gui.present.format import clipped, shortened
from linreg_gui.project.editing.reread import read_source
from linreg_gui.project.project import Source
from linreg_gui.ui.data.table_preview import TablePreview
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import (
    Choice,
    add_action,
    button,
    check_box,
    column,
    described,
    passing_menu,
    row,
    text_label,
)
from linreg_gui.ui.widgets.dialog import Dialog

_PREVIEW_ROWS = 200
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (1252)",
    "cp1250": "Central European (1250)",
    "cp1251": "Cyrillic (1251)",
    "cp1253": "Greek (1253)",
    "cp1254": "Turkish (1254)",
    "cp1255": "Hebrew (1255)",
    "cp1256": "Arabic (1256)",
    "cp1257": "Baltic (1257)",
    "cp1258": "Vietnamese (1258)",
    "cp874": "Thai (874)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GB)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (949)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
}
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", ":": "Colon"}
_SEPARATORS |= {SPACES: "Spaces", ONE_COLUMN: "None: one column"}
# By the field of ReadOptions: its title, its tip, and its values' names.
_CHOICES: dict[str, tuple[str, str, dict[Any, str]]] = {
    "sheet": ("Sheet", "The sheet that holds the table", {}),
    "encoding": ("Encoding", "Change this if accented letters look wrong", _ENCODINGS),
    "separator": ("Separator", "What stands between the cells of a line", _SEPARATORS),
    "decimal": ("Decimal mark", "For every column", {".": "Point: 3.14", ",": "Comma: 3,14"}),
    "day_first": ("Dates", "How to read 03/04/2025", {True: "Day first", False: "Month first"}),
    "year_first": ("Short years", "How to read 24/03/01", {True: "Year first", False: "Year last"}),
    "minutes_first": ("Times", "How to read 12:30", {False: "As h:mm", True: "As m:ss"}),
    "percent_as_fraction": (
        "Percentages",
        "How to read 12.5%",
        {True: "As 0.125", False: "As 12.5"},
    ),
}
# By the field of ReadOptions: its title and its tip.
_SWITCHES = {
    "keep_all_rows": ("Keep every row", "Keep totals, footnotes and repeated headers as rows"),
    "keep_codes": ("Keep far-off nines", "Read -999 and the like as numbers, and not missing"),
    "keep_spellings": ("Keep spellings apart", "Do not merge levels such as Treated and treated"),
}


def choose_reading(session: Session, parent: QWidget, path: Path) -> ReadOptions | None:
    """Ask how to read a file that is not open. Return None if the user cancels."""
    dialog = ImportDialog(session, parent, Source(path.name, path))
    return dialog.options if dialog.exec() else None


class ImportDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, source: Source) -> None:
        title = f"How to read {shortened(source.name, 60)}"
        super().__init__(parent, title, "Read", "Read the whole table in this way")
        self.options, self._source, self._sheets = source.asked, source, source.sheets
        self._lane = Lane(session.jobs, self)
        self._card = TablePreview(session, self)
        self._grid = self._card.grid
        self._connect_grid()
        self._notes = text_label(role="small", wrap=True)
        self._choices = {
            field: Choice(name, tip, partial(self._set, field))
            for field, (name, tip, _) in _CHOICES.items()
        }
        self._header = described(QSpinBox(), "Header row", "The row that holds the column names")
        self._missing = described(QLineEdit(), "Missing marks", "Such as -999, with ; between them")
        self._switches = {
            field: check_box(name, tip, partial(self._set, field))
            for field, (name, tip) in _SWITCHES.items()
        }
        self._typing = QTimer(self, singleShot=True, interval=250)
        self._lay_out()
        self._card.show_message("Reading…")
        self._start_from(source.asked)
        self.finished.connect(self._lane.cancel)

    def accept(self) -> None:
        self.options = self._typed()
        super().accept()

    def _connect_grid(self) -> None:
        grid = self._grid
        grid.cells.advice = "Click to choose its kind."
        grid.headings.menu_wanted.connect(self._offer_kinds)
        grid.headings.tapped.connect(lambda at: self._offer_kinds(at, grid.headings.foot(at)))
        grid.menu_wanted.connect(lambda point: self._offer_kinds(grid.place[1], point))

    def _lay_out(self) -> None:
        self._header.setRange(-1, 1000)
        self._header.setSpecialValueText("Automatic")
        self._missing.setPlaceholderText("such as -999; n.d.")
        self._header.valueChanged.connect(lambda: self._typing.start())
        self._missing.textEdited.connect(lambda: self._typing.start())
        self._typing.timeout.connect(lambda: self._preview(self._typed()))
        named: list[tuple[str, QWidget]] = [
            (_CHOICES[field][0], choice) for field, choice in self._choices.items()
        ]
        named[4:4] = [(f"Header row ({NO_HEADER} for none)", self._header)]
        form = QGridLayout()
        form.setHorizontalSpacing(10)
        for place, (name, control) in enumerate([*named, ("Missing marks", self._missing)]):
            form.addLayout(column(text_label(name, "small"), control, spacing=2), *divmod(place, 5))
            form.setColumnStretch(place % 5, 1)
        tip = "Leave every choice to Linreg again"
        self.buttons.insertWidget(0, button("Automatic", tip, partial(self._start_from, AUTOMATIC)))
        switches = row(*self._switches.values(), None, spacing=16)
        hint = text_label("The first rows. Click a heading to choose that column's kind.", "muted")
        layout = column(
            form, switches, hint, self._card, self._notes, self.buttons, spacing=8, margins=14
        )
        layout.setStretch(3, 1)
        self.setLayout(layout)
        self.resize(self.fontMetrics().height() * 56, self.fontMetrics().height() * 36)

    def _start_from(self, options: ReadOptions) -> None:
        self._header.setValue(-1 if options.header_row is None else options.header_row)
        self._missing.setText("; ".join(options.missing))
        for field, switch in self._switches.items():
            switch.setChecked(getattr(options, field))
        self._typing.stop()
        self._preview(options)

    def _typed(self) -> ReadOptions:
        line, marks = self._header.value(), map(str.strip, self._missing.text().split(";"))
        return msgspec.structs.replace(
            self.options, header_row=None if line < 0 else line, missing=tuple(filter(None, marks))
        )

    def _set(self, field: str, value: object) -> None:
        self._preview(msgspec.structs.replace(self._typed(), **{field: value}))

    def _preview(self, options: ReadOptions) -> None:
        self.options = options
        self._offer(AUTOMATIC)
        work = partial(read_source, self._source, options, _PREVIEW_ROWS)
        self._lane.run("", work, self._show, self._show_failure)

    def _offer(self, decided: ReadOptions) -> None:
        """Fill the lists. An automatic choice says what it came to."""
        for field, choice in self._choices.items():
            asked, taken = getattr(self.options, field), getattr(decided, field)
            names = _CHOICES[field][2] or {sheet: sheet for sheet in self._sheets}
            names = names if asked is None or asked in names else names | {asked: str(asked)}
            unsettled = asked is not None or taken is None
            automatic = "Automatic" if unsettled else f"Auto ({names.get(taken, taken)})"
            choice.offer(
                [(automatic, None), *((name, value) for value, name in names.items())], asked
            )
        self._choices["sheet"].setEnabled(len(self._sheets) > 1)
        self._choices["separator"].setEnabled(not self._sheets)
        self._choices["encoding"].setEnabled(self._source.path is not None and not self._sheets)

    def _show(self, reading: Reading) -> None:
        cells, dataset = self._grid.cells, reading.dataset
        self._sheets = reading.sheets
        self._offer(reading.options)
        cells.missing = {shown.token: shown.gap_count for shown in dataset.columns[:200]}
        self._card.show_table(dataset)
        self._notes.setText(" ".join(clipped(note.text, 160) for note in reading.notes[:3]))
        self.confirm.setEnabled(True)

    def _show_failure(self, error: Exception) -> None:
        self._card.show_message(str(error), failed=True)
        self._notes.clear()
        self.confirm.setEnabled(False)

    @Slot(int, QPoint)
    def _offer_kinds(self, at: int, point: QPoint) -> None:
        if (chosen := self._grid.cells.column_at(at)) is None:
            return
        menu, asked = passing_menu(self), dict(self.options.kinds)
        others = tuple(pair for pair in self.options.kinds if pair[0] != chosen.name)
        add_action(menu, "Automatic", partial(self._set, "kinds", others), chosen.name not in asked)
        for kind in Kind:
            act = partial(self._set, "kinds", (*others, (chosen.name, kind)))
            add_action(menu, kind.capitalize(), act, asked.get(chosen.name) is kind)
        menu.popup(point)
