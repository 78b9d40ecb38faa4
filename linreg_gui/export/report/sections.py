"""A report's sections, with a record for each. One that has no blocks is dropped."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

import msgspec

from linreg_gui.advice.finding import Check, Finding, Verdict
from linreg_gui.advice.judged import set_aside
from linreg_gui.advice.review import reviewed
from linreg_gui.errors import LinregError
from linreg_gui.export.report.answers import calibration_tables, prediction_blocks
from linreg_gui.export.report.blocks import HALF, Block
from linreg_gui.export.report.by_group import group_blocks
from linreg_gui.export.report.methods import data_used, methods, variables
from linreg_gui.export.report.subject import Subject
from linreg_gui.export.report.summary import summary_blocks
from linreg_gui.present.checks.figures import report_figures
from linreg_gui.present.checks.pages import sensitivity_page
from linreg_gui.present.checks.tables import shown_verdict, verdict_word
from linreg_gui.present.compare.tables import comparison_tables
from linreg_gui.present.effects.choices import (
    COEFFICIENTS,
    EFFECT,
    INTERACTION,
    effect_choices,
    means_tables,
)
from linreg_gui.present.effects.pages import page_of, title_of
from linreg_gui.present.estimators.table import PRESENTATIONS, method_figures
from linreg_gui.present.figure import Figure
from linreg_gui.present.fit.tables import fit_tables
from linreg_gui.present.fit.within import absorbed_note
from linreg_gui.present.publish.descriptives import descriptive_grid
from linreg_gui.present.publish.model_table import model_grid
from linreg_gui.present.publish.names import Names
from linreg_gui.present.publish.results import is_checked_by_proxy
from linreg_gui.present.standard_errors import errors_used
from linreg_gui.present.table import Table, words
from linreg_gui.project.choosing import fit_models, models_of, numbered_models
from linreg_gui.project.publishing import Length, ReportOptions, Stars, Statistic
from linreg_gui.stats.questions.question import Regions
from linreg_gui.words import listed

_MAX_EFFECTS = 8  # and as many interactions


class SectionKind(NamedTuple):
    title: str  # as a project saves it
    tip: str
    shortest: Length  # that has it, unless the user ticks otherwise
    build: Callable[[Subject], Sequence[Block]]


def _prediction(subject: Subject) -> Sequence[Block]:
    return prediction_blocks(subject.fit, subject.project.computed, subject.asked)


def _forecast(subject: Subject) -> list[Block]:
    """Give the forecast's table, and its figure unless the summary has shown that."""
    is_shown = SECTIONS[0] in chosen_sections(subject.project.report)
    return [
        subject.picture(block) if isinstance(block, Figure) else block
        for block in subject.forecast
        if not (is_shown and isinstance(block, Figure))
    ]


def _calibration(subject: Subject) -> Sequence[Block]:
    found = subject.calibration
    return calibration_tables(found, with_replicates=subject.is_full) if found else []


def _questions(subject: Subject) -> list[Block]:
    """Answer each kept question, or say why this model cannot."""
    blocks: list[Block] = []
    for question in subject.project.questions:
        try:
            page = page_of(subject.fit, question, subject.project.computed)
        except LinregError as error:
            blocks.append(f"{title_of(question)}: not answered. {error}")
            continue
        blocks += [f"{title_of(question)}. {page.sentence}", page.table]
        if subject.is_full or isinstance(question, Regions):  # whose answer is the plot
            blocks.append(subject.picture(page.figure(), HALF[1]))
    return [*_key_to_labels(subject, blocks), *blocks]


def _key_to_labels(subject: Subject, blocks: list[Block]) -> list[str]:
    """Tie the columns that the answers name to the labels that the rest of the report uses."""
    said = " ".join(block for block in blocks if isinstance(block, str))
    names = Names([subject.fit], subject.project.table_style.labels, units=False)
    labels = {name: names.column(name) for name in subject.fit.spec.columns if name in said}
    pairs = [f"{name} is “{label}”" for name, label in labels.items() if label != name]
    return [f"Here {listed(pairs)}."] if pairs else []


def _estimates(subject: Subject) -> list[Block]:
    fit = subject.fit
    if subject.is_full:
        return [*fit_tables(fit), *subject.pairs(method_figures(fit))]
    chosen = subject.project.table_style
    style = msgspec.structs.replace(
        chosen,
        statistics=(*chosen.statistics, Statistic.SE, Statistic.CI, Statistic.P),
        beside=True,
        stars=Stars.NONE,
        title="",
    )
    grid = model_grid({"": fit}, style)
    errors = "" if fit.model.covariance is None else f"{errors_used(fit)}."
    lines = tuple(takewhile(lambda line: not line.ruled, grid.lines))  # the summary has the rest
    note = " ".join(filter(None, [errors, absorbed_note(fit), grid.note]))
    return [replace(grid, lines=lines, note=note), *PRESENTATIONS[fit.spec.method].tables(fit)]


