"""A report's summary: the finding, a results paragraph and the plot that shows them."""

import numpy as np

from linreg_gui.advice.review import reviewed
from linreg_gui.export.report.answers import Asked
from linreg_gui.export.report.blocks import Block, Equation, Lead
from linreg_gui.export.report.by_group import calibration_tables
from linreg_gui.export.report.subject import Subject
from linreg_gui.model.formula.expression import columns_in
from linreg_gui.model.methods import Method
from linreg_gui.present import format as show
from linreg_gui.present.by_group.lines import EachFit
from linreg_gui.present.calibration.assessment import Assessment, calibration_figure
from linreg_gui.present.calibration.detection_limits import limits_summary
from linreg_gui.present.calibration.unknowns import unknowns_table
from linreg_gui.present.effects.figures import effect_figure, interaction_figure
from linreg_gui.present.estimators.table import remarks
from linreg_gui.present.figure import Figure
from linreg_gui.present.fit.equation import Extent, equation
from linreg_gui.present.fit.figures import fit_figure
from linreg_gui.present.fit.interpretations import interpretation_fields
from linreg_gui.present.fit.series import is_series, series_figure
from linreg_gui.present.forecast.forecast import backtest_text
from linreg_gui.present.publish import results
from linreg_gui.present.publish.drivers import drivers, median_miss
from linreg_gui.present.publish.finding import Finding, finding, unasked_finding
from linreg_gui.present.publish.names import Names
from linreg_gui.present.summary import Headline, headlines
from linreg_gui.present.table import Table, words
from linreg_gui.project.by_group import is_pooled
from linreg_gui.project.project import Project
from linreg_gui.project.publishing import Length, TableStyle
from linreg_gui.stats.inference.lines import line_count
from linreg_gui.stats.questions.predictors import foci, is_category, partners
from linreg_gui.stats.result import Fit
from linreg_gui.words import listed

_MAX_SHORT_EQUATION = 4  # coefficients
_LONGEST_EQUATION = 900  # characters
_CAUSES = "These are associations. They are causes only if the way the data were gathered says so."


def summary_blocks(subject: Subject) -> list[Block]:
    fit, length = subject.fit, subject.project.report.length
    lead, paragraph = _summary_text(subject)
    blocks: list[Block] = [Lead(lead), paragraph]
    if subject.is_full and (more := f"{drivers(fit)} {median_miss(fit)}".strip()):
        blocks.append(more)
    is_short = line_count(fit.model.design) <= _MAX_SHORT_EQUATION and length is not Length.BRIEF
    if subject.is_full or (is_short and not subject.calibration):
        whole, start = (equation(fit.model, Extent.of_rows(fit.problem), n).text for n in (60, 6))
        blocks.append(Equation(whole if len(whole) <= _LONGEST_EQUATION else start))
    blocks.append(subject.picture(_main_figure(subject)))
    if length is Length.BRIEF and subject.project.report.sections is None:
        blocks += _calibration_results(subject)
    if subject.is_full:
        lines = key_figures(fit)
        values = [f"{line.value} {line.gloss}".strip() for line in lines]
        fields = words("Measure", [line.name for line in lines]), words("Value", values)
        note = "" if subject.calibration else _CAUSES  # standards are prepared, and not observed
        blocks.append(Table("In brief", fields))
        blocks.append(Table("What the coefficients say", interpretation_fields(fit), note))
    return blocks


def _calibration_results(subject: Subject) -> list[Table]:
    """Give a brief what a calibration was made for: its unknowns, or each analyte's limits."""
    if is_pooled(subject.project):
        return calibration_tables(subject, EachFit.of(subject.project))[:1]
    found = subject.calibration
    return (
        [unknowns_table(found.curve, found.unknowns, found.used)]
        if found and found.unknowns
        else []
    )


def results_paragraph(project: Project, fit: Fit, asked: Asked | None = None) -> str:
    subject = Subject(project, fit, asked or Asked(), Project.fit, lambda _, size: (b"", size))
    return _summary_text(subject)[1]


