"""The presentation of ridge, the lasso and the elastic net."""

import numpy as np

from linreg_gui.data.dataset import number_text
from linreg_gui.model.methods import Method
from linreg_gui.model.spec import ModelSpec
from linreg_gui.present import format as show
from linreg_gui.present.estimators.least_squares import least_squares_script
from linreg_gui.present.estimators.presentation import Language, Presentation, ScriptPart
from linreg_gui.present.figure import Axis, Band, Figure, Layer, Line, Points, Rule, Tone
from linreg_gui.stats.estimators.penalised import Penalised, tuning_of
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.estimators.tuning import Tuning, l1_ratio
from linreg_gui.stats.result import Fit, Model
from linreg_gui.words import few

_NAMED = 6  # paths with a colour of their own
_MAX_PATHS = 200
_PENALTY = Axis("Penalty", log=True)


def _settings(spec: ModelSpec) -> list[str]:
    penalty = "by cross-validation" if spec.penalty is None else show.brief(spec.penalty)
    said = [f"penalty {penalty}"]
    if "l1_ratio" in ESTIMATORS[spec.method].options:
        said.insert(0, f"L1 ratio {show.brief(spec.l1_ratio)}")
    return said


def _slopes_in_use(model: Model) -> int:
    return int(np.count_nonzero(model.estimates[int(model.spec.formula.intercept) :]))


def _remarks(fit: Fit) -> list[str]:
    model, spec, details = fit.model, fit.spec, fit.details_as(Penalised)
    if details.penalty == 0:
        return [
            "With a penalty of 0 these are the least-squares estimates. For their standard errors "
            "and p-values, use the normal equation."
        ]
    tuning = details.tuning
    how = "as given"
    if tuning is not None:
        how = f"chosen by {tuning.folds}-fold cross-validation with seed {spec.seed}"
        if tuning.rolling:
            how = f"chosen by predicting {tuning.folds} stretches of time from the rows before each"
    said = f"The penalty is {details.penalty:.4g}, {how}."
    slopes = model.design.width - spec.formula.intercept - len(model.dropped)
    if spec.method is not Method.RIDGE and slopes:
        others = [dropped.column for dropped in model.dropped]
        if spec.formula.intercept:
            others.append(0)
        zeros = np.setdiff1d(np.flatnonzero(model.estimates == 0), others)
        names = few([model.design.names[column] for column in zeros[:4]], total=len(zeros))
        some = f"{len(zeros):,} of {slopes:,} slopes: {names}"
        said += f" It drops {some if len(zeros) else 'no slope'}."
    remarks = [
        f"{said} A penalty pulls estimates towards 0 on purpose, so standard errors and p-values "
        "would mislead, and none is shown."
    ]
    if tuning is not None and tuning.best == 0 and slopes:
        remarks.append("On held-out rows, the predictors did no better than a model without them.")
    return remarks


def _for_paper(fit: Fit) -> str:
    if not (penalty := fit.details_as(Penalised).penalty):
        return "The penalty was 0."
    slopes = fit.model.design.width - int(fit.spec.formula.intercept)
    return (
        f"The penalty was {show.brief(penalty)}, and {_slopes_in_use(fit.model):,} of {slopes:,} "
        "coefficients were kept. They are shrunk towards 0, so no intervals or tests are given."
    )


def _caveat(fit: Fit) -> str:
    return "The penalty has shrunk it towards 0." if fit.details_as(Penalised).penalty else ""


def _figures(fit: Fit) -> list[Figure]:
    """Draw the path and the choice of penalty, which are found now if the penalty was given."""
    if not fit.model.design.terms:
        return []
    details, tuning = fit.details_as(Penalised), tuning_of(fit)
    name = f"{'Chosen' if details.tuning else 'Given'}: {show.brief(details.penalty)}"
    used = []
    if details.penalty:
        used = [Rule(x=float(np.log10(details.penalty)), slope=np.inf, colour=Tone.INK, name=name)]
    return [_path_figure(fit, tuning, details.penalty, used), _error_figure(tuning, used)]


