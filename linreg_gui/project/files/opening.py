"""A project from a file, which is either a table or a saved project."""

from pathlib import Path
from typing import Any

from linreg_gui.data.read.options import ReadOptions
from linreg_gui.data.read.reader import read_table
from linreg_gui.data.write.guard import spare
from linreg_gui.project.files import project_file
from linreg_gui.project.project import Project


def open_project(path: Path, options: ReadOptions) -> tuple[Project, dict[str, Any]]:
    """Return the project, and the view that was saved with it, if any."""
    if path.suffix.lower() == project_file.SUFFIX:
        project, view = project_file.load_project(path)
    else:
        project = Project.of(read_table(path, options), path.name, path.absolute(), options)
        view = {}
    spare(path, *project.source.files)
    return project, view
