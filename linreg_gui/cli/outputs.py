"""The files that `linreg fit` writes: --save, --report, --script and --figure."""

import sys
from argparse import Namespace
from dataclasses import replace

import msgspec

from linreg_gui.data.write.guard import current_guard
from linreg_gui.errors import LinregError
from linreg_gui.project.figure_style import Preset
from linreg_gui.project.project import Project
from linreg_gui.stats.questions.predictors import find_focus, text_of
from linreg_gui.stats.result import Fit


def write_outputs(project: Project, fit: Fit, arguments: Namespace) -> None:
    asked = arguments.save, arguments.report, arguments.script, arguments.figure
    paths = [path for path in asked if path]
    for path in paths:  # before any of them is written
        current_guard().check(path)
    if len({path.resolve() for path in paths}) < len(paths):
        raise LinregError("Give --save, --report, --script and --figure a file each.")
    if arguments.report:
        project = _with_report_options(project, fit, arguments)
    if arguments.save:
        from linreg_gui.project.files.model_file import save_model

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


def _with_report_options(project: Project, fit: Fit, arguments: Namespace) -> Project:
    """Put the options that were given in place of those that the project has."""
    from linreg_gui.export.report.sections import SECTIONS

    names = "length", "title", "author", "notes", "about"
    given = {name: value for name in names if (value := getattr(arguments, name)) is not None}
    if arguments.about:
        given["about"] = text_of(find_focus(fit.model.design, arguments.about))
    if arguments.sections is not None:
        titles = {kind.title.lower(): kind.title for kind in SECTIONS}
        asked = [name.strip().lower() for name in arguments.sections.split(",")]
        if unknown := [name for name in asked if name not in titles]:
            raise LinregError(f"There is no section “{unknown[0]}”. They are {', '.join(titles)}.")
        given["sections"] = tuple(titles[name] for name in asked)
    elif arguments.length is not None:
        given["sections"] = None
    return replace(project, report=msgspec.structs.replace(project.report, **given))
