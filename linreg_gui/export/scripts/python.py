"""A script that repeats the analysis in Python.

It builds the design column by column, since Python's formula libraries run a name as code.
"""

import json
from pathlib import Path

from linreg_gui.export.dialect import ARITHMETIC_FORMS, Dialect
from linreg_gui.export.scripts.plan import Identifiers, common_values, method_values, summary_namer
from linreg_gui.export.scripts.table import ScriptTable
from linreg_gui.export.templating import render
from linreg_gui.model.design import Part
from linreg_gui.model.terms.variables import without_factor
from linreg_gui.present.estimators.presentation import Language
from linreg_gui.project.project import Project
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.result import Fit

_AS_IN_NUMPY = "log log2 log10 log1p sqrt exp abs sin cos floor round"
_TESTS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_CALENDAR = 'pd.DatetimeIndex(pd.to_datetime(np.floor({0}), unit="D"))'
_FORMS = (
    ARITHMETIC_FORMS
    | {name: f"np.{name}({{0}})" for name in _AS_IN_NUMPY.split()}
    | {sign: f"compare({{0}}, operator.{name}, {{1}})" for sign, name in _TESTS.items()}
    | {
        "^": "{0} ** {1}",
        "%%": "{0} % {1}",
        "&": "both({0}, {1})",
        "|": "either({0}, {1})",
        "!": "negated({0})",
        "%in%": "among({0}, [{1}])",
        "is.na": "(1.0 * pd.isna({0}))",
        "ceiling": "np.ceil({0})",
        "pmin": "np.minimum({0}, {1})",
        "pmax": "np.maximum({0}, {1})",
        "ifelse": "choose({0}, {1}, {2})",
        "NA": "np.nan",
        "row": "(data.index.to_numpy() + 1.0)",
        "year": f"{_CALENDAR}.year.to_numpy(float)",
        "month": f"{_CALENDAR}.month.to_numpy(float)",
        "weekday": "((np.floor({0}) + 3) % 7 + 1)",
    }
)
_HELPERS = ("compare", "both", "either", "negated", "among", "choose")


def python_script(project: Project, fit: Fit, table: ScriptTable, script: Path) -> str:
    summary = summary_namer(Identifiers(set()))
    dialect = Dialect(
        fit.problem.evaluator, _FORMS, lambda n: f"data[{_string(n)}]", _string, summary
    )
    found, parts = coefficients(fit.model), fit.model.design.parts
    values = common_values(project, fit, table, script, dialect) | {
        "response": dialect.code(fit.spec.formula.response),
        "design": [
            (_string(name), _product(dialect, parts[column]))
            for name, column in zip(found.names, found.columns, strict=True)
        ],
    }
    values |= method_values(fit, Language.PYTHON)
    bare = render("script.py.j2", values | {"helpers": ()})
    return render("script.py.j2", values | {"helpers": [f for f in _HELPERS if f"{f}(" in bare]})


def _product(dialect: Dialect, parts: tuple[Part, ...]) -> str:
    def factor(part: Part) -> str:
        if part.level is None:
            return dialect.operand(part.variable) if parts[1:] else dialect.code(part.variable)
        level = dialect.code(dialect.level(part.variable, part.level))
        return f"({dialect.operand(without_factor(part.variable))} == {level})"

    return " * ".join(map(factor, parts)) or "1"


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False) if text.isprintable() else ascii(text)
