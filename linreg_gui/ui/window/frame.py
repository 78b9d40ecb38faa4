"""The window's furniture: menus, banners, pages and the status bar. It needs only Qt."""

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt
from PySide6.QtGui import QGuiApplication, QIcon
from PySide6.QtWidgets import QMainWindow, QStackedLayout

from linreg_gui.bundle import RESOURCES
from linreg_gui.ui.jobs import Jobs
from linreg_gui.ui.startup.start_page import StartPage
from linreg_gui.ui.widgets.basic import column, panel, scrolling
from linreg_gui.ui.widgets.controls import Banner
from linreg_gui.ui.widgets.keyboard import ring_focus
from linreg_gui.ui.window.job_status import JobStatus
from linreg_gui.ui.window.menus import Menus

_USUAL_SIZE = QSize(1400, 860)


class Frame(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Linreg[*]")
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
        self._size_status_bar()
        self.setMinimumSize(980, 560)
        self._restore_geometry()

    def remember_geometry(self) -> None:
        QSettings().setValue("geometry", self.saveGeometry())

    def focusNextPrevChild(self, forwards: bool) -> bool:
        moved = super().focusNextPrevChild(forwards)
        ring_focus(self)
        return moved

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._size_status_bar()

    def _size_status_bar(self) -> None:
        """Leave room for a button, so that nothing moves when one appears."""
        self.statusBar().setMinimumHeight(self.fontMetrics().height() + 14)

    def _restore_geometry(self) -> None:
        stored = QSettings().value("geometry")
        if not (isinstance(stored, QByteArray) and self.restoreGeometry(stored)):
            room = self.screen().availableSize()
            self.resize(_USUAL_SIZE.boundedTo(room * 0.9))
            if self.size() != _USUAL_SIZE and QGuiApplication.platformName() != "offscreen":
                self.setWindowState(Qt.WindowState.WindowMaximized)
