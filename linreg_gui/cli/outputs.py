"""The files that `linreg fit` writes: --save, --report and --script."""

from argparse import Namespace

from linreg_gui.errors import LinregError
from linreg_gui.project.project import Project
from linreg_gui.stats.result import Fit


def write_outputs(project: Project, fit: Fit, arguments: Namespace) -> None:
    from linreg_gui.project.model_file import save_model

    if arguments.save.exists() and arguments.save.samefile(arguments.data):
        raise LinregError(f"--save would overwrite the table “{arguments.data.name}”.")
    save_model(fit, arguments.save)
