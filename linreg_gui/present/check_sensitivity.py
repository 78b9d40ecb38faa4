"""The “does it matter?” table, and estimates side by side."""

from collections.abc import Sequence

import numpy as np

from linreg_gui.advice.naming import rows_text
from linreg_gui.advice.sensitivity import Estimates, Sensitivity
from linreg_gui.arrays import Floats
from linreg_gui.present import format as show
from linreg_gui.present.figure import Axis, Figure, Layer, Line, Points, Rule, segments
from linreg_gui.present.table import Field, Table, words
from linreg_gui.stats.result import Fit
from linreg_gui.words import few

TITLE = "Does it matter?"
_MOST_PLOTTED = 7


def sensitivity_table(fit: Fit, found: Sensitivity) -> Table:
    kind, base = found.errors.word, found.classical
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
    return Table(TITLE, tuple(fields), conclusion(fit, found))


def conclusion(fit: Fit, found: Sensitivity) -> str:
    """Which estimates cross the line between clear of zero and not."""

    def compared(other: Estimates) -> str:
        differs = other.sign != found.classical.sign
        differs[: int(fit.spec.formula.intercept)] = False
        names = [found.names[k] for k in np.flatnonzero(differs)]
        return f"the conclusion changes for {few(names)}." if names else "no conclusion changes."

    sentences = [f"With {found.errors.word} errors, {compared(found.robust)}"]
    if not len(found.rows):
        sentences.append("No row is flagged.")
    else:
        rest = "the fit is not comparable." if found.without is None else compared(found.without)
        sentences.append(f"Without {rows_text(fit.problem.dataset, found.rows)}, {rest}")
    return " ".join(sentences)


def sensitivity_figure(fit: Fit, found: Sensitivity) -> Figure:
    versions = [("Classical", found.classical), (f"Robust ({found.errors.word})", found.robust)]
    if found.without is not None:
        versions.append(("Without flagged rows", found.without))
    return interval_figure(fit, found.names, versions, found.classical.std_error)


def interval_figure(
    fit: Fit, names: Sequence[str], versions: Sequence[tuple[str, Estimates]], unit: Floats
) -> Figure:
    """Each estimate in its own `unit`, so that all share one axis. Those that differ most show."""
    first, start = versions[0][1], int(fit.spec.formula.intercept and len(names) > 1)
    unit = np.where(unit > 0, unit, np.nan)
    gaps = [
        np.abs(getattr(each, end) - getattr(first, end)) / unit
        for _, each in versions
        for end in ("estimate", "low", "high")
    ]
    difference = np.nan_to_num(gaps).max(axis=0)[start:]
    shown = start + np.sort(np.argsort(-difference, kind="stable")[:_MOST_PLOTTED])[::-1]
    layers: list[Layer] = [Rule(slope=np.inf)]
    for k, (name, each) in enumerate(versions):
        y = np.arange(len(shown), dtype=float) + 0.2 * ((len(versions) - 1) / 2 - k)
        low, middle, high = (v[shown] / unit[shown] for v in (each.low, each.estimate, each.high))
        layers += [Line(*segments(low, y, high, y), k), Points(middle, y, colour=k, name=name)]
    return Figure(
        f"Estimates and {show.level(fit.spec.level)} intervals",
        Axis("Estimate, in classical standard errors"),
        Axis("Term", tuple(show.shortened(names[k], 22) for k in shown)),
        tuple(layers),
        "Where the versions agree, a fault does not matter. The terms that differ most are shown.",
    )
