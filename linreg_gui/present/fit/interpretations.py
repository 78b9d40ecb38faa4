"""A sentence that reads each coefficient in the user's units.

A coefficient is the difference made by its column's *moving* parts (numbers, and levels set against
a reference), *within* its other levels, while every other term that holds those parts is 0.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui import progress
from linreg_gui.model.design import Part, TermColumns
from linreg_gui.model.formula.expression import Call, Expr, Number, call, label
from linreg_gui.model.terms.bases import MAX_DEGREE, knots_of
from linreg_gui.model.terms.spline import Spline
from linreg_gui.model.terms.variables import inputs_of, is_smooth, without_basis
from linreg_gui.present import format as show
from linreg_gui.present.estimators.table import PRESENTATIONS
from linreg_gui.present.fit import phrases as say
from linreg_gui.present.fit.within import absorbed_names
from linreg_gui.present.standard_errors import withheld_reason
from linreg_gui.present.table import Field, words
from linreg_gui.scratch import arrays as scratch
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.anova import term_tests
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.inference.lines import lines_of, smooth_terms
from linreg_gui.stats.questions.predictors import estimated_terms, observed
from linreg_gui.stats.result import Fit
from linreg_gui.words import few, listed, upper_first

_MAX_CONDITIONS = 8
_NO_READING = "It has no plain reading by itself: see the effect plots."


def interpretations(fit: Fit) -> list[str]:
    """Interpret each of `coefficients(fit.model)`. A smooth curve's columns share one sentence."""
    found, interpreter = coefficients(fit.model), _Interpreter(fit)
    includes = f"{show.level(fit.spec.level)} interval includes 0"
    sentences, curves = [], interpreter.curve_sentences()
    for column, low, high in zip(found.columns.tolist(), found.low, found.high, strict=True):
        progress.check()
        if column in curves:
            sentences.append(curves[column])
            continue
        sentence = interpreter.sentence(column)
        if (moving := interpreter.moving(column)) and low < 0 < high and not fit.model.perfect:
            doubt = "there may be no such difference" if moving[1:] else "its sign is uncertain"
            sentence += f" Its {includes}, so {doubt}."
        elif np.isnan(low) and fit.model.covariance is not None:
            sentence += f" Its interval is withheld, as it {withheld_reason(fit.spec)}."
        sentences.append(sentence)
    return sentences


def interpretation_fields(fit: Fit) -> tuple[Field, Field]:
    """Give the two columns of a table of interpretations."""
    lines, sentences = (
        lines_of(fit.model.design, coefficients(fit.model)),
        fit.memo(interpretations),
    )
    return words("Term", lines.names), words("Reading", [sentences[at] for at in lines.places])


