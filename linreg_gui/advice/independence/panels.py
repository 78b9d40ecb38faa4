"""Recognising a panel: several series, which share their times."""

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import Finding, Remedy, Verdict
from linreg_gui.advice.independence import correlation
from linreg_gui.advice.independence.verdict import CHECK
from linreg_gui.arrays import Ints, order_by
from linreg_gui.model.spec import CovarianceType, ModelSpec
from linreg_gui.model.time_columns import ordered_by
from linreg_gui.stats.groups import numbered
from linreg_gui.stats.inference.cr2 import best_clustered

_MAX_SEARCHED_ROWS = 200_000  # in which the column that names the series is sought


def repeated_times(case: Case) -> Finding | None:
    """Ask for the unit, if the declared times mostly repeat and no groups are declared."""
    if (name := case.spec.order) is None:
        return None
    times, count = numbered(case.problem.used(case.problem.dataset[name].values))
    if count > 0.6 * case.fit.n:
        return None
    message = f"About {case.fit.n / count:,.0f} rows share each {name}, so they are not one series."
    answers = []
    if (panel := as_panel(case, name)) is not None and panel.cluster is not None:
        answers.append(_grouped(case, f"Each {panel.cluster} is a series", panel))
    alike = correlation.intraclass_correlation(case, times) if count > 1 else None
    if alike is not None and alike.evidence.p < 0.01:
        by_time = case.spec.replace(order=None, in_order=False, cluster=name)
        answers.append(_grouped(case, f"They are grouped by {name}", by_time))
    question = "Which column tells the series apart?"
    if not answers:
        question = "If a column tells the series apart, choose it under Cluster by."
    return Finding(CHECK, Verdict.UNCLEAR, message, question, tuple(answers))


def as_panel(case: Case, time: str) -> ModelSpec | None:
    """Declare a time, with the column that tells the series apart if times repeat."""
    dataset = case.problem.dataset
    if len(dataset) > _MAX_SEARCHED_ROWS:
        return None
    spec = ordered_by(case.spec, dataset, time)
    is_whole = spec is not None and (spec.cluster is None or dataset[spec.cluster].complete)
    return spec if is_whole else None


def order_within_groups(case: Case) -> tuple[bool, Ints | None]:
    """Say whether a group's rows have an order to look along, and give it.

    With none declared it is the file's, unless that only sorts the response.
    """
    if case.spec.is_sequence:
        return True, case.problem.sequence
    groups = case.problem.clusterings[0][0][:10_000]
    order = order_by(groups)
    steps = np.diff(case.problem.y[order])[np.diff(groups[order]) == 0]
    is_sorted = (steps >= 0).all() or (steps <= 0).all()
    return case.spec.counts is None and not is_sorted, None


def _grouped(case: Case, label: str, spec: ModelSpec) -> Remedy:
    """Declare groups. Clustered errors replace Newey-West ones, which would run across them."""
    if spec.errors is CovarianceType.HAC:
        spec = spec.replace(errors=best_clustered(case.problem, spec))
    return Remedy(label, spec, declares=True)
