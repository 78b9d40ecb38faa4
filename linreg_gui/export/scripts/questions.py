"""The kept questions as code. Both scripts define the same few functions, so one text serves."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.errors import LinregError
from linreg_gui.export.dialect import Dialect
from linreg_gui.export.scripts.plan import comment
from linreg_gui.model.formula.expression import Expr, Name
from linreg_gui.model.formula.statements import parse_statements
from linreg_gui.model.terms.variables import (
    functions_in,
    inputs_of,
    is_summary,
    looks_back,
    without_factor,
)
from linreg_gui.present.effects.pages import page_of, title_of
from linreg_gui.present.predict.best import Optimum
from linreg_gui.project.project import Project
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.questions.ask import Reply, SlopeCurve
from linreg_gui.stats.questions.predictors import Settings, find_focus, foci, is_category, name_of
from linreg_gui.stats.questions.question import (
    Best,
    Hypothesis,
    Importance,
    Means,
    Pairs,
    Reach,
    Regions,
    Slope,
)
from linreg_gui.stats.questions.reach import Crossings
from linreg_gui.stats.questions.rows import mean_rows, slope_rows
from linreg_gui.stats.questions.shares import Shares
from linreg_gui.stats.questions.type_three import type_three_rows
from linreg_gui.stats.result import Fit

# The functions that have no jump, through which a script can take a central difference.
_CONTINUOUS = {
    *("+", "-", "*", "/", "^", "abs", "pmax", "pmin", "sqrt", "cos", "sin"),
    *("exp", "expm1", "log", "log10", "log1p", "log2", "center", "scale", "ns", "poly"),
}
_COPIED = "The script has no column to set here, so each line's weights are copied from Linreg."


class Step(NamedTuple):
    comments: list[str]
    code: str = ""


@dataclass(frozen=True)
class _Writer:
    fit: Fit
    dialect: Dialect
    column: Callable[[str], str]  # a column's name in the script's table

    def listed(self, codes: Iterable[str], kind: str = "c", each_on_a_line: bool = False) -> str:
        """Write a Python list, or in R a call of `kind`."""
        opening, closing = (f"{kind}(", ")") if self.dialect.language == "r" else "[]"
        if each_on_a_line:
            return opening + "\n    " + ",\n    ".join(codes) + "\n  " + closing
        return opening + ", ".join(codes) + closing

    def numbers(self, values: Iterable[Any]) -> str:
        return self.listed(repr(float(value)).removesuffix(".0") for value in values)

    def places(self, places: Iterable[Any]) -> str:
        return self.numbers(place + (self.dialect.language == "r") for place in places)

    def texts(self, texts: Iterable[str]) -> str:
        return self.listed(map(self.dialect.text, texts))

    def call(self, function: str, title: str, *arguments: str, **named: str) -> str:
        sign = " = " if self.dialect.language == "r" else "="
        codes = self.dialect.text(title), *arguments, *(k + sign + v for k, v in named.items())
        return f"{function}(\n  " + ",\n  ".join(codes) + "\n)"

    def weights(self, rows: Floats) -> list[str]:
        """Write each row of L by its weights on the coefficients that have an estimate."""
        model, columns = self.fit.model, coefficients(self.fit.model).columns
        if model.spec.formula.absorbed:  # the script measures from the means, and ends with y's
            centred = rows - rows[:, :1] * model.shift
            rows, columns = np.column_stack([centred, rows[:, 0]]), np.append(columns, -1)
        kept = np.nan_to_num(rows[:, columns], posinf=0, neginf=0)
        return [f"line({self.places(np.flatnonzero(r))}, {self.numbers(r[r != 0])})" for r in kept]

    def can_set(self, foci: Iterable[Expr]) -> bool:
        return all(isinstance(without_factor(focus), Name) for focus in foci)

    def can_differentiate(self, focus: Expr) -> bool:
        uses = (v for v in self.fit.spec.formula.variables if focus in inputs_of(v))
        calls = (call for variable in uses for call, _ in functions_in(variable))
        steady = (c.function in _CONTINUOUS or is_summary(c) or looks_back(c) for c in calls)
        return isinstance(focus, Name) and all(steady)

    def name(self, focus: Expr) -> str:
        raw = without_factor(focus)
        assert isinstance(raw, Name)
        return self.dialect.text(self.column(raw.name))

    def value(self, focus: Expr, value: Any) -> str:
        if (levels := self.fit.model.design.levels_of(focus)) is None:
            return repr(float(value))
        return self.dialect.code(self.dialect.level(focus, levels[value]))

    def settings(self, settings: Settings) -> list[str]:
        """Write the table at each setting. With nothing set, it is the table as it is."""
        columns = [
            [f"{self.name(x)}, {self.value(x, v)}" for v in at] for x, at in settings.items()
        ]
        return [f"setting({', '.join(line)})" for line in zip(*columns, strict=True)] or ["data"]


def question_steps(
    project: Project, fit: Fit, dialect: Dialect, column: Callable[[str], str] = str
) -> list[Step]:
    """Write a step for each kept question. One that a script cannot repeat says why."""
    writer, steps = _Writer(fit, dialect, column), []
    for question in project.questions:
        title = title_of(question)
        try:
            if type(question) not in _STEPS:
                raise LinregError("Linreg's report has its answer.")
            found = page_of(fit, question, project.computed).found
            step = _STEPS[type(question)](writer, title, question, found)
        except LinregError as error:
            step = Step([f"Not repeated. {error}"])
        steps.append(Step([comment(text) for text in (title, *step.comments)], step.code))
    return steps


def _answer(writer: _Writer, title: str, reply: Reply, lines: str, **more: str) -> str:
    """Write the call that prints a table of answers, with gaps where Linreg has them."""
    found, covariance = reply.answers, writer.fit.model.covariance
    if covariance is not None:
        varies = covariance.satterthwaite is not None
        more["df"] = (
            writer.numbers(np.nan_to_num(found.df, nan=1)) if varies else str(covariance.df)
        )
        if len(withheld := np.flatnonzero(np.isnan(found.std_error) & ~np.isnan(found.estimate))):
            more["withheld"] = writer.places(withheld)
    if len(unknown := np.flatnonzero(np.isnan(found.estimate))):
        more["not_estimable"] = writer.places(unknown)
    return writer.call("answer", title, writer.texts(reply.labels), lines, **more)


def _level_lines(writer: _Writer, predictor: str, reply: Reply) -> tuple[list[str], str, int]:
    """Write the row of L for each level in each set. Also give any comment, and the levels."""
    fit = writer.fit
    focus = find_focus(fit.model.design, predictor, category=True)
    count = len(fit.model.design.levels_of(focus) or ())
    settings = {other: values.repeat(count) for other, values in reply.at.items()}
    settings[focus] = np.tile(np.arange(count), len(reply.places))
    if writer.can_set(settings):
        comments, lines = [], [f"mean_row({table})" for table in writer.settings(settings)]
    else:
        comments, lines = [_COPIED], writer.weights(mean_rows(fit, settings) + fit.model.shift)
    return comments, writer.listed(lines, "rbind", each_on_a_line=True), count


def _means(writer: _Writer, title: str, question: Means, reply: Reply) -> Step:
    comments, lines, _ = _level_lines(writer, question.predictor, reply)
    return Step(comments, _answer(writer, title, reply, lines))


def _pairs(writer: _Writer, title: str, question: Pairs, reply: Reply) -> Step:
    comments, lines, count = _level_lines(writer, question.predictor, reply)
    how = {"means": str(count), "adjust": writer.dialect.text(question.adjust)}
    return Step(comments, _answer(writer, title, reply, f"differences({lines}, {count})", **how))


def _slope(writer: _Writer, title: str, question: Slope, reply: Reply) -> Step:
    focus = find_focus(writer.fit.model.design, question.predictor)
    if writer.can_differentiate(focus) and writer.can_set(reply.at):
        tables = writer.settings(reply.at)
        comments, lines = [], [f"slope_row({table}, {writer.name(focus)})" for table in tables]
    else:
        comments, lines = [_COPIED], writer.weights(slope_rows(writer.fit, focus, reply.at))
    return Step(comments, _answer(writer, title, reply, writer.listed(lines, "rbind", True)))


def _regions(writer: _Writer, title: str, question: Regions, _: SlopeCurve) -> Step:
    design, covariance = writer.fit.model.design, writer.fit.model.covariance
    focus, along = find_focus(design, question.predictor), find_focus(design, question.along)
    assert covariance is not None
    is_step = is_category(design, focus)
    if not writer.can_set([focus, along]) or not (is_step or writer.can_differentiate(focus)):
        raise LinregError("The script has no column to vary smoothly for it.")
    if covariance.satterthwaite is not None:
        raise LinregError("Under CR2, the degrees of freedom change along the way.")
    at = f"{writer.name(along)}, value"
    if is_step:
        ends = (f"{at}, {writer.name(focus)}, {writer.value(focus, place)}" for place in (1, 0))
        line = " - ".join(f"mean_row(setting({end}))" for end in ends)
    else:
        line = f"slope_row(setting({at}), {writer.name(focus)})"
    opening = "function(value) " if writer.dialect.language == "r" else "lambda value: "
    code = writer.call("regions", title, writer.name(along), opening + line, df=str(covariance.df))
    return Step([], code)


def _hypothesis(writer: _Writer, title: str, question: Hypothesis, reply: Reply) -> Step:
    found = parse_statements(question.text, writer.fit.model.design.names)
    lines = writer.listed(writer.weights(found.rows), "rbind", each_on_a_line=True)
    offsets = writer.numbers(found.offsets)
    code = _answer(writer, title, reply, lines, offset=offsets)
    if (joint := reply.joint) is not None and np.isfinite(joint.f):
        counts = {"count": str(joint.df), "df": str(joint.df_residual)}
        code += "\n" + writer.call("joint_test", "Together", lines, offsets, **counts)
    return Step([], code)


def _importance(writer: _Writer, title: str, question: Importance, shares: Shares) -> Step:
    fit, design = writer.fit, writer.fit.model.design
    if shares.orders or fit.model.dropped or not fit.testable:
        raise LinregError("A script shares out R² among a few terms, none of them redundant.")
    first = int(bool(fit.spec.formula.absorbed))  # the script then has no intercept
    terms = [term for term in design.terms if term.columns]
    above = [[k for k, other in enumerate(terms) if {*other.term} > {*t.term}] for t in terms]
    identity = np.eye(design.width)
    tested: Sequence[Floats] = [
        type_three_rows(fit, term) if question.anova == 3 else identity[term.columns]
        for term in terms
    ]
    lines = (writer.listed(writer.weights(rows), "rbind") for rows in tested)
    code = writer.call(
        "importance",
        title,
        writer.texts(term.name for term in terms),
        columns=writer.listed(
            (writer.places(np.array(term.columns) - first) for term in terms), "list"
        ),
        inside=writer.listed(map(writer.places, above), "list"),
        tests=writer.listed(lines, "list", each_on_a_line=True),
        kind=str(question.anova),
    )
    return Step([], code)


def _best(writer: _Writer, title: str, _: Best, found: Optimum) -> Step:
    fit, scored = writer.fit, found.scored
    if fit.spec.formula.absorbed:
        raise LinregError("It rests on the absorbed effects, which this script only takes out.")
    if set(fit.model.design.kinds) != set(found.texts) or not writer.can_set(
        foci(fit.model.design)
    ):
        row = scored.cases.matrix.block(slice(0, 1)).T + fit.model.shift
        comments, lines = [_COPIED], writer.weights(row)
    else:
        settings = {}
        for focus in foci(fit.model.design):
            column, levels = scored.dataset[name_of(focus)], fit.model.design.levels_of(focus)
            settings[focus] = np.array([levels.index(column.text(0))]) if levels else column.values
        comments, lines = [], [f"mean_row({table})" for table in writer.settings(settings)]
    errors, more = fit.model.covariance, {}
    if errors is not None:
        more["df"] = repr(float(errors.df_of(scored.cases.matrix.block(slice(0, 1)).T)[0]))
    where = ", ".join(f"{name} = {text}" for name, text in found.texts.items())
    code = writer.call(
        "answer", title, writer.texts([where]), writer.listed(lines, "rbind"), **more
    )
    return Step(
        ["Linreg searched for these settings. The script predicts at them.", *comments], code
    )


def _reach(writer: _Writer, title: str, _: Reach, found: Crossings) -> Step:
    covariance = writer.fit.model.covariance
    if not writer.can_set([found.along, *found.at]) or np.isnan(found.start).any():
        raise LinregError("The script has no column to vary for it, or it cannot be estimated.")
    more = {"side": str(found.side)} if found.side else {}
    if found.side and covariance is not None:
        if covariance.satterthwaite is not None:
            raise LinregError("Under CR2, the degrees of freedom change along the way.")
        more["df"] = str(covariance.df)
    if np.isfinite(found.below).any():
        more["direction"] = "-1"
    tables = writer.listed(writer.settings(found.at), "list", each_on_a_line=True)
    labels = writer.texts(place or name_of(found.along) for place in found.places)
    along, target = writer.name(found.along), repr(float(found.target))
    return Step([], writer.call("reach", title, labels, tables, along, target, **more))


_STEPS: dict[type, Callable[[_Writer, str, Any, Any], Step]] = {
    Means: _means,
    Pairs: _pairs,
    Slope: _slope,
    Regions: _regions,
    Hypothesis: _hypothesis,
    Importance: _importance,
    Best: _best,
    Reach: _reach,
}
