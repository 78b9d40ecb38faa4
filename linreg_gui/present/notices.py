"""What the user must be told about a fit: rows left out, columns dropped, and the like."""

import numpy as np

from linreg_gui.data.dataset import number_text
from linreg_gui.data.read.types.missing_marks import NON_ANSWER
from linreg_gui.model.formula.expression import Name, call
from linreg_gui.present.estimators.table import remarks
from linreg_gui.present.fit.within import absorbed_names
from linreg_gui.present.standard_errors import error_notices
from linreg_gui.stats.counts import repeats
from linreg_gui.stats.preparation import absorbing_term
from linreg_gui.stats.result import Dropped, Fit, Model
from linreg_gui.stats.sample import LeftOut
from linreg_gui.words import counted, few, row_list

_MAX_DROPPED = 12
_MANY_DUMMIES = 30


def fit_notices(fit: Fit) -> list[str]:
    return [left_out_notice(each) for each in fit.problem.sample.left_out] + model_notices(fit)


def left_out_notice(left_out: LeftOut) -> str:
    rows = left_out.rows
    return f"{counted(len(rows), 'row')} left out: {left_out.reason} ({row_list(rows)})."


def model_notices(fit: Fit) -> list[str]:
    """List the notices on a fit, apart from those on rows left out."""
    model = fit.model
    notices = [dropped_notice(model, each) for each in model.dropped[:_MAX_DROPPED]]
    if len(model.dropped) > _MAX_DROPPED:
        notices.append(f"{len(model.dropped) - _MAX_DROPPED:,} more columns are dropped likewise.")
    notices += [
        f"{term.name} is dropped: it has only one level in the rows used."
        for term in model.design.terms
        if not term.columns
    ]
    if model.perfect and fit.df_residual == 0:
        notices.append(
            "There are as many coefficients as rows, so the fit is exact by construction. "
            "It cannot be tested, and has no intervals."
        )
    elif model.perfect:
        notices.append("The fit is perfect, up to rounding, so tests and p-values mean nothing.")
    notices += _non_answer_notices(fit)
    return (
        _count_notices(fit) + notices + _absorbing_notices(fit) + error_notices(fit) + remarks(fit)
    )


def _non_answer_notices(fit: Fit) -> list[str]:
    """Warn of labelled codes such as 9 = Refused that the model takes for amounts."""
    problem, notices = fit.problem, []
    for name in fit.spec.columns:
        column = problem.dataset[name]
        if column.levels is not None or fit.model.design.levels_of(call("factor", Name(name))):
            continue
        suspect = [pair for pair in column.value_labels if NON_ANSWER.search(pair[1])]
        used = [pair for pair in suspect if (problem.used(column.values) == pair[0]).any()]
        if used:
            codes = few([f"{number_text(code)} ({label})" for code, label in used], 3)
            notices.append(
                f"{name} counts {codes} as {'numbers' if used[1:] else 'a number'}. If that is no "
                "answer, make it missing or filter it out."
            )
    return notices


def _absorbing_notices(fit: Fit) -> list[str]:
    """Suggest absorbing a category of many levels, and say where absorbing had to approximate."""
    problem, notices = fit.problem, []
    for term in problem.design.terms if fit.is_least_squares else ():
        if len(term.columns) > _MANY_DUMMIES and absorbing_term(
            fit.spec, problem.evaluator, problem.sample, term.term
        ):
            notices.append(
                f"{term.name} takes {len(term.columns):,} coefficients. If it is there only to be "
                "allowed for, choose Absorb in its menu, or put it after a | in the formula."
            )
    if problem.absorbed is not None and not problem.absorbed.hat.is_exact:
        rough = "leverages are approximate"
        if len(problem.absorbed.variables) > 2:
            rough += ", and the residual degrees of freedom may be a few too low"
        notices.append(f"With this many absorbed levels, {rough}.")
    return notices


def _count_notices(fit: Fit) -> list[str]:
    name, counts = fit.spec.counts, fit.problem.counts
    if counts is None:
        return []
    said = []
    if (counts % 1).any():
        said.append(
            f"The counts in {name} are not whole. If they are a survey's sampling weights, use "
            "them as weights, with robust errors."
        )
    if not np.array_equal(whole := repeats(counts), counts):
        said.append(f"The checks see the {fit.cases:,} cases as {whole.sum():,} whole ones.")
    return [" ".join(said)] if said else []


def dropped_notice(model: Model, dropped: Dropped) -> str:
    names = model.design.names
    if others := [names[column] for column in dropped.follows_from]:
        reason = f"it is redundant, being a combination of {few(others, 5)}"
        if model.spec.formula.absorbed:
            reason += " and the absorbed effects"
    elif model.spec.formula.absorbed:
        reason = f"the effects of {absorbed_names(model.spec.formula)} account for all of it"
    elif any(part.level is not None for part in model.design.parts[dropped.column]):
        reason = "the rows used do not have that combination"
    else:
        reason = "it is constant in the rows used"
    return f"{names[dropped.column]} is dropped: {reason}."
