"""Saving a script that repeats an analysis."""

from pathlib import Path

from linreg_gui.data.write.atomic import atomic_file
from linreg_gui.errors import LinregError
from linreg_gui.export.scripts.plan import columns_used
from linreg_gui.export.scripts.python import python_script
from linreg_gui.export.scripts.r import r_script
from linreg_gui.export.scripts.table import script_table
from linreg_gui.project.project import Project
from linreg_gui.stats.result import Fit

_WRITERS = {".r": r_script, ".py": python_script}


def save_script(project: Project, fit: Fit, path: Path) -> Path | None:
    """Returns the cleaned table beside it, if the script cannot read the user's own file."""
    writer = _WRITERS.get(path.suffix.lower())
    if writer is None:
        raise LinregError(f"Could not save “{path.name}”: end the name with .R or .py.")
    with atomic_file(path) as file:
        table = script_table(project.dataset, columns_used(project, fit), project.source.path, path)
        file.write(writer(project, fit, table, path).encode())
    return table.path if table.cleaned else None
