"""`linreg fit --brief`: the coefficients, and the measures of fit that need no further pass."""

from argparse import Namespace
from dataclasses import asdict
from typing import Any

from linreg_gui.cli.terminal import print_json, print_table, print_text, records
from linreg_gui.errors import LinregError
from linreg_gui.model.spec import CovarianceType
from linreg_gui.present.estimators.table import PRESENTATIONS
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.inference.measures import measures, rmse, within_r_squared
from linreg_gui.stats.result import Fit


def refuse_more(arguments: Namespace) -> None:
    given = [name for name in ("rows", "importance") if getattr(arguments, name)]
    given += ["anova 3"] if arguments.anova == 3 else []
    if given:
        raise LinregError(f"--brief leaves out what --{given[0]} adds. Give only one of them.")


def print_brief(fit: Fit, notices: list[str], as_json: bool, mended: dict[str, object]) -> None:
    if as_json:
        print_json(brief_json(fit) | mended | {"notices": notices})
        return
    from linreg_gui.present.fit.tables import coefficient_table
    from linreg_gui.present.summary import headlines

    print_text(fit.spec.formula.text)
    for line in headlines(fit):
        print_text(f"{line.name}: {line.value}", "  ")
    for notice in notices:
        print_text(notice)
    print_table(coefficient_table(fit.model, fit))


def brief_json(fit: Fit, **more: Any) -> dict[str, Any]:
    """Give the measures and the coefficients, each with its entry of any `more` columns."""
    found, names = coefficients(fit.model), fit.model.design.names
    columns = {
        "estimate": found.estimate,
        "std_error": found.std_error,
        **({"df": found.df} if fit.spec.errors is CovarianceType.CR2 else {}),
        "t": found.t,
        "p": found.p,
        "ci_low": found.low,
        "ci_high": found.high,
    }
    return {
        **measures_json(fit),
        "coefficients": dict(zip(found.names, records(columns | more), strict=True)),
        "aliased": [names[dropped.column] for dropped in fit.model.dropped],
        **PRESENTATIONS[fit.spec.method].json(fit),
    }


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
        "rmse": rmse(fit),
    }
    if (absorbed := fit.problem.absorbed) is not None:
        content["absorbed"] = absorbed.level_counts(fit.spec.formula.absorbed)
        content["within_r_squared"] = within_r_squared(fit)
    if fit.spec.errors is not CovarianceType.CLASSICAL:
        content["wald_f"] = {"statistic": content.pop("f_statistic"), "p": content.pop("f_p_value")}
    return content
