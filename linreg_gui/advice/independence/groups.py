"""Rows in declared groups: clusters, and the units of a panel."""

from dataclasses import replace

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import HINT, Evidence, Finding, Remedy, Verdict, allowed_for, quiet
from linreg_gui.advice.independence import correlation
from linreg_gui.advice.independence.clustered import Clustered, clustered, design_effect
from linreg_gui.advice.independence.panels import order_within_groups
from linreg_gui.advice.independence.seasons import seasons_in
from linreg_gui.advice.independence.series import describe_neighbours
from linreg_gui.advice.independence.verdict import CHECK, SE_RATIO_TOLERANCE, dependence_finding
from linreg_gui.advice.independence.within import FEW_GROUPS, Within, within
from linreg_gui.advice.naming import coefficient, multiple
from linreg_gui.advice.remedies.trials import Trials
from linreg_gui.model.methods import CovarianceType
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.covariance import COVARIANCES, Fault


def check_groups(case: Case, trials: Trials) -> Finding:
    name, (_, count) = case.spec.clusters[0], case.problem.clusterings[0]
    if count in (1, case.fit.n):
        message = f"{name} puts {'all rows in one group' if count == 1 else 'each row on its own'}."
        return Finding(CHECK, Verdict.NOT_CHECKED, message)
    robust = clustered(case) if case.has_standard_errors else None
    is_clustered = Fault.CLUSTERING in COVARIANCES[case.errors].answers
    is_clustered |= ESTIMATORS[case.spec.method].clusters_own_errors(case.spec)
    signs = _signs(case, robust)
    evidence = [line for line, _ in signs]
    shown = [(line, text) for level in (0.01, HINT) for line, text in signs if line.shows(level)]
    if not shown:
        well = f"Rows with the same {name} are no more alike than others."
        finding = quiet(CHECK, evidence, case.fit.n, well, "some likeness within groups")
        if not evidence:
            message = f"The model gives each {name} its own level, which takes up their likeness."
            finding = Finding(CHECK, Verdict.FINE, message)
        return (is_clustered and _too_few(case, robust, finding)) or finding
    message, errors = shown[0][1], case.errors if robust is None else robust.errors
    inside = within(trials, name, count, errors if count >= FEW_GROUPS else case.errors)
    remedies = _remedies(case, trials, robust, inside, count)
    if is_clustered:
        asked = case.errors if case.has_standard_errors else CovarianceType.CLUSTER
        answered = Finding(
            CHECK, Verdict.FINE, message, allowed_for(asked), evidence=tuple(evidence),
            remedies=tuple(each for each in remedies if each.spec.errors is case.errors),
            answered=True,
        )  # fmt: skip
        finding = _too_few(case, robust, answered) or answered
    elif robust is None:
        finding = dependence_finding(case, message, evidence, remedies, np.nan, None)
    else:
        finding = dependence_finding(
            case, message, evidence, remedies, robust.interval_ratio, robust.lost
        )
    return finding if inside is None else _with_slopes_within(case, finding, inside)


def _signs(case: Case, robust: Clustered | None) -> list[tuple[Evidence, str]]:
    """Measure each way in which a group's rows can be alike, with the sentence that says so."""
    name, groups = case.spec.clusters[0], case.problem.clusterings[0][0]
    signs = []
    if (alike := correlation.intraclass_correlation(case, groups)) is not None:
        text = (
            f"Rows with the same {name} have similar errors (correlation {alike.correlation:.2f})."
        )
        signs.append((alike.evidence, text))
        if alike.evidence.p < HINT:
            ratio = np.sqrt(design_effect(case, alike.correlation))
            title = "Errors that it implies, over classical"
            signs.append(
                (Evidence(title, ratio, np.nan, SE_RATIO_TOLERANCE, alike.evidence.p), text)
            )
    is_ordered, order = order_within_groups(case)
    is_ordered &= case.spec.is_sequence or alike is None  # file order is a last resort
    if is_ordered and (found := correlation.lag1_autocorrelation(case, order, groups)):
        signs.append((found.evidence, f"Within each {name}, e{describe_neighbours(found)[1:]}"))
    if robust is not None and (line := robust.evidence) is not None:
        text = f"Rows with the same {name} stray from the fit together."
        signs.append((line, text))
    return signs


def _remedies(
    case: Case, trials: Trials, robust: Clustered | None, inside: Within | None, count: int
) -> list[Remedy]:
    own = [inside.remedy] if inside is not None and inside.keeps_all else []
    errors = []
    if robust is not None and robust.errors is not case.errors:
        errors.append(robust.remedy)
    estimator, asked = (
        ESTIMATORS[case.spec.method],
        case.spec.replace(errors=CovarianceType.CLUSTER),
    )
    if estimator.clusters_own_errors(asked) and not estimator.clusters_own_errors(case.spec):
        errors.append(Remedy(f"Cluster errors by {case.spec.cluster}", asked))
    seasons = seasons_in(case, trials) if case.spec.is_sequence else None
    cures = [*own, *errors] if count < FEW_GROUPS else [*errors, *own]
    return cures if seasons is None else [*cures, *seasons.remedies[:1]]


def _too_few(case: Case, robust: Clustered | None, finding: Finding) -> Finding | None:
    """Doubt clustered errors for an estimate that rests on few of the clusters."""
    if robust is None:
        return None
    name, design = case.spec.cluster, case.problem.design
    if robust.errors is not case.errors and robust.interval_ratio >= SE_RATIO_TOLERANCE:
        subject = coefficient(design, robust.widest if robust.lost is None else robust.lost.column)
        line = Evidence(
            "CR2 interval over plain", robust.interval_ratio, np.nan, SE_RATIO_TOLERANCE
        )
        consequence = f"Intervals should be up to {multiple(robust.interval_ratio)} times as wide."
        if robust.lost is not None:
            consequence += " It is then in doubt."
        return Finding(
            CHECK,
            Verdict.UNCLEAR if robust.lost is None else Verdict.PROBLEM,
            f"Too few values of {name} bear on {subject} for plain clustered errors.",
            consequence,
            tuple(dict.fromkeys((robust.remedy, *finding.remedies))),
            (line, *finding.evidence),
            overturns=robust.lost is not None,
        )
    if robust.withheld is None:
        return None
    return replace(
        finding,
        verdict=Verdict.UNCLEAR,
        message=f"A single {name} decides {coefficient(design, robust.withheld)}.",
        consequence=f"It cannot be told from the luck of that {name}, so it has no p-value.",
        answered=False,
    )


def _with_slopes_within(case: Case, finding: Finding, inside: Within) -> Finding:
    """Lead with the slopes within the groups, where they tell another story than the pooled."""
    if not inside.differs or not (inside.keeps_all or inside.shift.is_lost):
        return finding
    is_grave = inside.shift.is_lost and (inside.keeps_all or inside.shift.reverses)
    told = inside.finding(case, is_grave)
    if not is_grave and finding.verdict is Verdict.PROBLEM:
        told = finding
    others = tuple(each for each in finding.remedies if each != inside.remedy)
    leads = is_grave or inside.keeps_all
    return replace(
        told,
        remedies=(inside.remedy, *others) if leads else (*others, inside.remedy),
        evidence=(inside.evidence, *finding.evidence),
    )
