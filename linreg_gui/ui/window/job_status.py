"""What the status bar says of the work under way."""

import time

from PySide6.QtCore import QTimer, Slot
from PySide6.QtWidgets import QProgressBar, QWidget

from linreg_gui.ui.jobs import Jobs
from linreg_gui.ui.widgets.basic import button, described, row, text_label

_PATIENCE = 0.15  # seconds; a quicker job comes and goes unseen


class JobStatus(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._label = text_label(role="muted")
        self._bar = described(QProgressBar(textVisible=False), "Progress")
        self._bar.setFixedWidth(120)
        cancel = button("Cancel", "Stop this work (Esc)", jobs.cancel, "link")
        self.setLayout(row(self._label, self._bar, cancel, spacing=8))
        self._timer = QTimer(self, interval=60)
        self._timer.timeout.connect(self._update)
        jobs.started.connect(self._watch)
        self.hide()

    @Slot()
    def _watch(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    @Slot()
    def _update(self) -> None:
        slow = [
            worker for worker in self._jobs.shown if time.monotonic() - worker.began > _PATIENCE
        ]
        self.setVisible(bool(slow))
        if self._jobs.idle:
            self._timer.stop()
        elif slow:
            label, fraction = slow[0].status
            self._label.setText(f"{label}…")
            self._bar.setMaximum(0 if fraction is None else 1000)
            self._bar.setValue(round(min(fraction or 0, 1) * 1000))
