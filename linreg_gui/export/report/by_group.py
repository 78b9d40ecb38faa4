"""The report's section on the same model for each group, or for several responses."""

from linreg_gui.errors import LinregError
from linreg_gui.export.report.answers import is_calibrated
from linreg_gui.export.report.blocks import Block
from linreg_gui.export.report.subject import Subject
from linreg_gui.model.formula.expression import label
from linreg_gui.present.by_group import calibration, tables
from linreg_gui.present.by_group.figures import small_figures
from linreg_gui.present.by_group.lines import EachFit
from linreg_gui.present.by_group.sentences import conclusion, remarks
from linreg_gui.present.calibration.analytes import Readings, analyte_of
from linreg_gui.present.table import Table
from linreg_gui.project.by_group import is_split, open_group, responses_of

_MAX_PLOTS, _MAX_PLOTS_IN_FULL = 4, 24


def group_blocks(subject: Subject) -> list[Block]:
    if not is_split(subject.project):
        return []
    each = EachFit.of(subject.project)
    try:
        fitted = [line for line in each.lines if line.found.model is not None]
    except LinregError as error:
        return [f"The groups were not fitted. {error}"]
    plotted = fitted[: _MAX_PLOTS_IN_FULL if subject.is_full else _MAX_PLOTS]
    said = [conclusion(each), *remarks(each), _elsewhere(subject)]
    if len(plotted) < len(fitted):
        said.append(f"The first {len(plotted)} fits are plotted.")
    return [
        " ".join(said),
        tables.fits_table(each, tables.first_verdicts(each)),
        *filter(None, [tables.tests_table(each)]),
        *calibration_tables(subject, each),
        *subject.pairs(small_figures(plotted)),
        tables.coefficients_table(each),
    ]


def _elsewhere(subject: Subject) -> str:
    """Say which one fit the rest of the report is about."""
    project, parts = subject.project, []
    if responses_of(project):
        parts.append(label(subject.fit.spec.formula.response))
    if (by := project.split.by) is not None:
        group = open_group(project)
        parts.append("all the groups together" if group is None else f"{by} {group}")
    return f"The other sections are of the fit to {' in '.join(parts)}."


def calibration_tables(subject: Subject, each: EachFit) -> list[Table]:
    """Give each analyte's limits and unknowns, if the user has treated any as a calibration."""
    project, asked = subject.project, subject.asked
    if not is_calibrated(asked) and not asked.shelved:
        return []
    assessed = calibration.assess_each(each)
    if all(isinstance(found, str) for found in assessed):
        return []
    typed = (*asked.shelved, Readings(analyte_of(project), asked.readings, asked.weights))
    return [
        calibration.limits_table(each, assessed),
        *calibration.unknowns_tables(project, each, assessed, typed),
    ]
