"""The table of models, as a journal prints it."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from linreg_gui import progress
from linreg_gui.data.dataset import Kind
from linreg_gui.present import format as show
from linreg_gui.present.fit.tables import DATES_NOTE
from linreg_gui.present.publish.estimates import INTERCEPT, Estimate, TermLines, term_lines
from linreg_gui.present.publish.grid import Grid, Line, Spanner, interval_text
from linreg_gui.present.publish.model_rows import (
    R_SQUARED_CHANGE,
    Rows,
    measure_rows,
    setting_rows,
    yes_or_no,
)
from linreg_gui.present.publish.names import Names
from linreg_gui.present.publish.numbers import bounded, decimals_for, rounded, stars, stars_note
from linreg_gui.present.standard_errors import withheld_notice
from linreg_gui.project.publishing import Convention, Statistic, TableStyle
from linreg_gui.stats.result import Fit
from linreg_gui.words import listed

MAX_MODELS = 24  # groups in one table
_WORDS = {"curve": "Curve", "reference": "Ref.", "omitted": "Omitted"}


def model_grid(models: Mapping[str, Fit], style: TableStyle) -> Grid:
    """Set models, or one model's fits to several groups, in columns."""
    fits, names = list(models.values()), Names(models.values(), style.labels)
    has_errors = any(fit.model.covariance is not None and not fit.model.perfect for fit in fits)
    statistics = [each for each in Statistic if each in style.statistics and has_errors]
    terms = term_lines(fits, names)
    if style.convention is Convention.ECONOMICS:
        terms.sort(key=lambda term: term.order == 0)
    shown = [term for term in terms if term.name not in style.hidden]
    controls = {
        term.title: [yes_or_no(term.is_in(model)) for model in range(len(fits))]
        for term in terms
        if term.name in style.hidden and term.order
    }
    responses = [names.variable(fit.spec.formula.response) for fit in fits]
    lines = [line for term in shown for line in _lines(term, responses, statistics, style)]
    explained = {"Response": responses} if len(set(responses)) > 1 else {}
    measured, width = measure_rows(fits, style), 1 + len(statistics) if style.beside else 1
    for rows in (controls, explained | setting_rows(fits, names), measured):
        lines += _foot(rows, width, ruled=rows is not controls)
    headings, spanners = list(models), []
    if width > 1 or len(fits) == 1:
        estimate = "B" if style.convention is Convention.APA else "Estimate"
        beside = statistics[: width - 1]
        headings = [h for fit in fits for h in (estimate, *(_heading(s, fit) for s in beside))]
        spanners = [Spanner(name, width) for name in models] if len(fits) > 1 else []
    noun = "Regression" if len(fits) == 1 else "Regressions"
    return Grid(
        style.title or f"{noun} of {listed(list(dict.fromkeys(responses)))}",
        ("Predictor" if style.convention is Convention.APA else "", *headings),
        (False, *(True for _ in headings)),
        tuple(lines),
        " ".join(filter(None, _notes(models, shown, statistics, measured, style))),
        tuple(spanners),
    )


def term_choices(fits: Sequence[Fit], style: TableStyle) -> dict[str, str]:
    """Give the title of each term that can be hidden, by its name."""
    return {term.name: term.title for term in term_lines(fits, Names(fits, style.labels))}


def _heading(statistic: Statistic, fit: Fit) -> str:
    interval = f"{show.level(fit.spec.level)} CI"
    headings = {Statistic.SE: "SE", Statistic.CI: interval, Statistic.BETA: "β", Statistic.P: "p"}
    return headings[statistic]


