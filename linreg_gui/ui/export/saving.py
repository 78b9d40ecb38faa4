"""Saving a report in the form that its file's name asks for."""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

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
from linreg_gui.ui.plots.picture import OnGuiThread, figure_picture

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
        millimetres = size[0] / 96 * 25.4, size[1] / 96 * 25.4
        dpi = round(96 * _PIXEL_RATIO)
        return figure_picture(
            figure, project.figure_style, fit, millimetres, on_gui_thread, dpi
        ).png

    with atomic_file(path) as file:  # first, so that a folder that refuses does so at once
        write(build_report(project, fit, asked, fit_of, draw, name), fit, file)
