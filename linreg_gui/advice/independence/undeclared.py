"""With no order or groups declared, file order proves nothing, but it can prompt a question."""

from collections.abc import Iterable, Iterator

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import ALARM, Finding, Remedy, Verdict
from linreg_gui.advice.independence import correlation
from linreg_gui.advice.independence.groups import check_groups
from linreg_gui.advice.independence.panels import as_panel
from linreg_gui.advice.independence.seasons import seasons_in
from linreg_gui.advice.independence.verdict import CHECK
from linreg_gui.advice.independence.within import MAX_COLUMNS, labels_groups
from linreg_gui.advice.remedies.trials import MAX_ROWS, Trials
from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Column, Kind
from linreg_gui.model.formula.expression import Name, columns_in, label
from linreg_gui.model.spec import ModelSpec
from linreg_gui.model.time_columns import time_columns
from linreg_gui.stats.groups import numbered
from linreg_gui.stats.inference.distributions import f_p_value

QUESTION = "Are the rows in time order, or grouped?"
_MIN_GROUPS = 8
_MIN_SHARE = 0.1  # of the errors' variance, beyond chance, for a grouping to be suggested
_CLEAR = 1e-4  # a p-value at which any share will do, since large groups need little


def look_for_dependence(case: Case, trials: Trials) -> Finding:
    if case.spec.counts is not None:
        message = "No grouping is declared, and counted cases have no order to look along."
        return Finding(CHECK, Verdict.NOT_CHECKED, message)
    y = case.problem.y
    is_sorted = _is_sorted(y) or _is_sorted(y[::-1])
    found = None if is_sorted else correlation.lag1_autocorrelation(case, None)
    evidence, times = () if found is None else (found.evidence,), list(_telling_times(case, trials))
    if found is not None and found.evidence.shows():
        pattern = "similar" if found.correlation > 0 else "opposite"
        message = f"Neighbouring rows have {pattern} errors (correlation {found.correlation:.2f})."
        in_order = Remedy("They are in time order", case.spec.replace(in_order=True), declares=True)
        groups = [*_modelled_units(case), *_groupings(case, _complete_columns(case))]
        answers = [*(times or [in_order]), *list(dict.fromkeys(groups))[:2]]
        if not times and groups and _count(case, groups[0].spec.clusters[0]) >= _MIN_GROUPS:
            answers = [*answers[1:], in_order]
    elif times:
        message, answers = "The errors follow a pattern in time.", times
    elif answers := _groupings(case, _unused_categories(case), ALARM):
        message = f"Rows of the same {answers[0].spec.cluster} have similar errors."
        return Finding(CHECK, Verdict.UNCLEAR, message, "Are they groups?", tuple(answers))
    elif unit := _straying_unit(case, trials):
        return unit
    elif is_sorted:
        name = label(case.spec.formula.response)
        message = f"The table is sorted by {name}, so the order of its rows tells nothing."
        return Finding(CHECK, Verdict.NOT_CHECKED, message)
    else:
        message = "No time order or grouping is declared, and nothing hints at one."
        return Finding(CHECK, Verdict.NOT_CHECKED, message, evidence=evidence)
    return Finding(CHECK, Verdict.UNCLEAR, message, QUESTION, tuple(answers), evidence)


def names_a_structure(case: Case, answer: Remedy) -> bool:
    """Tell whether an answer rests on a time or on many groups, and not just on the file."""
    spec = answer.spec
    is_grouped = spec.cluster is not None and _count(case, spec.cluster) >= _MIN_GROUPS
    return spec.order is not None or is_grouped


def _count(case: Case, name: str) -> int:
    return numbered(case.problem.used(case.problem.dataset[name].values))[1]


def _is_sorted(values: Floats) -> bool:
    return all((part[1:] >= part[:-1]).all() for part in (values[:100], values))


def _complete_columns(case: Case) -> Iterator[Column]:
    """Yield the columns that could be groups: with no gaps, and not numbers in the model."""
    measures = {name for x in case.numbers if x.expr is not None for name in columns_in(x.expr)}
    measures.add(case.spec.columns[0])
    columns = case.problem.dataset.columns[:MAX_COLUMNS]
    return (column for column in columns if column.name not in measures and column.complete)


