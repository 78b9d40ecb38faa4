"""A fit as the JSON that `linreg fit --json` prints."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import msgspec
import numpy as np

from linreg_gui.advice.finding import Finding, Remedy
from linreg_gui.advice.review import reviewed
from linreg_gui.cli.json.brief import brief_json
from linreg_gui.cli.json.records import records
from linreg_gui.cli.options import model_words
from linreg_gui.present.fit.interpretations import interpretations
from linreg_gui.project.project import Project
from linreg_gui.stats.diagnostics.collinearity import variance_inflation
from linreg_gui.stats.diagnostics.influence import dfbetas, row_results
from linreg_gui.stats.diagnostics.residual_tests import residual_tests
from linreg_gui.stats.inference.coefficients import (
    coefficients,
    partial_correlations,
    semi_partial_correlations,
)
from linreg_gui.stats.inference.measures import error_sizes
from linreg_gui.stats.inference.standardised import standardised
from linreg_gui.stats.questions.shares import shares_of_r_squared
from linreg_gui.stats.questions.type_three import partial_eta_squared, tests_of_type
from linreg_gui.stats.result import Fit
from linreg_gui.threads import together

_MAX_DFBETAS = 5_000_000


def fit_json(fit: Fit, kind: int = 2) -> dict[str, Any]:
    columns = coefficients(fit.model).columns
    content = brief_json(
        fit,
        standardised=standardised(fit)[columns],
        partial_r=partial_correlations(fit)[columns],
        semi_partial_r=semi_partial_correlations(fit)[columns],
        reading=np.array(fit.memo(interpretations), object),
    )
    content |= asdict(error_sizes(fit))
    anova = anova_json(fit, kind)
    optional = {"anova": anova, "vif": variance_inflation(fit), "tests": residual_tests(fit)}
    return content | {key: value for key, value in optional.items() if value}


def whole_json(project: Project, fit: Fit, kind: int = 2) -> dict[str, Any]:
    """Give the fit with its checks, which are worked out side by side."""
    findings, content = together(partial(reviewed, fit), partial(fit_json, fit, kind))
    return {**content, "checks": checks_json(project, findings)}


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


def rows_json(fit: Fit) -> list[msgspec.Struct]:
    columns: dict[str, Any] = {"row": fit.problem.sample.rows + 1, **row_results(fit)}
    if fit.testable and fit.n * fit.factor.rank <= _MAX_DFBETAS:
        columns["dfbetas"] = dfbetas(fit, np.arange(fit.n))[coefficients(fit.model).columns].T
    return records(columns)
