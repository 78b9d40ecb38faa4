"""Where a model comes from: a DataFrame, a file or a project, and the options given."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from linreg_gui.api.frames import read_frame
from linreg_gui.api.options import FitOptions, parse_options
from linreg_gui.cli.applying import with_model
from linreg_gui.cli.options import reading_options
from linreg_gui.data.read.options import AUTOMATIC, Reading, ReadOptions
from linreg_gui.data.read.reader import read_table
from linreg_gui.errors import LinregError
from linreg_gui.project.files.opening import open_project
from linreg_gui.project.project import Project

FilePath = str | os.PathLike[str]


def read_project(
    data: pd.DataFrame | FilePath, formula: str | None, options: FitOptions, several: bool = False
) -> tuple[Project, pd.DataFrame | None, Path | None]:
    """Read the data and the model, and return them with the frame or the path that they had."""
    arguments = parse_options(options, FitOptions.__optional_keys__, formula)
    project, frame, path = open_data(data, arguments)
    project = with_model(project, arguments, several)
    if project.spec is None:
        raise LinregError('Give the model as a formula, as in fit(data, "y ~ x + z").')
    return project, frame, path


def open_data(
    data: pd.DataFrame | FilePath, arguments: Namespace
) -> tuple[Project, pd.DataFrame | None, Path | None]:
    if isinstance(data, pd.DataFrame):
        frame = data.copy()
        reading = reader_of(frame, arguments)(AUTOMATIC)
        return Project.of(reading, "DataFrame", None, AUTOMATIC), frame, None
    path = absolute(data)
    return open_project(path, reading_options(arguments))[0], None, path


def absolute(path: FilePath) -> Path:
    return Path(path).expanduser().absolute()


def reader_of(
    data: pd.DataFrame | FilePath, arguments: Namespace
) -> Callable[[ReadOptions], Reading]:
    if not isinstance(data, pd.DataFrame):
        return partial(read_table, absolute(data))
    if reading_options(arguments) != AUTOMATIC:
        raise LinregError("Options for reading a file do not apply to a DataFrame.")
    return partial(read_frame, data)
