"""Saving a figure or a report in a process of its own, since Qt would take over the caller's."""

import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from linreg_gui.api.options import option_words
from linreg_gui.errors import LinregError
from linreg_gui.project.files.project_file import SUFFIX, save_project
from linreg_gui.project.project import Project

_COMMAND = "from linreg_gui.cli.main import main; raise SystemExit(main())"


def run_fit_command(project: Project, options: Mapping[str, object]) -> None:
    """Run `linreg fit` on a project, for the files that the options ask for."""
    with TemporaryDirectory() as folder:
        name = "DataFrame" if project.source.path is None else project.source.path.name
        saved = Path(folder, name + SUFFIX)  # a report's byline has this name
        save_project(project, {}, saved)
        command = [sys.executable, "-P", "-c", _COMMAND, "fit", str(saved), "--brief"]
        done = subprocess.run(
            command + option_words(options), capture_output=True, encoding="utf-8", errors="replace"
        )
    if done.returncode:
        said = done.stderr.strip().rpartition("\n")[2]
        raise LinregError(
            re.sub("^linreg(: | fit: error: )", "", said) or "The file could not be written."
        )
