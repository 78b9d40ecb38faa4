"""With no order or groups declared, file order proves nothing, but it can prompt a question."""

from collections.abc import Iterable, Iterator

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import ALARM, Check, Finding, Remedy, Verdict
from linreg_gui.advice.independence import correlation
from linreg_gui.advice.remedies.trials import MAX_ROWS
from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Column, Kind
from linreg_gui.model.formula.expression import label
from linreg_gui.stats.inference.distributions import f_p_value

QUESTION = "Are the rows in time order, or grouped?"
_CHECK = Check.INDEPENDENCE
_MAX_COLUMNS = 200
_MIN_GROUPS = 8
_MIN_SHARE = 0.1  # of the errors' variance, beyond chance, for a grouping to be suggested


def look_for_dependence(case: Case) -> Finding:
    if case.spec.counts is not None:
        message = "No grouping is declared, and counted cases have no order to look along."
        return Finding(_CHECK, Verdict.NOT_CHECKED, message)
    y = case.problem.y
    if _is_sorted(y) or _is_sorted(y[::-1]):
        name = label(case.spec.formula.response)
        message = f"The table is sorted by {name}, so the order of its rows tells nothing."
        return Finding(_CHECK, Verdict.NOT_CHECKED, message)
    found, dates = correlation.lag1_autocorrelation(case, None), list(_telling_dates(case))
    evidence = () if found is None else (found.evidence,)
    if found is not None and found.evidence.shows():
        pattern = "similar" if found.correlation > 0 else "opposite"
        message = f"Neighbouring rows have {pattern} errors (correlation {found.correlation:.2f})."
        in_order = Remedy("They are in time order", case.spec.replace(in_order=True), declares=True)
        answers = [*(dates or [in_order]), *_groupings(case, _complete_columns(case))]
    elif dates:
        message, answers = "Rows that are close in time have similar errors.", dates
    elif answers := _groupings(case, _unused_categories(case), ALARM):
        message = f"Rows of the same {answers[0].spec.cluster} have similar errors."
        return Finding(_CHECK, Verdict.UNCLEAR, message, "Are they groups?", tuple(answers))
    else:
        message = "No time order or grouping is declared, and nothing hints at one."
        return Finding(_CHECK, Verdict.NOT_CHECKED, message, evidence=evidence)
    return Finding(_CHECK, Verdict.UNCLEAR, message, QUESTION, tuple(answers), evidence)


def _is_sorted(values: Floats) -> bool:
    return all((part[1:] >= part[:-1]).all() for part in (values[:100], values))


def _complete_columns(case: Case) -> Iterator[Column]:
    """Declaring a column with gaps would lose rows."""
    response = case.spec.columns[0]
    columns = case.problem.dataset.columns[:_MAX_COLUMNS]
    return (column for column in columns if column.name != response and column.complete)


def _telling_dates(case: Case) -> Iterator[Remedy]:
    if not any(column.kind is Kind.DATE for column in case.problem.dataset.columns):
        return
    for column in [each for each in _complete_columns(case) if each.kind is Kind.DATE][:2]:
        order = np.argsort(case.problem.used(column.values), kind="stable")
        found = correlation.lag1_autocorrelation(case, order)
        if found is not None and found.evidence.shows():
            spec = case.spec.replace(order=column.name)
            yield Remedy(f"They are in order of {column.name}", spec, declares=True)


def _unused_categories(case: Case) -> Iterator[Column]:
    """Of enough levels to be schools or patients, which a shuffled table would hide."""
    used, columns = set(case.spec.columns), case.problem.dataset.columns[:_MAX_COLUMNS]
    spare = (each for each in columns if each.kind is Kind.CATEGORY and each.name not in used)
    return (each for each in spare if each.level_count >= _MIN_GROUPS and each.complete)


def _groupings(case: Case, among: Iterable[Column], level: float = 1) -> list[Remedy]:
    """The two columns whose groups best account for the errors, with a p-value up to `level`."""
    rows = case.problem.sample.rows[:MAX_ROWS]
    errors, scores = case.fit.weighted_residuals[:MAX_ROWS], {}
    columns = list(among)
    for column in columns:
        values = column.values[rows]
        runs = 1 + np.count_nonzero(values[1:] != values[:-1])
        if column.kind is not Kind.CATEGORY and runs > 0.6 * len(rows):
            continue  # a number labels groups only if it stays the same from row to row
        _, groups, counts = np.unique(values, return_inverse=True, return_counts=True)
        if 1 < len(counts) <= 0.6 * len(rows):
            between = float(np.bincount(groups, errors) ** 2 @ (1 / counts))
            share, df = between / float(errors @ errors or 1), len(rows) - len(counts)
            f = share / (len(counts) - 1) / max(1 - share, 1e-12) * df
            if min(f_p_value(f, len(counts) - 1, df) * len(columns), 1) <= level:
                scores[column.name] = share - len(counts) / len(rows)
    best = sorted((name for name in scores if scores[name] > _MIN_SHARE), key=scores.__getitem__)
    return [
        Remedy(f"They are grouped by {name}", case.spec.replace(cluster=name), declares=True)
        for name in best[::-1][:2]
    ]
