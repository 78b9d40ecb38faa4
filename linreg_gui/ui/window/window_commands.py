"""The commands that belong to the window itself and not to one of its tabs."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from linreg_gui.ui import preferences
from linreg_gui.ui.checks.cards import MEND_TIP
from linreg_gui.ui.commands import Command, Keys
from linreg_gui.ui.model.interaction_dialog import ask_interaction
from linreg_gui.ui.plots.view import enlarge_likeliest
from linreg_gui.ui.session import Session
from linreg_gui.ui.window import presenting
from linreg_gui.ui.window.about import show_about
from linreg_gui.ui.window.documents import Documents
from linreg_gui.ui.window.help import search_manual, show_manual
from linreg_gui.ui.window.saving import Saver
from linreg_gui.ui.window.workspace import TABS, Workspace


def window_commands(
    window: QWidget, session: Session, space: Workspace, documents: Documents, saver: Saver
) -> Iterator[Command]:
    yield from _file(window, session, documents, saver)
    yield from _edit(session)
    yield from _model(window, session, space)
    yield from _view(window, session, space)
    yield from _help(window, session, space)


def _file(window: QWidget, session: Session, files: Documents, saver: Saver) -> Iterator[Command]:
    entry = partial(Command, "File")
    yield entry("New table", "Start from an empty table", files.new_table, Keys.New)
    yield entry("Open…", "Open a table, a project or a model", files.browse, Keys.Open)
    yield entry("Open Parquet folder…", "Open its files as one table", files.browse_folders)
    yield entry("Paste as a new table", "Open the copied cells", files.paste, "Ctrl+Shift+V")
    entry = partial(entry, enabled=lambda: session.project is not None, section=1)
    yield entry(
        "Save project", "Keep the data, edits and models in one file", saver.save_project, Keys.Save
    )
    save_as = partial(saver.save_project, choosing=True)
    yield entry("Save project as…", "Save the project under a new name", save_as, "Ctrl+Shift+S")
    yield entry("Save table as…", "Save the data as CSV, Excel or Parquet", saver.save_table)
    tip = "Save the model without its rows, to predict with later"
    yield entry("Save model as…", tip, saver.save_model, enabled=lambda: session.fit is not None)
    yield entry("Close project", "Go back to the start page", files.close, Keys.Close, section=8)
    yield Command("File", "Quit", "Leave Linreg", window.close, "Ctrl+Q", section=8)


def _edit(session: Session) -> Iterator[Command]:
    def step(verb: str, keys: Keys | str) -> Command:
        def label() -> str | None:
            return getattr(session.history, f"{verb.lower()}_label", None)

        return Command(
            "Edit",
            verb,
            f"{verb} the last change to the data or the model",
            getattr(session, verb.lower()),
            keys,
            enabled=lambda: label() is not None,
            wording=lambda: f"{verb} {label() or ''}",
        )

    def excluded() -> np.ndarray:
        return np.empty(0, int) if session.project is None else session.project.excluded

    yield step("Undo", Keys.Undo)
    yield step("Redo", "Ctrl+Shift+Z; Ctrl+Y")
    entry = partial(Command, "Edit", section=8, enabled=lambda: session.selected_count > 0)
    tip = "Fit without the selected rows. They stay in the table."
    yield entry("Exclude selected rows", tip, session.exclude_selected, "Ctrl+E")
    tip = "Use the selected rows again"
    yield entry("Bring back selected rows", tip, session.include_selected, "Ctrl+Shift+E")
    yield entry(
        "Bring back all rows",
        "Use every excluded row again",
        lambda: session.edit_in_worker("bring back rows", lambda p: p.including(p.excluded)),
        enabled=lambda: len(excluded()) > 0,
    )


def _model(window: QWidget, session: Session, space: Workspace) -> Iterator[Command]:
    def keep_model() -> None:
        if (project := session.project) is not None:
            session.edit("keep model", project.keeping())
            session.tell("This model is kept in the Compare tab.")

    panel = space.model
    entry = partial(Command, "Model", enabled=lambda: session.project is not None)
    yield entry("Choose the response", "Go to the response", panel.choose_response, "Ctrl+R")
    yield entry("Tick predictors", "Go to the predictors", panel.focus_predictors, "Ctrl+T")
    yield entry("Type the formula", "Go to the formula", panel.focus_formula, "Ctrl+L")
    yield entry(
        "Method and errors",
        "Go to the method, the standard errors and the weights",
        panel.options.focus_method,
        "Ctrl+J",
        enabled=lambda: session.spec is not None,
    )
    yield entry(
        "Add an interaction…",
        "Let the effect of one ticked column depend on others",
        partial(ask_interaction, session, window),
        enabled=lambda: session.spec is not None and len(session.spec.formula.predictors) > 1,
    )
    yield entry(
        "Mend it for me",
        MEND_TIP,
        space.show_mending,
        enabled=lambda: session.fit is not None,
        section=1,
    )
    yield entry(
        "Keep for comparison",
        "Set this model aside in the Compare tab",
        keep_model,
        "Ctrl+K",
        enabled=lambda: session.fit is not None,
        section=1,
    )


def _view(window: QWidget, session: Session, space: Workspace) -> Iterator[Command]:
    entry = partial(Command, "View", enabled=lambda: session.project is not None)

    def go_to(name: str) -> None:
        space.show_tab(name)
        if (tab := space.tab(name)).focusProxy() is not None:
            tab.setFocus()

    for number, (name, (_, tip)) in enumerate(TABS.items(), 1):
        command = partial(Command, "View") if name == "Learn" else entry  # it needs no table
        yield command(name, tip, partial(go_to, name), f"Ctrl+{number}")
    yield entry(
        "Go to the verdicts",
        "Tab then moves through them, and Enter opens one",
        space.focus_verdicts,
        "Ctrl+9",
        enabled=lambda: session.fit is not None,
        section=1,
    )
    tip = "Fold or unfold the verdicts"
    yield entry("Verdicts", tip, space.toggle_right, checked=space.cards.isVisible, section=1)

    def enlarge() -> None:
        if not enlarge_likeliest(window):
            session.tell("There is no plot in view to enlarge.")

    tip = "Fill the window with the plot that you point at. Esc goes back."
    yield Command("View", "Enlarge plot", tip, enlarge, "F11", section=1)
    yield Command(
        "View",
        "Present",
        presenting.TIP,
        space.toggle_presenting,
        presenting.KEY,
        checked=lambda: space.presenting,
        section=1,
    )
    for name in preferences.THEMES:
        yield Command(
            "View",
            f"{name} theme",
            "Follow the system's light or dark" if name == "System" else f"{name} colours",
            partial(preferences.set_theme, name),
            checked=partial(lambda name: preferences.theme_name() == name, name),
            section=2,
        )
    for text, steps, keys in (
        ("Larger text", 1, "Ctrl++; Ctrl+="),
        ("Smaller text", -1, "Ctrl+-"),
        ("Usual text size", 0, "Ctrl+0"),
    ):
        resize = partial(preferences.step_text_size, steps)
        yield Command(
            "View", text, "The size of all text, as for a projector", resize, keys, section=3
        )


def _help(window: QWidget, session: Session, space: Workspace) -> Iterator[Command]:
    entry, manual = partial(Command, "Help"), partial(show_manual, window)

    def on_tab() -> None:
        if not space.isVisible():
            manual("Tutorial")
        else:
            manual(space.tab_name, space.page_names)

    yield entry("Help on this tab", "Open the manual at this tab", on_tab, "F1")
    yield entry("Search the manual", "Find a word", partial(search_manual, window), "Shift+F1")
    yield entry("Five-minute tutorial", "From a table to a report", partial(manual, "Tutorial"))
    yield entry("Glossary", "What the terms mean", partial(manual, "Glossary"))
    yield entry("About Linreg", "Versions and licences", partial(show_about, window), section=1)
