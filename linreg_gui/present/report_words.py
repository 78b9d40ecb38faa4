"""A report's prose: the summary, and the methods."""

from collections.abc import Sequence

import numpy as np

from linreg_gui import __version__
from linreg_gui.advice.finding import Finding, Verdict
from linreg_gui.model.expression import label
from linreg_gui.model.spec import Method
from linreg_gui.present import format as show
from linreg_gui.present.notices import model_notices
from linreg_gui.present.readings_words import change
from linreg_gui.present.summary import errors_used
from linreg_gui.project.project import Project
from linreg_gui.stats.measures import measures
from linreg_gui.stats.result import Fit
from linreg_gui.words import counted, few, listed, row_list

_MOST_ROWS_NAMED = 60
_MOST_SENTENCES = 20  # of a kind
_METHODS = {
    Method.NORMAL: "least squares",
    Method.BATCH: "batch gradient descent on the squared error",
    Method.MINI_BATCH: "mini-batch gradient descent on the squared error",
    Method.STOCHASTIC: "stochastic gradient descent on the squared error",
    Method.RIDGE: "ridge regression on standardised columns",
    Method.LASSO: "the lasso on standardised columns",
    Method.ELASTIC_NET: "the elastic net on standardised columns",
    Method.HUBER: "Huber's robust regression",
}


def overview(fit: Fit) -> str:
    found, response = measures(fit), label(fit.spec.formula.response)
    predictors, share = few(list(fit.model.design.kinds), 6), show.percent(found.r_squared)
    if not predictors:
        return f"This model has no predictor: it gives one value of {response} for {fit.n:,} rows."
    said = [f"This report relates {response} to {predictors}, over {counted(fit.n, 'row')}."]
    if fit.model.perfect:
        return f"{said[0]} The model fits them exactly."
    if found.r_squared <= 0:
        said.append("The model fits them no better than one without these predictors.")
    elif fit.spec.formula.intercept:
        said.append(f"The model accounts for {share} of the variation in {response}.")
    else:
        said.append(
            f"The model has no intercept. It accounts for {share} of the squares of {response} "
            "about 0, which is an easier task than the variation about its mean."
        )
    if np.isfinite(found.sigma) and fit.problem.weights is None:
        miss = change(fit, found.sigma)
        said.append(f"It typically misses a row's {miss.name} by about {miss.amount}.")
    if found.f_p_value < 1 - fit.spec.level:
        said.append("Chance alone would seldom give so close a fit.")
    elif np.isfinite(found.f_p_value):
        p = show.p_value(found.f_p_value)
        said.append(f"Chance alone could well give so close a fit (p = {p}).")
    return " ".join(said)


def trust(findings: Sequence[Finding]) -> str:
    def titles(verdict: Verdict) -> str:
        return listed([each.title.lower() for each in findings if each.verdict is verdict])

    sentences = {
        Verdict.PROBLEM: "The checks found a problem with {}, so read the results with care.",
        Verdict.FINE: "No problem was found with {}.",
        Verdict.UNCLEAR: "The data leave {} unclear.",
        Verdict.NOT_CHECKED: "Not checked: {}.",
    }
    return " ".join(form.format(titles(v)) for v, form in sentences.items() if titles(v))


def methods(project: Project, fit: Fit) -> list[str]:
    paragraphs = _data(project), _rows(fit), _model(fit), _remedies(project)
    return [" ".join(sentences) for sentences in paragraphs]


def _data(project: Project) -> list[str]:
    source, dataset = project.source, project.dataset
    sheet = f" (sheet {source.decided.sheet})" * bool(source.decided.sheet and source.sheets[1:])
    size = f"{counted(len(dataset), 'row')} and {counted(len(dataset.columns), 'column')}"
    origin = "were pasted into Linreg" if source.pasted else f"are from “{source.name}”{sheet}"
    notes = _first([note.text for note in source.notes], "notes on how the file was read")
    edited = "The table was edited afterwards" + ", which may have mended these" * bool(notes)
    return [
        f"The data {origin}, with {size}.",
        *notes,
        *[f"{edited}."] * project.edited,
        *_first([f"{name} was computed as {how}." for name, how in project.computed], "computed"),
    ]


def _rows(fit: Fit) -> list[str]:
    sample = fit.problem.sample
    if not sample.left_out:
        return ["Every row was used."]
    reasons = [
        f"{counted(len(each.rows), 'row')} left out: "
        f"{each.reason.replace('by you', 'by the analyst')} "
        f"({row_list(each.rows, _MOST_ROWS_NAMED)})."
        for each in sample.left_out
    ]
    return [f"The fit uses {fit.n:,} of the {sample.total:,} rows.", *_first(reasons, "reasons")]


def _model(fit: Fit) -> list[str]:
    spec, design = fit.spec, fit.model.design
    weighting = spec.weight_expression
    weights = "" if weighting is None else f", with weights {label(weighting)}"
    ratio = f" (L1 ratio {show.brief(spec.l1_ratio)})" * (spec.method is Method.ELASTIC_NET)
    said = [
        f"The model {show.shortened(spec.formula.text, 600)} was fitted in Linreg {__version__} "
        f"by {_METHODS[spec.method]}{ratio}{weights}."
    ]
    references = [
        f"{levels[0]} for {label(variable)}"
        for variable in spec.formula.variables
        if (levels := design.levels_of(variable))
    ]
    if references:
        said.append(f"The reference level is {few(references, 8)}.")
    if spec.is_sequence:
        order = "as they stand" if spec.order is None else f"in the order of {spec.order}"
        said.append(f"The rows were taken as a sequence, {order}.")
    if fit.model.uncertainty is not None:
        said.append(
            f"{errors_used(fit)} give the tests and the {show.level(spec.level)} confidence "
            f"intervals, on {counted(fit.model.uncertainty.df, 'degree')} of freedom."
        )
    return said + model_notices(fit)


def _remedies(project: Project) -> list[str]:
    if not project.remedies:
        return ["No remedy suggested by the checks was applied."]
    steps = "; ".join(f"({number}) {each}" for number, each in enumerate(project.remedies, 1))
    return [
        f"Remedies applied, in order: {steps.removesuffix('.')}.",
        "They were chosen after looking at the data, which the p-values do not allow for.",
    ]


def _first(sentences: list[str], kind: str) -> list[str]:
    rest = len(sentences) - _MOST_SENTENCES
    return sentences[:_MOST_SENTENCES] + [f"({rest:,} more {kind}.)"] * (rest > 0)
