"""What the findings on series and on groups have in common."""

from collections.abc import Sequence

from linreg_gui import progress
from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import HINT, Check, Evidence, Finding, Remedy, Verdict, decide
from linreg_gui.advice.naming import coefficient, multiple
from linreg_gui.advice.rivals.conclusions import Shift
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Expr
from linreg_gui.model.spec import CovarianceType, ModelSpec
from linreg_gui.stats.inference.covariance import estimate_covariance

CHECK = Check.INDEPENDENCE
SE_RATIO_TOLERANCE = 1.2
_CLEAR_LOSS = 5  # the factor by which a p-value grows, for it to do more than cross the line


def with_covariance_type(case: Case, errors: CovarianceType) -> Case | None:
    """Give the same fit other standard errors, if they can be had."""
    try:
        with progress.quietly():
            covariance = estimate_covariance(case.fit, errors)
    except LinregError:
        return None
    return Case(case.fit.with_covariance(covariance))


def first_lost(found: Sequence[Shift]) -> Shift | None:
    """Find the first estimate that is significant now, and clearly is not in the rival."""
    lost = (shift for shift in found if shift.is_lost)
    return next((s for s in lost if s.reverses or not s.p_after < _CLEAR_LOSS * s.p_before), None)


def dependence_finding(
    case: Case,
    message: str,
    evidence: Sequence[Evidence],
    remedies: Sequence[Remedy],
    se_ratio: float,
    lost: Shift | None,
) -> Finding:
    """Report dependence that nothing allows for. A hint is enough if a conclusion rests on it."""
    overturns = lost is not None and any(line.shows(HINT) for line in evidence)
    verdict = Verdict.PROBLEM if overturns else decide(evidence)
    if verdict is not Verdict.PROBLEM:
        consequence = "It could be chance. If not, intervals and p-values are off."
    elif not case.has_standard_errors:
        consequence = "The rows hold less information than their number suggests."
    elif lost is not None:
        name = coefficient(case.problem.design, lost.column)
        consequence = f"The fit looks surer than it is: allowing for that, {name} is in doubt."
    elif se_ratio >= 1.1:
        consequence = (
            f"The fit looks surer than it is: intervals should be up to {multiple(se_ratio)} "
            "times as wide."
        )
    else:
        consequence = "Intervals and p-values assume otherwise, and so cannot be relied on."
    return Finding(
        CHECK, verdict, message, consequence, tuple(remedies), tuple(evidence), overturns=overturns
    )


def adding(spec: ModelSpec, *variables: Expr) -> ModelSpec:
    return spec.replace(formula=spec.formula.adding(*((each,) for each in variables)))
