"""A model's equation, with the digits that it needs to give the fit when worked out as printed."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data import arrow
from linreg_gui.data.dataset import Column, Dataset, Kind
from linreg_gui.model.addends import Addend, Curve, addends
from linreg_gui.model.design import Part
from linreg_gui.model.formula.expression import Call, Expr, Number, call, is_operation, label
from linreg_gui.model.monomials import Key, Monomial, about, key_of, monomial
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.model.terms.spline import Spline
from linreg_gui.model.terms.variables import lags_in
from linreg_gui.present import format as show
from linreg_gui.stats.prediction.saved_model import SavedModel
from linreg_gui.stats.prediction.scope import Input
from linreg_gui.stats.problem import Problem
from linreg_gui.stats.result import Model
from linreg_gui.words import listed

TOLERANCE = 5e-4  # of the response's SD: what all the rounding together may move a prediction by
MAX_TERMS = 30
_FEWEST_DIGITS, _READABLE_DIGITS, _ALL_DIGITS = 4, 7, 17


@dataclass(frozen=True)
class Extent:
    """Where an equation must hold, and on what scale."""

    ends: Callable[[Expr], tuple[float, float]]  # an expression's least and greatest values
    spread: float  # the SD of the formula's left side

    @staticmethod
    def of_rows(problem: Problem) -> Extent:
        def ends(expr: Expr) -> tuple[float, float]:
            return _ends(problem.used(problem.evaluator.numbers(expr)))

        return Extent(cache(ends), float(problem.y.std()))

    @staticmethod
    def of_saved(saved: SavedModel) -> Extent:
        """Estimate it without rows, from cases across the inputs' ranges and at their corners."""
        random = np.random.default_rng(0)
        shown = saved.predictors[:1000] + saved.responses  # a longer equation is never written
        cases = {seen.name: _cases_within(seen, random) for seen in shown}
        evaluator = Evaluator(Dataset((*cases.values(),)), None, dict(saved.model.design.learned))
        if lags_in([saved.model.spec.formula.response]):  # its range cannot be had from the inputs
            return Extent(lambda expr: _ends(evaluator.numbers(expr)), saved.model.sigma)
        low, high = _ends(evaluator.numbers(saved.model.spec.formula.response))
        least_sd = (high - low) / math.sqrt(2 * max(saved.rows_used, 1))
        return Extent(lambda expr: _ends(evaluator.numbers(expr)), least_sd)

    def size(self, powers: Monomial) -> float:
        """Bound the size of a product."""
        numbers = (part.variable for part in powers.elements() if part.level is None)
        return math.prod(max(map(abs, self.ends(expr))) for expr in numbers)


class Equation(NamedTuple):
    line: str
    curves: str = ""  # defines the curves that the line names

    @property
    def text(self) -> str:
        return f"{self.line}, where {self.curves}" if self.curves else self.line


def equation(model: Model, extent: Extent, most: int = MAX_TERMS, space: str = " ") -> Equation:
    """Write the whole equation, or the formula if it has more than `most` terms.

    A part of an equation would give another number. `space` is for within a term.
    """
    formula = model.spec.formula
    too_long = Equation(show.clipped(formula.text, 400))
    if np.count_nonzero(model.estimates) > 30 * most:
        return too_long
    terms = addends(model.design, model.estimates)
    if formula.absorbed:  # their effects hold the constant
        terms = [term for term in terms if term.parts or term.curves]
    if len(terms) > most:
        return too_long
    curves = sum(len(term.curves) for term in terms)
    allowance = TOLERANCE * extent.spread / (2 if curves else 1)
    digits = _digits(terms, extent, allowance)
    if max(digits, default=0) > _READABLE_DIGITS and np.isfinite(model.estimates).all():
        centred = _centred(terms, extent)
        fewer = _digits(centred, extent, allowance)
        if max(fewer) < max(digits) - 1 and len(centred) <= most:
            terms, digits = centred, fewer
    definitions: list[str] = []
    pieces = []
    for term, count in zip(terms, digits, strict=True):
        names = []
        for curve in term.curves:
            names.append(f"curve{len(definitions) + 1 if curves > 1 else ''}({label(curve.x)})")
            points = _points(curve, allowance / curves / _size_beside(curve, term, extent))
            definitions.append(f"{names[-1]} is the natural cubic spline through {points}")
        factors = [*(names or [show.brief(abs(term.estimate), count)]), *map(_factor, term.parts)]
        pieces.append(
            ("−" if term.estimate < 0 else "+") + space + f"{space}×{space}".join(factors)
        )
    pieces += [f"+{space}effect({label(effect)})" for effect in formula.absorbed]
    right = " ".join(pieces) or "+ 0"
    line = f"{label(formula.response)} = {right[0].strip('+')}{right[2:]}"
    return Equation(line, "; ".join(definitions))


