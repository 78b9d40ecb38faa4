"""The table of means, standard deviations and correlations, for a model's own rows."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Kind
from linreg_gui.model.formula.expression import Expr
from linreg_gui.model.terms.variables import base_of
from linreg_gui.present import format as show
from linreg_gui.present.fit.tables import DATES_NOTE
from linreg_gui.present.publish.grid import Grid, Line
from linreg_gui.present.publish.names import Names
from linreg_gui.present.publish.numbers import bounded, decimals_for, rounded, stars, stars_note
from linreg_gui.project.publishing import Convention, TableStyle
from linreg_gui.stats.inference.descriptives import describe
from linreg_gui.stats.questions.predictors import observed
from linreg_gui.stats.result import Fit
from linreg_gui.words import few

MAX_VARIABLES = 30
_MAX_LEVELS = 8


def descriptive_grid(fit: Fit, style: TableStyle) -> Grid:
    """Describe the response and the predictors. A category gives a 0/1 variable for each level."""
    names, design = Names([fit], style.labels), fit.model.design
    terms = [term for term in design.terms if term.name not in style.hidden]
    predictors = list(dict.fromkeys(base_of(each)[0] for term in terms for each in term.term))
    wide = [each for each in predictors if len(design.levels_of(each) or ()) > _MAX_LEVELS]
    narrow = [each for each in predictors if each not in wide]
    offered = list(islice(_variables(fit, narrow, names), MAX_VARIABLES + 1))
    titles, makers = zip(*offered[:MAX_VARIABLES], strict=True)
    found, count = describe(fit, [make() for make in makers]), len(titles)
    # The test of r takes the rows to be independent.
    is_tested = not (fit.spec.clusters or fit.spec.is_sequence or fit.spec.formula.absorbed)

    def correlation(row: int, column: int) -> str:
        if column >= row:
            return "—" if column == row else ""
        text = bounded(rounded(found.r[row, column], style.decimals or 2), style)
        return text + stars(found.p[row, column], style) if is_tested else text

    lines = []
    for row, title in enumerate(titles):
        decimals = decimals_for(style, [(found.sds[row] or found.means[row]) / 10])
        moments = rounded(found.means[row], decimals), rounded(found.sds[row], decimals)
        correlations = (correlation(row, column) for column in range(count - 1))
        lines.append(Line((f"{row + 1}. {title}", *moments, *correlations)))
    notes = [f"N = {show.count(fit.cases)}, as in the model. Correlations are Pearson's r."]
    if fit.spec.weights is not None:
        notes.append("The model's weights are not used.")
    if any(map(design.levels_of, narrow)):
        notes.append("A level in brackets is coded 1 and the others 0, so its mean is its share.")
    if Kind.DATE in design.kinds.values():
        notes.append(DATES_NOTE)
    if wide:
        notes.append(f"Left out, for its many levels: {few(list(map(names.variable, wide)))}.")
    if len(offered) > MAX_VARIABLES:
        notes.append(f"These are the first {MAX_VARIABLES} variables.")
    notes.append(stars_note(style) if is_tested else "None is tested, as the rows are related.")
    mean = "M" if style.convention is Convention.APA else "Mean"
    headings = "Variable", mean, "SD", *map(str, range(1, count))
    title, numeric = "Means, standard deviations and correlations", (False, *[True] * (count + 1))
    return Grid(title, headings, numeric, tuple(lines), " ".join(notes).strip())


def _variables(
    fit: Fit, predictors: list[Expr], names: Names
) -> Iterator[tuple[str, Callable[[], Floats]]]:
    yield names.variable(fit.spec.formula.response), lambda: fit.problem.y
    for predictor in predictors:
        title, levels = names.variable(predictor), fit.model.design.levels_of(predictor)
        if levels is None:
            yield title, partial(observed, fit, predictor)
            continue
        for place in range(1 if len(levels) == 2 else 0, len(levels)):
            yield f"{title} [{levels[place]}]", partial(_indicator, fit, predictor, place)


def _indicator(fit: Fit, category: Expr, place: int) -> Floats:
    return np.asarray(observed(fit, category) == place, np.float32)
