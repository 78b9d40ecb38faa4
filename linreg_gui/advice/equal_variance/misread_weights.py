"""Columns that are chosen as weights, but hold SDs, variances or counts."""

import re

import numpy as np

from linreg_gui.advice.finding import Check, Finding, Remedy, Verdict
from linreg_gui.advice.remedies.trials import Trials
from linreg_gui.advice.rivals.rival import rivals
from linreg_gui.model.formula.expression import Name, Number, call, label, source

_CHECK = Check.EQUAL_VARIANCE
_SD_WORDS = {"sd", "se", "sem", "std", "stdev", "stddev", "stderr", "sigma", "σ", "err", "error"}
_SD_WORDS |= {"unc", "uncertainty"}
_VARIANCE_WORDS = {"var", "variance"}
_COUNT_WORDS = {"n", "count", "counts", "freq", "frequency", "cases", "number", "tally"}
_WEIGHT_WORDS = {"w", "wt", "weight", "weights", "inv", "inverse", "precision"}


def misread_weights(trials: Trials) -> Finding | None:
    """Notice weights that run the wrong way or count cases, by their name and by the fit."""
    spec, weights = trials.case.spec, trials.case.spec.weight_expression
    values = trials.case.problem.precisions
    if not isinstance(weights, Name) or values is None or values.min() == values.max():
        return None
    name = weights.name
    words = set(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    words = set() if words & _WEIGHT_WORDS else words
    inverses = [call("/", Number(1), call("^", weights, Number(2))), call("/", Number(1), weights)]
    options = [Remedy(f"Weight by {label(w)}", spec.replace(weights=source(w))) for w in inverses]
    is_whole = bool((values == np.floor(values)).all())
    if is_whole and words & _COUNT_WORDS and spec.counts is None and not spec.is_sequence:
        counts = Remedy(f"Use {name} as counts", spec.replace(weights=None, counts=name))
        return Finding(
            _CHECK,
            Verdict.UNCLEAR,
            f"{name} looks like a count. As a weight, it suits rows that are means of that many.",
            f"If a row stands for {name} identical cases, the standard errors here are wrong.",
            (counts,),
        )
    tried = rivals(trials, options[1:] if words & _VARIANCE_WORDS else options)
    if words & (_SD_WORDS | _VARIANCE_WORDS):
        kind = "a variance" if words & _VARIANCE_WORDS else "a standard deviation"
        message, cures = f"{name} looks like {kind}, and is used as a weight.", tried[:1]
        cures = [rival for rival in cures if rival.gain > -6]
    else:
        unweighted = rivals(trials, [Remedy("", spec.replace(weights=None))])
        floor = max([0, *(rival.gain for rival in unweighted)]) + 2
        message = f"The errors grow with {name}, as if it were their SD, yet it is the weight."
        cures = [rival for rival in tried if rival.is_far_better and rival.gain > floor]
        cures.sort(key=lambda rival: -rival.gain)
    if not cures or name in spec.formula.predictors:
        return None
    consequence = "So the least precise rows count most, which is the wrong way round."
    return Finding(_CHECK, Verdict.PROBLEM, message, consequence, (cures[0].remedy,))
