"""What a report is about: all that its sections are built from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from linreg_gui.export.report.answers import Asked, calibration_of, forecast_blocks
from linreg_gui.export.report.blocks import HALF, WIDE, Picture, Pictures
from linreg_gui.model.formula.expression import Expr
from linreg_gui.present.calibration.assessment import Assessment
from linreg_gui.present.figure import Figure, Size
from linreg_gui.present.publish.focus import named_focus, strongest_focus
from linreg_gui.present.table import Table
from linreg_gui.project.by_group import is_pooled, open_rows
from linreg_gui.project.choosing import FitOf
from linreg_gui.project.project import Project
from linreg_gui.project.publishing import Length
from linreg_gui.stats.result import Fit

Draw = Callable[[Figure, Size], tuple[bytes, Size]]  # to a PNG, which may have grown taller


@dataclass(frozen=True, eq=False)
class Subject:
    project: Project
    fit: Fit
    asked: Asked
    fit_of: FitOf
    draw: Draw

    @property
    def is_full(self) -> bool:
        return self.project.report.length is Length.FULL

    @cached_property
    def calibration(self) -> Assessment | None:
        """The calibration, if any. A curve through several analytes would read none of them."""
        if is_pooled(self.project):
            return None
        return calibration_of(self.fit, self.asked, open_rows(self.project))

    @cached_property
    def forecast(self) -> list[str | Figure | Table]:
        return forecast_blocks(self.fit, self.project.computed, self.asked)

    @cached_property
    def focus(self) -> Expr | None:
        """The predictor that the report is about."""
        return self.named or strongest_focus(self.fit)

    @cached_property
    def named(self) -> Expr | None:
        return named_focus(self.fit, self.project.report.about)

    def picture(self, figure: Figure, height: int = WIDE[1]) -> Pictures:
        """Draw a figure at the page's width. Do so at once, since a large one holds every row."""
        return Pictures((self._drawn(figure, (WIDE[0], height)),))

    def pairs(self, figures: Iterable[Figure]) -> list[Pictures]:
        """Draw figures two to a line. One that has many names, or is left over, has its own."""
        lines: list[Pictures] = []
        waiting: Figure | None = None
        captions: set[str] = set()
        for figure in figures:
            if figure.caption in captions:
                figure = replace(figure, caption="")
            captions.add(figure.caption)
            if sum(map(len, figure.x.categories)) > 36 or figure.y.categories:
                lines.append(self.picture(figure, HALF[1]))
            elif waiting is None:
                waiting = figure
            else:
                lines.append(Pictures((self._drawn(waiting, HALF), self._drawn(figure, HALF))))
                waiting = None
        return lines if waiting is None else [*lines, self.picture(waiting, HALF[1])]

    def _drawn(self, figure: Figure, size: Size) -> Picture:
        png, size = self.draw(figure, size)
        return Picture(figure.title, figure.caption, size, png)
