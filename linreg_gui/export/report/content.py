"""What a report holds, whether it becomes a page, a PDF or a workbook."""

import datetime
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from linreg_gui import __version__, progress
from linreg_gui.advice.case import set_aside
from linreg_gui.advice.finding import Check, Finding
from linreg_gui.advice.review import reviewed
from linreg_gui.errors import LinregError
from linreg_gui.export.report import summary
from linreg_gui.export.report.answers import (
    Asked,
    calibration_of,
    calibration_tables,
    forecast_blocks,
    prediction_blocks,
)
from linreg_gui.export.report.methods import Points, data_used, methods, variables
from linreg_gui.model.formula.expression import label
from linreg_gui.present.checks.figures import report_figures
from linreg_gui.present.checks.pages import sensitivity_page
from linreg_gui.present.compare.tables import comparison_tables
from linreg_gui.present.effects.choices import (
    COEFFICIENTS,
    EFFECT,
    INTERACTION,
    effect_choices,
    means_tables,
)
from linreg_gui.present.effects.pages import page_of, title_of
from linreg_gui.present.estimators.table import method_figures
from linreg_gui.present.figure import Figure, Size
from linreg_gui.present.fit.equation import Extent, equation
from linreg_gui.present.fit.figures import fit_figure
from linreg_gui.present.fit.interpretations import reading_fields
from linreg_gui.present.fit.series import is_series, series_figure
from linreg_gui.present.fit.tables import fit_tables
from linreg_gui.present.format import shortened
from linreg_gui.present.predict.calibration import Assessment, calibration_figure
from linreg_gui.present.predict.detection_limits import limits_summary
from linreg_gui.present.summary import Headline
from linreg_gui.present.table import Table
from linreg_gui.project.choosing import FitOf
from linreg_gui.project.project import Project
from linreg_gui.project.project_file import SUFFIX
from linreg_gui.stats.result import Fit

Draw = Callable[[Figure, Size], bytes]  # to a PNG, with more pixels than the size

WIDE, HALF = (680, 340), (332, 260)
_MAX_EFFECTS = 8  # and as many interactions


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    size: Size
    png: bytes


@dataclass(frozen=True)
class Pictures:
    """Pictures that stand side by side."""

    pictures: tuple[Picture, ...]


@dataclass(frozen=True)
class Equation:
    text: str


@dataclass(frozen=True)
class Headlines:
    lines: tuple[Headline, ...]


@dataclass(frozen=True)
class Verdicts:
    findings: tuple[Finding, ...]


Block = str | Points | Equation | Headlines | Verdicts | Table | Pictures  # a text is a paragraph


@dataclass(frozen=True)
class Section:
    title: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Report:
    title: str
    byline: str
    sections: tuple[Section, ...]


def build_report(
    project: Project, fit: Fit, asked: Asked, fit_of: FitOf, draw: Draw, name: str
) -> Report:
    """Assemble the report's sections.

    Each figure is drawn as soon as it is made, since a large one holds every row.
    """
    findings, calibration = reviewed(fit), calibration_of(fit, asked)
    parts: dict[str, Callable[[], Sequence[Block]]] = {
        "Summary": lambda: _summary(fit, findings, calibration, draw),
        "Prediction": lambda: prediction_blocks(fit, project.computed, asked),
        "Forecast": lambda: _forecast(project, fit, asked, draw),
        "Calibration": lambda: calibration_tables(calibration) if calibration else [],
        "Questions": lambda: _questions(project, fit, draw),
        "Estimates": lambda: _estimates(fit, draw),
        "Checks": lambda: _checks(fit, findings, draw),
        "Effects": lambda: _effects(fit, draw),
        "Comparison": lambda: comparison_tables(project, fit_of),
        "Methods": lambda: methods(project, fit, calibrated=bool(calibration)),
        "Data": lambda: [*variables(project), *data_used(project, fit, bool(calibration))],
    }
    sections = []
    for done, (title, blocks) in enumerate(parts.items()):
        progress.report("Writing the report", done / len(parts))
        with progress.quietly():
            sections.append(Section(title, tuple(blocks())))
    today = datetime.date.today()
    name = name.removesuffix(SUFFIX) or project.source.name
    return Report(
        f"Regression of {shortened(label(fit.spec.formula.response), 80)}",
        f"{name} · {today.day} {today:%B %Y} · Linreg {__version__}",
        tuple(section for section in sections if section.blocks),
    )


