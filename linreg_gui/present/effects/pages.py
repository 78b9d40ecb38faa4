"""A question's page: its answer as a sentence, a table and a plot."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Expr
from linreg_gui.present.effects import answer_figures, sentences, tables
from linreg_gui.present.effects.figures import effect_figure, interaction_figure, short_title
from linreg_gui.present.figure import Figure
from linreg_gui.present.predict import best, solved
from linreg_gui.present.table import Table
from linreg_gui.stats.prediction.raw_inputs import Computed
from linreg_gui.stats.prediction.saved_model import saved_model
from linreg_gui.stats.questions import ask
from linreg_gui.stats.questions.predictors import find_focus, name_of
from linreg_gui.stats.questions.question import (
    At,
    Best,
    Hypothesis,
    Importance,
    Means,
    Pairs,
    Question,
    Reach,
    Regions,
    Slope,
)
from linreg_gui.stats.questions.shares import shares_of_r_squared
from linreg_gui.stats.result import Fit
from linreg_gui.words import lower_first


@dataclass(frozen=True, eq=False)
class Page:
    sentence: str
    table: Table
    figure: Callable[[], Figure]  # may be slow
    found: Any  # what `stats.questions` gave


@dataclass(frozen=True)
class _Kind:
    title: Callable[[Any], str]  # from the question alone, so that it stands without an answer
    page: Callable[[Fit, Any, Computed], Page]


def page_of(fit: Fit, question: Question, computed: Computed = ()) -> Page:
    """Answer a question. One that does not suit the model raises a LinregError that says why."""
    return _KINDS[type(question)].page(fit, question, computed)


def title_of(question: Question) -> str:
    return _KINDS[type(question)].title(question).replace("`", "")


def _means(fit: Fit, question: Means, _: Computed) -> Page:
    reply = ask.means(fit, question)
    focus = find_focus(fit.model.design, question.predictor, category=True)
    table = tables.level_table(fit, focus, reply) if reply.at else tables.means_table(fit, focus)
    if len(table) < len(reply.labels):
        table = tables.level_table(fit, focus, reply)
    return Page(sentences.of_means(fit, focus, reply), table, _curves(fit, focus, reply), reply)


def _pairs(fit: Fit, question: Pairs, _: Computed) -> Page:
    reply = ask.pairs(fit, question)
    focus = find_focus(fit.model.design, question.predictor, category=True)
    table = tables.pair_table(fit, focus, reply, question.adjust)
    figure = partial(answer_figures.pair_figure, fit, focus, reply)
    return Page(sentences.of_pairs(fit, focus, reply), table, figure, reply)


def _slope(fit: Fit, question: Slope, _: Computed) -> Page:
    reply, focus = ask.slope(fit, question), find_focus(fit.model.design, question.predictor)
    table = tables.slope_table(fit, focus, reply)
    return Page(sentences.of_slopes(fit, focus, reply), table, _curves(fit, focus, reply), reply)


def _regions(fit: Fit, question: Regions, _: Computed) -> Page:
    if fit.model.covariance is None or fit.model.perfect:
        raise LinregError("Johnson-Neyman regions need standard errors, and this fit has none.")
    curve, design = ask.regions(fit, question), fit.model.design
    focus, along = find_focus(design, question.predictor), find_focus(design, question.along)
    levels = design.levels_of(focus)
    what = f"Difference {levels[1]} − {levels[0]}" if levels else f"Slope of {name_of(focus)}"
    on_axis = what if levels else f"Slope of {short_title(fit, focus)}"
    return Page(
        sentences.of_regions(fit, along, curve, f"the {lower_first(what)}"),
        tables.region_table(fit, along, curve, what),
        partial(answer_figures.region_figure, fit, along, curve, on_axis),
        curve,
    )


def _hypothesis(fit: Fit, question: Hypothesis, _: Computed) -> Page:
    reply = ask.hypothesis(fit, question)
    figure = partial(answer_figures.statement_figure, fit, reply)
    return Page(
        sentences.of_statements(fit, reply), tables.statement_table(fit, reply), figure, reply
    )


def _importance(fit: Fit, question: Importance, _: Computed) -> Page:
    shares = shares_of_r_squared(fit)
    table = tables.share_table(fit, shares, question.anova)
    figure = partial(answer_figures.share_figure, shares)
    return Page(sentences.of_shares(fit, shares), table, figure, shares)


def _best(fit: Fit, question: Best, computed: Computed) -> Page:
    found = best.find_best(fit.memo(saved_model, tuple(computed)), question)
    figure = partial(best.best_figure, fit, found)
    return Page(best.best_sentence(question, found), best.best_table(found), figure, found)


def _reach(fit: Fit, question: Reach, computed: Computed) -> Page:
    asked = fit, question, solved.solve(fit, question, computed)
    figure = partial(solved.solved_figure, *asked)
    return Page(solved.solved_sentence(*asked), solved.solved_table(*asked), figure, asked[2])


def _curves(fit: Fit, focus: Expr, reply: ask.Reply) -> Callable[[], Figure]:
    """Plot a predictor's effect, with a line for each value of the first other one in `at`."""
    for other, values in reply.at.items():
        if other != focus:
            return partial(interaction_figure, fit, focus, other, values)
    return partial(effect_figure, fit, focus)


def _at(at: tuple[At, ...]) -> str:
    said = [
        f"at {x.predictor} = {', '.join(x.values)}" if x.values else f"by {x.predictor}" for x in at
    ]
    return f", {' and '.join(said)}" if said else ""


_KINDS: dict[type, _Kind] = {
    Means: _Kind(lambda q: f"Means by {q.predictor}{_at(q.at)}", _means),
    Pairs: _Kind(lambda q: f"Differences by {q.predictor}{_at(q.at)}", _pairs),
    Slope: _Kind(lambda q: f"Slope of {q.predictor}{_at(q.at)}", _slope),
    Regions: _Kind(lambda q: f"Effect of {q.predictor} along {q.along}", _regions),
    Hypothesis: _Kind(lambda q: f"Test of {' '.join(q.text.split())}", _hypothesis),
    Importance: _Kind(lambda q: "Shares of R²", _importance),
    Best: _Kind(best.best_title, _best),
    Reach: _Kind(solved.solved_title, _reach),
}