def _comparison(subject: Subject) -> list[Block]:
    project = subject.project
    models = models_of(project) if subject.is_full else numbered_models(project)
    if len(models) < 2:
        return []
    fits, failures, _ = fit_models(models, subject.fit_of, project.common_rows)
    grids = [model_grid(fits, project.table_style)] if fits else []
    if subject.is_full:
        return [*comparison_tables(project, subject.fit_of), *grids]
    return [*(f"{name} cannot be fitted. {why}" for name, why in failures.items()), *grids]


def _checks(subject: Subject) -> list[Block]:
    """Build the Checks section.

    The table without some rows is of least squares, so it would misstate another method.
    """
    fit, findings = subject.fit, reviewed(subject.fit)
    blocks: list[Block] = []
    if is_checked_by_proxy(fit):
        whose = "The checks and their plots are of the same model fitted by least squares."
        if len(set_aside(fit)):
            whose += " They leave out the rows that the MM fit sets aside."
        blocks.append(whose)
    fields = (
        words("Check", [finding.title for finding in findings]),
        words("Verdict", list(map(verdict_word, findings))),
        words("Finding", list(map(_finding_text, findings))),
    )
    figures = report_figures(fit)
    blocks += [Table("Verdicts", fields), *subject.pairs(figures[: None if subject.is_full else 2])]
    flagged = any(finding.check is Check.INFLUENCE and len(finding.rows) for finding in findings)
    if subject.is_full and flagged and fit.testable:
        blocks += sensitivity_page(fit, findings).tables
    return blocks


def _finding_text(finding: Finding) -> str:
    remedies = [remedy.label for remedy in finding.remedies if not remedy.declares]
    if remedies and shown_verdict(finding) in (Verdict.PROBLEM, Verdict.UNCLEAR):
        return f"{finding.text} Suggested: {remedies[0]}."
    return finding.text


def _effects(subject: Subject) -> list[Block]:
    """Build the Effects section.

    With a single predictor, the summary's plot has shown its effect already.
    """
    fit = subject.fit
    if len(fit.model.design.kinds) < 2:
        return [*means_tables(fit)]
    choices = effect_choices(fit, _MAX_EFFECTS)
    shown = [choice for choice in choices if choice.group in (EFFECT, INTERACTION)]
    scaled = [
        each for each in choices if (each.group, each.title) == (COEFFICIENTS, "Standardised")
    ]
    return [
        *dict.fromkeys(choice.cut for choice in shown if choice.cut),
        *subject.pairs(choice.build() for choice in shown + scaled),
        *means_tables(fit),
    ]


def _descriptives(subject: Subject) -> list[Block]:
    return [descriptive_grid(subject.fit, subject.project.table_style)]


def _methods(subject: Subject) -> Sequence[Block]:
    """Give the record of what was done, with sentences that follow one another in one paragraph."""
    blocks: list[Block] = []
    for block in methods(subject.project, subject.fit, calibrated=bool(subject.calibration)):
        if isinstance(block, str) and blocks and isinstance(blocks[-1], str):
            blocks[-1] += f" {block}"
        else:
            blocks.append(block)
    return blocks


def _data(subject: Subject) -> list[Block]:
    project = subject.project
    return [*variables(project), *data_used(project, subject.fit, bool(subject.calibration))]


_BRIEF, _STANDARD, _FULL = Length
SECTIONS = (
    SectionKind("Summary", "The finding, the results paragraph and a plot", _BRIEF, summary_blocks),
    SectionKind("Each fit", "The fit to each group or response, if any", _STANDARD, group_blocks),
    SectionKind("Prediction", "The cases in the Predict tab, if any", _STANDARD, _prediction),
    SectionKind("Forecast", "The forecast, if you have made one", _STANDARD, _forecast),
    SectionKind("Calibration", "Unknowns, limits and recovery, if any", _STANDARD, _calibration),
    SectionKind("Questions", "The answers to the questions that you kept", _STANDARD, _questions),
    SectionKind("Estimates", "The coefficients, with intervals and tests", _BRIEF, _estimates),
    SectionKind("Comparison", "The table of models, if you have kept any", _STANDARD, _comparison),
    SectionKind("Checks", "The verdicts and the residual plots", _STANDARD, _checks),
    SectionKind("Effects", "A plot of each effect, and adjusted means", _FULL, _effects),
    SectionKind("Descriptives", "Means, SDs and correlations", _FULL, _descriptives),
    SectionKind("Methods", "The source, edits, rows left out and remedies", _STANDARD, _methods),
    SectionKind("Data", "The variables, and a small table's values", _FULL, _data),
)


def chosen_sections(options: ReportOptions) -> list[SectionKind]:
    if options.sections is not None:
        return [kind for kind in SECTIONS if kind.title in options.sections]
    lengths = list(Length)
    return [
        kind for kind in SECTIONS if kind.shortest in lengths[: lengths.index(options.length) + 1]
    ]