def _lines(
    term: TermLines, responses: list[str], statistics: list[Statistic], style: TableStyle
) -> Iterator[Line]:
    width = 1 + len(statistics) if style.beside else 1
    is_headed = False
    for name, estimates in term.lines.items():
        progress.check()
        if not style.references and all(e.kind == "reference" for e in estimates.values()):
            continue
        if is_first := term.is_category and not is_headed:
            yield Line((term.title, *[""] * (len(responses) * width)))
            is_headed = True
        if not term.order and style.convention is Convention.ECONOMICS:
            name = name.replace(INTERCEPT, "Constant", 1)
        sizes: dict[str, list[float]] = {response: [] for response in responses}
        for at, own in estimates.items():  # models of one response share their decimals
            sizes[responses[at]].append(own.std_error if own.std_error > 0 else own.value / 10)
        cells = [
            _texts(estimates.get(at), statistics, decimals_for(style, sizes[response]), style)
            for at, response in enumerate(responses)
        ]
        if style.beside:
            texts = (text for own in cells for text in own)
            yield Line((name, *texts), term.is_category, attached=is_first)
            continue
        first, *under = zip(*cells, strict=True)
        yield Line((name, *first), term.is_category, attached=is_first)
        yield from (Line(("", *texts), attached=True) for texts in under if any(texts))


def _texts(
    estimate: Estimate | None, statistics: list[Statistic], decimals: int | None, style: TableStyle
) -> list[str]:
    """Write an estimate, and then each of its statistics."""
    if estimate is None:
        return [""] * (1 + len(statistics))
    texts = dict.fromkeys(Statistic, "")
    if np.isfinite(estimate.std_error):
        error = rounded(estimate.std_error, decimals)
        texts[Statistic.SE] = error if style.beside else f"({error})"
        ends = (rounded(end, decimals) for end in (estimate.low, estimate.high))
        texts[Statistic.CI] = interval_text(*ends)
    if np.isfinite(estimate.beta):
        beta = bounded(rounded(estimate.beta, style.decimals or 2), style)
        texts[Statistic.BETA] = beta if style.beside else f"β = {beta}"
    if np.isfinite(estimate.p):
        p = show.p_value(estimate.p) if style.beside else show.p_statement(estimate.p)
        texts[Statistic.P] = bounded(p, style)
    value = _WORDS.get(estimate.kind) or rounded(estimate.value, decimals)
    return [value + stars(estimate.p, style), *(texts[each] for each in statistics)]


def _foot(rows: Rows, width: int, ruled: bool) -> Iterator[Line]:
    for at, (name, texts) in enumerate(rows.items()):
        cells = (cell for text in texts for cell in (text, *[""] * (width - 1)))
        yield Line((name, *cells), ruled=ruled and at == 0, attached=at > 0)


def _notes(
    models: Mapping[str, Fit],
    terms: list[TermLines],
    statistics: list[Statistic],
    measured: Rows,
    style: TableStyle,
) -> Iterator[str]:
    kinds = {e.kind for term in terms for line in term.lines.values() for e in line.values()}
    if Statistic.BETA in statistics:
        yield "β is the coefficient when every variable is standardised."
    elif style.convention is Convention.APA:
        yield "Coefficients are unstandardised."
    if Statistic.SE in statistics and not style.beside:
        yield "Standard errors are in parentheses."
    if Statistic.CI in statistics and not style.beside:
        levels = dict.fromkeys(show.level(fit.spec.level) for fit in models.values())
        each = list(levels) if len(levels) == 1 else [_level(*model) for model in models.items()]
        yield f"Brackets hold {listed(each)} confidence intervals."
    if "reference" in kinds:
        yield "Ref. is the reference level." if style.references else _references(terms)
    if any(Kind.DATE in fit.model.design.kinds.values() for fit in models.values()):
        yield DATES_NOTE
    if "curve" in kinds:
        yield "A curve has no single slope, and is tested as a whole."
    if "omitted" in kinds:
        yield "An omitted coefficient cannot be told apart from the others."
    if R_SQUARED_CHANGE in measured:
        yield f"{R_SQUARED_CHANGE} is the rise from the model to its left, tested by F."
    for name, fit in models.items():
        if notice := withheld_notice(fit.model):
            yield f"{name}: {notice}" if len(models) > 1 else notice
    if any(fit.model.covariance is not None for fit in models.values()):
        yield stars_note(style)


def _level(name: str, fit: Fit) -> str:
    return f"{show.level(fit.spec.level)} ({name})"


def _references(terms: list[TermLines]) -> str:
    levels = [
        f"{level} for {term.title}"
        for term in terms
        for level, estimates in term.lines.items()
        if any(estimate.kind == "reference" for estimate in estimates.values())
    ]
    return f"The reference level is {listed(levels)}."
