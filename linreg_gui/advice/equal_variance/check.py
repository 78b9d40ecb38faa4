"""Is the spread of the errors the same everywhere?"""

from dataclasses import replace

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.equal_variance.misread_weights import misread_weights
from linreg_gui.advice.equal_variance.spreads import TOLERANCE, Spread, spreads
from linreg_gui.advice.finding import (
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
from linreg_gui.advice.naming import multiple
from linreg_gui.advice.remedies.trials import Trials
from linreg_gui.advice.remedies.weightings import best_weighting, widest_ratio
from linreg_gui.advice.rivals.rescalings import LEAD, new_responses
from linreg_gui.advice.rivals.rival import FAR_BETTER, Rival, remedies_of, rivals
from linreg_gui.model.formula.expression import label
from linreg_gui.model.spec import CovarianceType
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.covariance import COVARIANCES, Fault
from linreg_gui.stats.inference.distributions import chi2_p_value

_CHECK = Check.EQUAL_VARIANCE
_STEEP = 6  # with a greater ratio, robust errors would leave much of the precision unused


def check_equal_variance(case: Case, trials: Trials) -> Finding:
    found = spreads(case)
    if misread := misread_weights(trials):
        return replace(misread, evidence=tuple(spread.evidence for spread in found))
    if not found:
        message = "There are too few different rows to compare their spread."
        if not case.spec.formula.terms:
            message = "There is no predictor for the spread to change with."
        return Finding(_CHECK, Verdict.NOT_CHECKED, message)
    scales = _evening_scales(trials)
    found = [*found, *_by_rival(found, scales)]
    evidence = tuple(spread.evidence for spread in found)
    if (place := worst(evidence)) is None:
        return _unproven(case, found)
    spread, verdict = found[place], decide(evidence)
    consequence = "Intervals and p-values assume one spread, and so cannot be relied on."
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
    remedies = _remedies(trials, spread, scales, rivals(trials, best_weighting(trials, found)))
    finding = Finding(_CHECK, verdict, message, consequence, remedies, evidence, spread.against)
    own = ESTIMATORS[case.spec.method].own_errors
    if Fault.UNEQUAL_VARIANCE not in (own or COVARIANCES[case.errors]).answers:
        return finding
    consequence = (
        "This method's standard errors allow for that." if own else allowed_for(case.errors)
    )
    return replace(finding, verdict=Verdict.FINE, consequence=consequence, answered=True)


def _evening_scales(trials: Trials) -> list[Rival]:
    """List the transforms of the response that owe a clear gain to the spread, the best first."""
    return [rival for rival in new_responses(trials)[:3] if rival.spread_gain > LEAD]


def _by_rival(found: list[Spread], scales: list[Rival]) -> list[Spread]:
    """Let a transform that fits far better vouch for a steep fan, which blinds Koenker's test.

    Its gain must come mostly from the spread and the shape, since skew alone also favours a log.
    """
    trends = [spread for spread in found if spread.wider not in ("ends", "middle")]
    if not scales or not trends or any(spread.evidence.shows() for spread in found):
        return []
    rival, widest = scales[0], max(trends, key=lambda spread: spread.evidence.size)
    explained = rival.spread_gain + max(rival.shape_gain, 0)
    if min(rival.gain, rival.spread_gain) < FAR_BETTER or explained < rival.gain / 2:
        return []
    name = rival.remedy.label.replace("Use", "Spread ratio, by the gain from", 1)
    p = chi2_p_value(min(rival.gain, rival.spread_gain) / 2, 1) / 4  # halved for heavy tails
    return [replace(widest, evidence=replace(widest.evidence, name=name, p=p))]


def _unproven(case: Case, found: list[Spread]) -> Finding:
    """Report that nothing shows. A wide ratio is not called even, though it may be chance."""
    evidence: tuple[Evidence, ...] = tuple(spread.evidence for spread in found)
    well = "The spread is about the same throughout."
    finding = quiet(_CHECK, evidence, case.fit.n, well, "some uneven spread")
    widest = max(found, key=lambda spread: spread.evidence.size)
    if not finding.is_quiet or widest.evidence.size < TOLERANCE:
        return finding
    ratio = multiple(widest.evidence.size)
    message = f"The spread varies up to {ratio} times, as chance can in {case.fit.n:,} rows."
    return replace(finding, message=message)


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
    trials: Trials, spread: Spread, scales: list[Rival], weighted: list[Rival]
) -> tuple[Remedy, ...]:
    """Offer a transform, robust errors and weights. Weights come early if the fan is steep."""
    case, ratio = trials.case, widest_ratio(spreads(trials.before))
    evened = (
        rival
        for rival in scales
        if not rival.after.fit.testable
        or widest_ratio(spreads(rival.after)) <= max(np.sqrt(ratio), 1)
        or (rival.is_far_better and rival.shape_gain > LEAD)
    )
    scale = [] if spread.wider in ("ends", "middle") else list(evened)[:1]
    robust = []
    if case.has_standard_errors and case.errors is CovarianceType.CLASSICAL:
        kind = CovarianceType.HC3 if case.problem.absorbed is None else CovarianceType.HC1
        if trials.changes(kind):
            text = f"Use robust ({COVARIANCES[kind].word}) errors"
            robust = [Remedy(text, case.spec.replace(errors=kind))]
    is_steep = case.spec.weights is not None or spread.evidence.size > _STEEP
    if not (is_steep or any(_is_steep(rival.after) for rival in weighted)):
        return (*remedies_of(scale), *robust, *remedies_of(weighted))
    # Weights keep the model's scale, so a transform goes before them only if it is clearly better.
    if scale and weighted and scale[0].gain > weighted[0].gain + LEAD:
        return (*remedies_of([*scale, *weighted]), *robust)
    return (*remedies_of([*weighted, *scale]), *robust)


def _is_steep(weighted: Case) -> bool:
    """Judge the fan by its weights. Unweighted, the line's own error hides the narrow end."""
    if weighted.problem.weights is None:
        return False
    least, most = np.quantile(weighted.problem.weights, [0.1, 0.9])
    return bool(most > _STEEP**2 * least)
