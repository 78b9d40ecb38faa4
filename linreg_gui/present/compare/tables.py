"""Models side by side: their measures, their coefficients, and tests between nested ones."""

from linreg_gui.model.spec import CovarianceType
from linreg_gui.present import format as show
from linreg_gui.present.compare.descriptions import description, differences
from linreg_gui.present.compare.line_names import line_names
from linreg_gui.present.estimators.table import own_r_squared, r_squared_of
from linreg_gui.present.standard_errors import withheld_notice
from linreg_gui.present.table import Field, Table, words
from linreg_gui.project.choosing import FitOf, compare_models, models_of, share_rows, was_selected
from linreg_gui.project.project import Project
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.inference.lines import lines_of
from linreg_gui.stats.inference.measures import measures
from linreg_gui.stats.result import Fit
from linreg_gui.stats.selection.comparison import Comparison
from linreg_gui.stats.selection.folds import Folds
from linreg_gui.words import listed

_ROWS_TIP = "Rows in the fit. With counts, the cases that they stand for."
_RANKED = {
    "cv_mae": "CV absolute error",
    "cv_rmse": "CV error",
    "holdout_rmse": "hold-out error",
    "aic": "AIC",
    "bic": "BIC",
}


def comparison_tables(project: Project, fit_of: FitOf) -> list[str | Table]:
    """Compare the models for a report. Those on different rows are ranked on the common ones."""
    models = models_of(project)
    if len(models) < 2:
        return []
    own = compare_models(project, fit_of)
    if not own.entries:
        return [model_table(project, own)]
    fair = own if own.same_rows else compare_models(project, fit_of, common_rows=True)
    fields = (
        words("Model", list(models)),
        words("The first in full, then what changes", differences(list(models.values()))),
    )
    said = cautions(own) + verdict(fair) + optimism(project)
    return [
        *([" ".join(said)] if said else []),
        Table("Models compared", fields),
        *([_measure_table(own)] if fair.refitted else []),
        *_ranking_tables(fair),
    ]


def model_table(project: Project, found: Comparison) -> Table:
    models = models_of(project)
    fields = (
        words("Model", list(models)),
        words("Formula and options", [description(model) for model in models.values()]),
    )
    said = cautions(found) + verdict(found) + optimism(project)
    return Table("Models compared", fields, " ".join(said))


def side_by_side(found: Comparison) -> list[Table]:
    if not found.entries:
        return []
    return [*_ranking_tables(found), _coefficient_table(found)]


def _ranking_tables(found: Comparison) -> list[Table]:
    if not found.entries:
        return []
    return [_measure_table(found), *([_nested_table(found)] if found.nested else [])]


def _title(name: str, found: Comparison) -> str:
    return f"{name} on the common rows" if found.refitted else name


def verdict(found: Comparison) -> list[str]:
    """Say which model wins by each measure that can rank them."""
    wins: dict[str, list[str]] = {}
    for key, names in found.best.items():
        tie = " are equal best" if len(names) > 1 else " is best"
        wins.setdefault(listed(names) + tie, []).append(_RANKED[key])
    said = [f"{winner} by {listed(measures)}." for winner, measures in wins.items()]
    if found.refitted and found.entries:
        said.insert(0, f"They are refitted on the {found.entries[0].fit.n:,} rows that all use.")
    return said


def optimism(project: Project) -> list[str]:
    names = [name for name, model in models_of(project).items() if was_selected(model)]
    looks = "they look better than they are" if names[1:] else "it looks better than it is"
    return [f"{listed(names)} had terms chosen from the data, so {looks}."] if names else []


def cautions(found: Comparison) -> list[str]:
    """Say why the models are not ranked, or not by everything."""
    said = [f"{name} cannot be fitted. {why}" for name, why in found.failures.items()]
    if len({entry.fit.spec.counts for entry in found.entries}) > 1:
        said.append("The models count their rows differently, so they cannot be ranked.")
    elif not found.same_rows:
        counts = list(dict.fromkeys(f"{entry.fit.n:,}" for entry in found.entries))
        sizes = f" ({listed(counts)})" if len(counts) > 1 else ""
        if share_rows([entry.fit for entry in found.entries]):
            said.append(
                f"The models use different rows{sizes}, so they cannot be ranked as they are."
            )
        else:
            said.append("The models have no rows in common, so they cannot be ranked.")
    if names := [entry.name for entry in found.entries if entry.undetermined]:
        said.append(
            f"With rows held out, the rest cannot determine {listed(names)}, so a held-out "
            "error is missing. It is a sign of too many terms for these rows."
        )
    if len(found.quantiles) > 1:
        said.append("The models predict different quantiles, so they cannot be ranked.")
    elif found.by_absolute_error and len(found.entries) > 1:
        said.append("The RMSE goes by squares, which favours fits that chase wild rows.")
    if not found.same_units:
        said.append("The models explain different responses, so their measures do not compare.")
    elif not found.same_response:
        said.append(
            "The response is on different scales, so R², AIC and BIC do not compare. Held-out "
            f"errors are in the units of {found.entries[0].units}, so on the same rows they do."
        )
    elif not found.same_weights:
        said.append(
            "The weights differ, so R² does not compare, and held-out errors are unweighted."
        )
    if len({entry.fit.spec.formula.intercept for entry in found.entries}) > 1:
        said.append("With no intercept, R² is about 0 and does not compare with the others.")
    return said


def one_decimal(value: float) -> str:
    """Format an AIC or a BIC, of which only differences count."""
    return show.fixed(value, 1, always_grouped=True)


