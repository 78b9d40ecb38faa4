"""A project from a file, which is either a table or a saved project."""

from pathlib import Path
from typing import Any

from linreg_gui.data.read.options import ReadOptions
from linreg_gui.data.read.reader import read_table
from linreg_gui.project import project_file
from linreg_gui.project.project import Project


def open_project(path: Path, options: ReadOptions) -> tuple[Project, dict[str, Any]]:
    """With the view that was saved, if any."""
    if path.suffix.lower() == project_file.SUFFIX:
        return project_file.load_project(path)
    return Project.of(read_table(path, options), path.name, path.absolute(), options), {}
