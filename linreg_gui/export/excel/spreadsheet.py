"""A model's prediction as a spreadsheet formula, with every digit."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from linreg_gui.data.dataset import Kind, number_text
from linreg_gui.errors import LinregError
from linreg_gui.export.dialect import Dialect
from linreg_gui.model.addends import Addend, addends
from linreg_gui.model.formula.expression import (
    ROW,
    Call,
    Expr,
    Name,
    columns_in,
    label,
)
from linreg_gui.model.terms.inverse import RESULT, inverse_of, is_linear
from linreg_gui.model.terms.record import EPOCH
from linreg_gui.model.terms.variables import lags_in, required_columns, without_factor
from linreg_gui.stats.result import Fit

MAX_CHARACTERS = 8192  # Excel's limit
_LONGEST_TEXT = 250  # between one pair of quotes


def table_cells(fit: Fit) -> dict[str, str]:
    """Find each input in row 2 of a sheet that holds the table, with its names in row 1."""
    from xlsxwriter.utility import xl_rowcol_to_cell

    if lags := lags_in(fit.spec.formula.variables):
        raise LinregError(
            f"{label(lags[0])} comes from an earlier period, which a formula for one row cannot "
            "find. Save an Excel workbook, whose calculator asks for it, or use Predict › Forecast."
        )
    places = {name: place for place, name in enumerate(fit.problem.dataset.names)}
    return {
        name: xl_rowcol_to_cell(1, places[name]) if name in places else "(ROW()-1)"
        for name in fit.model.design.kinds
    }


def predicted(fit: Fit) -> str:
    """Name what the formula gives: the response's own column, if it can be turned back."""
    response = fit.spec.formula.response
    if inverse_of(response, fit.model.design.learned) is None:
        return label(response)
    return columns_in(response)[0] + ("" if is_linear(response) else " (median)")


def formula(fit: Fit, cells: Mapping[str, str], decimal: str = ".") -> str:
    """Write the prediction. It is #N/A for a gap, or for a level that the model has not seen."""
    dialect, model = _dialect(fit, cells, decimal), fit.model
    if absorbed := fit.spec.formula.absorbed:
        raise LinregError(
            f"A prediction needs the absorbed effect of its own {label(absorbed[0])}, which a "
            "spreadsheet's formula does not hold. Use the Predict tab, which scores a whole table."
        )
    text = ""
    if np.count_nonzero(model.estimates) < MAX_CHARACTERS // 4:
        terms = (_term(dialect, addend) for addend in addends(model.design, model.estimates))
        text = total = "".join(terms).removeprefix("+") or "0"
        inverse = inverse_of(fit.spec.formula.response, model.design.learned)
        if inverse is not None and inverse != RESULT:
            text = replace(dialect, name=lambda _: f"({total})").code(inverse)
        if gives_date(fit):
            text += dialect.fill(f"+{EPOCH}")
        if guard := "*".join(_guards(fit, dialect, cells)):
            text = f"IF({dialect.separator.join([guard, text, 'NA()'])})"
    if not 0 < len(text) < MAX_CHARACTERS:
        raise LinregError(
            f"A spreadsheet's formula holds {MAX_CHARACTERS:,} characters, and this model needs "
            "more. Use the Predict tab, which scores a whole table."
        )
    return f"={text}"


def gives_date(fit: Fit) -> bool:
    return fit.problem.evaluator.column(fit.spec.formula.response).kind is Kind.DATE


def _dialect(fit: Fit, cells: Mapping[str, str], decimal: str) -> Dialect:
    separator, evaluator = "," if decimal == "." else ";", fit.problem.evaluator

    def name(column: str) -> str:
        is_date = fit.model.design.kinds[column] is Kind.DATE
        return f"({cells[column]}-{EPOCH.replace(';', separator)})" if is_date else cells[column]

    def number(value: float) -> str:
        return number_text(value).replace(".", decimal).upper()

    def summary(expr: Call) -> str:
        return number(evaluator.summary(expr))

    row = cells.get(label(ROW), "")
    return Dialect(
        evaluator, "sheet", name, _text, summary, row, number, separator, cells.__getitem__
    )


def _text(text: str) -> str:
    """Quote text, spelling out tabs and line breaks, which would end the cell when pasted."""
    pieces = re.findall(rf"[\x00-\x1f]|[^\x00-\x1f]{{1,{_LONGEST_TEXT}}}", text) or [""]
    return "&".join(
        f"CHAR({ord(piece)})" if "" < piece < " " else '"' + piece.replace('"', '""') + '"'
        for piece in pieces
    )


def _term(dialect: Dialect, addend: Addend) -> str:
    estimate, parts, curves = addend
    factors = [
        dialect.operand(part.variable)
        if part.level is None
        else _is_level(dialect, part.variable, part.level)
        for part in parts
    ]
    if curves:
        written = [dialect.operand(curve.spline.expression(curve.x)) for curve in curves]
        return "+" + "*".join(written + factors)
    return ("-" if estimate < 0 else "+") + "*".join([dialect.number(abs(estimate)), *factors])


def _is_level(dialect: Dialect, variable: Expr, level: str) -> str:
    value = dialect.code(without_factor(variable))
    return f"EXACT({value}{dialect.separator}{dialect.code(dialect.level(variable, level))})"


def _guards(fit: Fit, dialect: Dialect, cells: Mapping[str, str]) -> Iterator[str]:
    """Yield tests that are 0 for a row that cannot be predicted. A sheet takes a blank for 0."""
    design, variables = fit.model.design, fit.spec.formula.variables
    required = {
        label(ROW),
        *(name for variable in variables for name in required_columns(variable)),
    }
    for name, kind in design.kinds.items():
        if name in required and design.levels_of(Name(name)) is None:
            yield f'({cells[name]}<>"")' if kind is Kind.CATEGORY else f"ISNUMBER({cells[name]})"
    for variable in variables:
        if levels := design.levels_of(variable):
            yield f"({'+'.join(_is_level(dialect, variable, level) for level in levels)})"
