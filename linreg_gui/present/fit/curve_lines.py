"""Smooth curves in a table of coefficients."""

from collections.abc import Mapping
from dataclasses import replace

from linreg_gui.present.table import Field, Table
from linreg_gui.stats.inference.anova import term_tests
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.inference.lines import lines_of, smooth_terms
from linreg_gui.stats.result import Fit, Model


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
