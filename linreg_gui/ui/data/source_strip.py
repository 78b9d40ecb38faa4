"""Above the grid: what the reader decided, the other readings, and news of the file."""

from functools import partial

import numpy as np
from PySide6.QtCore import QFileSystemWatcher, QSize, Qt, QTimer, Signal, Slot
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QScrollArea, QSizePolicy, QWidget

from linreg_gui.data.read.options import Note, ReadOptions
from linreg_gui.data.write.guard import stamp_of
from linreg_gui.present.format import clipped
from linreg_gui.project.editing.edits import merge_case_variants
from linreg_gui.project.editing.reread import can_reread, loses_edits, reread
from linreg_gui.project.project import Source
from linreg_gui.ui.data.editor import Editor
from linreg_gui.ui.data.import_dialog import ImportDialog
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.banners import Banners
from linreg_gui.ui.widgets.basic import (
    Choice,
    button,
    clear,
    column,
    panel,
    row,
    text_label,
    tool_button,
    with_role,
)
from linreg_gui.ui.widgets.controls import Banner, IconLabel
from linreg_gui.ui.widgets.pickers import ask
from linreg_gui.words import counted

_ALWAYS_SHOWN = 3  # of the notes that the user should look at
_MAX_LINES = 11  # of text, before the notes scroll


