"""The sentences of a results paragraph that say how a model was fitted, how well, and checked."""

from collections.abc import Sequence

import numpy as np

from linreg_gui.advice.finding import Check, Finding, Verdict
from linreg_gui.model.formula.expression import label
from linreg_gui.model.methods import CovarianceType, Method
from linreg_gui.model.terms.variables import base_of
from linreg_gui.present import format as show
from linreg_gui.present.checks.tables import shown_verdict
from linreg_gui.present.estimators.table import PRESENTATIONS, own_r_squared, remarks
from linreg_gui.present.publish.names import Names
from linreg_gui.present.publish.numbers import bounded, f_statement
from linreg_gui.present.standard_errors import error_notices, errors_used
from linreg_gui.project.publishing import TableStyle
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.measures import measures, within_r_squared
from linreg_gui.stats.inference.sandwich import clusters_of
from linreg_gui.stats.questions.answers import JointTest
from linreg_gui.stats.result import Fit
from linreg_gui.words import counted, few, listed, lower_first

_FAULTS = {
    Check.LINEARITY: "non-linearity",
    Check.INDEPENDENCE: "correlated errors",
    Check.NORMALITY: "non-normal errors",
    Check.EQUAL_VARIANCE: "unequal variance",
    Check.INFLUENCE: "influential observations",
    Check.COLLINEARITY: "collinearity",
}
_MAX_TERMS, _MAX_REMEDIES = 8, 4


def how_fitted(fit: Fit) -> str:
    """Name the estimator and its weights: “least squares, with weights 1/x^2”."""
    spec, weights = fit.spec, fit.spec.weight_expression
    said = ESTIMATORS[spec.method].phrase
    if settings := PRESENTATIONS[spec.method].settings(spec):
        said += f" ({', '.join(settings)})"
    return said if weights is None else f"{said}, with weights {label(weights)}"


def model_sentences(fit: Fit, style: TableStyle) -> str:
    """Say what was regressed on what, on how many cases, and with which standard errors."""
    names, formula = Names([fit], style.labels, units=False), fit.spec.formula
    terms = [names.term(term.term) for term in fit.model.design.terms]
    if len(terms) > _MAX_TERMS:
        variables = dict.fromkeys(base_of(variable)[0] for variable in formula.variables)
        terms = [f"{len(terms):,} terms in {few(list(map(names.variable, variables)), 6)}"]
    size, total = f"N = {show.count(fit.cases)}", fit.problem.sample.total
    if fit.n < total:
        size += f"; {total - fit.n:,} of {counted(total, 'row')} left out"
    response = names.variable(formula.response)
    said = f"We regressed {response} on {listed(terms) or 'a constant'} ({size})"
    if formula.absorbed:
        said += f", with fixed effects for {listed(list(map(names.variable, formula.absorbed)))},"
    if not formula.intercept:
        said += ", with no intercept,"
    said += f" by {how_fitted(fit)}."
    return " ".join(filter(None, [said, _errors_sentence(fit), *error_notices(fit)]))


def _errors_sentence(fit: Fit) -> str:
    """Name the standard errors, unless they are the classical ones."""
    is_own = ESTIMATORS[fit.spec.method].own_errors is not None
    is_classical = not is_own and fit.spec.errors is CovarianceType.CLASSICAL
    if fit.model.covariance is None or fit.model.perfect or is_classical:
        return ""
    errors = errors_used(fit)
    if not is_own and fit.spec.errors in (CovarianceType.CLUSTER, CovarianceType.CR2):
        fewest = "at least " if fit.spec.second_cluster else ""
        errors += f" ({fewest}{counted(clusters_of(fit)[1], 'cluster')})"
    return f"{errors} were used."


