"""A report's record of what was done: the data, its edits, the rows left out and the model."""

from collections.abc import Sequence

import numpy as np

from linreg_gui import __version__
from linreg_gui.data.dataset import Column, Kind
from linreg_gui.data.row_labels import caption_column
from linreg_gui.export.report.blocks import Points
from linreg_gui.model.formula.expression import label
from linreg_gui.model.formula.expression_parser import columns_named
from linreg_gui.present import format as show
from linreg_gui.present.compare.descriptions import plain_formula
from linreg_gui.present.data.variables import variables_table
from linreg_gui.present.fit.within import absorbed_note
from linreg_gui.present.notices import model_notices
from linreg_gui.present.publish.results import how_fitted
from linreg_gui.present.standard_errors import errors_used
from linreg_gui.present.table import Field, Table, words
from linreg_gui.project.project import Project
from linreg_gui.stats.result import Fit
from linreg_gui.stats.sample import LeftOut
from linreg_gui.words import counted, few, row_list

_MAX_ROWS = 60  # that are named, or listed with their values
_MAX_STANDARDS = 500  # a calibration must be traceable to its readings
_MAX_COLUMNS = 20
_MAX_POINTS = 250  # enough for a full log of edits


def methods(project: Project, fit: Fit, calibrated: bool) -> list[str | Points]:
    reading_off = [_reading_off(fit)] if calibrated else []
    return [*_data(project), _rows(fit), _model(fit), *reading_off, _remedies(project)]


def variables(project: Project) -> list[Table]:
    """Tabulate the labels, units and codes of the columns behind the fit."""
    names = _columns_behind(project)
    return variables_table([column for column in project.dataset.columns if column.name in names])


def data_used(project: Project, fit: Fit, standards: bool) -> list[Table]:
    """Tabulate a small table's columns behind the fit, and the one that names its rows."""
    dataset, names = project.dataset, _columns_behind(project)
    if len(dataset) > (_MAX_STANDARDS if standards else _MAX_ROWS) or len(names) > _MAX_COLUMNS:
        return []
    if (naming := caption_column(fit.problem.dataset)) is not None:
        names.add(naming.name)
    fields = [Field("Row", range(1, len(dataset) + 1), show.count)]
    fields += (_field(column) for column in dataset.columns if column.name in names)
    if left_out := fit.problem.sample.left_out:
        reasons = {row: _reason(group) for group in left_out for row in group.rows.tolist()}
        fields.append(words("Left out", [reasons.get(row, "") for row in range(len(dataset))]))
    note = "These are the values after the edits listed under Methods." if project.edit_log else ""
    return [Table("The values used", tuple(fields), note, np.arange(len(dataset)))]


def _columns_behind(project: Project) -> set[str]:
    names = set(project.columns_used)
    for name, how in reversed(project.computed):
        if name in names:
            names.update(columns_named(how))
    return names


def _field(column: Column) -> Field:
    texts = [column.text(row) for row in range(len(column))]
    if column.kind is not Kind.NUMBER:
        return words(column.name, texts)
    pairs = zip(column.values.tolist(), texts, strict=True)
    values = [value if np.isfinite(value) else text for value, text in pairs]
    return Field(column.name, values, _as_typed)


def _as_typed(value: float) -> str:
    """Show a value as it was typed, or to a few digits if it was computed."""
    text = f"{value:.14g}"
    return text if float(text) == value else f"{value:.7g}"


def _data(project: Project) -> list[str | Points]:
    source, dataset = project.source, project.dataset
    notes = source.notices
    sheet = source.decided.sheet if source.sheets[1:] else None
    untold = sheet is not None and not any(f"sheet “{sheet}”" in note for note in notes)
    where = f"“{source.name}”, sheet “{sheet}”" if untold else f"“{source.name}”"
    origin = "were pasted into Linreg" if source.pasted else f"are from {where}"
    size = f"{counted(len(dataset), 'row')} and {counted(len(dataset.columns), 'column')}"
    said = f"The data {origin}. The table has {size}."
    blocks: list[str | Points] = [_points(f"{said} On reading it:", notes) if notes else said]
    if project.edit_log:
        blocks.append(_points("The table was then edited:", project.edit_log, ordered=True))
    elif project.edited:
        blocks.append("The table was then edited in Linreg.")
    if computed := [f"{name} = {how}" for name, how in project.computed]:
        blocks.append(_points("These columns are computed:", computed))
    return blocks


def _rows(fit: Fit) -> str | Points:
    sample = fit.problem.sample
    if not sample.left_out:
        return "Every row was used."
    reasons = [
        f"{counted(len(group.rows), 'row')}: {_reason(group)} ({row_list(group.rows, _MAX_ROWS)})"
        for group in sample.left_out
    ]
    return _points(f"The fit uses {fit.n:,} of the {sample.total:,} rows. It leaves out:", reasons)


def _reason(left_out: LeftOut) -> str:
    return left_out.reason.replace("by you", "by the analyst")


def _model(fit: Fit) -> str:
    spec, design = fit.spec, fit.model.design
    said = [
        f"The model {plain_formula(spec.formula)} was fitted in Linreg {__version__} "
        f"by {how_fitted(fit)}."
    ]
    references = [
        f"{levels[0]} for {label(variable)}"
        for variable in spec.formula.variables
        if (levels := design.levels_of(variable))
    ]
    if references:
        said.append(f"The reference level is {few(references, 8)}.")
    said += filter(None, [absorbed_note(fit)])
    if spec.counts is not None:
        said.append(f"Each row counts as often as {spec.counts} says, for {fit.cases:,} cases.")
    if spec.is_sequence:
        order = "as they stand" if spec.order is None else f"in the order of {spec.order}"
        said.append(f"The rows were taken as a sequence, {order}.")
    if fit.model.covariance is not None:
        degrees = f"{counted(fit.model.covariance.df, 'degree')} of freedom"
        if fit.model.covariance.own_dfs is not None:
            degrees = "Satterthwaite's degrees of freedom for each"
        said.append(
            f"{errors_used(fit)} give the tests and the {show.level(spec.level)} confidence "
            f"intervals, on {degrees}."
        )
    return " ".join(said + model_notices(fit))


def _reading_off(fit: Fit) -> str:
    said = "Each unknown x was read off the curve at the mean of its m readings."
    if fit.model.covariance is None:
        return said
    spread = "the residual SD"
    if fit.spec.weights is not None:
        spread += (
            " over the root of the weight at x (interpolated between the standards unless it is "
            "known, and beyond them no less than at the nearest one)"
        )
    return (
        f"{said} Its {show.level(fit.spec.level)} interval is x ± t √(s²/m + v) / |S|, where s is "
        f"{spread}, v is the variance of the fitted curve at x, S is its slope there, and t has "
        f"{counted(fit.model.covariance.df, 'degree')} of freedom. The scatter of an unknown's "
        "replicates does not enter it. One flagged as lopsided or unbounded has Fieller's "
        "interval instead."
    )


def _remedies(project: Project) -> str | Points:
    if not project.remedies:
        return "No remedy suggested by the checks was applied."
    lead = "These remedies were chosen after seeing the data, which p-values do not allow for:"
    return _points(lead, project.remedies, ordered=True)


def _points(lead: str, sentences: Sequence[str], ordered: bool = False) -> Points:
    items = [
        sentence if sentence.endswith((".", "…")) else f"{sentence}."
        for sentence in sentences[:_MAX_POINTS]
    ]
    rest = len(sentences) - _MAX_POINTS
    return Points(lead, [*items, f"And {rest:,} more."] if rest > 0 else items, ordered)
