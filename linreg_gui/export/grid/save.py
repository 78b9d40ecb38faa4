"""Saving a Grid in the form that its file's name asks for."""

from collections.abc import Callable
from pathlib import Path

from linreg_gui.data.write.atomic import atomic_file
from linreg_gui.export.grid.latex import grid_latex
from linreg_gui.export.grid.text import grid_markdown, grid_page
from linreg_gui.formats import Format, format_of
from linreg_gui.present.publish.grid import Grid


def _as_word(grid: Grid) -> bytes:
    from linreg_gui.export.word.tables import grid_document  # python-docx is slow to load

    return grid_document(grid)


GRID_FORMATS: tuple[Format[Callable[[Grid], bytes]], ...] = (
    Format(".docx", "Word document", _as_word),
    Format(".tex", "LaTeX", lambda grid: grid_latex(grid).encode()),
    Format(".html", "Web page", lambda grid: grid_page(grid).encode()),
    Format(".md", "Markdown", lambda grid: grid_markdown(grid).encode()),
)


def save_grid(grid: Grid, path: Path) -> None:
    write = format_of(path, GRID_FORMATS).write
    with atomic_file(path) as file:
        file.write(write(grid))