def fit_sentences(fit: Fit, style: TableStyle) -> str:
    """Say how well the model fits, by the estimator's own measure."""
    found = measures(fit)
    response = Names([fit], style.labels, units=False).variable(fit.spec.formula.response)

    def share(value: float) -> str:
        return bounded(show.fraction(value), style)

    if fit.model.perfect:
        return "The model fitted the data exactly, so nothing could be tested."
    if not fit.model.design.terms:
        return ""
    if own := own_r_squared(fit):
        return f"The {lower_first(own.name)} was {share(own.value)}."
    weighted = "" if fit.problem.precisions is None else "weighted "
    what, r_squared = f"{weighted}variance in {response}", found.r_squared
    figures = [f"R² = {share(r_squared)}"]
    if fit.spec.formula.absorbed:
        r_squared = within_r_squared(fit)
        what += " that the fixed effects left"
        figures = [f"within R² = {share(r_squared)}"]
    elif not fit.spec.formula.intercept:
        what = f"{weighted}sum of squares of {response} about 0"
        figures = [f"uncentred R² = {share(r_squared)}"]
    elif fit.is_least_squares and np.isfinite(found.adj_r_squared):
        figures.append(f"adjusted R² = {share(found.adj_r_squared)}")
    if np.isfinite(found.f_p_value) and found.df_model > 1:
        test = JointTest(found.f_statistic, found.df_model, found.f_df_residual, found.f_p_value)
        figures.append(f_statement(test, style))
    amount = show.explained(r_squared) if r_squared > 0 else "none"
    return f"The model accounted for {amount} of the {what} ({', '.join(figures)})."


def estimator_sentences(fit: Fit) -> str:
    """Give what a reader must know of how the estimator fared, unless it is least squares."""
    own = PRESENTATIONS[fit.spec.method].for_paper
    if own is not None:
        return own(fit)
    return "" if fit.is_least_squares else " ".join(remarks(fit))


def check_sentences(findings: Sequence[Finding], checks: str = "Diagnostic checks") -> str:
    """Report the verdicts, which are those of the cards."""
    faults: dict[Verdict | None, list[str]] = {}
    for finding in findings:
        key = None if finding.answered else shown_verdict(finding)
        faults.setdefault(key, []).append(_FAULTS[finding.check])
    forms = {
        Verdict.PROBLEM: "showed {all}, so these results should be read with caution",
        Verdict.UNCLEAR: "gave some sign of {all}",
        None: "showed {all}, which the analysis allows for",
        Verdict.FINE: "gave no evidence of material {any}",
    }
    said = [
        form.format(all=listed(faults[key]), any=listed(faults[key], "or"))
        for key, form in forms.items()
        if key in faults
    ]
    sentences = [f"{'They' if at else checks} {text}." for at, text in enumerate(said)]
    if unchecked := faults.get(Verdict.NOT_CHECKED):
        sentences.append(f"We did not test for {listed(unchecked, 'or')}.")
    return " ".join(sentences)


def checked(fit: Fit, findings: Sequence[Finding]) -> str:
    """Report the checks that mean something for this fit, and say which fit they were of."""
    if fit.model.perfect:
        return ""
    can_overlap = len(fit.model.design.terms) > 1
    apt = [each for each in findings if can_overlap or each.check is not Check.COLLINEARITY]
    whose = " of the least-squares fit" if is_checked_by_proxy(fit) else ""
    return check_sentences(apt, f"Diagnostic checks{whose}")


def is_checked_by_proxy(fit: Fit) -> bool:
    """Tell whether the checks are of the same model fitted by least squares, and not of this."""
    return not fit.is_least_squares and fit.spec.method is not Method.AR1


def warning(findings: Sequence[Finding]) -> str:
    """Warn of the checks that fail, for a reader who stops at the finding."""
    faults = [_FAULTS[each.check] for each in findings if shown_verdict(each) is Verdict.PROBLEM]
    return f"Treat this as provisional: the checks found {listed(faults)}." if faults else ""


def remedy_sentence(remedies: Sequence[str]) -> str:
    if not remedies:
        return ""
    labels = (text.split(". ")[0] for text in remedies[:_MAX_REMEDIES])  # without their reasons
    steps = [lower_first(text).rstrip(".") for text in labels]
    if len(remedies) > _MAX_REMEDIES:
        steps.append(f"{len(remedies) - _MAX_REMEDIES:,} more")
    return (
        f"The model was revised after inspecting the data ({'; '.join(steps)}), and the p-values "
        "do not allow for that."
    )
