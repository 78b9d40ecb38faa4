"""All of the window that needs numpy: the session, the workspace, the files and their commands."""

import time
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, Slot
from PySide6.QtWidgets import QWidget

from linreg_gui.project.files.recovery import Home
from linreg_gui.ui import preferences
from linreg_gui.ui.export.actions import commands as export_commands
from linreg_gui.ui.startup.examples import examples
from linreg_gui.ui.widgets.basic import add_action, button, column, panel, row
from linreg_gui.ui.widgets.controls import ElidedLabel
from linreg_gui.ui.window.autosave import Autosave, recoverable
from linreg_gui.ui.window.documents import Documents
from linreg_gui.ui.window.frame import Frame
from linreg_gui.ui.window.row_status import RowStatus
from linreg_gui.ui.window.saving import Saver
from linreg_gui.ui.window.window_commands import window_commands
from linreg_gui.ui.window.workspace import Workspace


class Controller(QObject):
    def __init__(self, window: Frame, workspace: Workspace, folder: Path) -> None:
        super().__init__(window)
        self.window = window
        self.session = session = workspace.session
        self.workspace = workspace
        self.saver = saver = Saver(session, window, self.workspace.view_state)
        self.documents = Documents(session, window, saver)
        self.autosave = Autosave(session, folder, self.workspace.view_state, lambda: saver.home)
        self._model_page: QWidget | None = None
        window.statusBar().addWidget(RowStatus(session), 1)
        self._fill_menus()
        session.opened.connect(self._show_page)
        self.workspace.lessons_opened.connect(self._show_workspace)
        self.workspace.present_bar.left.connect(self._show_page)
        session.warned.connect(self._warn)
        session.noted.connect(window.banner.say)
        self.documents.shown.connect(self.workspace.restore_view)
        self.documents.model_opened.connect(self._show_model)
        for signal in (session.changed, session.fitted, session.selected, session.saved):
            signal.connect(self._refresh)
        self._offer_recovery(folder)

    def _fill_menus(self) -> None:
        menus, data = self.window.menus, self.workspace.tab("Data")
        menus.fill(
            [
                *window_commands(
                    self.window, self.session, self.workspace, self.documents, self.saver
                ),
                *data.commands(),
                *export_commands(
                    self.session, self.window, self._predict_view, lambda: self.saver.name
                ),
            ]
        )
        file, place = menus.menus["File"], menus.action("Paste as a new table")
        self._recent, samples = file.addMenu("Open recent"), file.addMenu("Open an example")
        for submenu in (self._recent, samples):
            file.insertMenu(place, submenu)
        file.aboutToShow.connect(self._list_recent)
        for example in examples():
            add_action(samples, example.title, partial(self.documents.open_example, example))
        report = menus.tool("Save report", "report")
        menus.action("Save report").setIconText("Report")
        report.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        history = menus.tool("Undo", "undo"), menus.tool("Redo", "redo")
        for at, tool in enumerate((*history, report, menus.tool("Report options", "down"))):
            self.workspace.tools.insertWidget(at, tool)

    def _predict_view(self) -> dict[str, Any]:
        return dict(self.workspace.tab("Predict").view_state())

    @Slot()
    def _list_recent(self) -> None:
        self._recent.clear()
        for path in preferences.recent_files():
            add_action(self._recent, path.name, partial(self.documents.open, path))
        self._recent.setEnabled(not self._recent.isEmpty())
        self._recent.addSeparator()
        add_action(self._recent, "Clear this list", preferences.forget_recent)

    @Slot()
    def _refresh(self) -> None:
        name = self.saver.name.replace("[*]", "[*][*]")
        self.window.setWindowTitle(f"{name}[*] – Linreg" if name else "Linreg[*]")
        self.window.setWindowModified(self.session.unsaved)
        self.window.menus.refresh()

    @Slot()
    def _show_page(self) -> None:
        pages = self.window.pages
        if self.session.project is None:
            pages.setCurrentIndex(0)
        else:
            pages.setCurrentWidget(self.workspace)
        self.window.banner.hide()
        if self._model_page is not None:
            pages.removeWidget(self._model_page)
            self._model_page.deleteLater()
            self._model_page = None

    @Slot()
    def _show_workspace(self) -> None:
        self.window.pages.setCurrentWidget(self.workspace)

    @Slot(str, object)
    def _warn(self, text: str, offers: Any) -> None:
        self.window.banner.say(text, "failure", offers)

    @Slot(object, str)
    def _show_model(self, saved: Any, name: str) -> None:
        """Show a saved model over the open work, which stays as it is."""
        from linreg_gui.ui.predict.saved_page import SavedModelPage

        self._show_page()
        back = button("Back", "Close this saved model", self._show_page, icon="left")
        bar = row(back, ElidedLabel(f"Saved model: {name}", "large"), None, spacing=12, margins=10)
        content = column(bar, SavedModelPage(self.session, saved), spacing=0)
        content.setStretch(1, 1)
        self._model_page = panel(content, "surface")
        self.window.pages.addWidget(self._model_page)
        self.window.pages.setCurrentWidget(self._model_page)

    def _offer_recovery(self, folder: Path) -> None:
        banner, found = self.window.recovery, recoverable(folder)
        if not found:
            banner.hide()
            return
        work = found[0]

        def recover() -> None:
            banner.hide()
            self.autosave.recover(work, restored)

        def restored(view: dict[str, Any], home: Home | None) -> None:
            self.saver.move_to(home)
            self.workspace.restore_view(view)
            self._refresh()

        def discard() -> None:
            work.discard()
            self._offer_recovery(folder)

        when = time.strftime("%d %B at %H:%M", time.localtime(work.time)).lstrip("0")
        text = f"Linreg did not close normally. Your work on “{work.name}” from {when} is safe."
        banner.say(
            text,
            "caution",
            [("Recover", partial(self.saver.leave, recover)), ("Discard", discard)],
        )
