"""The files that `linreg fit` writes: --save, --report and --script."""

import sys
from argparse import Namespace

from linreg_gui.data.write.guard import current_guard
from linreg_gui.errors import LinregError
from linreg_gui.project.project import Project
from linreg_gui.stats.result import Fit


def write_outputs(project: Project, fit: Fit, arguments: Namespace) -> None:
    paths = [path for path in (arguments.save, arguments.report, arguments.script) if path]
    for path in paths:  # before any of them is written
        current_guard().check(path)
    if len({path.resolve() for path in paths}) < len(paths):
        raise LinregError("Give --save, --report and --script a file each.")
    if arguments.save:
        from linreg_gui.project.model_file import save_model

        save_model(fit, arguments.save, project.computed)
    if arguments.script:
        from linreg_gui.export.scripts.save import save_script

        if table := save_script(project, fit, arguments.script):
            print(f"The script reads the cleaned table, saved as {table}.", file=sys.stderr)
    if arguments.report:
        from linreg_gui.ui.offscreen import write_report

        write_report(project, fit, arguments.report, arguments.data.name)
