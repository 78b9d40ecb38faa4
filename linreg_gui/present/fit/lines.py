"""The lines that tables give a model's coefficients. A smooth curve takes one line in all."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linreg_gui.arrays import Bools, Ints
from linreg_gui.model.design import Design, TermColumns
from linreg_gui.model.terms.variables import is_smooth
from linreg_gui.present.table import Field, Table
from linreg_gui.stats.inference.anova import term_tests
from linreg_gui.stats.inference.coefficients import Coefficients, coefficients
from linreg_gui.stats.result import Fit, Model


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


def with_curves_joined(table: Table, model: Model, fit: Fit | None) -> Table:
    """Give each smooth curve one line in a table of coefficients, with the test of all of it."""
    if not smooth_terms(model.design):
        return table
    lines = lines_of(model.design, coefficients(model))
    tests = {} if fit is None else {test.name: test.p for test in term_tests(fit)}

    def joined(field: Field) -> Field:
        instead: Mapping[str, float | str] = {}
        if field.heading == "Estimate":
            instead = dict.fromkeys(lines.names, "curve")
        elif field.heading == "p":
            instead = tests
        values = [
            instead.get(name, "") if is_curve else field.values[place]
            for place, name, is_curve in zip(*lines, strict=True)
        ]
        return replace(field, values=values)

    fields = replace(table.fields[0], values=lines.names), *map(joined, table.fields[1:])
    note = "A curve has no one slope: see its effect plot."
    if tests:
        note += " Its p tests it as a whole."
    return replace(table, fields=fields, note=f"{table.note} {note}".strip())
