"""A report's summary in words."""

from collections.abc import Iterator, Sequence

import numpy as np

from linreg_gui.advice.finding import Finding, Verdict
from linreg_gui.arrays import quantile
from linreg_gui.model.formula.expression import label
from linreg_gui.model.formula.formula import term_columns
from linreg_gui.model.spec import Method
from linreg_gui.model.terms.variables import is_smooth
from linreg_gui.present import format as show
from linreg_gui.present.checks.tables import shown_verdict
from linreg_gui.present.estimators.table import PRESENTATIONS, own_r_squared
from linreg_gui.present.fit.interpretations import readings
from linreg_gui.present.fit.phrases import change, logarithm
from linreg_gui.present.fit.within import absorbed_note
from linreg_gui.present.summary import Headline, headlines
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.inference.importance import largest_standardised, losses_without
from linreg_gui.stats.inference.measures import measures, within_r_squared
from linreg_gui.stats.result import Fit
from linreg_gui.words import counted, few, listed

_MAX_DRIVERS = 3


def overview(fit: Fit) -> str:
    found, response = measures(fit), label(fit.spec.formula.response)
    predictors, share = few(list(fit.model.design.kinds), 6), show.explained(found.r_squared)
    if not predictors:
        return f"This model has no predictor: it gives one value of {response} for every row."
    said = [
        f"This report relates {response} to {predictors}, over {counted(fit.cases, _unit(fit))}."
    ]
    if fit.spec.method is not Method.NORMAL or fit.spec.weights is not None:
        said.append(f"The fit is by {how_fitted(fit)}.")
    if fit.model.perfect:
        return " ".join([*said, "The model fits the rows exactly."])
    weighted = "" if fit.problem.precisions is None else "weighted "
    if own := own_r_squared(fit):
        said.append(f"Its {own.name[0].lower()}{own.name[1:]} is {show.fraction(own.value)}.")
    elif fit.spec.formula.absorbed:
        said.append(
            f"{absorbed_note(fit)} The predictors account for "
            f"{show.explained(within_r_squared(fit))} of the {weighted}variation that is left."
        )
    elif found.r_squared <= 0:
        said.append("The model fits the rows no better than one without these predictors.")
    elif fit.spec.formula.intercept:
        said.append(f"The model accounts for {share} of the {weighted}variation in the response.")
    else:
        said.append(
            f"The model has no intercept. It accounts for {share} of the response's {weighted}"
            "squares about 0, which is an easier task than the variation about its mean."
        )
    if np.isfinite(found.sigma) and not weighted:
        said.append(_median_miss(fit))
    if found.f_p_value < 1 - fit.spec.level:
        said.append("Chance alone would seldom give so close a fit.")
    elif np.isfinite(found.f_p_value):
        said.append(
            f"Chance alone could well give so close a fit (p = {show.p_value(found.f_p_value)})."
        )
    return " ".join(said)


def _unit(fit: Fit) -> str:
    return "row" if fit.spec.counts is None else "case"


def _median_miss(fit: Fit) -> str:
    """Say how near half of the rows are. After a log, that is a share of the fitted value."""
    counts = fit.problem.counts
    if (log := logarithm(fit.spec.formula.response)) is not None:
        shares = np.abs(np.expm1((fit.residuals * log[1]).clip(max=700)))
        name, amount = label(log[0]), f"{show.brief(quantile(shares, 0.5, counts) * 100, 2)}%"
    else:
        miss = change(fit, quantile(np.abs(fit.residuals), 0.5, counts))
        name, amount = miss.name, miss.amount
    return f"In half of the {_unit(fit)}s, {name} is within {amount} of the fitted value."


def how_fitted(fit: Fit) -> str:
    """Name the estimator and its weights: “least squares, with weights 1/x^2”."""
    spec, weights = fit.spec, fit.spec.weight_expression
    said = ESTIMATORS[spec.method].phrase
    if settings := PRESENTATIONS[spec.method].settings(spec):
        said += f" ({', '.join(settings)})"
    return said if weights is None else f"{said}, with weights {label(weights)}"


def drivers(fit: Fit) -> str:
    """Say which predictors matter most, or nothing if there is nothing to rank."""
    if len(fit.model.design.kinds) < 2:
        return ""
    losses = losses_without(fit)
    if losses is None:
        names = list(largest_standardised(fit))[:_MAX_DRIVERS]
        whose = "The largest standardised coefficients belong to"
        return f"{whose} {listed(names)}{', in that order' if names[1:] else ''}." if names else ""
    if not losses:
        return ""
    (first, most), *others = ((n, show.brief(losses[n], 2)) for n in list(losses)[:_MAX_DRIVERS])
    said = f"{first} matters most: without it, R² would be {most} lower."
    rest = listed([f"{name} ({loss})" for name, loss in others])
    if others:
        said += f" Next {'come' if others[1:] else 'comes'} {rest}."
    return " ".join([said, *_effects(fit, list(losses)[:_MAX_DRIVERS])])


def _effects(fit: Fit, names: Sequence[str]) -> Iterator[str]:
    """Interpret the clearest coefficient of each predictor that has one term of its own."""
    sentences, clarity = fit.memo(readings), np.abs(coefficients(fit.model).t)
    for name in names:
        terms = [block for block in fit.model.design.terms if name in term_columns(block.term)]
        if len(terms) == 1 and term_columns(terms[0].term) == (name,):
            own = terms[0].columns
            variable = terms[0].term[0]
            if len(own) == 1 or fit.model.design.levels_of(variable) or is_smooth(variable):
                yield sentences[max(own, key=clarity.__getitem__)]


def key_figures(fit: Fit) -> tuple[Headline, ...]:
    """Pick the summary's headline measures. Only the residual SD keeps its gloss."""
    lines = headlines(fit)
    return tuple(line if line.name == "Residual SD" else line._replace(gloss="") for line in lines)


def trust(findings: Sequence[Finding]) -> str:
    """Sum up the verdicts, in the very words of the cards so that the two cannot disagree."""
    sentences = {
        Verdict.PROBLEM: "The checks found a problem with {}, so read the results with care.",
        Verdict.UNCLEAR: "Worth a look: {}.",
        Verdict.FINE: "No problem was found with {}.",
        Verdict.NOT_CHECKED: "Not checked: {}.",
    }
    titles: dict[Verdict, list[str]] = {}
    for finding in findings:
        aside = " (a fault that the fit allows for)" if finding.answered else ""
        titles.setdefault(shown_verdict(finding), []).append(finding.title.lower() + aside)
    return " ".join(form.format(listed(titles[k])) for k, form in sentences.items() if k in titles)
