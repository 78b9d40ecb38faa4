"""What a model says about one predictor: in a plain sentence, and as a paper would report it."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.model.design import Part
from linreg_gui.model.formula.expression import Expr, Name, columns_in, label
from linreg_gui.model.terms.variables import logarithm
from linreg_gui.present import format as show
from linreg_gui.present.fit import phrases as say
from linreg_gui.present.publish.names import Names
from linreg_gui.present.publish.numbers import f_statement, rounded, t_statement
from linreg_gui.project.publishing import MAX_DECIMALS, TableStyle
from linreg_gui.stats.inference.measures import measures
from linreg_gui.stats.questions import contrasts as contrast
from linreg_gui.stats.questions.answers import Answers, JointTest, answer
from linreg_gui.stats.questions.ask import means_at
from linreg_gui.stats.questions.predictors import (
    extent,
    foci,
    is_category,
    partners,
    usual_values,
    value_text,
)
from linreg_gui.stats.result import Fit
from linreg_gui.words import few, listed, upper_first

_MAX_LISTED = 3  # beyond, only the two extremes are given
_MAX_PARTNERS = 2


class Finding(NamedTuple):
    plain: str  # with its interval, and no test
    formal: str


def finding(fit: Fit, focus: Expr, style: TableStyle) -> Finding:
    writer = _Writer(fit, contrast.contrasts_of(fit, focus), style)
    return Finding(writer.text(formal=False), writer.text(formal=True))


def unasked_finding(fit: Fit, strongest: Expr, style: TableStyle) -> Finding:
    """Report a predictor that the data chose. Among many, chance alone makes one look strong."""
    names, count = Names([fit], style.labels, units=False), len(foci(fit.model.design))
    if count > 1 and measures(fit).f_p_value >= 1 - fit.spec.level:
        response = names.variable(fit.spec.formula.response)
        said = (
            f"Taken together, the {count} predictors showed no clear association with {response}."
        )
        return Finding(said, said)
    found = finding(fit, strongest, style)
    chosen = f"Of the {count} predictors, we singled out {names.variable(strongest)} after fitting."
    return found._replace(formal=f"{chosen} {found.formal}") if count > 1 else found


@dataclass
class _Writer:
    fit: Fit
    contrasts: contrast.Contrasts
    style: TableStyle

    def text(self, formal: bool) -> str:
        name = self._bare.variable(self._focus)
        if len(self.contrasts.values) > contrast.MAX_CONTRASTS:
            return f"The {len(self.contrasts.values):,} levels of {name} are too many to sum up."
        if np.isnan(self._found.estimate).all():
            return f"The association with {name} cannot be told apart from the model's other terms."
        if self.fit.model.covariance is None and not self._found.estimate.any():
            return (
                f"The fit gave {name} a coefficient of 0, which does not show it to be unrelated."
            )
        said = [self._main(formal)]
        said += (self._moderated(partner, formal) for partner in self._partners[:_MAX_PARTNERS])
        return " ".join(filter(None, [*said, self._turn()]))

    def _main(self, formal: bool) -> str:
        fit, found, name = self.fit, self._found, self._bare.variable(self._focus)
        lead = self._conditions()
        places = _extremes(found.estimate)
        details = listed([self._contrast(found, at, self._where(at), formal) for at in places])
        response, whole = self._response, self._whole_test
        it, was = self._pronoun
        if len(found.estimate) == 1 and not self._is_curve:
            if found.p[0] >= self._alpha:
                lead += f"{response} showed no clear association with {name}: "
                return f"{lead}{it} {was} an estimated {details}."
            return f"{lead}{response} {was} {details}."
        test = f", {f_statement(whole, self.style)}" if whole and formal else ""
        is_unclear = whole is not None and whole.p >= self._alpha
        if not is_category(fit.model.design, self._focus):
            verb = "showed no clear association with" if is_unclear else "varied with"
            verb = verb if whole else f"{was} fitted against"
            curve = f"{name}, which was modelled as a curve"
            return (
                f"{lead}{response} {verb} {curve}{test}. {it.title()} {was} an estimated {details}."
            )
        verb = "did not clearly differ" if is_unclear else "differed"
        verb = verb if whole else f"{was} compared"
        first = self._level(self.contrasts.values[0])
        spread = "ranged between" if len(places) < len(found.estimate) else was
        return (
            f"{lead}{response} {verb} among the {len(self.contrasts.values)} levels of "
            f"{name}{test}. Compared with {first}, {it} {spread} {details}."
        )

    def _conditions(self) -> str:
        """Open a sentence with what the other predictors do meanwhile."""
        said = []
        if self._partners:
            said.append(f"averaged over {few(list(map(self._bare.variable, self._partners)))}")
        if len(foci(self.fit.model.design)) > 1 + len(self._partners):
            said.append("adjusted for the other predictors")
        elif self.fit.spec.formula.absorbed:
            said.append("adjusted for the fixed effects")
        text = " and ".join(said) or "in the fitted model"
        return f"{upper_first(text)}, "

    def _level(self, place: float) -> str:
        """Name one of the focus's levels, with its category if it is a bare number."""
        level = self._value(self._focus, place)
        has_letter = any(map(str.isalpha, level))
        return level if has_letter else f"{self._bare.variable(self._focus)} = {level}"

    def _where(self, at: int) -> str:
        """Say what a contrast is between: “for each extra unit of x”, “for b than for a”."""
        focus, values, variable, _ = self.contrasts
        name = self._names.variable(focus)
        if variable is not None:
            step = say.step(self.fit, Part(variable))
            words = step.words
            for column in columns_in(variable)[:1]:
                before, named, after = words.rpartition(column)
                words = before + (named and self._names.column(column)) + after
            return f"{words} than {step.against}" if step.against else f"for {words}"
        first, other = (self._value(focus, value) for value in values[[0, at + 1]])
        if not is_category(self.fit.model.design, focus):
            return f"at {name} = {other} than at {first}"
        if len(values) > 2:
            return f"for {self._level(values[at + 1])}"
        return f"for {name} = {other} than for {first}"

    def _contrast(self, found: Answers, at: int, where: str, formal: bool) -> str:
        """Write “9.4% higher for … (95% CI 7.7% to 11.2%; t(529) = 11.20, p < 0.001)”."""
        differences = np.array([found.estimate[at], found.low[at], found.high[at]]) * self._step
        own, *ends = self._changes(differences)
        evidence = []
        is_alone = found is self._found and len(found.estimate) == 1
        if len(ends) == 2 and not self.fit.model.perfect and (formal or is_alone):
            low, high = ends if (differences[1] + differences[2] > 0) else ends[::-1]
            if low.up != high.up:
                low, high = sorted(ends, key=lambda end: end.up)
                span = f"{low.compared} to {high.compared}"
            else:
                span = f"{low.amount} to {high.amount if high.up else high.compared}"
            evidence.append(f"{show.level(self.fit.spec.level)} CI {span}")
        if formal and found is self._found:
            size = np.abs(self._rows[at])
            is_coefficient = np.isclose(size.max(), 1) and np.count_nonzero(size > 1e-9) == 1
            variable = self.contrasts.variable
            if self._step != 1 and variable is not None and not logarithm(variable):
                is_coefficient = False  # it is for one unit, and the sentence is for another step
            evidence += filter(None, [t_statement(found, at, is_coefficient, self.style)])
        return f"{own.compared} {where}" + (f" ({'; '.join(evidence)})" if evidence else "")

    def _changes(self, differences: Floats) -> list[say.Change]:
        """Put an estimate and its ends in the same terms, with the digits that tell them apart."""
        changes = [say.change(self.fit, value) for value in differences[np.isfinite(differences)]]
        response = self.fit.spec.formula.response
        unit = changes[0].amount.lstrip("0123456789.,e−")
        if len({each.relative for each in changes}) > 1:  # too vast for a percentage
            changes = [say.Change("", "", d > 0, size=abs(d)) for d in differences]
            unit = f" on the scale of {label(response)}"
        elif isinstance(response, Name) and not unit:
            unit = f" {self.fit.problem.dataset[response.name].unit}".rstrip()
        signed = [each.size if each.up else -each.size for each in changes]
        widths = np.abs(np.diff(signed[:1] if self.fit.model.perfect else signed))
        least = min(filter(None, widths), default=abs(signed[0]) / 10) or 1
        place = math.floor(math.log10(least * 3))
        decimals = max(1 - place, 0) if place > -MAX_DECIMALS else None
        if decimals is not None and not all(round(each.size, decimals) for each in changes):
            decimals += 1
        return [each._replace(amount=rounded(each.size, decimals) + unit) for each in changes]

    def _turn(self) -> str:
        """Say where a curve is highest or lowest, if that is well inside the data."""
        if not self._is_curve:
            return ""
        grid = np.linspace(*extent(self.fit, self._focus), 101)
        heights = means_at(self.fit, {self._focus: grid}).estimate
        if not np.isfinite(heights).all():
            return ""
        heights = heights if say.change(self.fit, 1).up else -heights
        name = self._names.variable(self._focus)
        turns = [
            f"{end} near {name} = {self._value(self._focus, grid[at], 2)}"
            for end, at in (("highest", heights.argmax()), ("lowest", heights.argmin()))
            if 2 < at < 98
        ]
        return f"The fitted curve was {listed(turns)}." if turns else ""

    def _moderated(self, partner: Expr, formal: bool) -> str:
        """Test whether the contrasts depend on another predictor, and give them at its values."""
        fit, at, name = self.fit, usual_values(self.fit, partner), self._names.variable(partner)
        is_number = not is_category(fit.model.design, partner)
        at = at[[0, -1]] if is_number else at
        if len(at) < 2 or len(at) * len(self.contrasts.values) > contrast.MAX_CONTRASTS:
            return f"The model lets this depend on {name}."
        rows = contrast.contrast_rows(fit, self.contrasts, {partner: at})
        test = contrast.all_zero(fit, (rows[1:] - rows[0]).reshape(-1, rows.shape[2]))
        tested = f", {f_statement(test, self.style)}" if test and formal else ""
        if test is not None and test.p >= self._alpha:
            unclear = f"There was no clear evidence that this depended on {name}{tested}."
            return unclear if formal else ""
        said = f"This depended on {name}{tested}" if test else f"The model lets this vary by {name}"
        found = answer(fit, rows[:, 0])
        if rows.shape[1] > 1 or np.isnan(found.estimate).all():
            return f"{said}."
        places = _extremes(found.estimate)
        wheres = [f"where {name} = {self._value(partner, value)}" for value in at]
        details = listed([self._contrast(found, k, wheres[k], formal) for k in places])
        it, was = self._pronoun
        return f"{said}: {it} {'ranged between' if len(places) < len(at) else was} {details}."

    def _value(self, focus: Expr, value: float, digits: int = 3) -> str:
        design = self.fit.model.design
        if is_category(design, focus):
            return value_text(design, focus, value)
        low, high = extent(self.fit, focus)
        place = digits - 1 - int(np.floor(np.log10(high - low or 1)))
        return value_text(design, focus, round(float(value), place) or float(f"{value:.2g}"))

    @property
    def _focus(self) -> Expr:
        return self.contrasts.focus

    @property
    def _pronoun(self) -> tuple[str, str]:
        """Give the response's pronoun and verb, which are plural for “wages” or “Monthly sales”."""
        is_plural = re.fullmatch(r"(?!.* (of|in|per) )[\w ]*[^\Wasiu]s", self._response)
        return ("they", "were") if is_plural else ("it", "was")

    @property
    def _alpha(self) -> float:
        return 1 - self.fit.spec.level

    @property
    def _is_curve(self) -> bool:
        is_number = not is_category(self.fit.model.design, self._focus)
        return is_number and self.contrasts.variable is None

    @cached_property
    def _response(self) -> str:
        """Name what the contrasts are changes in, such as “the median of Hourly wage”."""
        name, response = say.change(self.fit, 0).name, self.fit.spec.formula.response
        for expr in (response, *map(Name, columns_in(response))):
            if name == label(expr) or name.endswith(f" of {label(expr)}"):
                return name.removesuffix(label(expr)) + self._bare.variable(expr)
        return name

    @cached_property
    def _whole_test(self) -> JointTest | None:
        """Test a curve, or a category of several levels, as a whole."""
        if self._is_curve:
            return contrast.all_zero(self.fit, contrast.term_rows(self.fit, self._focus))
        return contrast.all_zero(self.fit, self._rows) if len(self._rows) > 1 else None

    @cached_property
    def _step(self) -> float:
        variable = self.contrasts.variable
        return 1 if variable is None else say.step(self.fit, Part(variable)).size

    @cached_property
    def _rows(self) -> Floats:
        return np.asarray(contrast.contrast_rows(self.fit, self.contrasts)[0])

    @cached_property
    def _found(self) -> Answers:
        return answer(self.fit, self._rows)

    @cached_property
    def _partners(self) -> list[Expr]:
        return partners(self.fit.model.design, self._focus)

    @cached_property
    def _names(self) -> Names:
        return Names([self.fit], self.style.labels)

    @cached_property
    def _bare(self) -> Names:
        return Names([self.fit], self.style.labels, units=False)


def _extremes(estimates: Floats) -> list[int]:
    known = np.flatnonzero(np.isfinite(estimates))
    if len(known) <= _MAX_LISTED:
        return list(known)
    return [int(np.nanargmin(estimates)), int(np.nanargmax(estimates))]
