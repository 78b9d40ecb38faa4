"""A model's prediction as a spreadsheet formula, with every digit."""

import re
from collections.abc import Iterator, Mapping
from functools import reduce

import numpy as np

from linreg_gui.data.dataset import Kind, number_text
from linreg_gui.data.read.types.dates import SERIAL_OF_1970
from linreg_gui.errors import LinregError
from linreg_gui.export.dialect import ARITHMETIC_FORMS, Dialect
from linreg_gui.model.design import Part
from linreg_gui.model.formula.expression import (
    ROW,
    Call,
    Expr,
    Name,
    Number,
    call,
    columns_in,
    label,
    walk,
)
from linreg_gui.model.terms.evaluate import spelled_out
from linreg_gui.model.terms.functions import SUMMARIES
from linreg_gui.model.terms.inverse import is_constant, is_linear
from linreg_gui.model.terms.variables import without_factor
from linreg_gui.stats.result import Fit

MAX_CHARACTERS = 8192  # Excel's limit
_LONGEST_TEXT = 250  # between one pair of quotes
_SAME = {"log": "LN", "log10": "LOG10", "floor": "INT"} | {
    name: name.upper() for name in ("sqrt", "exp", "abs", "sin", "cos")
}
_SUM = call("sum")  # stands for the right side while the response's transform is undone
_FORMS = (
    ARITHMETIC_FORMS
    | {name: f"{theirs}({{0}})" for name, theirs in _SAME.items()}
    | {sign: f"1*({{0}}{sign}{{1}})" for sign in ("<", "<=", ">", ">=")}
    | {
        # = would overlook case, and take the number 1 for another thing than the level 1.
        "==": "1*EXACT({0};{1})",
        "!=": "1-EXACT({0};{1})",
        "&": "1*AND({0};{1})",
        "|": "1*OR({0};{1})",
        "!": "1*NOT({0})",
        "^": "{0}^{1}",
        "%%": "MOD({0};{1})",
        "log2": "LOG({0};2)",
        "log1p": "LN(1+{0})",
        "ceiling": "(-INT(-({0})))",
        "round": "IF(MOD({0};1)*2=1;2*ROUND(({0})/2;0);ROUND({0};0))",  # halves go to even
        "root": "(SIGN({0})*ABS({0})^(1/{1}))",
        "sum": "\0",
        "pmin": "MIN({0};{1})",
        "pmax": "MAX({0};{1})",
        "ifelse": "IF({0};{1};{2})",
        "is.na": '1*({0}="")',
        "NA": "NA()",
        "year": f"YEAR({{0}}+{SERIAL_OF_1970})",
        "month": f"MONTH({{0}}+{SERIAL_OF_1970})",
        "weekday": f"WEEKDAY({{0}}+{SERIAL_OF_1970};2)",
    }
)


def table_cells(fit: Fit) -> dict[str, str]:
    """Where each input is in row 2 of a sheet that holds the table, with its names in row 1."""
    from xlsxwriter.utility import xl_rowcol_to_cell

    places = {name: place for place, name in enumerate(fit.problem.dataset.names)}
    return {
        name: xl_rowcol_to_cell(1, places[name]) if name in places else "(ROW()-1)"
        for name in fit.model.design.kinds
    }


def predicted(fit: Fit) -> str:
    """The name of what the formula gives: the response's own column, if it can be turned back."""
    response = fit.spec.formula.response
    if _undone(response, Number(0)) is None:
        return label(response)
    return columns_in(response)[0] + " (median)" * (not is_linear(response))


def formula(fit: Fit, cells: Mapping[str, str], decimal: str = ".") -> str:
    """It gives #N/A for a gap, or for a level that the model has not seen."""
    dialect, model = _dialect(fit, cells, decimal), fit.model
    columns = np.flatnonzero(model.estimates)
    text = ""
    if len(columns) < MAX_CHARACTERS // 4:
        total = "".join(
            _term(dialect, model.estimates[column], model.design.parts[column])
            for column in columns
        )
        text = total.removeprefix("+") or "0"
        if (undone := _undone(fit.spec.formula.response, _SUM)) not in (None, _SUM):
            text = dialect.code(undone or _SUM).replace(_FORMS["sum"], f"({text})")
        if gives_date(fit):
            text += f"+{SERIAL_OF_1970}"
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
        return f"({cells[column]}-{SERIAL_OF_1970})" if is_date else cells[column]

    def number(value: float) -> str:
        return number_text(value).replace(".", decimal).upper()

    def summary(expr: Call) -> str:
        return number(evaluator.numbers(expr)[0])

    forms = {key: form.replace(";", separator).replace(" ", "") for key, form in _FORMS.items()}
    forms["row"] = cells.get(label(ROW), "")
    return Dialect(evaluator, forms, name, _text, summary, number, separator)


