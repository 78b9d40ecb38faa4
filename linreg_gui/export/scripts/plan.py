"""The steps of an analysis, as the R and the Python script both take them."""

import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from linreg_gui import __version__
from linreg_gui.data.dataset import Column, Kind
from linreg_gui.data.spelling import guarded
from linreg_gui.errors import LinregError
from linreg_gui.export.dialect import Dialect
from linreg_gui.export.scripts.series import lag_line, periods
from linreg_gui.export.scripts.table import ScriptTable
from linreg_gui.model.design import variable_values
from linreg_gui.model.formula.expression import ROW, Call, Expr, Name, label, walk
from linreg_gui.model.formula.expression_parser import parse_expression
from linreg_gui.model.spec import CovarianceType
from linreg_gui.model.terms.variables import across_rows, looks_back, without_basis
from linreg_gui.present.estimators.presentation import Language
from linreg_gui.present.estimators.table import PRESENTATIONS
from linreg_gui.present.standard_errors import ERROR_PRESENTATIONS, withheld_notice
from linreg_gui.project.project import Project
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.bootstrap import RESAMPLES
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.inference.covariance import COVARIANCES
from linreg_gui.stats.inference.sandwich import clustered_rank, lags_used
from linreg_gui.stats.result import Fit
from linreg_gui.stats.sample import ALONE

_MAX_CASES = 50_000_000


class Read(NamedTuple):
    """How a script gets one column from its table."""

    column: Column
    place: int
    by_name: bool
    guarded: bool  # some level has an apostrophe before it, to keep it from running as a formula


@dataclass
class Identifiers:
    """Hands out names for a script's own variables, clear of each other and of the columns."""

    taken: set[str]
    given: dict[object, str] = field(default_factory=dict)

    def of(self, key: object, wish: str) -> str:
        if key not in self.given:
            name = re.sub("[^A-Za-z0-9]+", "_", wish).strip("_")[:40]
            name = name if name[:1].isalpha() else f"x{name}"
            while name in self.taken:
                name += "_"
            self.taken.add(name)
            self.given[key] = name
        return self.given[key]


def common_values(
    project: Project, fit: Fit, table: ScriptTable, script: Path, dialect: Dialect
) -> dict[str, Any]:
    """Give what both templates show. A user's text in it is quoted code, or a comment."""
    spec, weights = fit.spec, fit.spec.weight_expression
    timeline = fit.problem.evaluator.timeline
    condition = [] if project.filter is None else [parse_expression(project.filter)]
    variables = [spec.formula.response, *spec.formula.inputs, *filter(None, [weights])]
    structure = [Name(name) for name in (*spec.clusters, spec.order) if name is not None]
    incomplete = [
        (dialect.code(without_basis(each)), values.levels is not None)
        for each in dict.fromkeys([*variables, *structure])
        if not (values := variable_values(each, fit.problem.evaluator)).complete
    ]
    return {
        "version": __version__,
        "source": comment(project.source.name),
        "title": comment(spec.formula.text),
        "method": ESTIMATORS[spec.method].name,
        "table": table,
        "file": dialect.text(_reference(table.path, script)),
        "gaps": ", ".join(map(dialect.text, table.gaps)),
        "reads": list(_reads(project, fit, table)),
        "has_dates": any(project.dataset[name].kind is Kind.DATE for name in project.columns_used),
        "has_row": any(ROW in walk(each) for each in [*condition, *variables]),
        "periods": periods(timeline, dialect) if timeline and spec.needs_order else None,
        "has_lags": bool(spec.lagged),
        "filter_summaries": _summaries(condition, dialect),
        "filter": dialect.code(condition[0]) if condition else "",
        "excluded": _ranges(project.excluded + 1),
        "summaries": _summaries(variables, dialect),
        "incomplete": incomplete,
        "weights": "" if weights is None else dialect.code(weights),
        "zero_weights": weights is not None and (fit.problem.evaluator.numbers(weights) == 0).any(),
        "counts": _counts(fit, dialect),
        "spec": spec,
        "intercept": spec.formula.intercept,
        "lags": lags_used(fit),
        "resamples": RESAMPLES,
        "cluster": "" if spec.cluster is None else dialect.name(spec.cluster),
        "second_cluster": spec.second_cluster and dialect.name(spec.second_cluster),
        "absorbed": [dialect.code(effect) for effect in spec.formula.absorbed],
        "singletons": any(out.reason.startswith(ALONE) for out in fit.problem.sample.left_out),
        "order": _order(fit, dialect),
        "text": dialect.text,
    }


