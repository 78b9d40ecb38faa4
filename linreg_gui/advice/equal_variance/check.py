"""Is the spread of the errors the same everywhere?"""

from dataclasses import replace

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.equal_variance.spreads import Spread, is_even, spreads
from linreg_gui.advice.finding import (
    Check,
    Finding,
    Remedy,
    Verdict,
    allowed_for,
    decide,
    quiet,
    worst,
)
from linreg_gui.advice.naming import multiple
from linreg_gui.advice.remedies.straightening import best_transform
from linreg_gui.advice.remedies.trials import Trials
from linreg_gui.advice.remedies.weightings import best_weighting
from linreg_gui.model.formula.expression import label
from linreg_gui.model.spec import CovarianceType
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.covariance import COVARIANCES, Fault

_CHECK = Check.EQUAL_VARIANCE
_STEEP = 6  # with a greater ratio, robust errors would leave much of the precision unused


def check_equal_variance(case: Case, trials: Trials) -> Finding:
    found = spreads(case)
    if not found:
        message = "There are too few different rows to compare their spread."
        if not case.spec.formula.terms:
            message = "There is no predictor for the spread to change with."
        return Finding(_CHECK, Verdict.NOT_CHECKED, message)
    evidence = tuple(each.evidence for each in found)
    place = worst(evidence)
    if place is None:
        well = "The spread is about the same throughout."
        return quiet(_CHECK, evidence, case.fit.n, well, "some uneven spread")
    spread, verdict = found[place], decide(evidence)
    consequence = "The estimates stand, but their intervals and p-values do not."
    if not case.has_standard_errors:
        consequence = "Predictions are much less precise in some places than in others."
    message = f"The spread {_describe(case, spread, 'is')}."
    if verdict is not Verdict.PROBLEM:
        message = f"The spread {_describe(case, spread, 'looks')}."
        off = (
            "intervals and p-values are off"
            if case.has_standard_errors
            else "some predictions are less precise"
        )
        consequence = f"It could be chance. If not, {off}."
    remedies = _remedies(case, trials, spread, best_weighting(trials, found))
    finding = Finding(_CHECK, verdict, message, consequence, remedies, evidence, spread.against)
    own = ESTIMATORS[case.spec.method].own_errors
    if Fault.UNEQUAL_VARIANCE not in (own or COVARIANCES[case.errors]).answers:
        return finding
    consequence = (
        "This method's standard errors allow for that." if own else allowed_for(case.errors)
    )
    return replace(finding, verdict=Verdict.FINE, consequence=consequence, answered=True)


def _describe(case: Case, spread: Spread, verb: str) -> str:
    size = spread.evidence.size
    times = f"{verb} {multiple(size)} times as wide" if size < 100 else f"{verb} far wider"
    versus = "as" if size < 100 else "than"
    name = "fitted values" if spread.against is None else label(spread.against)
    if spread.against is not None and spread.against in case.categories:
        if len(case.categories[spread.against]) > 12:
            return f"{times} in some levels of {name} {versus} in others"
        return f"{times} where {name} is {spread.wider} {versus} where it is {spread.narrower}"
    if spread.wider in ("low", "high"):
        return f"{times} at {spread.wider} {name} {versus} at {spread.narrower}"
    name = "the fitted values" if spread.against is None else name
    where = {"ends": "at the extremes", "middle": "in the middle"}
    return f"{times} {where[spread.wider]} of {name} {versus} {where[spread.narrower]}"


def _remedies(
    case: Case, trials: Trials, spread: Spread, weighted: list[Remedy]
) -> tuple[Remedy, ...]:
    remedies = [] if spread.wider in ("ends", "middle") else best_transform(trials, is_even)
    if (
        case.has_standard_errors
        and case.errors is CovarianceType.CLASSICAL
        and trials.changes(CovarianceType.HC3)
    ):
        remedies.append(
            Remedy("Use robust (HC3) errors", case.spec.replace(errors=CovarianceType.HC3))
        )
    first = case.spec.weights is not None or spread.evidence.size > _STEEP
    first = first or any(_is_steep(after) for _, after in trials.each(weighted))
    return tuple(weighted + remedies if first else remedies + weighted)


def _is_steep(weighted: Case) -> bool:
    """Unweighted, the line's own error hides how narrow the narrow end is."""
    assert weighted.problem.weights is not None
    least, most = np.quantile(weighted.problem.weights, [0.1, 0.9])
    return bool(most > _STEEP**2 * least)
