"""Saving a report in the form that its file's name asks for."""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from PySide6.QtGui import QImage

from linreg_gui.data.write.atomic import atomic_file
from linreg_gui.export.excel.workbook import write_workbook
from linreg_gui.export.report.answers import Asked
from linreg_gui.export.report.content import Report, build_report
from linreg_gui.export.report.page import as_page
from linreg_gui.formats import Format, format_of
from linreg_gui.present.figure import Figure, Size
from linreg_gui.project.choosing import FitOf
from linreg_gui.project.project import Project
from linreg_gui.stats.result import Fit
from linreg_gui.ui.export.pdf import pdf_bytes
from linreg_gui.ui.plots.export import export_densities, figure_image, png_bytes

OnGuiThread = Callable[[Callable[[], QImage]], QImage]
_PIXEL_RATIO = 2.5  # Qt holds the GIL while it packs a picture into a PDF, so no finer than this

REPORT_FORMATS: tuple[Format[Callable[[Report, Fit, BinaryIO], object]], ...] = (
    Format(".html", "Web page", lambda report, _, file: file.write(as_page(report).encode())),
    Format(".pdf", "PDF", lambda report, _, file: file.write(pdf_bytes(report))),
    Format(".xlsx", "Excel workbook", write_workbook),
)


def save_report(
    project: Project,
    fit: Fit,
    path: Path,
    asked: Asked,
    fit_of: FitOf,
    on_gui_thread: OnGuiThread,
    name: str = "",
) -> None:
    """Build and save a report. All but the drawing of each figure happens in this thread."""
    write = format_of(path, REPORT_FORMATS).write

    def draw(figure: Figure, size: Size) -> bytes:
        dense = export_densities(figure, size)
        return png_bytes(on_gui_thread(lambda: figure_image(figure, size, _PIXEL_RATIO, dense)))

    with atomic_file(path) as file:  # first, so that a folder that refuses does so at once
        write(build_report(project, fit, asked, fit_of, draw, name), fit, file)
