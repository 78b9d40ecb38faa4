"""The “does it matter?” table, and estimates side by side."""

from collections.abc import Sequence

import numpy as np

from linreg_gui.advice.finding import Check, Finding
from linreg_gui.advice.naming import rows_text
from linreg_gui.advice.sensitivity import Estimates, Sensitivity
from linreg_gui.arrays import Floats
from linreg_gui.model.spec import CovarianceType
from linreg_gui.present import format as show
from linreg_gui.present.figure import (
    Axis,
    Figure,
    Labels,
    Layer,
    Line,
    Points,
    Tone,
    segments,
)
from linreg_gui.present.standard_errors import withheld_reason
from linreg_gui.present.table import Field, Table, words
from linreg_gui.stats.inference.covariance import COVARIANCES
from linreg_gui.stats.result import Fit
from linreg_gui.words import few, listed

TITLE = "Does it matter?"
_MAX_PLOTTED = 8  # intervals, each with a line of text
_SCOPE = (
    "This tests only whether the conclusions about the coefficients rest on the kind of standard "
    "error or on flagged rows. It does not test the model's shape or its predictions."
)
_SPOIL_PREDICTIONS = {Check.EQUAL_VARIANCE: "unequal spread", Check.NORMALITY: "non-normal errors"}


def sensitivity_table(fit: Fit, found: Sensitivity, findings: Sequence[Finding] = ()) -> Table:
    """Tabulate each version's estimates, and note the `findings` that agreement cannot excuse."""
    kind, base = COVARIANCES[found.errors].word, found.classical
    fields = [
        words("Term", found.names),
        Field("Estimate", base.estimate, tip="By least squares, on all the rows in use."),
        Field("Std. error", base.std_error, tip="The classical standard error."),
        Field("p", base.p, show.p_value, "With classical errors."),
        Field("Robust error", found.robust.std_error, tip=f"The {kind} standard error."),
        Field("p", found.robust.p, show.p_value, f"With {kind} errors."),
    ]
    if found.without is not None:
        fields += [
            Field("Without rows", found.without.estimate, tip="The estimate without flagged rows."),
            Field("p", found.without.p, show.p_value, "Without them, with classical errors."),
        ]
    said = _bias(findings), conclusion(fit, found), _still_exposed(fit, found, findings), _SCOPE
    return Table(TITLE, tuple(fields), " ".join(filter(None, said)))


def _bias(findings: Sequence[Finding]) -> str:
    curve = next((each for each in findings if each.check is Check.LINEARITY and each.shows), None)
    if curve is None:
        return ""
    if curve.is_firm:
        return "The missed curve biases the estimates and predictions, whatever is shown here."
    return "Linearity is in doubt. A fault there biases the predictions, whatever is shown here."


def _still_exposed(fit: Fit, found: Sensitivity, findings: Sequence[Finding]) -> str:
    faults = {each.check for each in findings if each.consequence}
    names = listed([name for check, name in _SPOIL_PREDICTIONS.items() if check in faults])
    said = []
    if names and fit.model.covariance is not None:
        said.append(f"{names.capitalize()} can still make prediction intervals mislead.")
    if Check.INDEPENDENCE in faults and found.errors is CovarianceType.HC3:
        said.append("HC3 errors do not allow for rows whose errors are alike.")
    return " ".join(said)


def conclusion(fit: Fit, found: Sensitivity) -> str:
    """Say which estimates cross the line between clear of zero and not."""

    def compared(other: Estimates) -> str:
        differs = (other.sign != found.classical.sign) & ~other.withheld
        start = int(fit.spec.formula.shows_intercept)
        names = [found.names[k] for k in np.flatnonzero(differs) if k >= start]
        if start and differs[0]:
            names.append("the intercept")
        return f"the conclusion changes for {few(names)}." if names else "no conclusion changes."

    sentences = [f"With {COVARIANCES[found.errors].word} errors, {compared(found.robust)}"]
    if untested := [found.names[k] for k in np.flatnonzero(found.robust.withheld)]:
        reason = withheld_reason(fit.spec.replace(errors=found.errors))
        sentences.append(
            f"That leaves out {few(untested)}, as {'each' if untested[1:] else 'it'} {reason}."
        )
    if not len(found.rows):
        sentences.append("No row is flagged.")
    else:
        rest = "the fit is not comparable." if found.without is None else compared(found.without)
        sentences.append(f"Without {rows_text(fit.problem.dataset, found.rows)}, {rest}")
    return " ".join(sentences)


def sensitivity_figure(fit: Fit, found: Sensitivity) -> Figure:
    versions = [
        ("Classical", found.classical),
        (f"Robust ({COVARIANCES[found.errors].word})", found.robust),
    ]
    if found.without is not None:
        versions.append(("Without flagged rows", found.without))
    return interval_figure(fit, found.names, versions, found.classical.std_error)


def interval_figure(
    fit: Fit, names: Sequence[str], versions: Sequence[tuple[str, Estimates]], unit: Floats
) -> Figure:
    """Plot each term about its first estimate and in its own `unit`, on one shared axis."""
    first, unit = versions[0][1], np.where(unit > 0, unit, np.nan)
    ends = np.array([(each.low, each.estimate, each.high) for _, each in versions])
    places = (ends - first.estimate) / unit
    difference = np.nan_to_num(np.abs(places - places[0])).max(axis=(0, 1))
    difference[: int(fit.spec.formula.shows_intercept)] = -1  # it shows only if there is room
    most = -(-_MAX_PLOTTED // len(versions))
    ranked = np.argsort(-difference, kind="stable")
    shown = np.sort(ranked[np.isfinite(first.estimate[ranked])][:most])[::-1]  # a curve has none
    ends, places, lines = ends[..., shown], places[..., shown], np.arange(float(len(shown)))
    known = np.append(places[np.isfinite(places)], (-1, 1))
    left, right = known.min() - 0.1 * np.ptp(known), known.max() + 0.45 * np.ptp(known)
    layers: list[Layer] = []
    if (near := (left < (zero := -(first.estimate / unit)[shown])) & (zero < right)).any():
        ticks = segments(zero[near], lines[near] - 0.45, zero[near], lines[near] + 0.45)
        layers.append(Line(*ticks, Tone.GUIDE, 1.5, dashed=True, name="Zero"))
    for k, (name, _) in enumerate(versions):
        y = lines + 0.75 * ((len(versions) - 1) / 2 - k) / len(versions)
        low, middle, high = places[k]
        texts = tuple(map(_interval_text, ends[k].T, unit[shown]))
        layers += [
            Line(*segments(low, y, high, y), k),
            Points(middle, y, colour=k, name=name),
            Labels(np.fmax(middle, high), y, texts),
        ]
    return Figure(
        f"Estimates and {show.level(fit.spec.level)} intervals",
        Axis("Classical standard errors from the estimate", range=(left, right)),
        Axis("Term", tuple(names[k] for k in shown)),
        tuple(layers),
        "The terms that differ most are shown. All versions share one formula, right or wrong.",
    )


def _interval_text(ends: Floats, unit: float) -> str:
    """Write an interval in the data's units, with digits enough to tell two apart."""
    digits = int(np.log10(np.fmax(np.fmax.reduce(np.abs(ends)) / unit, 1))) + 3
    low, estimate, high = (show.number(each, digits) for each in ends)
    return estimate if np.isnan(ends[0]) else f"{low} to {high}"
