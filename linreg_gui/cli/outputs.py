"""The files that `linreg fit` writes: --save, --report and --script."""

import sys
from argparse import Namespace

from linreg_gui.errors import LinregError
from linreg_gui.project.project import Project
from linreg_gui.stats.result import Fit


def write_outputs(project: Project, fit: Fit, arguments: Namespace) -> None:
    for path in filter(None, (arguments.save, arguments.script)):
        if path.exists() and path.samefile(arguments.data):
            raise LinregError(f"Saving “{path.name}” would overwrite the table. Give another name.")
    if arguments.save:
        from linreg_gui.project.model_file import save_model

        save_model(fit, arguments.save)
    if arguments.script:
        from linreg_gui.present.scripts import save_script

        if table := save_script(project, fit, arguments.script):
            print(f"The script reads the cleaned table, saved as {table}.", file=sys.stderr)
