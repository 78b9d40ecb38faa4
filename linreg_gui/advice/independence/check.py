"""Does each row bring news of its own, or do rows share their errors?"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import (
    HINT,
    Check,
    Evidence,
    Finding,
    Remedy,
    Verdict,
    allowed_for,
    decide,
    quiet,
    worst,
)
from linreg_gui.advice.independence import correlation
from linreg_gui.advice.independence.correlation import Correlation
from linreg_gui.advice.independence.undeclared import look_for_dependence
from linreg_gui.advice.naming import multiple
from linreg_gui.advice.remedies.trials import MAX_ROWS, Trials
from linreg_gui.data.dataset import Kind
from linreg_gui.model.formula.expression import ROW, Expr, Name, Number, call
from linreg_gui.model.spec import CovarianceType, ModelSpec
from linreg_gui.stats.inference.covariance import COVARIANCES, Fault

SE_RATIO_TOLERANCE = 1.2
_CHECK = Check.INDEPENDENCE
_FEW_GROUPS = 10  # below this, clustered errors are too noisy to recommend


def check_independence(case: Case, trials: Trials) -> Finding:
    findings = []
    if case.spec.cluster is not None:
        findings.append(_in_groups(case, trials))
    if case.spec.is_sequence:
        findings.append(_in_sequence(case, trials))
    if not findings:
        return look_for_dependence(case)
    gravity = (Verdict.PROBLEM, Verdict.UNCLEAR, Verdict.FINE, Verdict.NOT_CHECKED)
    first = min(findings, key=lambda each: (gravity.index(each.verdict), not each.answered))
    return replace(first, evidence=tuple(line for each in findings for line in each.evidence))


def _in_sequence(case: Case, trials: Trials) -> Finding:
    found = _neighbours(case)
    if found is None:
        return Finding(_CHECK, Verdict.NOT_CHECKED, "Too few rows follow one another to compare.")
    grouped = _group_count(case) >= _FEW_GROUPS
    errors = CovarianceType.CLUSTER if grouped else CovarianceType.HAC
    evidence, se_ratio = _evidence(found, trials, errors)
    if worst(evidence) is None:
        well = "Each error is unrelated to the one before."
        return quiet(_CHECK, evidence, case.fit.n, well, "some serial correlation")
    pattern = "resembles" if found.correlation > 0 else "swings against"
    order = "" if case.spec.order is None else f" in {case.spec.order}"
    message = f"Each error {pattern} the one before{order} (correlation {found.correlation:.2f})."
    remedies = [*_trend(case, trials, found), *_corrected(case, errors, se_ratio)]
    fault = Fault.CLUSTERING if grouped else Fault.SERIAL_CORRELATION
    answered = fault in COVARIANCES[case.errors].answers
    return _finding(case, message, evidence, remedies, se_ratio, answered)


def _in_groups(case: Case, trials: Trials) -> Finding:
    groups, name, count = case.problem.groups, case.spec.cluster, _group_count(case)
    assert groups is not None and name is not None
    if count in (1, case.fit.n):
        message = f"{name} puts {'all rows in one group' if count == 1 else 'each row on its own'}."
        return Finding(_CHECK, Verdict.NOT_CHECKED, message)
    found = correlation.intraclass_correlation(case, groups)
    if found is None:
        message = f"The model gives each {name} its own level, which takes up their likeness."
        return Finding(_CHECK, Verdict.FINE, message)
    evidence, se_ratio = _evidence(found, trials, CovarianceType.CLUSTER)
    if worst(evidence) is None:
        well = f"Rows with the same {name} are no more alike than others."
        return quiet(_CHECK, evidence, case.fit.n, well, "some likeness within groups")
    message = (
        f"Rows with the same {name} have similar errors (correlation {found.correlation:.2f})."
    )
    remedies = list(_corrected(case, CovarianceType.CLUSTER, se_ratio))
    if count < _FEW_GROUPS:
        is_category = case.problem.dataset[name].kind is Kind.CATEGORY
        term = Name(name) if is_category else call("factor", Name(name))
        own = Remedy(f"Add {name} as a category", _adding(case, term))
        after = trials.fit(own.spec)
        if after is not None and len(after.fit.model.dropped) == len(
            trials.before.fit.model.dropped
        ):
            remedies.append(own)
    answered = Fault.CLUSTERING in COVARIANCES[case.errors].answers
    finding = _finding(case, message, evidence, remedies, se_ratio, answered)
    if finding.answered and count < _FEW_GROUPS:
        doubt = f"Clustered errors allow for that, but {count} groups are too few to trust them."
        return replace(finding, verdict=Verdict.UNCLEAR, consequence=doubt, answered=False)
    return finding


def _neighbours(case: Case) -> Correlation | None:
    return correlation.lag1_autocorrelation(case, case.problem.sequence, case.problem.groups)


def _group_count(case: Case) -> int:
    groups = case.problem.groups
    return 0 if groups is None else int(groups.max()) + 1


def _evidence(
    found: Correlation, trials: Trials, errors: CovarianceType
) -> tuple[list[Evidence], float]:
    """The correlation, and if it is real, the most that allowing for it widens an error."""
    line = found.evidence
    # A short lag cannot turn a faint correlation into much wider errors, as a large group can.
    faint = errors is CovarianceType.HAC and line.upper < 0.05 and trials.case.fit.n > MAX_ROWS
    ratios = None if line.p >= HINT or faint else trials.se_ratio(errors)
    if ratios is None:
        return [line], np.nan
    se_ratio = float(np.nanmax(ratios))
    name = "Corrected errors over classical"
    return [line, Evidence(name, se_ratio, np.nan, SE_RATIO_TOLERANCE, line.p)], se_ratio


def _finding(
    case: Case,
    message: str,
    evidence: list[Evidence],
    remedies: list[Remedy],
    se_ratio: float,
    answered: bool,
) -> Finding:
    verdict = decide(evidence)
    if answered:
        verdict, consequence = Verdict.FINE, allowed_for(case.errors)
    elif verdict is not Verdict.PROBLEM:
        consequence = "It could be chance. If not, intervals and p-values are off."
    elif not case.has_standard_errors:
        consequence = "The rows hold less information than their number suggests."
    elif se_ratio >= 1.1:
        consequence = (
            f"The fit looks surer than it is: intervals should be up to {multiple(se_ratio)} "
            "times as wide."
        )
    else:
        consequence = "Intervals and p-values assume otherwise, and so cannot be relied on."
    return Finding(
        _CHECK, verdict, message, consequence, tuple(remedies), tuple(evidence), answered=answered
    )


def _corrected(case: Case, errors: CovarianceType, se_ratio: float) -> Iterator[Remedy]:
    if case.has_standard_errors and case.errors is not errors and np.isfinite(se_ratio):
        text = "Use Newey-West errors"
        if errors is CovarianceType.CLUSTER:
            text = f"Cluster errors by {case.spec.cluster}"
        if errors is CovarianceType.HAC or _group_count(case) >= _FEW_GROUPS:
            yield Remedy(text, case.spec.replace(errors=errors))


def _trend(case: Case, trials: Trials, found: Correlation) -> Iterator[Remedy]:
    order = case.spec.order
    if order is not None and case.problem.dataset[order].kind is Kind.CATEGORY:
        return
    time: Expr = ROW if order is None else Name(order)
    options = [
        Remedy("Add a trend" if order is None else f"Add a trend in {order}", _adding(case, time)),
        Remedy("Add a curved trend", _adding(case, time, call("^", time, Number(2)))),
    ]
    for remedy, after in trials.each(each for each in options if each.spec != case.spec):
        left = _neighbours(after) if after.fit.testable else None
        if left is None or left.evidence.size < 0.5 * found.evidence.size:
            yield remedy
            return


def _adding(case: Case, *variables: Expr) -> ModelSpec:
    return case.spec.replace(formula=case.spec.formula.adding(*((each,) for each in variables)))