def method_values(fit: Fit, language: Language) -> dict[str, Any]:
    """Name the templates that repeat the fit and its standard errors, and give their values."""
    part = PRESENTATIONS[fit.spec.method].script(fit, language)
    errors = CovarianceType.CLASSICAL if fit.model.covariance is None else fit.spec.errors
    withheld = np.flatnonzero(np.isnan(coefficients(fit.model).std_error))
    is_absorbed, covariance = bool(fit.spec.formula.absorbed), fit.model.covariance
    if is_absorbed and not len(coefficients(fit.model).columns):
        raise LinregError(
            "A script repeats the coefficients, and this model has none. Add a predictor."
        )
    own_tests = is_absorbed or errors is CovarianceType.CR2 or fit.spec.second_cluster is not None
    return {
        "absorbed_rank": fit.problem.absorbed_rank + 1,
        "clustered_rank": clustered_rank(fit) if errors is CovarianceType.CLUSTER else fit.rank,
        "mended": covariance is not None and covariance.mended,
        "estimator_template": "absorbed" if is_absorbed else part.template,
        "errors_template": ERROR_PRESENTATIONS[errors].template,
        "has_errors": fit.model.covariance is not None,
        "python_imports": [
            *part.python_imports,
            *(["from scipy import stats"] if own_tests else []),
        ],
        "withheld": [] if fit.model.covariance is None else withheld.tolist(),
        "withheld_notice": "\n# ".join(textwrap.wrap(comment(withheld_notice(fit.model), 900), 96)),
        **part.values,
    }


def comment(text: str, most: int = 300) -> str:
    """Make text safe in a comment, where a line break would let it run as code."""
    shown = "".join(each if each.isprintable() else " " for each in text[:most])
    return f"{shown}…" if len(text) > most else shown


def summary_namer(names: Identifiers) -> Callable[[Call], str]:
    return lambda summary: names.of(summary, f"{summary.function} of {label(summary.arguments[0])}")


def _counts(fit: Fit, dialect: Dialect) -> str:
    """Write the column by which a script repeats the rows, if there is one."""
    name, counts = fit.spec.counts, fit.problem.counts
    if name is None or counts is None:
        return ""
    if (counts % 1).any() or fit.cases > _MAX_CASES:
        raise LinregError(
            f"A script repeats each row as often as {name} says, so the counts must be whole "
            f"numbers that add up to at most {_MAX_CASES:,}."
        )
    return dialect.name(name)


def _reference(table: Path, script: Path) -> str:
    """Write the table's path, from the script's folder if under it, so that both can move."""
    table, folder = table.resolve(), script.resolve().parent
    return (table.relative_to(folder) if table.is_relative_to(folder) else table).as_posix()


def _reads(project: Project, fit: Fit, table: ScriptTable) -> Iterator[Read]:
    places = {name: place for place, name in enumerate(table.header)}
    for name in project.columns_used:
        column = fit.problem.dataset[name]
        # R may leave a byte-order mark on the first name.
        by_name = places[name] > 0 and name.isascii() and name.isidentifier()
        marked = column.levels is not None and not guarded(column.levels).equals(column.levels)
        yield Read(column, places[name], by_name, table.cleaned and marked)


def _summaries(expressions: list[Expr], dialect: Dialect) -> list[tuple[str, str, str]]:
    """List each summary as its variable, its template and what it is of. Inner ones come first.

    A lag or a change is among them as a whole statement, with no variable.
    """
    return [
        ("", "", lag_line(step, dialect))
        if looks_back(step)
        else (dialect.summary(step), dialect.summarising(step), dialect.code(step.arguments[0]))
        for step in across_rows(expressions)
    ]


def _ranges(numbers: Any) -> list[tuple[int, int]]:
    """Group ascending numbers into runs, each by its first and last."""
    breaks = np.flatnonzero(np.diff(numbers) > 1)
    firsts, lasts = numbers[np.append(0, breaks + 1)[: len(numbers)]], numbers[breaks]
    return list(zip(firsts.tolist(), [*lasts.tolist(), *numbers[-1:].tolist()], strict=True))


def _order(fit: Fit, dialect: Dialect) -> tuple[str, str] | None:
    """Give the column to sort by and any levels of it, if the standard errors need an order."""
    name = fit.spec.order
    if (
        name is None
        or fit.model.covariance is None
        or "order" not in COVARIANCES[fit.spec.errors].needs
    ):
        return None
    return dialect.name(name), ", ".join(map(dialect.text, fit.problem.dataset[name].level_names()))
