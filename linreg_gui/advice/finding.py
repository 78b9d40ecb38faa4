"""What a check reports, and the one rule that turns evidence into a verdict."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from linreg_gui.arrays import Ints
from linreg_gui.model.formula.expression import Expr
from linreg_gui.model.spec import CovarianceType, ModelSpec
from linreg_gui.stats.inference.covariance import COVARIANCES

ALARM = 0.01
HINT = 0.05
UPPER = 1.645  # standard errors from an estimate to its one-sided 95% bound


class Check(StrEnum):
    LINEARITY = "linearity"
    INDEPENDENCE = "independence"
    NORMALITY = "normality"
    EQUAL_VARIANCE = "equal_variance"
    INFLUENCE = "influence"
    COLLINEARITY = "collinearity"


class Verdict(StrEnum):
    FINE = "fine"
    PROBLEM = "problem"
    UNCLEAR = "unclear"
    NOT_CHECKED = "not_checked"


_NO_SIGN = {
    Check.LINEARITY: "No missed curve shows, though one could hide in {rows}.",
    Check.INDEPENDENCE: "The errors look unrelated, on the evidence of {rows}.",
    Check.NORMALITY: "The errors look normal, as far as {rows} can tell.",
    Check.EQUAL_VARIANCE: "The spread looks even. With {rows}, that is not certain.",
}


@dataclass(frozen=True)
class Evidence:
    """One departure from an assumption: how large it is, and whether chance could explain it."""

    name: str
    size: float
    upper: float  # the size's upper 95% bound; NaN where the size is a fact about these rows
    tolerance: float
    p: float = np.nan  # adjusted for the probes tried

    def shows(self, level: float = ALARM) -> bool:
        return self.size >= self.tolerance and not self.p >= level

    @property
    def harmless(self) -> bool:
        return self.size < self.tolerance and not self.upper >= self.tolerance


@dataclass(frozen=True)
class Remedy:
    label: str
    spec: ModelSpec
    declares: bool = False  # it answers a question about the rows, and changes no estimate
    asks: str = ""  # the question to which only the user can say yes, if it is right only then


@dataclass(frozen=True, eq=False)
class Finding:
    check: Check
    verdict: Verdict
    message: str
    consequence: str = ""
    remedies: tuple[Remedy, ...] = ()  # best first
    evidence: tuple[Evidence, ...] = ()
    culprit: Expr | None = None  # the predictor at fault, if it is one
    partner: Expr | None = None  # another predictor, on which the culprit's effect depends
    rows: Ints = field(default_factory=lambda: np.empty(0, int))  # of the dataset, worst first
    answered: bool = False  # the departure is there, but the method or its errors allow for it
    caveat: str = ""  # what else could be faking it, which makes the verdict provisional
    overturns: bool = False  # no p-value can be read, or a conclusion falls once it is mended

    @property
    def title(self) -> str:
        if self.check is Check.INFLUENCE:
            return "Influential rows"
        return self.check.replace("_", " ").capitalize()

    @property
    def text(self) -> str:
        return " ".join(filter(None, (self.message, self.consequence, self.caveat)))

    @property
    def is_quiet(self) -> bool:
        """Whether it is unclear only for want of rows, with no sign of a fault."""
        is_open = self.verdict is Verdict.UNCLEAR and not self.consequence
        return is_open and not any(each.p < ALARM for each in self.evidence)

    @property
    def shows(self) -> bool:
        """Whether there is a fault, or a hint of one, that nothing allows for."""
        return self.verdict is not Verdict.FINE and bool(self.consequence)

    @property
    def is_firm(self) -> bool:
        return self.verdict is Verdict.PROBLEM and not self.caveat


def decide(evidence: Sequence[Evidence]) -> Verdict:
    if any(each.shows() for each in evidence):
        return Verdict.PROBLEM
    return Verdict.FINE if all(each.harmless for each in evidence) else Verdict.UNCLEAR


def worst(evidence: Sequence[Evidence]) -> int | None:
    """Find the first line that shows a fault, or failing that the first that hints at one."""
    shown = (k for level in (ALARM, HINT) for k, each in enumerate(evidence) if each.shows(level))
    return next(shown, None)


def quiet(check: Check, evidence: Sequence[Evidence], n: int, well: str, fault: str) -> Finding:
    """Report that nothing shows. `well` is the all-clear, and `fault` what was looked for."""
    verdict, detected = decide(evidence), any(each.p < ALARM for each in evidence)
    if verdict is Verdict.FINE:
        message = f"{fault.capitalize()} is detectable, too small to matter." if detected else well
    elif detected:
        message = f"{fault.capitalize()} is detectable, probably too small to matter."
    else:
        message = _NO_SIGN[check].format(rows=f"only {n} rows" if n < 40 else f"{n:,} rows")
    return Finding(check, verdict, message, evidence=tuple(evidence))


def allowed_for(errors: CovarianceType) -> str:
    word = COVARIANCES[errors].word
    name = word[0].upper() + word[1:]
    return f"{name} errors allow for that. Prediction intervals still do not."