def _path_figure(fit: Fit, tuning: Tuning, penalty: float, used: list[Rule]) -> Figure:
    x, paths = np.log10(tuning.penalties), tuning.path.T
    there = paths[:, np.argmin(np.abs(tuning.penalties - penalty))]
    peaks = np.abs(paths).max(axis=1, initial=0)
    order = np.lexsort((-peaks, -np.abs(there)))[: np.count_nonzero(peaks)]
    layers: list[Layer] = [Rule()]
    if len(rest := order[_NAMED:_MAX_PATHS]):
        y = np.column_stack([paths[rest], np.full(len(rest), np.nan)]).ravel()
        others = np.tile(np.append(x, np.nan), len(rest))
        layers.append(Line(others, y, Tone.GUIDE, width=1, name="Others"))
    for colour, index in enumerate(order[:_NAMED]):
        name = fit.model.design.names[tuning.columns[index]]
        layers.append(Line(x, paths[index], colour, name=name))
    caption = "Each line is a coefficient. A larger penalty pulls them towards 0"
    caption += "." if fit.spec.method is Method.RIDGE else ", and drops the weakest first."
    if len(order) > _MAX_PATHS:
        caption += f" The {_MAX_PATHS} largest of {len(order):,} are drawn."
    y_axis = Axis("Estimate for one SD")
    return Figure("Coefficient path", _PENALTY, y_axis, (*layers, *used), caption)


def _error_figure(tuning: Tuning, used: list[Rule]) -> Figure:
    x, rmse, best = (
        np.log10(tuning.penalties),
        np.sqrt(tuning.mse),
        slice(tuning.best, tuning.best + 1),
    )
    low, high = np.sqrt(np.maximum(tuning.mse + np.outer([-1, 1], tuning.std_errors), 0))
    layers: tuple[Layer, ...] = (
        Band(x, low, high, name="± 1 standard error"),
        Line(x, rmse),
        Points(x[best], rmse[best], colour=Tone.MODEL, size=1.5),
        *used,
    )
    caption = (
        f"The error on held-out rows, over {tuning.folds} folds. It is least at a penalty of "
        f"{show.brief(tuning.penalties[tuning.best])}, and within one standard error of that up "
        f"to {show.brief(tuning.penalties[tuning.cautious])}."
    )
    y_axis = Axis("Held-out RMSE")
    return Figure("Choosing the penalty", _PENALTY, y_axis, layers, caption)


def penalty_summary(fit: Fit) -> dict[str, object]:
    details = fit.details_as(Penalised)
    summary: dict[str, object] = {
        "penalty": details.penalty,
        "l1_ratio": l1_ratio(fit.spec),
        "chosen_by": "user" if details.tuning is None else "cross-validation",
        "effective_df": details.effective_df,
        "nonzero": _slopes_in_use(fit.model),
    }
    if (tuning := details.tuning) is not None:
        summary |= {
            "folds": tuning.folds,
            "seed": fit.spec.seed,
            "cv_rmse": float(np.sqrt(tuning.mse[tuning.best])),
            "penalty_1se": float(tuning.penalties[tuning.cautious]),
        }
    return summary


def _script(fit: Fit, language: Language) -> ScriptPart:
    details, ratio = fit.details_as(Penalised), l1_ratio(fit.spec)
    if details.penalty == 0:
        return least_squares_script()
    values = {
        "penalty": number_text(details.penalty),
        "tuned": details.tuning is not None,
        "l1_ratio": ratio,
    }
    solver = "ElasticNet" if ratio else "Ridge"
    return ScriptPart("penalised", (f"from sklearn.linear_model import {solver}",), values)


PENALISED = Presentation(
    settings=_settings,
    remarks=_remarks,
    for_paper=_for_paper,
    caveat=_caveat,
    figures=_figures,
    json=lambda fit: {"penalty": penalty_summary(fit)},
    script=_script,
)
