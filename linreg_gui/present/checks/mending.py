"""What Mend it for me found: its outcome, what became of each conclusion, and the error."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.advice.mend.claims import Claim, claims
from linreg_gui.advice.mend.search import Mending
from linreg_gui.present import format as show
from linreg_gui.present.checks.preview import SIDES, error_change, held_out_error
from linreg_gui.present.table import Table, words
from linreg_gui.stats.result import Fit
from linreg_gui.words import counted, listed

TITLE = "Mend it for me"
_MAX_CONCLUSIONS = 40


@dataclass(frozen=True, eq=False)
class Effects:
    """What the steps do, taken together."""

    conclusions: Table
    errors: tuple[float, float]  # cross-validated, in the response column's own units
    summary: str


def outcome(mending: Mending) -> str:
    """Say in a sentence or two whether a sound model was reached."""
    if mending.is_waiting:
        return "It cannot go on until you say how the rows are related."
    if mending.question is None:
        return _reached(mending)
    return f"{_reached(mending)} Your answer to one question may change that."


def _reached(mending: Mending) -> str:
    count = sum(not step.remedy.declares for step in mending.steps)
    steps = counted(count, "step")
    left = listed([finding.title.lower() for finding in mending.remaining])
    if not mending.remaining:
        if mending.obstacle:
            lead = f"After {steps}, the checks can" if count else "The checks can"
            return f"{lead} say no more. {mending.obstacle}"
        if count:
            return f"After {steps}, no check finds a problem."
        return "No check finds a problem, so there is nothing to mend."
    if count:
        return f"It found no sound model. After {steps}, a problem remains in {left}."
    return f"It found no sound model. No remedy mends the problem in {left}."


def recorded(mending: Mending) -> tuple[str, ...]:
    """Write the steps as a project keeps them, for its report."""
    return tuple(f"{step.remedy.label} ({TITLE}). {step.reason}" for step in mending.steps)


def effects(before: Fit, after: Fit) -> Effects:
    first, second = (held_out_error(each, (before, after)) for each in (before, after))
    summary = error_change(first, second, after)
    if first > 0 and np.isfinite(second) and not np.isclose(first, second):
        summary += f" The held-out error goes from {show.number(first)} to {show.number(second)}."
    if after.spec.lagged != before.spec.lagged:
        summary += " That is one period ahead, with the values before known."
    if after.n < before.n:
        why = "have no earlier period" if after.spec.lagged else "are alone in their group"
        summary += f" It uses {after.n:,} of the {before.n:,} rows, as the others {why}."
    return Effects(_conclusions(before, after), (first, second), summary)


def _conclusions(before: Fit, after: Fit) -> Table:
    old, new = claims(before), claims(after)
    fates = {name: _fate(old.get(name), new.get(name)) for name in old | new}
    names = sorted(fates, key=lambda name: (name not in old, fates[name].startswith("Still")))
    names = names[:_MAX_CONCLUSIONS]
    tip = "Its estimate, or with several terms their joint test."
    fields = (
        words("Predictor", names),
        words("Conclusion", [fates[name] for name in names]),
        *(
            words(side, [_cell(name, found.get(name)) for name in names], tip)
            for side, found in zip(SIDES, (old, new), strict=True)
        ),
    )
    note = "The steps were chosen after seeing the data, which p-values do not allow for."
    if before.spec.formula.response != after.spec.formula.response:
        note = f"The response is on a new scale, and so are the estimates. {note}"
    return Table("Conclusions", fields, note)


def _fate(old: Claim | None, new: Claim | None) -> str:
    if old is None or new is None:
        return "Added" if old is None else "Left out"
    if np.isnan(new.p):
        return "Cannot be tested"
    if old.is_significant and new.is_significant:
        if old.direction * new.direction < 0:
            return "Reverses"
        return "Holds, as a curve" if old.coefficient and not new.coefficient else "Still holds"
    if old.is_significant or new.is_significant:
        return "No longer significant" if old.is_significant else "Now significant"
    return "Still not significant"


def _cell(name: str, claim: Claim | None) -> str:
    if claim is None:
        return ""
    p = "no p-value" if np.isnan(claim.p) else show.p_statement(claim.p)
    if not claim.coefficient:
        return p
    form = "" if claim.coefficient == name else f" for {show.shortened(claim.coefficient, 24)}"
    return f"{show.number(claim.estimate, 3)}{form}, {p}"
