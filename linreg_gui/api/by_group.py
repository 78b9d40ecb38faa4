"""`fit_each`, and the fits that it gives."""

from collections.abc import Iterator
from pathlib import Path
from typing import Unpack

import pandas as pd

from linreg_gui.api.display import Summary
from linreg_gui.api.models import FittedModel, tidy_frame
from linreg_gui.api.options import FitOptions, ReportChoices
from linreg_gui.api.sources import FilePath, read_project
from linreg_gui.cli.applying import with_groups
from linreg_gui.cli.json.by_group import line_json, tests_json
from linreg_gui.errors import LinregError
from linreg_gui.present.by_group.lines import fit_all
from linreg_gui.present.by_group.sentences import conclusion, remarks
from linreg_gui.present.by_group.tables import first_verdicts, fits_table, verdicts
from linreg_gui.project.by_group import is_split
from linreg_gui.project.project import Project
from linreg_gui.words import quoted

_CHECKED_IN_SUMMARY = 30


def fit_each(
    data: pd.DataFrame | FilePath,
    formula: str | None = None,
    by: str | None = None,
    **options: Unpack[FitOptions],
) -> "FittedModels":
    """Fit one model to each level of `by`, or to each response of "cbind(a, b) ~ x", or both."""
    project, frame, path = read_project(data, formula, options, several=True)
    project = with_groups(project, by)
    if not is_split(project):
        raise LinregError('Give by="COLUMN", or several responses as in "cbind(a, b) ~ x".')
    return FittedModels(project, frame, path)


class FittedModels:
    """A fit for each group or response. `fits[name]` opens one as a `FittedModel`."""

    def __init__(self, project: Project, frame: pd.DataFrame | None, path: Path | None) -> None:
        self._project, self._frame, self._path = project, frame, path
        self._each = fit_all(project)

    @property
    def names(self) -> list[str]:
        return [line.name for line in self._each.lines]

    @property
    def notices(self) -> list[str]:
        return self._project.source.notices + remarks(self._each)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self._each.lines)

    def __getitem__(self, name: object) -> FittedModel:
        for line in self._each.lines:
            if line.name == str(name):
                return FittedModel(line.opened_in(self._project), self._frame, self._path)
        raise KeyError(f"There is no fit named {name}. The names are {quoted(self.names)}.")

    def tidy(self) -> pd.DataFrame:
        """Give a row for each coefficient of each fit."""
        frames = {
            (line.response, line.found.group or ""): tidy_frame(own)
            for line, own in zip(self._each.lines, self._each.coefficients, strict=True)
            if own is not None
        }
        keys = ["response", "group"]
        return pd.concat(frames, names=keys).reset_index(keys).reset_index(drop=True)

    def glance(self) -> pd.DataFrame:
        """Give a row for each fit: its size, R² and residual SD, or why it failed."""
        return pd.DataFrame(map(line_json, self._each.lines))

    def checks(self) -> pd.DataFrame:
        """Give a row for each fit, with its verdicts in brief."""
        summed = list(map(verdicts, self._each.lines))
        return self.glance()[["response", "group"]].assign(verdicts=summed)

    def tests(self) -> pd.DataFrame:
        """Give the tests of equal slopes and of equal lines, for each response."""
        return pd.DataFrame(
            [
                {"response": response, "test": name} | test
                for response, found in self._each.tests.items()
                for name, test in tests_json(found).items()
                if isinstance(test, dict)
            ],
            columns=["response", "test", "f", "df", "df_residual", "p"],
        )

    def save_report(self, path: FilePath, **options: Unpack[ReportChoices]) -> None:
        """Write the report, which has a section on all the fits."""
        FittedModel(self._project, self._frame, self._path).save_report(path, **options)

    def __repr__(self) -> str:
        return self._summary().text()

    def _repr_html_(self) -> str:
        return self._summary().html()

    def _summary(self) -> Summary:
        table = fits_table(self._each, first_verdicts(self._each, _CHECKED_IN_SUMMARY))
        return Summary(table.title, [conclusion(self._each)], table, self.notices)