def _summary(
    fit: Fit, findings: tuple[Finding, ...], calibration: Assessment | None, draw: Draw
) -> list[Block]:
    note = "These are associations. They are causes only if the way the data were gathered says so."
    if calibration is None:
        main = summary.drivers(fit)
        figure = series_figure(fit) if is_series(fit) else fit_figure(fit)
    else:  # its standards were prepared, and not merely observed
        main, note = limits_summary(calibration.curve.predictor, calibration.limits), ""
        figure = calibration_figure(calibration.curve, fit, calibration.unknowns)
    prose = summary.overview(fit), main, summary.trust(findings)
    return [
        *filter(None, prose),
        Headlines(summary.key_figures(fit)),
        Equation(equation(fit.model, Extent.of_rows(fit.problem), 60).text),
        Pictures((_picture(figure, WIDE, draw),)),
        Table("What the coefficients say", reading_fields(fit), note),
    ]


def _questions(project: Project, fit: Fit, draw: Draw) -> list[Block]:
    """Answer each kept question, or say why this model cannot."""
    blocks: list[Block] = []
    for question in project.questions:
        try:
            page = page_of(fit, question, project.computed)
        except LinregError as error:
            blocks.append(f"{title_of(question)}: not answered. {error}")
            continue
        figure = page.figure()
        height = max(160, 90 + 22 * len(figure.y.categories)) if figure.y.categories else HALF[1]
        picture = _picture(figure, (WIDE[0], height), draw)
        blocks += [f"{title_of(question)}. {page.sentence}", page.table, Pictures((picture,))]
    return blocks


def _forecast(project: Project, fit: Fit, asked: Asked, draw: Draw) -> list[Block]:
    return [
        Pictures((_picture(block, WIDE, draw),)) if isinstance(block, Figure) else block
        for block in forecast_blocks(fit, project.computed, asked)
    ]


def _estimates(fit: Fit, draw: Draw) -> list[Block]:
    figures = method_figures(fit)
    return [*fit_tables(fit), *_in_pairs(figures, len(figures), draw)]


def _checks(fit: Fit, findings: tuple[Finding, ...], draw: Draw) -> list[Block]:
    """Build the Checks section.

    The table without some rows is of least squares, so it would misstate another method.
    """
    flagged = any(finding.check is Check.INFLUENCE and len(finding.rows) for finding in findings)
    without_them = sensitivity_page(fit, findings).tables if flagged and fit.testable else []
    figures = report_figures(fit)
    whose = "The checks and their plots are of the same model fitted by least squares."
    if len(set_aside(fit)):
        whose += " They leave out the rows that the MM fit sets aside."
    return [
        *([] if fit.is_least_squares else [whose]),
        Verdicts(findings),
        *_in_pairs(figures, len(figures), draw),
        *without_them,
    ]


def _effects(fit: Fit, draw: Draw) -> list[Block]:
    """Build the Effects section.

    With a single predictor, the summary's plot has shown its effect already.
    """
    if len(fit.model.design.kinds) < 2:
        return [*means_tables(fit)]
    choices = effect_choices(fit, _MAX_EFFECTS)
    shown = [choice for choice in choices if choice.group in (EFFECT, INTERACTION)]
    blocks: list[Block] = [*dict.fromkeys(choice.cut for choice in shown if choice.cut)]
    blocks += _in_pairs((choice.build() for choice in shown), len(shown), draw)
    scaled = (
        choice
        for choice in choices
        if (choice.group, choice.title) == (COEFFICIENTS, "Standardised")
    )
    for figure in (choice.build() for choice in scaled):
        size = WIDE[0], max(160, 90 + 22 * len(figure.y.categories))
        blocks.append(Pictures((_picture(figure, size, draw),)))
    return [*blocks, *means_tables(fit)]


def _picture(figure: Figure, size: Size, draw: Draw) -> Picture:
    return Picture(figure.title, figure.caption, size, draw(figure, size))


def _in_pairs(figures: Iterable[Figure], count: int, draw: Draw) -> list[Pictures]:
    """Draw figures two to a line, an odd one at full width. No caption is given twice."""
    pictures: list[Picture] = []
    for figure in figures:
        is_odd = count % 2 and len(pictures) == count - 1
        picture = _picture(figure, (WIDE[0], HALF[1]) if is_odd else HALF, draw)
        repeated = any(earlier.caption == picture.caption for earlier in pictures)
        pictures.append(replace(picture, caption="") if repeated else picture)
    return [Pictures(tuple(pictures[start : start + 2])) for start in range(0, count, 2)]
