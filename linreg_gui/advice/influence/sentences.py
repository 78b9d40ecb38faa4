"""What the estimates do without some rows, in words."""

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.influence.influential_rows import (
    MOVE_TOLERANCE,
    InfluentialRows,
    changes_without,
)
from linreg_gui.advice.naming import coefficient, multiple, rows_text
from linreg_gui.advice.rivals.conclusions import Shift
from linreg_gui.arrays import Ints
from linreg_gui.model.terms.variables import base_of

_FEW_ROWS = 4


def names_of(case: Case, positions: Ints) -> str:
    """Name some rows, given their positions in the fit."""
    sample = case.problem.sample
    rows = sample.rows[positions]
    names = rows_text(case.problem.dataset, rows)
    has_fellows = sample.repeats and len(rows) == 1 and np.count_nonzero(sample.rows == rows[0]) > 1
    return f"one case of {names}" if has_fellows else names


def without_first(case: Case, found: InfluentialRows) -> str:
    """Say what leaving out the most influential row does to the estimate that it moves most."""
    column, move = int(found.columns[0]), float(found.max_dfbetas[0])
    before = float(case.fit.model.estimates[column])
    effect = _effect(case, column, before, before + float(found.changes[0]), move)
    return f"Without {names_of(case, found.positions[:1])}, {effect}."


def without_all(case: Case, positions: Ints, shift: Shift) -> str:
    """Say what leaving out some rows does to an estimate, or to the conclusion drawn from it."""
    effect = _effect(case, shift.column, shift.before, shift.after, shift.move)
    if shift.changes_conclusion and not shift.reverses:
        name = coefficient(case.problem.design, shift.column)
        effect = f"p for {name} goes from {_p(shift.p_before)} to {_p(shift.p_after)}"
    names, rows = names_of(case, positions), case.problem.sample.rows[positions]
    if len(set(rows.tolist())) == len(rows) > _FEW_ROWS:
        names = f"{len(rows):,} outliers, of which {names_of(case, positions[:1])} is the worst"
    return f"Without {names}, {effect}."


def by_cook(case: Case, found: InfluentialRows) -> str:
    """Describe a row that moves no slope far, and is flagged by its Cook's distance alone."""
    first, effect = found.positions[:1], "the fit as a whole shifts"
    if case.spec.formula.shows_intercept:
        move = float(changes_without(case.fit, first, np.array([0]))[1][0, 0])
        if move > found.max_dfbetas[0]:
            effect = f"the intercept moves by {multiple(move)} standard errors"
    return f"Without {names_of(case, first)}, {effect} (Cook's distance {found.cooks_d[0]:.2f})."


def _effect(case: Case, column: int, before: float, after: float, move: float) -> str:
    """Give the change in percent where that means something: for a slope that is clear of zero."""
    design = case.problem.design
    effect = f"moves by {multiple(move)} standard errors"
    bases = {base_of(part.variable)[0] for part in design.parts[column]}
    if curved := [x.name for x in case.numbers if x.degree > 1 and x.expr in bases]:
        return f"the {curved[0]} curve {effect}"
    share = after / before - 1 if before else np.inf
    if -5 < share <= -1 or (share < -1 and move > 3):
        effect = "changes sign"
    elif 0.01 <= abs(share) < 1:
        verbs = ("rises", "falls") if before > 0 else ("grows", "shrinks")
        effect = f"{verbs[share < 0]} {abs(share):.0%}"
        if abs(share) < 0.1 and move >= MOVE_TOLERANCE:
            effect += f", or {multiple(move)} standard errors"
    elif share >= 1 and move > 3:
        effect = f"is {multiple(1 + share)} times as large"
    return f"{coefficient(design, column)} {effect}"


def _p(p: float) -> str:
    return "under 0.001" if p < 0.001 else f"{p:.3f}" if p < 0.1 else f"{p:.2f}"