def _telling_times(case: Case, trials: Trials) -> Iterator[Remedy]:
    """Find the times along which the errors are alike: in one series, or in each of a panel's."""
    dataset = case.problem.dataset
    names = (name for name in time_columns(dataset) if name != case.spec.columns[0])
    for name in [name for name in names if dataset[name].complete][:2]:
        spec = as_panel(case, name)
        if spec is None and dataset[name].kind is not Kind.DATE:
            continue
        spec, groups = spec or case.spec.replace(order=name), None
        text = f"They are in order of {name}"
        if spec.cluster is not None:
            groups = numbered(case.problem.used(dataset[spec.cluster].values))[0]
            text = f"Each {spec.cluster} is a series in {name}"
        order = np.argsort(case.problem.used(dataset[name].values), kind="stable")
        found = correlation.lag1_autocorrelation(case, order, groups)
        is_alike = found is not None and found.evidence.shows()
        if is_alike or (groups is None and _has_seasons(trials, spec)):
            yield Remedy(text, spec, declares=True)


def _has_seasons(trials: Trials, spec: ModelSpec) -> bool:
    ordered = trials.fit(spec)
    return ordered is not None and seasons_in(ordered, Trials(ordered)) is not None


def _modelled_units(case: Case) -> Iterator[Remedy]:
    """Find the many levels of the model whose rows stand together, as a panel's units do."""
    for variable in (*case.spec.formula.absorbed, *case.categories):
        for name in columns_in(variable)[:1]:
            values = case.problem.used(case.problem.dataset[name].values)
            runs = 1 + np.count_nonzero(values[1:] != values[:-1])
            if _MIN_GROUPS <= runs <= len(values) / 2 and runs == numbered(values)[1]:
                yield _grouped_by(case, name)


def _straying_unit(case: Case, trials: Trials) -> Finding | None:
    """Ask about an absorbed unit whose rows are still alike once its own level is taken out."""
    units = (each.name for each in case.spec.formula.absorbed if isinstance(each, Name))
    answers = (_grouped_by(case, name) for name in units if _count(case, name) >= _MIN_GROUPS)
    for answer, grouped in trials.each(answers):
        found = check_groups(grouped, Trials(grouped)) if grouped.fit.testable else None
        if found is not None and found.verdict is Verdict.PROBLEM:
            return Finding(CHECK, Verdict.UNCLEAR, found.message, "Are they groups?", (answer,))
    return None


def _unused_categories(case: Case) -> Iterator[Column]:
    """Yield the unused categories that have levels enough to be schools or patients."""
    used, columns = set(case.spec.columns), case.problem.dataset.columns[:MAX_COLUMNS]
    spare = (each for each in columns if each.kind is Kind.CATEGORY and each.name not in used)
    return (each for each in spare if each.level_count >= _MIN_GROUPS and each.complete)


def _groupings(case: Case, among: Iterable[Column], level: float = 1) -> list[Remedy]:
    """Offer the two columns whose groups best account for the errors, with p up to `level`."""
    rows = case.problem.sample.rows[:MAX_ROWS]
    errors, scores, sizes = case.fit.weighted_residuals[:MAX_ROWS], {}, {}
    columns = list(among)
    for column in columns:
        if not labels_groups(column, values := column.values[rows]):
            continue
        _, groups, counts = np.unique(values, return_inverse=True, return_counts=True)
        if 1 < len(counts) <= 0.6 * len(rows):
            between = float(np.bincount(groups, errors) ** 2 @ (1 / counts))
            share, df = between / float(errors @ errors or 1), len(rows) - len(counts)
            f = share / (len(counts) - 1) / max(1 - share, 1e-12) * df
            p = min(f_p_value(f, len(counts) - 1, df) * len(columns), 1)
            excess = share - len(counts) / len(rows)
            is_telling = p < _CLEAR and f > 2 and len(counts) >= _MIN_GROUPS
            if p <= level and (excess > _MIN_SHARE or is_telling):
                scores[column.name], sizes[column.name] = excess, len(counts)
    best = sorted(scores, key=scores.__getitem__, reverse=True)
    if best and sizes[best[0]] >= _MIN_GROUPS:  # beside those, a few levels are just a predictor
        best = [name for name in best if sizes[name] >= _MIN_GROUPS]
    return [_grouped_by(case, name) for name in best[:2]]


def _grouped_by(case: Case, name: str) -> Remedy:
    return Remedy(f"They are grouped by {name}", case.spec.replace(cluster=name), declares=True)
