"""A calibration in words, in a table and in a figure."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linreg_gui.data.dataset import Dataset, numbers
from linreg_gui.model.expression import label
from linreg_gui.present import format as show
from linreg_gui.present.figure import Axis, Band, Figure, Layer, Line, Points, Tone
from linreg_gui.present.summary import Headline
from linreg_gui.present.table import Field, Table
from linreg_gui.present.unknowns import table_unknowns
from linreg_gui.stats.calibration import Curve, Estimate, curve_of
from linreg_gui.stats.calibration_checks import (
    DETECTION,
    QUANTITATION,
    Limits,
    lack_of_fit,
    limits,
    standards,
)
from linreg_gui.stats.predict import predict
from linreg_gui.stats.result import Fit
from linreg_gui.stats.saved_model import SavedModel
from linreg_gui.stats.unknowns import Unknown


class Assessment(NamedTuple):
    """All that does not depend on typed readings."""

    curve: Curve
    limits: Limits | None
    quality: tuple[Headline, ...]
    standards: Table | None  # none for a model without its rows
    unknowns: list[Unknown]  # the table's own


def assess(saved: SavedModel, fit: Fit | None) -> Assessment:
    curve = curve_of(saved)
    lowest = limits(curve, fit)
    quality = _quality_lines(curve, fit, lowest)
    if fit is None:
        return Assessment(curve, lowest, quality, None, [])
    unknowns = table_unknowns(curve, fit.problem.dataset)
    return Assessment(curve, lowest, quality, _standards_table(curve, fit), unknowns)


def _standards_table(curve: Curve, fit: Fit) -> Table:
    found, true = standards(curve, fit), f"The true {curve.predictor.name}."
    fields = (
        Field("Standard", found.nominal, lambda value: show.brief(value, 7), true),
        Field("Rows", found.count, show.count, "The number of replicates."),
        Field("Found", found.found, tip="The mean of the values read back from the curve."),
        Field("Recovery", found.recovery, show.percent, "Found, as a share of the true value."),
        Field("RSD", found.relative_sd, show.percent, "The replicates' SD over their mean."),
    )
    return Table("Recovery of the standards", fields)


def _quality_lines(curve: Curve, fit: Fit | None, lowest: Limits | None) -> tuple[Headline, ...]:
    lines = []
    if lowest is not None:
        terms = (
            f"s = {show.number(lowest.spread)} is the SD of one reading and "
            f"S = {show.number(lowest.slope)} the slope, both at the lowest standard"
        )
        lines += [
            Headline(
                "Detection limit (LOD)",
                show.number(lowest.detection, 3),
                f"{DETECTION} s/S, where {terms}",
            ),
            Headline(
                "Quantitation limit (LOQ)",
                show.number(lowest.quantitation, 3),
                f"{QUANTITATION} s/S",
            ),
        ]
    if fit is None:
        return tuple(lines)
    if (test := lack_of_fit(curve, fit)) is None:
        needs = "it needs a least-squares fit, replicates, and more standards than coefficients"
        return (*lines, Headline("Lack of fit", "not tested", needs))
    verdict = "the standards stray from the curve by " + ("more" if test.p < 0.05 else "no more")
    statistic = f"F({test.df:,}, {test.df_pure:,}) = {show.number(test.f, 3)}"
    meaning = f"{verdict} than their replicates explain; {statistic}"
    return (*lines, Headline("Lack of fit", show.p_statement(test.p), meaning))


def calibration_figure(curve: Curve, fit: Fit | None, found: Sequence[Estimate]) -> Figure:
    seen, model = curve.predictor, curve.saved.model
    ends = [seen.low, seen.high, *(each.x for each in found)]
    x = np.linspace(min(ends), max(ends), 200)
    line = predict(model, Dataset((numbers(seen.name, x),)))
    layers: list[Layer] = (
        [Band(x, line.pi_low, line.pi_high, faint=True)] if np.isfinite(line.pi_low).any() else []
    )
    layers.append(Line(x, line.fit))
    if fit is not None:
        problem = fit.problem
        nominal = problem.used(problem.input(seen.name).values)
        layers.append(Points(nominal, problem.y, problem.sample.rows))
    if len(found) == 1:
        at, height = found[0].x, found[0].y
        path = np.array([x[0], at, at]), np.array([height, height, np.nanmin(line.fit)])
        layers.append(Line(*path, Tone.INK, 1, dashed=True))
    if found:
        places = np.array([(each.x, each.y) for each in found]).T
        layers.append(Points(places[0], places[1], colour=Tone.INK, size=1.5, name="Unknown"))
    response = label(model.spec.formula.response)
    return Figure("Calibration curve", Axis(seen.name), Axis(response), tuple(layers))
