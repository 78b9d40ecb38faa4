"""Saving a report in the form that its file's name asks for."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import msgspec

from linreg_gui.data.write.atomic import atomic_file
from linreg_gui.export.excel.workbook import write_workbook
from linreg_gui.export.report.answers import Asked
from linreg_gui.export.report.blocks import Report
from linreg_gui.export.report.content import build_report
from linreg_gui.export.report.page import as_page
from linreg_gui.formats import Format, format_of
from linreg_gui.present.figure import Figure, Size
from linreg_gui.project.choosing import FitOf
from linreg_gui.project.project import Project
from linreg_gui.project.publishing import Length
from linreg_gui.stats.result import Fit
from linreg_gui.ui.export.pdf import pdf_bytes, uses_letter
from linreg_gui.ui.plots.picture import OnGuiThread, figure_picture

_MM_A_PIXEL = 25.4 / 96


def _write_word(report: Report, _: Fit, file: BinaryIO) -> None:
    from linreg_gui.export.word.report import word_bytes  # python-docx is slow to load

    file.write(word_bytes(report, uses_letter()))


REPORT_FORMATS: tuple[Format[Callable[[Report, Fit, BinaryIO], object]], ...] = (
    Format(".html", "Web page", lambda report, _, file: file.write(as_page(report).encode())),
    Format(".pdf", "PDF", lambda report, _, file: file.write(pdf_bytes(report))),
    Format(".docx", "Word document", _write_word),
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
    if write is write_workbook:  # it has every result
        whole = msgspec.structs.replace(project.report, length=Length.FULL, sections=None)
        project = replace(project, report=whole)

    def draw(figure: Figure, size: Size) -> tuple[bytes, Size]:
        printed = size[0] * _MM_A_PIXEL, size[1] * _MM_A_PIXEL
        drawn = figure_picture(figure, project.figure_style, printed, on_gui_thread, titled=False)
        return drawn.png, (size[0], round(drawn.height / _MM_A_PIXEL))

    with atomic_file(path) as file:  # first, so that a folder that refuses does so at once
        write(build_report(project, fit, asked, fit_of, draw, name), fit, file)
