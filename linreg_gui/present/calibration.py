"""A calibration in words, in a table and in a figure."""

import numpy as np

from linreg_gui.data.dataset import Dataset, numbers
from linreg_gui.model.expression import label
from linreg_gui.present import format as show
from linreg_gui.present.figure import Axis, Band, Figure, Layer, Line, Points, Tone
from linreg_gui.present.one_case import Answer
from linreg_gui.present.scored import value_text
from linreg_gui.present.summary import Headline
from linreg_gui.present.table import Field, Table
from linreg_gui.stats.calibration import Curve, Estimate
from linreg_gui.stats.calibration_checks import (
    DETECTION,
    QUANTITATION,
    Limits,
    lack_of_fit,
    standards,
)
from linreg_gui.stats.predict import predict
from linreg_gui.stats.result import Fit
from linreg_gui.stats.scope import Input
from linreg_gui.stats.scoring import range_text


def estimate_answer(curve: Curve, found: Estimate, limits: Limits | None) -> Answer:
    seen, level = curve.predictor, show.level(curve.saved.model.spec.level)
    lines = []
    if np.isfinite(found.std_error):
        error = f"the usual one: ± t × a standard error of {show.number(found.std_error)}"
        lines = [
            Headline(f"{level} interval", _ends(seen, found.interval), error),
            Headline(
                "By inversion", _ends(seen, found.exact), "every value that could give this reading"
            ),
        ]
    readings = "one reading" if found.readings == 1 else f"the mean of {found.readings} readings"
    return Answer(
        f"{seen.name}, from {readings}",
        value_text(seen, found.x),
        tuple(lines),
        " ".join(_warnings(curve, found, limits)),
        "" if lines else "There is no interval: it needs standard errors, and a weight above 0.",
    )


def standards_table(curve: Curve, fit: Fit) -> Table:
    found, true = standards(curve, fit), f"The true {curve.predictor.name}."
    fields = (
        Field("Standard", found.nominal, lambda value: show.brief(value, 7), true),
        Field("Rows", found.count, show.count, "The number of replicates."),
        Field("Found", found.found, tip="The mean of the values read back from the curve."),
        Field("Recovery", found.recovery, show.percent, "Found, as a share of the true value."),
        Field("RSD", found.relative_sd, show.percent, "The replicates' SD over their mean."),
    )
    return Table("Recovery of the standards", fields)


def quality_lines(curve: Curve, fit: Fit | None, limits: Limits | None) -> tuple[Headline, ...]:
    lines = []
    if limits is not None:
        terms = (
            f"s = {show.number(limits.spread)} is the SD of one reading and "
            f"S = {show.number(limits.slope)} the slope, both at the lowest standard"
        )
        lines += [
            Headline(
                "Detection limit",
                show.number(limits.detection, 3),
                f"{DETECTION} s/S, where {terms}",
            ),
            Headline(
                "Quantitation limit", show.number(limits.quantitation, 3), f"{QUANTITATION} s/S"
            ),
        ]
    if fit is None:
        return tuple(lines)
    if (test := lack_of_fit(curve, fit)) is None:
        needs = "it needs a least-squares fit, replicates, and more standards than coefficients"
        return (*lines, Headline("Lack of fit", "not tested", needs))
    p = show.p_value(test.p).replace("<", "< ")
    verdict = "the standards stray from the curve by " + ("more" if test.p < 0.05 else "no more")
    statistic = f"F({test.df:,}, {test.df_pure:,}) = {show.number(test.f, 3)}"
    meaning = f"{verdict} than their replicates explain; {statistic}"
    return (*lines, Headline("Lack of fit", f"p {p if '<' in p else '= ' + p}", meaning))


def calibration_figure(curve: Curve, fit: Fit | None, found: Estimate | None) -> Figure:
    seen, model = curve.predictor, curve.saved.model
    ends = [seen.low, seen.high, *([found.x] if found else [])]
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
    if found is not None:
        path = np.array([x[0], found.x, found.x]), np.array([found.y, found.y, np.nanmin(line.fit)])
        layers.append(Line(*path, Tone.INK, 1, dashed=True))
        layers.append(Points(path[0][1:2], path[1][1:2], colour=Tone.INK, size=1.8))
    response = label(model.spec.formula.response)
    return Figure("Calibration curve", Axis(seen.name), Axis(response), tuple(layers))


def _ends(seen: Input, interval: tuple[float, float]) -> str:
    return " to ".join(value_text(seen, end) for end in interval)


def _warnings(curve: Curve, found: Estimate, limits: Limits | None) -> list[str]:
    seen, warnings = curve.predictor, []
    if not seen.low <= found.x <= seen.high:
        warnings.append(f"Extrapolated: the standards run from {range_text(seen)}.")
    if limits is not None and found.x < limits.quantitation:
        which = "detection" if found.x < limits.detection else "quantitation"
        warnings.append(f"Below the {which} limit.")
    if np.isinf(found.exact).any():
        warnings.append("The curve is too flat here to bound the value: go by the inversion.")
    return warnings
