"""The lines that tables give a model's coefficients. A smooth curve takes one line in all."""

from typing import NamedTuple

import numpy as np

from linreg_gui.arrays import Bools, Ints
from linreg_gui.model.design import Design, TermColumns
from linreg_gui.model.terms.variables import is_smooth
from linreg_gui.stats.inference.coefficients import Coefficients


class Lines(NamedTuple):
    places: Ints  # among the coefficients; for a curve, that of its first
    names: list[str]
    is_curve: Bools


def smooth_terms(design: Design) -> list[TermColumns]:
    return [term for term in design.terms if any(map(is_smooth, term.term))]


def curve_columns(design: Design) -> Bools:
    """Mark the design columns that belong to a smooth curve."""
    marked = np.zeros(design.width, bool)
    for term in smooth_terms(design):
        marked[term.columns.start : term.columns.stop] = True
    return marked


def line_count(design: Design) -> int:
    return design.width - sum(len(term.columns) - 1 for term in smooth_terms(design))


def lines_of(design: Design, found: Coefficients) -> Lines:
    names, is_curve = list(found.names), curve_columns(design)[found.columns]
    shown = ~is_curve
    for term in smooth_terms(design):
        first, stop = np.searchsorted(found.columns, [term.columns.start, term.columns.stop])
        if first < stop:
            names[first], shown[first] = term.name, True
    places = np.flatnonzero(shown)
    return Lines(places, [names[place] for place in places], is_curve[places])
