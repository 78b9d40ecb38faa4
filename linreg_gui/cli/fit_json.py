"""A fit as the JSON that `linreg fit --json` prints. docs/command.md lists the keys."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import msgspec
import numpy as np

from linreg_gui.advice.finding import Finding, Remedy
from linreg_gui.cli.options import model_words
from linreg_gui.model.spec import CovarianceType
from linreg_gui.present.estimators.table import PRESENTATIONS
from linreg_gui.present.fit.interpretations import readings
from linreg_gui.project.project import Project
from linreg_gui.stats.diagnostics.collinearity import variance_inflation
from linreg_gui.stats.diagnostics.influence import dfbetas, row_results
from linreg_gui.stats.diagnostics.residual_tests import residual_tests
from linreg_gui.stats.inference.coefficients import coefficients, partial_correlations
from linreg_gui.stats.inference.measures import error_sizes, measures, within_r_squared
from linreg_gui.stats.inference.standardised import standardised
from linreg_gui.stats.questions.shares import shares_of_r_squared
from linreg_gui.stats.questions.type_three import (
    partial_eta_squared,
    semi_partial_correlations,
    tests_of_type,
)
from linreg_gui.stats.result import Fit

_MAX_DFBETAS = 5_000_000


def measures_json(fit: Fit) -> dict[str, Any]:
    """Give the model, its counts and its measures of fit."""
    content = {
        "formula": fit.spec.formula.text,
        "method": fit.spec.method,
        "se": fit.spec.errors,
        "level": fit.spec.level,
        "n": fit.cases,
        "rows_read": fit.problem.sample.total,
        "df_residual": fit.df_residual,
        "rank": fit.rank,
        "sum_sq": {"model": fit.explained, "residual": fit.rss, "total": fit.tss},
        **asdict(measures(fit)),
        **asdict(error_sizes(fit)),
    }
    if (absorbed := fit.problem.absorbed) is not None:
        content["absorbed"] = absorbed.level_counts(fit.spec.formula.absorbed)
        content["within_r_squared"] = within_r_squared(fit)
    if fit.spec.errors is not CovarianceType.CLASSICAL:
        content["wald_f"] = {"statistic": content.pop("f_statistic"), "p": content.pop("f_p_value")}
    return content


def fit_json(fit: Fit, kind: int = 2) -> dict[str, Any]:
    content, names = measures_json(fit), fit.model.design.names
    content["coefficients"] = _coefficients(fit)
    content["aliased"] = [names[dropped.column] for dropped in fit.model.dropped]
    anova = anova_json(fit, kind)
    optional = {"anova": anova, "vif": variance_inflation(fit), "tests": residual_tests(fit)}
    content |= PRESENTATIONS[fit.spec.method].json(fit)
    return content | {key: value for key, value in optional.items() if value}


def anova_json(fit: Fit, kind: int) -> dict[str, dict[str, float]]:
    """Give each term's test of type 2 or 3."""
    sizes = partial_eta_squared(fit, kind)
    return {
        test.name: {"df": test.df, "sum_sq": test.sum_sq, "f": test.f, "p": test.p}
        | {"partial_eta_squared": sizes.get(test.name, np.nan)}
        for test in tests_of_type(fit, kind)
    }


def importance_json(fit: Fit) -> dict[str, float]:
    found = shares_of_r_squared(fit)
    return dict(zip(found.names, found.shares.tolist(), strict=True))


def checks_json(project: Project, findings: Sequence[Finding]) -> dict[str, Any]:
    def remedy(each: Remedy) -> dict[str, Any]:
        words = model_words(replace(project, spec=each.spec))
        return {"label": each.label, "formula": each.spec.formula.text, "args": words}

    return {
        finding.check: {
            "verdict": finding.verdict,
            "message": finding.text,
            "remedies": list(map(remedy, finding.remedies)),
            "rows": (finding.rows[:100] + 1).tolist(),
            "evidence": finding.evidence,
        }
        for finding in findings
    }


def records(columns: dict[str, Any]) -> list[msgspec.Struct]:
    """Columns as a list of JSON objects, without a dict for each of a million rows."""
    record = msgspec.defstruct("Row", list(columns), gc=False)
    return list(map(record, *(np.asarray(values).tolist() for values in columns.values())))


def rows_json(fit: Fit) -> list[msgspec.Struct]:
    columns: dict[str, Any] = {"row": fit.problem.sample.rows + 1, **row_results(fit)}
    if fit.testable and fit.n * fit.factor.rank <= _MAX_DFBETAS:
        columns["dfbetas"] = dfbetas(fit, np.arange(fit.n))[coefficients(fit.model).columns].T
    return records(columns)


def _coefficients(fit: Fit) -> dict[str, msgspec.Struct]:
    found = coefficients(fit.model)
    columns: dict[str, Any] = {
        "estimate": found.estimate,
        "std_error": found.std_error,
        **({"df": found.df} if fit.spec.errors is CovarianceType.CR2 else {}),
        "t": found.t,
        "p": found.p,
        "ci_low": found.low,
        "ci_high": found.high,
        "standardised": standardised(fit)[found.columns],
        "partial_r": partial_correlations(fit)[found.columns],
        "semi_partial_r": semi_partial_correlations(fit)[found.columns],
        "reading": np.array(fit.memo(readings), object),
    }
    return dict(zip(found.names, records(columns), strict=True))
