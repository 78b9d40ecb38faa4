"""Each analyte's own calibration: its limits, and the unknowns read off its curve."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linreg_gui import progress
from linreg_gui.errors import LinregError
from linreg_gui.present import format as show
from linreg_gui.present.by_group.lines import EachFit, Line
from linreg_gui.present.by_group.tables import name_fields
from linreg_gui.present.calibration.analytes import Readings, analyte_of
from linreg_gui.present.calibration.assessment import Assessment, assess
from linreg_gui.present.calibration.detection_limits import limit_text, limits_caution, noise_source
from linreg_gui.present.calibration.samples import typed_unknowns
from linreg_gui.present.calibration.unknowns import table_unknowns, unknowns_table
from linreg_gui.present.table import Field, Table, words
from linreg_gui.project.project import Project
from linreg_gui.stats.prediction.saved_model import saved_model

MAX_ANALYTES = 200


def assess_each(each: EachFit) -> list[Assessment | str]:
    """Assess the first fits as calibrations. One that cannot be read backwards gives the reason."""
    found: list[Assessment | str] = []
    for line in each.lines[:MAX_ANALYTES]:
        progress.check()
        try:
            found.append(_assessed(line) if line.found.model else line.found.failure)
        except LinregError as error:
            found.append(str(error))
    return found


def _assessed(line: Line) -> Assessment:
    fit = line.fit()
    found = assess(saved_model(fit), fit)
    unknowns = table_unknowns(found.curve, line.groups.dataset, line.found.rows)
    return found._replace(unknowns=unknowns)


def limits_table(each: EachFit, assessed: Sequence[Assessment | str]) -> Table:
    lines = each.lines[: len(assessed)]
    used = [None if isinstance(found, str) else found.used for found in assessed]
    figures = {
        "Slope": [limits.slope if limits else np.nan for limits in used],
        "LOD": [limits.detection if limits else np.nan for limits in used],
        "LOQ": [limits.quantitation if limits else np.nan for limits in used],
    }
    fields = (
        *name_fields(each, lines),
        Field("R²", [line.found.r_squared for line in lines], show.fraction),
        *(Field(name, values, limit_text) for name, values in figures.items()),
        words("Noise from", list(map(_noise, assessed)), "Where the s of the limits comes from."),
    )
    note = ""
    if len(lines) < len(each.lines):
        note = f"These are the first {len(lines)} of {len(each.lines):,}."
    return Table("Limits of each analyte", fields, note)


def unknowns_tables(
    project: Project, each: EachFit, assessed: Sequence[Assessment | str], typed: Sequence[Readings]
) -> list[Table]:
    """Tabulate each analyte's unknowns: those typed for it, and its rows with no standard."""
    by_analyte, made = {readings.analyte: readings for readings in typed}, []
    for line, found in zip(each.lines, assessed, strict=False):
        if isinstance(found, str):
            continue
        unknowns = found.unknowns
        if (own := by_analyte.get(analyte_of(line.opened_in(project)))) is not None:
            unknowns = typed_unknowns(found.curve, own.text, own.weights)[0] + unknowns
        if unknowns:
            table = unknowns_table(found.curve, unknowns, found.used)
            made.append(replace(table, title=f"Unknowns of {line.name}"))
    return made


def _noise(found: Assessment | str) -> str:
    if isinstance(found, str):
        return found
    if found.used is None:
        return "There is no scatter to judge the noise by."
    source = noise_source(found.used).capitalize()
    has_caution = limits_caution(found.curve.predictor, found.limits)
    return f"{source}. Open it for a caution." if has_caution else source
