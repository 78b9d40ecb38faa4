"""A script that repeats the analysis in Python.

It builds the design column by column, since Python's formula libraries run a name as code.
"""

import json
from pathlib import Path

from linreg_gui.export.dialect import Dialect
from linreg_gui.export.scripts.plan import Identifiers, common_values, method_values, summary_namer
from linreg_gui.export.scripts.questions import question_steps
from linreg_gui.export.scripts.table import ScriptTable
from linreg_gui.export.templating import render
from linreg_gui.model.design import Part
from linreg_gui.model.terms.variables import without_factor
from linreg_gui.present.estimators.presentation import Language
from linreg_gui.project.project import Project
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.result import Fit


def python_script(project: Project, fit: Fit, table: ScriptTable, script: Path) -> str:
    summary = summary_namer(Identifiers(set()))
    dialect = Dialect(
        fit.problem.evaluator, "python", lambda n: f"data[{_string(n)}]", _string, summary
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
    values["questions"] = question_steps(project, fit, dialect)
    return render("script.py.j2", values | _helpers(dialect))


def _helpers(dialect: Dialect) -> dict[str, list[str]]:
    """Part the helpers that the script needs into their imports and their definitions."""
    parted = [helper.partition("def ") for helper in dialect.helpers()]
    return {
        "imports": [imports.strip() for imports, _, _ in parted if imports],
        "helpers": [keyword + rest for _, keyword, rest in parted],
    }


def _product(dialect: Dialect, parts: tuple[Part, ...]) -> str:
    def factor(part: Part) -> str:
        if part.level is None:
            return dialect.operand(part.variable) if parts[1:] else dialect.code(part.variable)
        level = dialect.code(dialect.level(part.variable, part.level))
        return f"({dialect.operand(without_factor(part.variable))} == {level})"

    return " * ".join(map(factor, parts)) or "1"


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False) if text.isprintable() else ascii(text)
