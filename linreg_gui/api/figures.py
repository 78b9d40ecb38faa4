"""Drawing a figure in a process of its own, since Qt would take over the caller's."""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from linreg_gui.errors import LinregError
from linreg_gui.project.files.project_file import save_project
from linreg_gui.project.project import Project

_COMMAND = "from linreg_gui.cli.main import main; raise SystemExit(main())"


def save_figure(project: Project, path: Path, preset: str | None) -> None:
    with TemporaryDirectory() as folder:
        saved = Path(folder, "model.linreg")
        save_project(project, {}, saved)
        words = ["fit", str(saved), f"--figure={path}"]
        if preset is not None:
            words.append(f"--figure-preset={preset}")
        command = [sys.executable, "-P", "-c", _COMMAND, *words]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        said = done.stderr.strip().rpartition("\n")[2]
        raise LinregError(
            re.sub("^linreg(: | fit: error: )", "", said) or "The figure could not be drawn."
        )