def _measure_table(found: Comparison) -> Table:
    entries = found.entries
    lower = "Lower is better, among models of the same rows and response."
    fields = [
        words("Model", [entry.name for entry in entries]),
        Field("Rows", [entry.fit.cases for entry in entries], show.count, _ROWS_TIP),
        Field(
            "Size",
            [entry.fit.rank for entry in entries],
            show.count,
            "The number of coefficients. With a penalty, the effective number.",
        ),
        *_r_squared_fields([entry.fit for entry in entries]),
        Field("AIC", [entry.measures.aic for entry in entries], one_decimal, lower),
        Field("BIC", [entry.measures.bic for entry in entries], one_decimal, lower),
        Field(
            "CV error",
            [entry.cv_rmse for entry in entries],
            tip="The RMSE when each fold of rows is predicted from the others. Lower is better.",
        ),
        Field(
            "Hold-out",
            [entry.holdout_rmse for entry in entries],
            tip="The RMSE on one set of rows held out of the fit. It is less steady than CV error.",
        ),
    ]
    if found.by_absolute_error:
        tip = (
            "The mean size of a held-out error, which wild rows sway less than the RMSE. For a "
            "quantile, errors above and below count as they do in its fit. Lower is better."
        )
        fields.append(Field("CV absolute", [entry.cv_mae for entry in entries], tip=tip))
    if not found.same_units:
        fields.append(words("Errors in", [entry.units for entry in entries]))
    return Table(_title("Fit and prediction", found), tuple(fields), _validation_note(found))


def _r_squared_fields(fits: list[Fit]) -> list[Field]:
    """Give each kind of R² a column, since a robust or a pseudo one does not compare with R²."""
    own = list(map(r_squared_of, fits))
    fields = [
        Field(name, [each.value if each.name == name else "" for each in own], show.fraction, tip)
        for name, tip in {each.name: f"{each.meaning}." for each in own}.items()
    ]
    adjusted: list[float | str] = [
        "" if own_r_squared(fit) else measures(fit).adj_r_squared for fit in fits
    ]
    tip = "R², allowing for the number of coefficients."
    if any(value != "" for value in adjusted):
        fields.append(Field("Adj. R²", adjusted, show.fraction, tip))
    return fields


def _validation_note(found: Comparison) -> str:
    ways = dict.fromkeys(_scheme(entry.folds) for entry in found.entries)
    units = f" of {found.entries[0].units}" if found.same_units else ""
    return f"Errors are the RMSE{units} on held-out rows: {'; or '.join(ways)}."


def _scheme(folds: Folds) -> str:
    groups = f" of whole {folds.grouped_by} groups" if folds.grouped_by else ""
    share = f"{len(folds.hold_out) / folds.count:.0%}"
    if folds.rolling:
        return (
            f"the later half of the series in {len(folds.scored)} stretches{groups}, each "
            f"predicted from the rows before it, and the last {share} as the hold-out"
        )
    return f"{folds.count} folds{groups} and a {share} hold-out, with seed {folds.seed}"


def _nested_table(found: Comparison) -> Table:
    smaller, larger, tests = zip(*found.nested, strict=True)
    fields = (
        words("From", smaller),
        words("To", larger),
        Field("Added", [test.df for test in tests], show.count, "The number of coefficients."),
        Field(
            "R² change",
            [test.r_squared_change for test in tests],
            lambda value: show.fixed(value, 4),
        ),
        Field("F", [test.f for test in tests]),
        Field("Residual df", [test.df_residual for test in tests], show.count),
        Field("p", [test.p for test in tests], show.p_value),
    )
    note = "A small p says that the added terms explain more than chance would."
    if any(test.errors is not CovarianceType.CLASSICAL for test in tests):
        note += " Each F uses the larger model's kind of standard errors."
    return Table(_title("Nested models", found), fields, note)


def _coefficient_table(found: Comparison) -> Table:
    models = [coefficients(entry.fit.model) for entry in found.entries]
    named = line_names([entry.fit.model.design for entry in found.entries])
    lines = [[own[at] for at in model.columns] for own, model in zip(named, models, strict=True)]
    curves: dict[str, str] = {}
    for entry, model, own in zip(found.entries, models, lines, strict=True):
        joined = lines_of(entry.fit.model.design, model)
        for at, name, is_curve in zip(*joined, strict=True):
            if is_curve:
                own[at], curves[name] = name, "curve"
        for at in set(range(len(own))) - set(joined.places):
            own[at] = ""
    names = list(dict.fromkeys(name for own in lines for name in own if name))
    fields = [words("Term", names)]
    for entry, model, own in zip(found.entries, models, lines, strict=True):
        values = zip(own, model.estimate.tolist(), strict=True)
        estimates = {name: curves.get(name, value) for name, value in values}
        tip = f"The estimate in {entry.name}."
        fields.append(Field(entry.name, [estimates.get(name, "") for name in names], tip=tip))
        if entry.fit.model.covariance is not None:
            errors = dict(zip(own, model.std_error.tolist(), strict=True))
            shown = ["" if name in curves else errors.get(name, "") for name in names]
            tip = f"Its standard error in {entry.name}."
            fields.append(Field("(SE)", shown, _bracketed, tip))
    note = "Standard errors are in brackets." if len(fields) > len(models) + 1 else ""
    for entry in found.entries:
        if notice := withheld_notice(entry.fit.model):
            note += f" {entry.name}: {notice}"
    return Table(_title("Coefficients side by side", found), tuple(fields), note)


def _bracketed(value: float) -> str:
    return f"({show.number(value, 3)})"
