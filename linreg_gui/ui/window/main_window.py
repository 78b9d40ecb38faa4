"""The main window. It needs only Qt to appear; `controller` brings in the rest."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeyEvent,
    QKeySequence,
)

from linreg_gui.ui.startup.examples import Example
from linreg_gui.ui.widgets.drops import accept_file
from linreg_gui.ui.widgets.keyboard import enter_presses
from linreg_gui.ui.window.frame import Frame

if TYPE_CHECKING:
    from linreg_gui.ui.window.controller import Controller
    from linreg_gui.ui.window.workspace import Workspace


class MainWindow(Frame):
    """Passes gestures on to a controller, made on first need. Autosaved work goes in `folder`."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self._folder, self._finished = folder, False
        self.start.browse.connect(lambda: self.controller.documents.browse())
        self.start.paste.connect(lambda: self.controller.documents.paste())
        self.start.new_table.connect(lambda: self.controller.documents.new_table())
        self.start.learn.connect(lambda: self.controller.workspace.show_tab("Learn"))
        self.start.chosen.connect(self.open)
        for menu in self.menus.menus.values():
            menu.aboutToShow.connect(lambda: self.controller)

    @cached_property
    def workspace(self) -> Workspace:
        from linreg_gui.ui.session import Session
        from linreg_gui.ui.window.workspace import Workspace

        return Workspace(Session(self.jobs, self), self.pages)

    @cached_property
    def controller(self) -> Controller:
        from linreg_gui.ui.window.controller import Controller

        return Controller(self, self.workspace, self._folder)

    def open(self, what: Path | Example) -> None:
        if isinstance(what, Path):
            self.controller.documents.open(what)
        else:
            self.controller.documents.open_example(what)

    def finish(self) -> None:
        """Close without asking anything."""
        self._finished = True
        self.jobs.stop()
        if "controller" in vars(self):
            self.controller.autosave.clear()
        self.remember_geometry()
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self._finished)
        if self._finished:
            return
        if "controller" not in vars(self):
            QTimer.singleShot(0, self, self.finish)
        else:
            self.controller.saver.leave(lambda: QTimer.singleShot(0, self, self.finish))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.banner.hide()
            self.jobs.cancel()
        elif event.matches(QKeySequence.StandardKey.Paste) and self.start.isVisible():
            self.controller.documents.paste()
        elif not enter_presses(self, event):
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_file(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        accept_file(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if (path := accept_file(event)) is not None:
            self.open(path)
