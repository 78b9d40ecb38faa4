"""The coefficients and measures of a fit, which is all that `--brief` gives."""

from dataclasses import asdict
from typing import Any

from linreg_gui.cli.json.records import estimate_columns, records
from linreg_gui.model.spec import CovarianceType
from linreg_gui.present.estimators.table import PRESENTATIONS
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.inference.measures import measures, rmse, within_r_squared
from linreg_gui.stats.result import Fit


def brief_json(fit: Fit, **more: Any) -> dict[str, Any]:
    """Give the measures and the coefficients, each with its entry of any `more` columns."""
    found, names = coefficients(fit.model), fit.model.design.names
    columns = estimate_columns(found, with_df=fit.spec.errors is CovarianceType.CR2)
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