class _Lines(QScrollArea):
    """As tall as its wrapped lines, up to a limit."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.lines = column(spacing=2)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setWidget(panel(self.lines))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        """Measure at the width without a scroll bar, so that the bar cannot change the height."""
        wrapped = self.lines.heightForWidth(self.maximumViewportSize().width())
        height = max(wrapped, self.lines.minimumSize().height())
        return QSize(0, min(height, self.fontMetrics().height() * _MAX_LINES))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class SourceStrip(Banners):
    """The notes on how the file was read, merged with the banners that come `before` them."""

    cells_wanted = Signal(object, object)  # rows, and a column's name or None

    def __init__(self, session: Session, editor: Editor, *before: QWidget) -> None:
        super().__init__(*before)
        self._session, self._editor = session, editor
        self._source: Source | None = None
        self._unfolded = self._dismissed = False
        self._watcher = QFileSystemWatcher(self)
        self._news = Banner(closable=True)
        self._area, self._tools = _Lines(), row(spacing=2)
        self._lines = self._area.lines
        self._panel = panel(row(self._area, self._tools, margins=(8, 3, 4, 3)), "note")
        self._panel.hide()
        self.hold(self._news, self._panel)
        self._watcher.fileChanged.connect(self._file_changed)
        session.opened.connect(self._forget)
        session.changed.connect(self._follow)
        self._follow()

    @property
    def rereadable(self) -> bool:
        return self._source is not None and can_reread(self._source)

    def reload(self) -> None:
        if self._source is not None:
            self._read("reload", self._source.asked)

    def choose_options(self) -> None:
        if self._source is not None:
            dialog = ImportDialog(self._session, self, self._source)
            dialog.accepted.connect(lambda: self._read("read differently", dialog.options))
            dialog.open()

    def _read(self, label: str, options: ReadOptions) -> None:
        project = self._session.project
        question = (
            "Some of your edits, such as rows or columns that you added, cannot be done again on "
            "a new reading. The others and the model stay, and Undo brings everything back."
        )
        if project is None or (loses_edits(project) and ask(self, question, "Read again") is None):
            self._draw()
            return
        self._dismissed = False
        self._news.hide()
        self._watch()
        self._editor.apply_reporting(label, partial(reread, options=options))

    @Slot()
    def _forget(self) -> None:
        self._unfolded = self._dismissed = False
        self._source = None
        self._news.hide()
        self._draw()

    @Slot()
    def _follow(self) -> None:
        project, before = self._session.project, self._source
        self._source = project.source if project else None
        if self._source is not before:
            self._draw()
        if (self._source and self._source.path) != (before and before.path) or before is None:
            self._watch()

    def _watch(self) -> None:
        """Watch the file, unless it is on a network share, where asking can hang the window."""
        if watched := self._watcher.files():
            self._watcher.removePaths(watched)
        path = self._source and self._source.path
        if path and not path.drive.startswith("\\\\") and path.is_file():
            self._watcher.addPath(str(path))

    @Slot()
    def _file_changed(self) -> None:
        self._watch()  # a file that was replaced is no longer watched
        self._session.after_edits_and_saves(lambda _: self._offer_reload())

    def _offer_reload(self) -> None:
        """Say that the file has changed, unless it was this window that saved the table there."""
        source = self._source
        if source is not None and source.path and stamp_of(source.path) != source.stamp:
            text = f"“{source.path.name}” has changed on disk."
            self._news.say(text, "caution", [("Reload", self.reload)])
            self._session.tell(f"{text} Reload it from the Data menu.")

    def _draw(self) -> None:
        clear(self._lines)
        clear(self._tools)
        source = self._source
        wanted = source is not None and bool(source.notes or len(source.sheets) > 1)
        self._panel.setVisible(wanted and not self._dismissed)
        if source is None or not wanted:
            return
        notes = sorted(source.notes, key=lambda note: (not note.ambiguous, not note.case_variants))
        doubts = sum(note.ambiguous or note.case_variants for note in notes)
        folded = max(min(doubts, _ALWAYS_SHOWN), 1)
        shown = notes if self._unfolded else notes[:folded]
        with_role(self._panel, "caution" if doubts else "note")
        if len(source.sheets) > 1:
            self._lines.addLayout(self._sheet_line(source))
        for note in shown:
            self._lines.addLayout(self._note_line(note))
        if len(notes) > folded:
            more = f"{len(notes) - folded} more"
            tip = "Show or fold away all that was decided in reading"
            self._tools.addWidget(
                button("Less" if self._unfolded else more, tip, self._fold, "link")
            )
        if self.rereadable:
            tip = "Choose the encoding, separator, header row, missing marks and more"
            self._tools.addWidget(button("Options…", tip, self.choose_options, "link"))
        self._tools.addWidget(tool_button("close", "Hide notes", "Hide these notes", self._dismiss))
        QTimer.singleShot(0, self._area, self._area.updateGeometry)  # once its new lines are shown

    def _sheet_line(self, source: Source) -> QBoxLayout:
        def read(sheet: str) -> None:
            if sheet != source.decided.sheet:  # the other choices were made for another table
                self._read("change sheet", ReadOptions(sheet=sheet))

        picker = Choice("Sheet", "Read another sheet of this workbook", read)
        picker.offer(((sheet, sheet) for sheet in source.sheets), source.decided.sheet)
        picker.setMinimumContentsLength(min(max(map(len, source.sheets)), 24))
        of = text_label(f"of {counted(len(source.sheets), 'sheet')}", "muted")
        return row(IconLabel("table", "accent"), text_label("Sheet"), picker, of, None)

    def _note_line(self, note: Note) -> QBoxLayout:
        mark = IconLabel(*(("unclear", "warn") if note.ambiguous else ("info", "accent")))
        line = row(mark, text_label(note.text, wrap=True))
        line.setStretch(1, 1)
        if note.rows or note.column is not None:
            show = partial(self.cells_wanted.emit, np.array(note.rows, int), note.column)
            line.addWidget(button("Show", "Go to the cells concerned", show, "link"))
        if note.case_variants and note.column is not None:
            change = partial(merge_case_variants, name=note.column)
            merge = partial(self._editor.apply_reporting, "merge levels", change)
            tip = "Give each set of these levels its commonest spelling"
            line.addWidget(button("Merge", tip, merge, "link"))
        if note.other is not None and self.rereadable:
            read = partial(self._read, f"“{note.other_label}”", note.other)
            tip = f"Read the table again: {note.other_label}"
            line.addWidget(button(clipped(note.other_label, 32), tip, read, "link"))
        return line

    def _fold(self) -> None:
        self._unfolded = not self._unfolded
        self._draw()

    def _dismiss(self) -> None:
        self._dismissed = True
        self._panel.hide()