def _summary_text(subject: Subject) -> tuple[str, str]:
    """Write the finding in plain words, and the results paragraph."""
    fit, style, findings = subject.fit, subject.project.table_style, reviewed(subject.fit)
    found = _finding(subject)
    paragraph = (
        results.model_sentences(fit, style),
        found.formal,
        results.estimator_sentences(fit),
        results.fit_sentences(fit, style),
        results.remedy_sentence(subject.project.remedies),
        results.checked(fit, findings),
    )
    lead = f"{found.plain} {results.warning(findings)}".strip()
    return lead, " ".join(filter(None, paragraph))


def _finding(subject: Subject) -> Finding:
    """Find what the report is about: a calibration, a forecast, agreement, or one predictor."""
    fit, style = subject.fit, subject.project.table_style
    response = Names([fit], style.labels).variable(fit.spec.formula.response)
    if subject.calibration is not None:
        return _calibration_finding(fit, subject.calibration)
    if subject.focus is None:
        plain = f"The model has no predictor: it gives one value of {response} to every row."
        return Finding(plain, "")
    write = finding if subject.named is not None else unasked_finding
    found = write(fit, subject.focus, style)
    if fit.spec.method is Method.DEMING:
        return found._replace(plain=" ".join(remarks(fit)))
    tables = [block for block in subject.forecast if isinstance(block, Table)]
    if not tables or not (ahead := _forecast_sentence(fit, tables[0], style)):
        return found
    formal = f"{ahead} {backtest_text(fit)[0].replace('Back-test: fitted', 'Fitted')}"
    if subject.named is not None:
        return Finding(f"{found.plain} {ahead}", f"{found.formal} {formal}")
    return Finding(ahead, formal)


def _calibration_finding(fit: Fit, found: Assessment) -> Finding:
    limits = limits_summary(found.curve.predictor, found.limits)
    curve = f"The calibration curve was {equation(fit.model, Extent.of_rows(fit.problem)).text}."
    lack_of_fit = found.quality[-1]
    if not lack_of_fit.value.startswith("p "):
        return Finding(limits, f"{curve} {limits}")
    tested = f"By the test for lack of fit, {lack_of_fit.meaning}, {lack_of_fit.value}."
    return Finding(limits, f"{curve} {limits} {tested}")


def _forecast_sentence(fit: Fit, table: Table, style: TableStyle) -> str:
    """Give the first and the last line of a forecast's table in words."""
    keys = [field for field in table.fields[:2] if field.style is None]
    forecast, *rest = table.fields[len(keys) :]
    ends = next((rest[at : at + 2] for at, field in enumerate(rest) if field.pair), [])
    known = np.flatnonzero(np.isfinite(np.asarray(forecast.values, float))).tolist()
    said = []
    for row in dict.fromkeys(known[:1] + known[-1:]):
        text = f"{forecast.text(row)} for {', '.join(key.text(row) for key in keys)}"
        if ends:
            level = show.level(fit.spec.level)
            text += f" ({level} prediction interval {ends[0].text(row)} to {ends[1].text(row)})"
        said.append(text)
    response = fit.spec.formula.response
    name = Names([fit], style.labels).column(columns_in(response)[0])
    return f"The forecast of {name} is {listed(said)}." if said else ""


def _main_figure(subject: Subject) -> Figure:
    fit, focus, design = subject.fit, subject.focus, subject.fit.model.design
    if (found := subject.calibration) is not None:
        return calibration_figure(found.curve, fit, found.unknowns)
    if forecasts := [block for block in subject.forecast if isinstance(block, Figure)]:
        return forecasts[0]
    if is_series(fit) and subject.named is None:
        return series_figure(fit)
    if focus is None or len(foci(design)) == 1:
        return fit_figure(fit)
    for partner in partners(design, focus)[:1]:
        pair = sorted([focus, partner], key=lambda each: is_category(design, each))
        return interaction_figure(fit, pair[0], pair[1])
    return effect_figure(fit, focus)


def key_figures(fit: Fit) -> tuple[Headline, ...]:
    """Pick the summary's headline measures. Only the residual SD keeps its gloss."""
    lines = headlines(fit)
    return tuple(line if line.name == "Residual SD" else line._replace(gloss="") for line in lines)