@dataclass
class _Interpreter:
    fit: Fit

    def curve_sentences(self) -> dict[int, str]:
        """Give each column of a smooth term the sentence for its whole curve."""
        terms = smooth_terms(self.fit.model.design)
        tests = {test.name: test.p for test in term_tests(self.fit)} if terms else {}
        sentences: dict[int, str] = {}
        for term in (term for term in terms if term.columns):
            sentence = self._smooth(term)
            if (p := tests.get(term.name, 0)) >= 1 - self.fit.spec.level:
                sentence += f" Taken as a whole, this could be chance ({show.p_statement(p)})."
            sentences |= dict.fromkeys(term.columns, sentence)
        return sentences

    def _smooth(self, term: TermColumns) -> str:
        curve = next(filter(is_smooth, term.term))
        assert isinstance(curve, Call)
        x = curve.arguments[0]
        if others := [label(without_basis(other)) for other in term.term if other != curve]:
            return (
                f"The curve of {label(x)} differs with {listed(others)}: see the interaction plot."
            )
        held, own = self._held(term.columns.start), {part.variable for part in term.choices[0]}
        if held is None or any({*self._numbers_from.get(n, ())} != own for n in inputs_of(x)):
            return _NO_READING
        knots = knots_of(curve, self.fit.model.design.learned)
        spline = Spline(knots, np.append(0, self.fit.model.estimates[term.columns]))
        reference = scratch.full(self.fit.n, True, bool)  # the rows that this curve is of
        for variable in held:
            if self.fit.model.design.levels_of(variable):
                reference &= observed(self.fit, variable) == 0
        if not reference.any():
            return _NO_READING
        among = observed(self.fit, x)[reference]
        claim = say.course(self.fit, x, spline, (among.min(), among.max()))
        return self._claimed(term.columns.start, held, claim, {curve}) + self._caveat(
            term.columns.start
        )

    def _claimed(self, column: int, held: list[Expr], claim: str, named: set[Expr]) -> str:
        """Make a sentence of a claim, with the conditions under which it holds."""
        others = len(self.fit.spec.formula.variables) > len(named | {*held})
        where = self._where(column, held)
        effects = self.fit.spec.formula.absorbed
        within = f"for the same {absorbed_names(self.fit.spec.formula)}" if effects else ""
        text = ", ".join(
            filter(None, [within, where, claim, "other things equal" if others else ""])
        )
        return f"{upper_first(text)}.{self._beyond(held)}"

    def sentence(self, column: int) -> str:
        estimate, moving = float(self.fit.model.estimates[column]), self.moving(column)
        penalised = ESTIMATORS[self.fit.spec.method].penalised and self.fit.spec.penalty != 0
        if moving and estimate == 0 and penalised:
            return "The penalty has set it to 0, which does not show that it has no effect."
        if confounded := self._confounded(column):
            return confounded
        held = self._held(column)
        if held is None:
            return _NO_READING
        if not moving:
            return self._baseline(estimate, self._where(column, held), held)
        caveat = self._caveat(column)
        tied = [part for part in moving if self._is_tied(part)]
        if len(moving) == 1 and tied:
            return self._curve(estimate, tied[0]) + caveat
        claim = self._difference(moving, tied, estimate)
        if claim is None:
            return _NO_READING
        named = {part.variable for part in self.fit.model.design.parts[column]}
        return self._claimed(column, held, claim, named) + caveat

    def _caveat(self, column: int) -> str:
        caveat = f" {PRESENTATIONS[self.fit.spec.method].caveat(self.fit)}".rstrip()
        if twins := [self._name(twin) for twin in self._dropped_for.get(column, [])]:
            caveat += f" This includes the effect of {few(twins)}, which cannot be told from it."
        return caveat

    def moving(self, column: int) -> list[Part]:
        term = self._term_of[column]
        parts = self.fit.model.design.parts[column]
        return [] if term is None else [p for k, p in enumerate(parts) if self._vanishes(term, k)]

    def _vanishes(self, term: TermColumns, place: int) -> bool:
        """Tell whether the term is 0 when this variable is 0, or at its reference level."""
        levels = self.fit.model.design.levels_of(term.term[place])
        return levels is None or len(term.choices[place]) < len(levels)

    def _held(self, column: int) -> list[Expr] | None:
        """List what must be 0 or at its reference to silence the other terms, if anything can."""
        own = self._term_of[column]
        mine = () if own is None else own.term
        moving = [variable for k, variable in enumerate(mine) if own and self._vanishes(own, k)]
        held: dict[Expr, None] = {}
        for term in self._holders[moving[0]] if moving else self._terms:
            if term is own or not all(variable in term.term for variable in moving):
                continue
            extra = [k for k, variable in enumerate(term.term) if variable not in mine]
            silencing = [term.term[k] for k in extra if self._vanishes(term, k)]
            if not silencing:
                return None
            held |= dict.fromkeys(silencing)
        return list(held)

    def _where(self, column: int, held: list[Expr]) -> str:
        design, moving = self.fit.model.design, self.moving(column)
        places = [
            say.level_words(part.variable, part.level)
            for part in design.parts[column]
            if part.level is not None and part not in moving
        ]
        if len(held) > _MAX_CONDITIONS:
            places.append("the other terms are 0 or at their reference levels")
            held = []
        for variable in held:
            levels = design.levels_of(variable)
            places.append(
                say.level_words(variable, levels[0])
                if levels
                else say.where_zero(self.fit, variable)
            )
        return f"where {listed(list(dict.fromkeys(places)))}" if places else ""

    def _beyond(self, held: list[Expr]) -> str:
        numeric = [
            variable for variable in held if self.fit.model.design.levels_of(variable) is None
        ]
        if all(say.reaches(self.fit, variable, 0) for variable in numeric):
            return ""
        return " The data do not reach that point."

    def _baseline(self, estimate: float, where: str, held: list[Expr]) -> str:
        text = (
            f"The model predicts {say.prediction(self.fit, estimate)} {where or 'for every row'}."
        )
        return text + self._beyond(held)

    def _difference(self, moving: list[Part], tied: list[Part], estimate: float) -> str | None:
        # The subject is a number if there is one, and it is the last part that modifies it.
        *subject, last = sorted(moving, key=lambda p: (p not in tied, p.level is not None))
        if last in tied:
            return None
        by = say.step(self.fit, last)
        if not subject:
            change = say.change(self.fit, estimate * by.size)
            if by.against:
                return f"{by.words}, {change.name} is {change.compared} than {by.against}"
            return f"{by.words} goes with {change.moved} in {change.name}"
        beside = f"{by.words} than {by.against}" if by.against else f"with {by.words}"
        if tied or len(subject) > 1:
            shift = say.Change("", show.brief(abs(estimate * by.size)), estimate * by.size > 0)
            name = ":".join(part.name for part in subject)
            return f"the coefficient of {name} is {shift.compared} {beside}"
        first = say.step(self.fit, subject[0])
        change = say.change(self.fit, estimate * first.size * by.size)
        if last.level is not None and (slope := self._reference_slope(subject[0])) is not None:
            own, base = (say.change(self.fit, b * first.size) for b in (slope + estimate, slope))
            if not first.against:
                gap = "" if change.relative else f" (a difference of {change.amount})"
                return (
                    f"{first.words} goes with {own.moved} in {own.name} {by.words}, "
                    f"against {base.moved} {by.against}{gap}"
                )
        what = (
            f"{first.words} against that {first.against}"
            if first.against
            else f"with {first.words}"
        )
        noun = f"ratio of {change.name}" if change.relative else f"difference in {change.name}"
        return f"the {noun} {what} is {change.compared} {beside}"

    def _reference_slope(self, part: Part) -> float | None:
        """Give the slope of a number that is in the model alone and in just one interaction."""
        model, alone = self.fit.model, (part,)
        if len(self._holders[part.variable]) != 2 or alone not in model.design.parts:
            return None
        column = model.design.parts.index(alone)
        return None if column in self._dropped_for else float(model.estimates[column])

    def _curve(self, estimate: float, part: Part) -> str:
        """Read a number that cannot change while the other terms stand still."""
        inputs = inputs_of(part.variable)
        family = [*dict.fromkeys(number for name in inputs for number in self._numbers_from[name])]
        powers = {call("^", part.variable, Number(k)) for k in range(2, MAX_DEGREE + 1)}
        alone = self._interacting.isdisjoint(inputs)
        match part.variable:
            case Call("^", (base, Number(2))) if alone and {*family} <= {base, part.variable}:
                return self._parabola(base, estimate)
            case base if alone and {*family} <= {base, *powers}:
                return (
                    f"The slope of {label(self.fit.spec.formula.response)} against {label(base)} "
                    f"is {show.brief(estimate)} where {say.where_zero(self.fit, base)}, and "
                    f"changes along the curve.{self._beyond([base])}"
                )
        fellows = few([label(number) for number in family if number != part.variable])
        return (
            f"It shapes the fit together with {fellows}, and one cannot change without the other. "
            "Read them together, from the effect plot."
        )

    def _parabola(self, base: Expr, bend: float) -> str:
        design, response = self.fit.model.design, label(self.fit.spec.formula.response)
        text = f"The curve of {response} against {label(base)} bends {'up' if bend > 0 else 'down'}"
        if bend == 0 or (Part(base),) not in design.parts:
            return f"{text}wards."
        turn = -self.fit.model.estimates[design.parts.index((Part(base),))] / (2 * bend)
        if not say.reaches(self.fit, base, turn):
            return f"{text}wards, but does not turn within the data."
        end = "lowest" if bend > 0 else "highest"
        return f"{text}wards, and is {end} near {say.position(self.fit, base, turn)}."

    def _is_tied(self, part: Part) -> bool:
        return part.level is None and all(
            len(self._numbers_from[n]) > 1 for n in inputs_of(part.variable)
        )

    def _confounded(self, column: int) -> str:
        """Refuse to read a level that a dropped one has made no longer against the reference."""
        parts = self.fit.model.design.parts
        related = self._dropped_for.get(column, [])
        if not parts[column]:
            related = [dropped.column for dropped in self.fit.model.dropped if dropped.follows_from]
        levels = [k for k in related if any(part.level is not None for part in parts[k])]
        if not levels:
            return ""
        names = few([self._name(k) for k in levels])
        return f"It has no plain reading, as the rows cannot tell it from {names}."

    def _name(self, column: int) -> str:
        return self.fit.model.design.names[column]

    @cached_property
    def _terms(self) -> list[TermColumns]:
        return estimated_terms(self.fit.model)

    @cached_property
    def _term_of(self) -> list[TermColumns | None]:
        design = self.fit.model.design
        intercept: list[TermColumns | None] = [None] if design.formula.intercept else []
        return intercept + [term for term in design.terms for _ in term.columns]

    @cached_property
    def _holders(self) -> dict[Expr, list[TermColumns]]:
        holders: dict[Expr, list[TermColumns]] = {}
        for term in self._terms:
            for variable in term.term:
                holders.setdefault(variable, []).append(term)
        return holders

    @cached_property
    def _numbers_from(self) -> dict[Expr, list[Expr]]:
        """The numbers made from each input, once for each variable that gives them."""
        given = {v: parts for t in self._terms for v, parts in zip(t.term, t.choices, strict=True)}
        found: dict[Expr, list[Expr]] = {}
        for part in (part for parts in given.values() for part in parts if part.level is None):
            for name in inputs_of(part.variable):
                found.setdefault(name, []).append(part.variable)
        return found

    @cached_property
    def _interacting(self) -> set[Expr]:
        crossed = (variable for term in self._terms if len(term.term) > 1 for variable in term.term)
        return {name for variable in crossed for name in inputs_of(variable)}

    @cached_property
    def _dropped_for(self) -> dict[int, list[int]]:
        """The dropped columns that are combinations of each kept one."""
        found: dict[int, list[int]] = {}
        for dropped in self.fit.model.dropped:
            for column in dropped.follows_from:
                found.setdefault(column, []).append(dropped.column)
        return found
