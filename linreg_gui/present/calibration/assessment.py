"""A calibration in words, in a table and in a figure."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linreg_gui.arrays import Ints
from linreg_gui.data.dataset import Dataset, numbers
from linreg_gui.model.formula.expression import label
from linreg_gui.present import format as show
from linreg_gui.present.calibration.detection_limits import limit_lines
from linreg_gui.present.calibration.samples import Unknown
from linreg_gui.present.calibration.unknowns import signal_style, table_unknowns
from linreg_gui.present.figure import Axis, Band, Figure, Labels, Layer, Line, Points, Tone
from linreg_gui.present.fit.figures import excluded_points, excluded_rows
from linreg_gui.present.log_axes import curve_grid
from linreg_gui.present.summary import Headline
from linreg_gui.present.table import Field, Table
from linreg_gui.present.titles import column_title
from linreg_gui.stats.calibration.curve import Curve, curve_of
from linreg_gui.stats.calibration.detection_limits import Limits, limits
from linreg_gui.stats.calibration.standards import standards
from linreg_gui.stats.diagnostics.lack_of_fit import lack_of_fit
from linreg_gui.stats.prediction.predict import predict
from linreg_gui.stats.prediction.saved_model import SavedModel
from linreg_gui.stats.result import Fit

_MAX_NAMED = 8
_ORANGE = 1  # among the colours of groups


class Assessment(NamedTuple):
    """The results of a calibration that do not depend on typed readings."""

    curve: Curve
    limits: tuple[Limits, ...]
    quality: tuple[Headline, ...]
    standards: Table | None  # none for a model without its rows
    unknowns: list[Unknown]  # the table's own

    @property
    def used(self) -> Limits | None:
        """The limits by which unknowns are flagged."""
        return self.limits[0] if self.limits else None


def assess(saved: SavedModel, fit: Fit | None, among: Ints | None = None) -> Assessment:
    """Assess a calibration. With `among`, only those rows of its table can be its unknowns."""
    curve = curve_of(saved)
    lowest = limits(curve, fit)
    quality = (*limit_lines(curve.predictor, lowest), *([_fit_line(curve, fit)] if fit else []))
    if fit is None:
        return Assessment(curve, lowest, quality, None, [])
    unknowns = table_unknowns(curve, fit.problem.dataset, among)
    return Assessment(curve, lowest, quality, _standards_table(curve, fit), unknowns)


def _standards_table(curve: Curve, fit: Fit) -> Table:
    found, true = standards(curve, fit), f"The true {curve.predictor.name}."
    readings = fit.problem.used(fit.problem.input(curve.saved.responses[0].name).values)
    signal = signal_style(readings, averaged=bool((found.count > 1).any()))
    fields = (
        Field("Standard", found.nominal, lambda value: show.brief(value, 7), true),
        Field("Rows", found.count, show.count, "The number of replicates."),
        Field("Signal", found.signal, signal, "The mean of their readings."),
        Field("Found", found.found, tip="The mean of the values read back from the curve."),
        Field("Recovery", found.recovery, show.percent, "Found, as a share of the true value."),
        Field("RSD", found.relative_sd, show.percent, "The replicates' SD over their mean."),
    )
    return Table("Recovery of the standards", fields)


def _fit_line(curve: Curve, fit: Fit) -> Headline:
    if (test := lack_of_fit(fit)) is None:
        return Headline("Lack of fit", "not tested", f"it needs {_lacking(curve, fit)}")
    verdict = "the standards stray from the curve by " + ("more" if test.p < 0.05 else "no more")
    statistic = f"F({test.df:,}, {test.df_pure:,}) = {show.number(test.f, 3)}"
    meaning = f"{verdict} than their replicates explain; {statistic}"
    return Headline("Lack of fit", show.p_statement(test.p), meaning)


def _lacking(curve: Curve, fit: Fit) -> str:
    """Name what the test for lack of fit would need."""
    counts = standards(curve, fit).count
    if (counts < 2).all():
        return "replicates of a standard"
    if len(counts) <= fit.rank:
        return "more standards than coefficients"
    return "a least-squares fit, and replicates that differ"


def calibration_figure(curve: Curve, fit: Fit | None, unknowns: Sequence[Unknown]) -> Figure:
    seen, model = curve.predictor, curve.saved.model
    found = [
        (unknown.name, unknown.found.x, unknown.found.y) for unknown in unknowns if unknown.found
    ]
    at, heights = np.array([point[1:] for point in found]).reshape(-1, 2).T
    x = curve_grid(at.min(initial=seen.low), at.max(initial=seen.high), 200)
    line = predict(model, Dataset((numbers(seen.name, x),)))
    band = f"{show.level(model.spec.level)} prediction band"
    layers: list[Layer] = []
    if np.isfinite(line.pi_low).any():
        layers.append(Band(x, line.pi_low, line.pi_high, faint=True, name=band))
    layers.append(Line(x, line.fit))
    if len(found) == 1:
        path = np.array([x[0], *at, *at]), np.array([*heights, *heights, np.nanmin(line.fit)])
        layers.append(Line(*path, Tone.INK, 1, dashed=True))
    if found:  # beneath the standards, and larger than even a selected one, so that both are seen
        layers.append(Points(at, heights, colour=_ORANGE, size=2.2, name="Unknown"))
    if fit is not None:
        layers += _standard_points(fit, seen.name)
    if 1 < len(found) <= _MAX_NAMED:
        layers.append(Labels(at, heights, tuple(show.shortened(point[0], 16) for point in found)))
    response, read = label(model.spec.formula.response), curve.saved.responses[0]
    response = column_title(read) if response == read.name else response
    axes = Axis(column_title(seen)), Axis(response)
    return Figure("Calibration curve", *axes, tuple(layers), fit=fit)


def _standard_points(fit: Fit, name: str) -> list[Points]:
    problem = fit.problem
    x = problem.input(name).values
    layers = [Points(problem.used(x), problem.y, problem.sample.rows, name="Standard")]
    if len(rows := excluded_rows(fit)):
        y = problem.evaluator.numbers(fit.spec.formula.response)
        layers.append(excluded_points(x[rows], y[rows], rows))
    return layers
