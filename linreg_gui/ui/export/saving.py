"""Saving a report in the form that its file's name asks for."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QImage

from linreg_gui.data.write.atomic import atomic_file
from linreg_gui.errors import LinregError
from linreg_gui.export.excel.workbook import write_workbook
from linreg_gui.export.report.answers import Asked
from linreg_gui.export.report.content import build_report
from linreg_gui.export.report.page import as_page
from linreg_gui.present.figure import Figure, Size
from linreg_gui.project.choosing import FitOf
from linreg_gui.project.project import Project
from linreg_gui.stats.result import Fit
from linreg_gui.ui.export.pdf import pdf_bytes
from linreg_gui.ui.plots.export import export_densities, figure_image, png_bytes

OnGuiThread = Callable[[Callable[[], QImage]], QImage]
_PIXEL_RATIO = 2.5  # Qt holds the GIL while it packs a picture into a PDF, so no finer than this


def save_report(
    project: Project,
    fit: Fit,
    path: Path,
    asked: Asked,
    fit_of: FitOf,
    on_gui_thread: OnGuiThread,
    name: str = "",
) -> None:
    """All but the drawing of each figure happens in the calling thread."""
    suffix = path.suffix.lower()
    if suffix not in (".html", ".pdf", ".xlsx"):
        raise LinregError(f"Could not save “{path.name}”: end the name with .html, .pdf or .xlsx.")

    def draw(figure: Figure, size: Size) -> bytes:
        dense = export_densities(figure, size)
        return png_bytes(on_gui_thread(lambda: figure_image(figure, size, _PIXEL_RATIO, dense)))

    with atomic_file(path) as file:  # first, so that a folder that refuses does so at once
        report = build_report(project, fit, asked, fit_of, draw, name)
        if suffix == ".xlsx":
            write_workbook(report, fit, file)
        else:
            file.write(pdf_bytes(report) if suffix == ".pdf" else as_page(report).encode())
