"""Saving a script that repeats an analysis."""

from pathlib import Path

from linreg_gui.data.write.atomic import atomic_file
from linreg_gui.export.scripts.python import python_script
from linreg_gui.export.scripts.r import r_script
from linreg_gui.export.scripts.table import script_table
from linreg_gui.formats import Format, format_of
from linreg_gui.project.project import Project
from linreg_gui.stats.result import Fit

SCRIPT_FORMATS = (Format(".R", "R script", r_script), Format(".py", "Python script", python_script))


def save_script(project: Project, fit: Fit, path: Path) -> Path | None:
    """Save a script, and return the path of the cleaned table if it needs one beside it."""
    writer = format_of(path, SCRIPT_FORMATS).write
    with atomic_file(path) as file:
        dataset = fit.problem.dataset  # in which a labelled response is its codes
        table = script_table(dataset, project.columns_used, project.source.path, path)
        file.write(writer(project, fit, table, path).encode())
    return table.path if table.cleaned else None