def _text(text: str) -> str:
    """A tab or a line break would end the cell when the formula is pasted."""
    pieces = re.findall(rf"[\x00-\x1f]|[^\x00-\x1f]{{1,{_LONGEST_TEXT}}}", text) or [""]
    return "&".join(
        f"CHAR({ord(each)})" if "" < each < " " else '"' + each.replace('"', '""') + '"'
        for each in pieces
    )


def _term(dialect: Dialect, estimate: float, parts: tuple[Part, ...]) -> str:
    factors = [
        dialect.operand(_without_lists(part.variable))
        if part.level is None
        else _is_level(dialect, part.variable, part.level)
        for part in parts
    ]
    return ("-" if estimate < 0 else "+") + "*".join([dialect.number(abs(estimate)), *factors])


def _is_level(dialect: Dialect, variable: Expr, level: str) -> str:
    value = dialect.code(_without_lists(without_factor(variable)))
    return f"EXACT({value}{dialect.separator}{dialect.code(dialect.level(variable, level))})"


def _guards(fit: Fit, dialect: Dialect, cells: Mapping[str, str]) -> Iterator[str]:
    """Each is 0 for a row that cannot be predicted. A spreadsheet would take a blank for 0."""
    design, variables = fit.model.design, fit.spec.formula.variables
    tests = (n for each in variables for n in walk(each) if isinstance(n, Call))
    may_lack = {name for test in tests if test.function == "is.na" for name in columns_in(test)}
    for name, kind in design.kinds.items():
        if name not in may_lack and design.levels_of(Name(name)) is None:
            yield f'({cells[name]}<>"")' if kind is Kind.CATEGORY else f"ISNUMBER({cells[name]})"
    for variable in variables:
        if levels := design.levels_of(variable):
            yield f"({'+'.join(_is_level(dialect, variable, level) for level in levels)})"


def _without_lists(expr: Expr) -> Expr:
    """x %in% c(a, b) as a count of matches, since each locale writes a list in its own way."""
    match expr:
        case Call("%in%", (left, right)):
            options = (
                right.arguments if isinstance(right, Call) and right.function == "c" else (right,)
            )
            matches: list[Expr] = [call("==", _without_lists(left), each) for each in options]
            return call(">", reduce(lambda a, b: call("+", a, b), matches), Number(0))
        case Call(function, arguments) if function not in (*SUMMARIES, "center", "scale"):
            return Call(function, tuple(map(_without_lists, arguments)))
        case Call("center" | "scale"):
            return _without_lists(spelled_out(expr))
    return expr


def _undone(expr: Expr, y: Expr) -> Expr | None:
    """What `model.inverse.invert` computes, as an expression in y."""
    at_least_0 = call("pmax", y, Number(0))
    match expr:
        case Name():
            return y
        case Call("center" | "scale"):
            return _undone(spelled_out(expr), y)
        case Call("log", (inner, base)):
            return _undone(inner, call("^", base, y))
        case Call(function, (inner,)):
            inverses = {
                "-": call("-", y),
                "log": call("exp", y),
                "log2": call("^", Number(2), y),
                "log10": call("^", Number(10), y),
                "log1p": call("-", call("exp", y), Number(1)),
                "sqrt": call("^", at_least_0, Number(2)),
                "exp": call("log", y),
            }
            return _undone(inner, inverses[function]) if function in inverses else None
        case Call("^", (inner, Number(power))) if power % 2 == 1:
            return _undone(inner, call("root", y, Number(power)))
        case Call("^", (inner, Number(power))):
            return _undone(inner, call("^", y if power < 0 else at_least_0, Number(1 / power)))
        case Call("+" | "-" | "*" | "/" as sign, (inner, other)) if is_constant(other):
            return _undone(inner, call({"+": "-", "-": "+", "*": "/", "/": "*"}[sign], y, other))
        case Call("+" | "*" as sign, (other, inner)) if is_constant(other):
            return _undone(call(sign, inner, other), y)
        case Call("-" | "/" as sign, (other, inner)) if is_constant(other):
            return _undone(inner, call(sign, other, y))
    return None
