"""The main window. It needs only Qt to appear; `controller` brings in the rest."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
    QKeyEvent,
    QKeySequence,
)
from PySide6.QtWidgets import QMainWindow, QStackedLayout

from linreg_gui.bundle import RESOURCES
from linreg_gui.ui.jobs import Jobs
from linreg_gui.ui.startup.examples import Example
from linreg_gui.ui.startup.start_page import StartPage
from linreg_gui.ui.widgets.basic import column, panel, scrolling
from linreg_gui.ui.widgets.controls import Banner
from linreg_gui.ui.widgets.keyboard import enter_presses, ring_focus
from linreg_gui.ui.window.menus import Menus
from linreg_gui.ui.window.status import JobStatus

if TYPE_CHECKING:
    from linreg_gui.ui.window.controller import Controller

_USUAL_SIZE = QSize(1400, 860)


class MainWindow(QMainWindow):
    """`folder` is where autosaved work goes."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.setWindowTitle("Linreg[*]")
        self.setAcceptDrops(True)
        self._folder, self._finished = folder, False
        self.jobs, self.menus = Jobs(self), Menus(self)
        self.banner, self.start = Banner(closable=True), StartPage()
        self.recovery = Banner(closable=True)
        self.pages = QStackedLayout()
        content = column(self.recovery, self.banner, self.pages, spacing=0)
        content.setStretch(2, 1)
        self.setCentralWidget(panel(content))
        self.pages.addWidget(scrolling(self.start))
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        self.statusBar().addPermanentWidget(JobStatus(self.jobs))
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setMinimumHeight(self.fontMetrics().height() + 14)
        self.setMinimumSize(980, 560)
        self._restore_geometry()
        self.start.browse.connect(lambda: self.controller.documents.browse())
        self.start.paste.connect(lambda: self.controller.documents.paste())
        self.start.new_table.connect(lambda: self.controller.documents.new_table())
        self.start.chosen.connect(self.open)
        for menu in self.menus.menus.values():
            menu.aboutToShow.connect(lambda: self.controller)

    @cached_property
    def controller(self) -> Controller:
        from linreg_gui.ui.window.controller import Controller

        return Controller(self, self._folder)

    def open(self, what: Path | Example) -> None:
        documents = self.controller.documents
        documents.open(what) if isinstance(what, Path) else documents.open_example(what)

    def finish(self) -> None:
        """Close without asking anything."""
        self._finished = True
        self.jobs.stop()
        if "controller" in vars(self):
            self.controller.autosave.clear()
        QSettings().setValue("geometry", self.saveGeometry())
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self._finished)
        if self._finished:
            return
        if "controller" not in vars(self):
            QTimer.singleShot(0, self, self.finish)
        elif self.controller.session.saving:
            QTimer.singleShot(100, self, self.close)
        else:
            self.controller.documents.leave(lambda: QTimer.singleShot(0, self, self.finish))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.banner.hide()
            self.jobs.cancel()
        elif event.matches(QKeySequence.StandardKey.Paste) and self.start.isVisible():
            self.controller.documents.paste()
        elif not enter_presses(self, event):
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        moved = super().focusNextPrevChild(forwards)
        ring_focus(self)
        return moved

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if paths:
            event.acceptProposedAction()
            self.open(paths[0])

    def _restore_geometry(self) -> None:
        stored = QSettings().value("geometry")
        if not (isinstance(stored, QByteArray) and self.restoreGeometry(stored)):
            room = self.screen().availableSize()
            self.resize(_USUAL_SIZE.boundedTo(room * 0.9))
            if self.size() != _USUAL_SIZE and QGuiApplication.platformName() != "offscreen":
                self.setWindowState(Qt.WindowState.WindowMaximized)
