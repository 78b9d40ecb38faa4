"""The profiler's traces: the prediction along each input, with the others as in the case."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Column, Dataset, Kind
from linreg_gui.model.formula.expression import label
from linreg_gui.present.figure import Axis, Band, Figure, Layer, Line, Points, Tone, segments
from linreg_gui.present.log_axes import is_logged, on_log_axes
from linreg_gui.present.predict.one_case import vanishes
from linreg_gui.present.predict.predicted import predicted_kind, predicted_name
from linreg_gui.present.predict.typed_cases import choices, typed_column, typical_column
from linreg_gui.present.titles import column_axis, column_title
from linreg_gui.stats.prediction.predict import (
    Prediction,
    in_original_units,
    is_invertible,
    predict,
)
from linreg_gui.stats.prediction.saved_model import SavedModel
from linreg_gui.stats.prediction.scope import Input
from linreg_gui.stats.prediction.scoring import Scored
from linreg_gui.stats.prediction.space import Dimension, listed, table_at, varied

_STEPS = 60
_DATE_STEPS = 1500  # seasons rise and fall many times along a date
_MAX_LEVELS = 12


def dimension_of(saved: SavedModel, seen: Input) -> Dimension:
    """Give the values that an input had in the fit: its levels, or its range."""
    if options := choices(saved, seen):
        return listed(typed_column(seen, options, listed=True))
    absorbed = seen.name in map(label, saved.model.spec.formula.absorbed)
    if seen.kind is Kind.CATEGORY or absorbed:  # of too many levels to list
        return listed(typical_column(seen))
    log = seen.low > 0 and is_logged(saved.model.spec.formula, seen.name)
    return Dimension(typical_column(seen), seen.low, seen.high, log=log)


def input_text(seen: Input, value: float) -> str:
    """Write a value for an input's box. Three decimals could be thousands, so get a fourth."""
    text = Column("", seen.kind, np.array([value])).text(0)
    whole, _, decimals = text.partition(".")
    is_doubtful = len(decimals) == 3 and decimals.isdigit() and whole.lstrip("-") != "0"
    return f"{text}0" if is_doubtful else text


def picked_text(seen: Input, axis: Axis, place: float) -> str:
    """Write the value at a place on an input's axis, rounded and kept within its range."""
    if not axis.log:
        return input_text(seen, seen.rounded(place))
    value = float(f"{10**place:.3g}")
    return input_text(seen, min(max(round(value) if seen.whole else value, seen.low), seen.high))


def response_axis(saved: SavedModel, own_units: bool) -> Axis:
    """Make the prediction's axis, which is marked `log` if the response is logged."""
    seen, formula = saved.responses[0], saved.model.spec.formula
    name = predicted_name(saved) if own_units else label(formula.response)
    return Axis(
        column_title(seen) if name == seen.name else name,
        dates=predicted_kind(saved) is Kind.DATE,
        log=own_units and is_logged(formula, seen.name),
    )


def in_own_units(scored: Scored) -> bool:
    return is_invertible(scored.saved.model) and not vanishes(scored)


def trace_figures(scored: Scored, inputs: Sequence[Input]) -> dict[str, Figure]:
    """Plot the prediction across each input's range. The plots share their vertical range."""
    saved, case, own = scored.saved, scored.dataset, in_own_units(scored)
    swept = {seen.name: _swept(saved, seen, case) for seen in inputs}
    parts = [swept.get(column.name, (listed(column), 0.0)) for column in case.columns]
    box, point = [part[0] for part in parts], np.array([part[1] for part in parts])
    counts = (_DATE_STEPS if column.kind is Kind.DATE else _STEPS for column in case.columns)
    sweeps = [
        along.steps(count) if along.column.name in swept else np.zeros(0)
        for along, count in zip(box, counts, strict=True)
    ]
    with np.errstate(over="ignore", invalid="ignore"):
        found = predict(saved.model, table_at(box, varied(point, sweeps)))
        found = (in_original_units(saved.model, found) if own else None) or found
    y, here = response_axis(saved, own), (scored.shown if own else scored.prediction).fit
    shared = Axis(y.title, dates=y.dates, range=_frame(saved, found, own, y.log))
    figures, ends = {}, np.cumsum([*map(len, sweeps)])
    for at, seen in ((case.names.index(seen.name), seen) for seen in inputs):
        along, x, rows = box[at], sweeps[at], slice(ends[at] - len(sweeps[at]), ends[at])
        names = tuple(map(along.column.text, range(len(x)))) if along.listed else ()
        draw = _bands if along.is_continuous else _whiskers
        marker = Points(point[at : at + 1], here, colour=Tone.INK, size=1.8, name="This case")
        axis = column_axis(seen, names)
        axis = replace(axis, range=(along.low, along.high)) if along.is_continuous else axis
        figure = Figure(f"As {seen.name} changes", axis, shared, (*draw(x, found, rows), marker))
        figures[seen.name] = on_log_axes(figure, along.log, y.log)
    return figures


def _swept(saved: SavedModel, seen: Input, case: Dataset) -> tuple[Dimension, float]:
    """Give the values to draw an input over, which take in the case's, and the case's place."""
    here, options = case[seen.name], choices(saved, seen)
    if options or (whole := dimension_of(saved, seen)).listed:
        texts = list(dict.fromkeys([*options[:_MAX_LEVELS], here.text(0)]))
        return listed(typed_column(seen, texts, listed=True)), texts.index(here.text(0))
    value = float(here.values[0])
    low, high = min(whole.low, value), max(whole.high, value)
    return replace(whole, low=low, high=high, log=whole.log and low > 0), value


def _frame(saved: SavedModel, found: Prediction, own: bool, log: bool) -> tuple[float, float]:
    """Hold the traces and the response's own range, so that the axis seldom moves in a drag."""
    seen = saved.responses[0]
    ends = np.concatenate(
        [found.fit, found.ci_low, found.ci_high, [seen.low, seen.high] if own else []]
    )
    ends = np.log10(ends[ends > 0]) if log else ends
    ends = ends[np.abs(ends) < (300 if log else 1e300)]
    low, high = (ends.min(), ends.max()) if len(ends) else (0, 1)
    margin = 0.05 * (high - low) or 0.1 * abs(high) or 1
    low, high = float(low - margin), float(high + margin)
    return (10 ** max(low, -300), 10 ** min(high, 300)) if log else (low, high)


def _bands(x: Floats, found: Prediction, rows: slice) -> list[Layer]:
    bands = [
        Band(x, found.pi_low[rows], found.pi_high[rows], faint=True, name="Prediction"),
        Band(x, found.ci_low[rows], found.ci_high[rows], name="Confidence"),
    ]
    return [*(band for band in bands if np.isfinite(band.low).any()), Line(x, found.fit[rows])]


def _whiskers(x: Floats, found: Prediction, rows: slice) -> list[Layer]:
    wide = segments(x, found.pi_low[rows], x, found.pi_high[rows])
    narrow = segments(x, found.ci_low[rows], x, found.ci_high[rows])
    lines = Line(*wide, Tone.GUIDE, 1, name="Prediction"), Line(*narrow, width=3, name="Confidence")
    drawn = (line for line in lines if np.isfinite(line.y).any())
    return [*drawn, Points(x, found.fit[rows], colour=Tone.MODEL, size=1.4)]
