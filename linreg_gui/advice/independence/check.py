"""Are the errors independent, or do rows share them?"""

from dataclasses import replace

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import Finding, Verdict
from linreg_gui.advice.independence.groups import check_groups
from linreg_gui.advice.independence.panels import repeated_times
from linreg_gui.advice.independence.series import check_series
from linreg_gui.advice.independence.undeclared import look_for_dependence, names_a_structure
from linreg_gui.advice.independence.within import lurking_category
from linreg_gui.advice.remedies.trials import Trials


def check_independence(case: Case, trials: Trials) -> Finding:
    """Report the gravest of what the groups, the order and the unused categories show."""
    found = _as_declared(case, trials) or _pressing(look_for_dependence(case, trials), trials)
    lurking = lurking_category(case, trials)
    if lurking is None or (found.overturns and not lurking.overturns):
        return found
    if lurking.verdict is Verdict.PROBLEM or not found.consequence:
        return replace(lurking, remedies=(*lurking.remedies, *found.remedies))
    return replace(found, remedies=(*found.remedies, *lurking.remedies))


def _as_declared(case: Case, trials: Trials) -> Finding | None:
    if case.spec.cluster is not None:
        return check_groups(case, trials)
    if not case.spec.is_sequence:
        return None
    question = repeated_times(case)
    return check_series(case, trials) if question is None else _pressing(question, trials)


def _pressing(question: Finding, trials: Trials) -> Finding:
    """Make a question a problem, if a column answers it and the p-values then mislead."""
    answers = (each for each in question.remedies[:1] if names_a_structure(trials.case, each))
    for _, after in trials.each(answers):
        found = _as_declared(after, Trials(after)) if after.fit.testable else None
        if found is not None and found.overturns:
            return replace(
                question,
                verdict=Verdict.PROBLEM,
                consequence=f"{question.consequence} If so, the p-values here mislead.",
                overturns=True,
            )
    return question