def _ends(values: Floats) -> tuple[float, float]:
    low, high = float(values.min(initial=np.inf)), float(values.max(initial=-np.inf))
    if math.isfinite(low) and math.isfinite(high):
        return low, high
    finite = values[np.isfinite(values)]
    return _ends(finite) if len(finite) else (0.0, 1.0)


def _cases_within(seen: Input, random: np.random.Generator) -> Column:
    shares = random.uniform(-0.5, 1.5, 512).clip(0, 1)
    if seen.kind is not Kind.CATEGORY:
        return Column(seen.name, seen.kind, seen.low * (1 - shares) + seen.high * shares)
    levels = seen.levels or ("",)
    codes = np.rint(shares * (len(levels) - 1)).astype(np.int32)
    return Column(seen.name, seen.kind, codes, arrow.strings(levels))


def _as_printed(value: float, digits: int) -> float:
    return show.parsed(show.brief(value, digits))


def _digits(terms: list[Addend], extent: Extent, allowance: float) -> list[int]:
    """Add digits where rounding costs most, until all of it together is within the allowance."""
    sizes = [extent.size(monomial(term.parts)) for term in terms]
    digits = [_FEWEST_DIGITS] * len(terms)

    def cost(at: int) -> float:
        estimate = terms[at].estimate
        if digits[at] == _ALL_DIGITS or not math.isfinite(estimate):
            return 0
        lost = abs(_as_printed(estimate, digits[at]) - estimate)
        # Large terms that cancel lose digits in the working, however many are printed.
        return max(lost, abs(estimate) * 1e-15) * sizes[at]

    costs = [*map(cost, range(len(terms)))]
    while sum(costs) > allowance:
        worst = costs.index(max(costs))
        digits[worst] += 1
        costs[worst] = cost(worst)
    return digits


def _centred(terms: list[Addend], extent: Extent) -> list[Addend]:
    """Rewrite the same sum with each number that lies far from 0 less a round middle value."""
    plain = [(monomial(term.parts), term.estimate) for term in terms if not term.curves]
    centres = {}
    for part in {part for powers, _ in plain for part in powers if part.level is None}:
        low, high = extent.ends(part.variable)
        if 0 < high - low < abs(low + high) / 2:
            centres[part] = round((low + high) / 2, -math.floor(math.log10((high - low) / 2)))
    gathered: dict[Key, tuple[Monomial, list[float]]] = {}
    for powers, estimate in plain:
        for lower, multiple in about(powers, centres):
            gathered.setdefault(key_of(lower), (lower, []))[1].append(estimate * multiple)

    def moved(part: Part, power: int) -> Part:
        base = part.variable
        if part in centres:
            base = call("-" if centres[part] > 0 else "+", base, Number(abs(centres[part])))
        return Part(base if power == 1 else call("^", base, Number(power)), part.level)

    centred = [
        Addend(sum(shares), tuple(moved(*factor) for factor in powers.items()))
        for powers, shares in gathered.values()
    ]
    return centred + [term for term in terms if term.curves]


def _size_beside(curve: Curve, term: Addend, extent: Extent) -> float:
    """Bound the size of what a curve is multiplied by."""
    others = (other.spline for other in term.curves if other is not curve)
    peaks = (float(np.abs(spline(_grid(spline))).max()) for spline in others)
    return extent.size(Counter(term.parts)) * math.prod(peaks) or 1.0


def _grid(spline: Spline) -> Floats:
    return np.linspace(spline.knots[:-1], spline.knots[1:], 12).ravel()


def _points(curve: Curve, allowance: float) -> str:
    """List a curve's knots and heights, with the digits that it takes to draw it again."""
    spline, grid = curve.spline, _grid(curve.spline)

    def rounded(values: Iterable[float], digits: int) -> Floats:
        return np.array([_as_printed(value, digits) for value in values])

    digits = _ALL_DIGITS
    for fewer in range(_FEWEST_DIGITS, _ALL_DIGITS) if np.isfinite(spline.heights).all() else ():
        again = Spline(rounded(spline.knots, fewer), rounded(spline.heights, fewer))
        if (np.diff(again.knots) > 0).all() and np.abs(
            again(grid) - spline(grid)
        ).max() <= allowance:
            digits = fewer
            break
    pairs = zip(spline.knots.tolist(), spline.heights.tolist(), strict=True)
    return listed([f"({show.brief(x, digits)}, {show.brief(y, digits)})" for x, y in pairs])


def _factor(part: Part) -> str:
    variable = part.variable
    loose = isinstance(variable, Call) and is_operation(variable) and variable.function not in "^*"
    return f"({part.name})" if loose else part.name
