"""The statistics behind the verdicts."""

from functools import partial

import numpy as np

from linreg_gui.advice.finding import Check, Finding, Verdict
from linreg_gui.advice.influence.influential_rows import influential_rows
from linreg_gui.advice.naming import row_names
from linreg_gui.arrays import Ints
from linreg_gui.data.dataset import Column, Kind
from linreg_gui.present import format as show
from linreg_gui.present.table import Field, Table, words
from linreg_gui.stats.diagnostics.influence import influence
from linreg_gui.stats.result import Fit

_LISTED_ROWS, _LISTED_COLUMNS = 10, 12
_METHODS = {
    Check.LINEARITY: "Size: the missed curve, in residual SDs. Tested with robust errors.",
    Check.INDEPENDENCE: "Size: a correlation, or a ratio of standard errors.",
    Check.NORMALITY: "Tested by Shapiro-Wilk up to 5,000 rows, and by Jarque-Bera above.",
    Check.EQUAL_VARIANCE: "Size: the wider spread over the narrower. Koenker's test.",
    Check.INFLUENCE: "A move is a DFBETAS: the change in an estimate when one row is left out.",
    Check.COLLINEARITY: "A predictor's own powers and interactions are not counted.",
}
_RULE = "Problem: the size reaches the tolerance, and p < 0.01. OK: “at most” is under it."
VERDICT_WORDS = {
    Verdict.PROBLEM: "Problem",
    Verdict.UNCLEAR: "Worth a look",
    Verdict.FINE: "OK",
    Verdict.NOT_CHECKED: "Not checked",
}


def shown_verdict(finding: Finding) -> Verdict:
    """Give the verdict that people see. The finding's sentence has the finer shades.

    No sign of a fault is OK even in few rows, and what another fault may be faking is no problem.
    """
    if finding.is_quiet:
        return Verdict.FINE
    return Verdict.UNCLEAR if finding.caveat else finding.verdict


def verdict_word(finding: Finding) -> str:
    return VERDICT_WORDS[shown_verdict(finding)]


def evidence_table(finding: Finding) -> Table | None:
    lines = finding.evidence
    if not lines:
        return None
    tested = any(not np.isnan(each.p) for each in lines)
    tolerance = "The size from which a departure matters. It is Linreg's own choice."
    fields = [
        words("Measure", [each.name for each in lines]),
        Field("Size", [each.size for each in lines], _three, "How large the departure is."),
        Field("Tolerance", [each.tolerance for each in lines], show.brief, tolerance),
    ]
    note = _METHODS[finding.check]
    if tested:
        note += f" {_RULE}"
        bound = "The upper 95% bound of the size."
        chance = "How often chance would give this, allowing for the number of probes tried."
        fields.insert(2, Field("At most", [each.upper for each in lines], _three, bound))
        fields.append(Field("p", [each.p for each in lines], show.p_value, chance))
    return Table("Evidence", tuple(fields), note)


def influential_table(fit: Fit) -> Table:
    """Tabulate a least-squares fit's most influential rows. Rows of leverage 1 come first."""
    found = influential_rows(fit)
    lone = np.flatnonzero(fit.leverage == 1)[: _LISTED_ROWS // 2]
    count = _LISTED_ROWS - len(lone)
    positions = np.append(lone, found.positions[:count])
    rows, measures = fit.problem.sample.rows[positions], influence(fit, positions)
    max_dfbetas = np.append(np.full(len(lone), np.nan), found.max_dfbetas[:count])
    moved = ["fitted exactly"] * len(lone) + [
        fit.model.design.names[k] for k in found.columns[:count]
    ]
    fields = (
        words("Row", row_names(fit.problem.dataset, rows)),
        Field("Cook's D", measures.cooks_d, _three, "How far the whole fit moves without the row."),
        *(_values(fit.problem.dataset[name], rows) for name in fit.spec.columns[:_LISTED_COLUMNS]),
        Field("Leverage", measures.leverage, _three, "How unusual its predictors are, 0 to 1."),
        Field("Studentised", measures.student_residual, _three, "Its residual, in SDs."),
        Field(
            "Move (SEs)", max_dfbetas, _three, "The most that an estimate moves without the row."
        ),
        Field("Moves most", moved, tip="The estimate that moves."),
    )
    note = "Select lines to mark those rows in every plot. No row is ever removed for you."
    return Table("Most influential rows", fields, note, rows)


def _values(column: Column, rows: Ints) -> Field:
    heading = show.shortened(column.name, 18)
    if column.kind is Kind.NUMBER:
        return Field(heading, column.values[rows], partial(show.brief, digits=7), column.name)
    return words(heading, [show.shortened(column.text(row), 18) for row in rows], column.name)


def _three(value: float) -> str:
    return show.fixed(value, 3) if 0.001 <= abs(value) < 1000 else show.number(value, 3)
