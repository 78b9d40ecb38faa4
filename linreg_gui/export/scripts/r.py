"""A script that repeats the analysis in R."""

import re
from itertools import groupby
from pathlib import Path

from linreg_gui.data.dataset import Kind
from linreg_gui.export.dialect import Dialect
from linreg_gui.export.scripts.plan import (
    Identifiers,
    comment,
    common_values,
    method_values,
    summary_namer,
)
from linreg_gui.export.scripts.questions import question_steps
from linreg_gui.export.scripts.table import ScriptTable
from linreg_gui.export.templating import render
from linreg_gui.model.formula.expression import ROW, Call, Expr, Name, is_operation, label
from linreg_gui.model.formula.formula import Term
from linreg_gui.model.terms.variables import basis_of, is_truth, without_factor
from linreg_gui.present.estimators.presentation import Language
from linreg_gui.project.project import Project
from linreg_gui.stats.result import Fit

_RESERVED = re.compile(
    r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA(_\w+_)?"
)
_LONGEST_RUN = 100
_LONGEST_NAME = 200  # bytes; a model frame mangles a variable whose text takes several lines


def r_script(project: Project, fit: Fit, table: ScriptTable, script: Path) -> str:
    names = Identifiers(set(project.dataset.names))

    def column(name: str) -> str:
        """Name a column in R, which reserves names of dots alone, or of dots and a number."""
        usable = len(name.encode()) <= _LONGEST_NAME and not re.fullmatch(r"\.*|\.\.\d+", name)
        return name if usable else names.of(Name(name), f"column {name}")

    dialect = Dialect(
        fit.problem.evaluator,
        "r",
        lambda name: _symbol(column(name)),
        _string,
        summary_namer(names),
        names.of(ROW, "row"),
    )
    # A category that is made from an expression gets a column, and before any that it is made from.
    categories = [each for each in fit.spec.formula.variables if fit.model.design.levels_of(each)]
    factors = {
        each: column(each.name)
        if isinstance(each, Name)
        else names.of(("factor", each), label(each))
        for each in sorted(categories, key=lambda each: isinstance(each, Name))
    }
    bundles = {names.of(run, "features"): run for run in _long_runs(fit)}
    return render(
        "script.R.j2",
        common_values(project, fit, table, script, dialect)
        | method_values(fit, Language.R)
        | {
            "column": column,
            "comment": comment,
            "row": dialect.row,
            "weight": names.of("weight", "weight"),
            "factors": [_factor(fit, dialect, *each) for each in factors.items()],
            "bundles": [
                (name, [_string(column(label(each))) for each in run])
                for name, run in bundles.items()
            ],
            "formula": _formula(fit, dialect, factors, bundles),
            "dropped": ", ".join(str(each.column + 1) for each in fit.model.dropped),
            "questions": question_steps(project, fit, dialect, column),
            "helpers": dialect.helpers(),
        },
    )


def _factor(fit: Fit, dialect: Dialect, variable: Expr, column: str) -> tuple[str, str]:
    """Give a category's column, and the code that makes it with the model's levels in order."""
    levels, inner = fit.model.design.levels_of(variable) or (), without_factor(variable)
    values = ", ".join(dialect.code(dialect.level(variable, level)) for level in levels)
    code, kind = dialect.code(inner), dialect.evaluator.column(inner).kind
    code = code if kind is Kind.CATEGORY or isinstance(inner, Name) else f"as.numeric({code})"
    labels = f", labels = c({', '.join(map(_string, levels))})" if kind is Kind.DATE else ""
    if len(levels) == 1:
        return _string(column), "1  # R cannot code a category with one level"
    return _string(column), f"with(data, factor({code}, levels = c({values}){labels}))"


def _long_runs(fit: Fit) -> list[Term]:
    """Find long runs of plain numbers, to go in as one matrix: as terms, R would take minutes."""
    formula, design = fit.spec.formula, fit.model.design
    crossed = {variable for term in formula.terms if term[1:] for variable in term}

    def is_plain(term: Term) -> bool:
        return (
            isinstance(term[0], Name) and term[0] not in crossed and not design.levels_of(term[0])
        )

    runs = (
        tuple(term[0] for term in run) for plain, run in groupby(formula.terms, is_plain) if plain
    )
    return [run for run in runs if len(run) > _LONGEST_RUN]


def _formula(fit: Fit, dialect: Dialect, factors: dict[Expr, str], bundles: dict[str, Term]) -> str:
    def variable(expr: Expr) -> str:
        match expr:
            case _ if expr in factors:
                return _symbol(factors[expr])
            case Call(function) if is_truth(expr) or function == "ifelse":
                return f"as.numeric({dialect.code(expr)})"  # R takes a truth for a category
            case Call(function) if not basis_of(expr):
                code = dialect.code(expr)
                is_call = code.startswith(f"{function}(") and not is_operation(expr)
                return code if is_call else f"I({code})"
        return dialect.code(expr)

    formula = fit.spec.formula
    empty = {each.term for each in fit.model.design.terms if not each.columns}
    bundled: dict[Term, str] = {(each,): name for name, run in bundles.items() for each in run}
    codes = (
        bundled.get(term) or ":".join(map(variable, term))
        for term in formula.terms
        if term not in empty
    )
    terms = list(dict.fromkeys(codes)) or ["1"]
    lines = [" + ".join(terms[start : start + 4]) for start in range(0, len(terms), 4)]
    text = f"{variable(formula.response)} ~ " + " +\n  ".join(lines)
    return text if formula.intercept else f"{text} - 1"


def _symbol(name: str) -> str:
    plain = re.fullmatch(r"[A-Za-z][A-Za-z0-9._]*", name) and not _RESERVED.fullmatch(name)
    return name if plain else _enclosed(name, "`")


def _string(text: str) -> str:
    return _enclosed(re.sub("\r\n?", "\n", text), '"')  # as R reads a cell


def _enclosed(text: str, quote: str) -> str:
    """Quote text. What cannot be printed goes as bytes, the one escape allowed in backticks."""

    def escaped(character: str) -> str:
        if character in (quote, "\\"):
            return "\\" + character
        if character.isprintable():
            return character
        return "".join(
            f"\\x{byte or 32:02x}" for byte in character.encode(errors="surrogateescape")
        )

    return quote + "".join(map(escaped, text)) + quote
