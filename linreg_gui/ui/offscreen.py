"""The command's one door to Qt: a report or a figure, drawn with no window and no display."""

import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from linreg_gui.data.write.atomic import write_bytes
from linreg_gui.export.report.answers import Asked
from linreg_gui.formats import format_of
from linreg_gui.present.fit.views import figure_choices
from linreg_gui.present.printing.styled import styled
from linreg_gui.project.cache import FitCache
from linreg_gui.project.project import Project
from linreg_gui.stats.result import Fit


def _start_qt() -> None:
    # Windows and macOS always have their own platform, and only that finds their fonts.
    platform = [] if sys.platform in ("win32", "darwin") else ["-platform", "offscreen"]
    if QApplication.instance() is None:
        QApplication(["linreg", *platform])


def write_figure(project: Project, fit: Fit, path: Path) -> None:
    """Save the plot that the Fit tab opens with, in the project's style."""
    _start_qt()
    from linreg_gui.ui.plots.export import PLOT_FORMATS

    draw = format_of(path, PLOT_FORMATS).write
    write_bytes(path, draw(styled(figure_choices(fit)[0].build(), project.figure_style))())


def write_report(project: Project, fit: Fit, path: Path, name: str = "") -> None:
    _start_qt()
    from linreg_gui.ui.export.saving import save_report

    fits = FitCache()

    def fit_of(model: Project) -> Fit:
        return fit if model.key == project.key else fits.fit(model)

    save_report(project, fit, path, Asked(), fit_of, lambda draw: draw(), name)
