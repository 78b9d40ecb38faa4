"""The fits of every group and response, as the lines of one list."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import label
from linreg_gui.project.by_group import groups_of, name_of, opening
from linreg_gui.project.project import Project
from linreg_gui.stats.by_group.equality import Equality, equality
from linreg_gui.stats.by_group.fits import GroupFit, Groups
from linreg_gui.stats.inference.coefficients import Coefficients, coefficients
from linreg_gui.stats.result import Fit


class Line(NamedTuple):
    name: str
    groups: Groups
    found: GroupFit

    @property
    def response(self) -> str:
        return label(self.groups.spec.formula.response)

    @property
    def title(self) -> str:
        """The name, with that of the column, since a level such as 7 says little alone."""
        return f"{self.groups.by}: {self.name}" if self.name == self.found.group else self.name

    def opened_in(self, project: Project) -> Project:
        """Return the project with this fit as its present model."""
        return opening(project, self.groups.spec.formula.response, int(self.found.rows[0]))

    def fit(self) -> Fit:
        return self.groups.fit_of(self.found)


@dataclass(frozen=True, eq=False)
class EachFit:
    """All that is known of the fits without their rows. Each part is worked out on first use."""

    every: list[Groups]  # for each response

    @staticmethod
    def of(project: Project) -> "EachFit":
        return EachFit(groups_of(project))

    @property
    def by(self) -> str | None:
        return self.every[0].by

    @property
    def has_several_responses(self) -> bool:
        return len(self.every) > 1

    @cached_property
    def lines(self) -> list[Line]:
        return [
            Line(name_of(groups, found, self.has_several_responses), groups, found)
            for groups in self.every
            for found in groups.fits
        ]

    @cached_property
    def coefficients(self) -> list[Coefficients | None]:
        """Those of each line, or None where it has no fit."""
        models = (line.found.model for line in self.lines)
        return [None if model is None else coefficients(model) for model in models]

    @cached_property
    def tests(self) -> dict[str, Equality]:
        """The tests of equal slopes and lines, by response. Without groups there are none."""
        grouped = [] if self.by is None else self.every
        return {label(groups.spec.formula.response): equality(groups) for groups in grouped}


def fit_all(project: Project) -> EachFit:
    """Fit them all. It is an error only if not one can be fitted."""
    each = EachFit.of(project)
    if not any(line.found.model for line in each.lines):
        first = each.lines[0]
        raise LinregError(f"None of the fits can be made. For {first.name}: {first.found.failure}")
    return each
