"""The menu entries that reshape the table, and the one that weights by replicates."""

from collections.abc import Callable, Sequence
from functools import partial

from linreg_gui.project.editing.replicate_weights import weight_by_spread
from linreg_gui.project.project import Project
from linreg_gui.ui.commands import Command
from linreg_gui.ui.data import reshape_dialogs
from linreg_gui.ui.data.editor import Editor

Ask = Callable[[Editor, Project, Sequence[str]], None]
_ENTRIES: tuple[tuple[str, str, Ask], ...] = (
    ("Stack columns…", "Replicates, groups or years into one column", reshape_dialogs.ask_stack),
    ("Transpose…", "Turn rows into columns", reshape_dialogs.ask_transpose),
    ("Fill down…", "Fill each empty cell from above", reshape_dialogs.ask_fill_down),
    ("Summarise by group…", "Each group's mean, SD and count", reshape_dialogs.ask_summarise),
)


def reshape_commands(editor: Editor) -> list[Command]:
    session = editor.session

    def ask(dialog: Ask) -> None:
        if session.project is not None:
            dialog(editor, session.project, editor.marked_names())

    def open_dialog(dialog: Ask) -> None:
        editor.grid.finish_editing()
        session.after_edits(partial(ask, dialog))

    entry = partial(Command, "Data", enabled=lambda: session.project is not None, section=3)
    return [entry(text, tip, partial(open_dialog, dialog)) for text, tip, dialog in _ENTRIES]


def weights_command(editor: Editor) -> Command:
    session = editor.session

    def done() -> None:
        if session.spec is not None:
            session.tell(f"The weights are now {session.spec.weights}.")

    return Command(
        "Model",
        "Weight by spread of replicates",
        "Weight each row by 1/SD² of the rows that have the same predictors",
        partial(editor.apply, "weight by replicates", weight_by_spread, done),
        enabled=lambda: session.spec is not None and bool(session.spec.formula.terms),
        section=1,
    )
