"""Design columns as products of powers, to write a model about another origin."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from linreg_gui.model.design import Part
from linreg_gui.model.formula.expression import Call, Number
from linreg_gui.model.terms.bases import MAX_DEGREE
from linreg_gui.model.terms.inverse import is_constant

Monomial = Counter[Part]  # each factor's power
Key = frozenset[tuple[Part, int]]


def monomial(parts: Iterable[Part]) -> Monomial:
    """Split a column into its factors, looking inside whole powers and products."""
    powers: Monomial = Counter()
    for part in parts:
        match part:
            case Part(Call("^", (base, Number(power))), None) if power in range(2, MAX_DEGREE + 1):
                powers += monomial([Part(base)] * int(power))
            case Part(Call("*", factors), None) if not any(map(is_constant, factors)):
                powers += monomial(map(Part, factors))
            case _:
                powers[part] += 1
    return powers


def key_of(powers: Monomial) -> Key:
    return frozenset(powers.items())


def about(powers: Monomial, centres: Mapping[Part, float]) -> Iterator[tuple[Monomial, float]]:
    """Expand a monomial into monomials of its factors less their centres, with their multiples."""
    choices = [
        [
            (kept, math.comb(power, kept) * math.prod([centres[part]] * (power - kept)))
            for kept in range(power + 1)
        ]
        if part in centres
        else [(power, 1.0)]
        for part, power in powers.items()
    ]
    for picks in itertools.product(*choices):
        lower = Counter({part: kept for part, (kept, _) in zip(powers, picks, strict=True) if kept})
        yield lower, math.prod(multiple for _, multiple in picks)
