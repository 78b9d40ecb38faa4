"""The files that `linreg fit` writes: --save, --report, --script and --figure."""

import sys
from argparse import Namespace
from dataclasses import replace

from linreg_gui.data.write.guard import current_guard
from linreg_gui.errors import LinregError
from linreg_gui.project.figure_style import Preset
from linreg_gui.project.project import Project
from linreg_gui.stats.result import Fit


def write_outputs(project: Project, fit: Fit, arguments: Namespace) -> None:
    asked = arguments.save, arguments.report, arguments.script, arguments.figure
    paths = [path for path in asked if path]
    for path in paths:  # before any of them is written
        current_guard().check(path)
    if len({path.resolve() for path in paths}) < len(paths):
        raise LinregError("Give --save, --report, --script and --figure a file each.")
    if arguments.save:
        from linreg_gui.project.model_file import save_model

        save_model(fit, arguments.save, project.computed)
    if arguments.script:
        from linreg_gui.export.scripts.save import save_script

        if table := save_script(project, fit, arguments.script):
            print(f"The script reads the cleaned table, saved as {table}.", file=sys.stderr)
    if arguments.figure_preset:
        style = project.figure_style.with_preset(Preset(arguments.figure_preset))
        project = replace(project, figure_style=style)
    if arguments.figure:
        from linreg_gui.ui.offscreen import write_figure

        write_figure(project, fit, arguments.figure)
    if arguments.report:
        from linreg_gui.ui.offscreen import write_report

        write_report(project, fit, arguments.report, arguments.data.name)
