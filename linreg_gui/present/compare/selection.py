"""A selection of terms: its steps, and what the user should know of it."""

from itertools import pairwise

from linreg_gui.model.formula.formula import term_name
from linreg_gui.present import format as show
from linreg_gui.present.compare.tables import one_decimal
from linreg_gui.present.table import Field, Table, words
from linreg_gui.stats.selection.stepwise import Direction, Selection, Step
from linreg_gui.words import counted, few, listed

OPTIMISTIC = (
    "Terms that are chosen from the data look stronger than they are, so their p-values, "
    "intervals and held-out errors are optimistic."
)


def against_present(selection: Selection) -> str:
    found, present = selection.steps[-1], selection.present
    if present is None:
        return ""
    scores = (
        f"{selection.criterion.upper()} {one_decimal(found.score)}, against "
        f"{one_decimal(present.score)} for the present model on the same rows "
        f"(R² {show.fraction(found.r_squared)} against {show.fraction(present.r_squared)})."
    )
    return f"{scores} Lower is better, so keep the present model." if selection.worse else scores


def step_table(selection: Selection, compared: bool = True) -> Table:
    """Tabulate the steps. If `compared`, the note also says how the present model scores."""
    steps, name = selection.steps, selection.criterion.upper()
    forward = selection.direction is Direction.FORWARD
    start, verb = ("Start with no terms", "Add") if forward else ("Start with all terms", "Remove")
    moves = [start, *(f"{verb} {_moved(step)}" for step in steps[1:])]
    scores = [step.score for step in steps]
    changes = [after - before for before, after in pairwise(scores)]
    fields = (
        words("Step", moves),
        Field("Size", [step.rank for step in steps], show.count, "The number of coefficients."),
        Field("R²", [step.r_squared for step in steps], show.fraction),
        Field(name, scores, one_decimal, "Lower is better."),
        Field("Change", ["", *changes], one_decimal, f"In {name}. Less than 2 is weak evidence."),
    )
    title = f"{selection.direction.capitalize()} selection by {name}"
    note = f"Among {counted(selection.tried, 'term')}, by least squares on {selection.n:,} rows."
    return Table(title, fields, " ".join([note, *selection_notices(selection, compared)]))


def selection_notices(selection: Selection, compared: bool = True) -> list[str]:
    notices = [against_present(selection)] if compared and selection.present else []
    if selection.rows_lost:
        lost = counted(selection.rows_lost, "row")
        notices.append(
            f"Every step leaves out {lost} with a missing value in a column that was tried."
        )
    by_reason: dict[str, list[str]] = {}
    for name, reason in selection.skipped:
        by_reason.setdefault(reason, []).append(name)
    for reason, names in by_reason.items():
        verb = "is not tried: it" if len(names) == 1 else "are not tried: each"
        notices.append(f"{few(names, 5)} {verb} {reason}.")
    if selection.capped:
        notices.append(
            "It stopped at one coefficient for two rows, where chance alone keeps improving the "
            "fit. With so few rows, the lasso chooses better."
        )
    return notices


def _moved(step: Step) -> str:
    *parts, term = map(term_name, step.terms)
    return f"{term}, with {listed(parts)}" if parts else term
