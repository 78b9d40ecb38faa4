"""The command's one door to Qt: a report, drawn with no window and no display."""

import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from linreg_gui.export.report.answers import Asked
from linreg_gui.project.cache import FitCache
from linreg_gui.project.project import Project
from linreg_gui.stats.result import Fit


def write_report(project: Project, fit: Fit, path: Path, name: str = "") -> None:
    # Windows and macOS always have their own platform, and only that finds their fonts.
    platform = [] if sys.platform in ("win32", "darwin") else ["-platform", "offscreen"]
    if QApplication.instance() is None:
        QApplication(["linreg", *platform])
    from linreg_gui.ui.export.saving import save_report

    fits = FitCache()

    def fit_of(model: Project) -> Fit:
        return fit if model.key == project.key else fits.fit(model)

    save_report(project, fit, path, Asked(), fit_of, lambda draw: draw(), name)
