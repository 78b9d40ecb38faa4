"""The dialogs that stack, transpose, fill down and summarise, each with a preview of its result."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QLineEdit

from linreg_gui.data.dataset import Dataset, Kind
from linreg_gui.data.reshape import looks
from linreg_gui.model.formula.expression import columns_in
from linreg_gui.project.editing import reshaping
from linreg_gui.project.editing.losses import losses
from linreg_gui.project.project import Project
from linreg_gui.ui.data.editor import Change, Editor
from linreg_gui.ui.data.table_preview import TablePreview
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.widgets.basic import (
    Choice,
    Item,
    check_box,
    column,
    described,
    panel,
    row,
    show_or_hide,
    text_label,
)
from linreg_gui.ui.widgets.dialog import Dialog
from linreg_gui.ui.widgets.tick_list import ColumnTicks
from linreg_gui.words import counted

_MAX_NAMING = 200  # columns that are offered as the source of names


class _ReshapeDialog(Dialog):
    """Choices on the left, and on the right the table that they would give."""

    def __init__(self, editor: Editor, project: Project, title: str, advice: str) -> None:
        super().__init__(editor.grid, title, title.split()[0], "Change the table. It can be undone")
        self._editor, self._project = editor, project
        self._lane, self._preview = (
            Lane(editor.session.jobs, self),
            TablePreview(editor.session, self),
        )
        self._advice = text_label(advice, "muted", wrap=True)
        self._size, self._effects = text_label("Result", "heading"), text_label(wrap=True)
        self.ends_with_news = False  # the columns worth seeing are the last
        self.finished.connect(self._lane.cancel)

    def start(self, change: Callable[[], Change], *choices: Item) -> None:
        """Open the dialog. `change` gives the edit that the choices stand for at the moment."""
        self._change, line = change, self.fontMetrics().height()
        left = panel(column(*choices, spacing=8))
        left.setFixedWidth(line * 14)
        right = column(self._size, self._preview, self._effects, spacing=6)
        right.setStretch(1, 1)
        middle = row(left, right, spacing=16)
        layout = column(self._advice, middle, self.buttons, spacing=12, margins=14)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.resize(line * 60, line * 35)
        label = self.windowTitle().lower()
        done = self._editor.show_last_column if self.ends_with_news else None
        self.accepted.connect(lambda: self._editor.apply_reporting(label, change(), done))
        self.refresh()
        self.open()

    def refresh(self, *_: object) -> None:
        project, change = self._project, self._change()

        def work() -> tuple[Dataset, list[str]]:
            changed = change(project)
            return changed.dataset, losses(project, changed)

        self._lane.run("", work, lambda result: self._show(*result), self._show_failure)

    def _show(self, dataset: Dataset, effects: Sequence[str]) -> None:
        rows, columns = counted(len(dataset), "row"), counted(len(dataset.columns), "column")
        self._size.setText(f"Result: {rows}, {columns}")
        self._preview.show_table(dataset, len(dataset.columns) - 1 if self.ends_with_news else 0)
        show_or_hide(self._effects, " ".join(effects))
        self.confirm.setEnabled(True)

    def _show_failure(self, error: Exception) -> None:
        self._size.setText("Result")
        self._preview.show_message(str(error))
        self._effects.hide()
        self.confirm.setEnabled(False)

    def ticks(self, title: str, names: Sequence[str], ticked: Sequence[str]) -> ColumnTicks:
        made = ColumnTicks(title, names, ticked)
        made.changed.connect(self.refresh)
        return made


def ask_stack(editor: Editor, project: Project, marked: Sequence[str]) -> None:
    """Start from the columns that are marked in the grid, or else from a guess."""
    advice = "Put columns that hold one measure, such as replicates or years, under each other."
    dialog, dataset = _ReshapeDialog(editor, project, "Stack columns", advice), project.dataset
    dialog.ends_with_news = True
    some = 1 < len(marked) < len(dataset.columns)
    ticks = dialog.ticks(
        "Columns", dataset.names, marked if some else looks.likely_to_stack(dataset)
    )
    key = described(QLineEdit(), "Headings go to", "The name of the column that takes the headings")
    value = described(QLineEdit(), "Values go to", "The name of the column that takes the cells")
    tip = "Give an empty cell a row too, with a missing value"
    gaps = check_box("Keep empty cells", tip, dialog.refresh)

    def change() -> Change:
        usual = reshaping.stacked_names(dataset, ticks.ticked[:200])
        for box, name in zip((key, value), usual, strict=True):
            box.setPlaceholderText(name)
        return partial(
            reshaping.stack,
            names=ticks.ticked,
            key=key.text(),
            value=value.text(),
            keep_gaps=gaps.isChecked(),
        )

    named = []
    for box in (key, value):
        box.textEdited.connect(dialog.refresh)
        named.append(column(text_label(box.accessibleName(), "small"), box, spacing=2))
    dialog.start(change, ticks, *named, gaps)


def ask_transpose(editor: Editor, project: Project, marked: Sequence[str]) -> None:
    advice = "Turn each row into a column, for a table whose variables run down the side."
    dialog, names = _ReshapeDialog(editor, project, "Transpose", advice), project.dataset.names
    naming = Choice("Names from", "The column whose cells head the new columns", dialog.refresh)
    options = [(name, name) for name in names[:_MAX_NAMING]]
    naming.offer([*options, ("None: number them", None)], names[0])
    choice = column(text_label("Names from", "heading"), naming, spacing=6)
    dialog.start(lambda: partial(reshaping.transpose, naming=naming.value), choice, None)


def ask_fill_down(editor: Editor, project: Project, marked: Sequence[str]) -> None:
    advice = "Fill each empty cell from above, where a group is named on its first row only."
    dialog, dataset = _ReshapeDialog(editor, project, "Fill down", advice), project.dataset
    plain = [name for name in dataset.names if name not in dict(project.computed)]
    some = len(marked) < len(dataset.columns)
    ticks = dialog.ticks("Columns", plain, looks.fillable(dataset) or (marked if some else ()))
    dialog.start(lambda: partial(reshaping.fill_down, names=ticks.ticked), ticks)


def ask_summarise(editor: Editor, project: Project, marked: Sequence[str]) -> None:
    """Start from the model: its response, by its predictors."""
    advice = "Reduce the table to a row for each group, with the mean, SD and count of its values."
    dialog, dataset = _ReshapeDialog(editor, project, "Summarise by group", advice), project.dataset
    numeric = [c.name for c in dataset.columns if c.kind is not Kind.DATE and c.is_numeric]
    formula = project.spec.formula if project.spec else None
    counts = project.spec.counts if project.spec else dataset.counts
    predictors = formula.predictors if formula else ()
    categories = [
        name for name in predictors if name in dataset and dataset[name].kind is Kind.CATEGORY
    ]
    by = dialog.ticks("Group by", dataset.names, categories or predictors)
    measured = [*columns_in(formula.response), *predictors] if formula else []
    values = dialog.ticks(
        "Summarise", numeric, [name for name in measured if name not in by.ticked]
    )

    def change() -> Change:
        groups = by.ticked
        names = [name for name in values.ticked if name not in groups]
        return partial(reshaping.summarise, by=groups, names=names, counts=counts)

    dialog.start(change, by, values)
