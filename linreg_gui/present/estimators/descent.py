"""The presentation of a fit by gradient descent. The Descent tab has `present.descent`."""

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import number_text
from linreg_gui.present.descent.outcome import outcome
from linreg_gui.present.estimators.least_squares import least_squares_script
from linreg_gui.present.estimators.presentation import Language, Presentation, ScriptPart
from linreg_gui.present.figure import Axis, Figure, Line
from linreg_gui.solvers.descent.run import Run, Schedule, Status
from linreg_gui.stats.estimators.ols import MAX_EXACT_WIDTH
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.result import Fit


def _remarks(fit: Fit) -> list[str]:
    run = fit.details_as(Run)
    remarks = [outcome(run, fit.spec).text]
    if run.status is Status.LIMIT:
        remarks.append("The descent has not converged, so it has no standard errors or p-values.")
    if run.surface.quadratic is None:
        remarks.append(
            f"With over {MAX_EXACT_WIDTH:,} coefficients, standard errors, p-values, the checks "
            "and the search for redundant columns are left out: each needs a matrix of every "
            "feature by every other."
        )
    return remarks


def _caveat(fit: Fit) -> str:
    if fit.details_as(Run).status is Status.CONVERGED:
        return ""
    return "The descent has not converged, so this is not the best fit's value."


def _cost_figure(fit: Fit) -> Figure:
    run = fit.details_as(Run)
    epochs = np.array([point.step for point in run.points]) / run.plan.steps_per_epoch
    curve = Line(epochs, np.array([point.cost for point in run.points]))
    caption = "A descent that has converged ends level."
    return Figure("Cost during the descent", Axis("Epoch"), Axis("Cost J"), (curve,), caption)


def descent_summary(fit: Fit) -> dict[str, object]:
    run = fit.details_as(Run)
    return {
        "status": run.status,
        "epochs": run.epochs,
        "learning_rate": run.plan.rate,
        "stable_rate": run.surface.stable_rate,
        "schedule": run.plan.schedule,
        "batch_size": run.plan.batch_size,
        "steps": run.last.step,
        "gap": run.last.gap,
    }


def _script(fit: Fit, language: Language) -> ScriptPart:
    """Repeat a converged descent as least squares, and an unfinished one step by step.

    The steps cannot be retraced if they hang on choices made on the way, or on a generator of
    shuffles that R lacks.
    """
    run = fit.details_as(Run)
    plan, converged = run.plan, run.status is Status.CONVERGED
    shuffled = plan.shuffle and plan.steps_per_epoch > 1
    plain = plan.schedule is Schedule.CONSTANT and run.surface.scaling.turn is None
    if converged or not plain or (shuffled and language is Language.R):
        return least_squares_script(str(run.status), _numbers(coefficients(fit.model).estimate))
    values = {
        "plan": plan,
        "shuffled": shuffled,
        "epochs": run.epochs,
        "start": _numbers(plan.start) if plan.start.any() else "",
    }
    return ScriptPart("descent", (), values)


def _numbers(values: Floats) -> str:
    return ", ".join(map(number_text, values))


DESCENT = Presentation(
    settings=lambda spec: [],
    remarks=_remarks,
    caveat=_caveat,
    figures=lambda fit: [_cost_figure(fit)],
    json=lambda fit: {"descent": descent_summary(fit)},
    script=_script,
)
