"""One typed case: its prediction in words, what each term adds, and how it moves with an input."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Column, Dataset, Kind, categories
from linreg_gui.data.read.types import decimal_marks
from linreg_gui.model.formula.expression import label
from linreg_gui.present import format as show
from linreg_gui.present.centre import centre_of, original_centre
from linreg_gui.present.data.titles import column_title
from linreg_gui.present.figure import Axis, Band, Figure, Layer, Line, Points, Tone, segments
from linreg_gui.present.predict.new_cases import choices, typed_column
from linreg_gui.present.predict.predicted import (
    is_median,
    predicted_kind,
    predicted_name,
    predicted_text,
)
from linreg_gui.present.predict.scored_notices import (
    SMEARED,
    interval_notice,
    row_notes,
    scale_notice,
)
from linreg_gui.present.summary import Headline
from linreg_gui.present.table import Field, Table, words
from linreg_gui.stats.prediction.predict import Prediction, in_original_units, predict
from linreg_gui.stats.prediction.scope import Input
from linreg_gui.stats.prediction.scoring import Scored, contributions

_STEPS = 120
_MAX_LEVELS = 12


@dataclass(frozen=True)
class Answer:
    """A number that was asked for, in words."""

    title: str
    value: str
    lines: tuple[Headline, ...] = ()  # its intervals and the like
    warning: str = ""
    remark: str = ""


def case_answer(scored: Scored) -> Answer:
    saved, shown = scored.saved, scored.shown
    level, centre = show.level(saved.model.spec.level), original_centre(saved.model)
    name, text, scale = predicted_name(saved), partial(predicted_text, saved), scale_notice(saved)
    if vanishes(scored):
        name, shown = label(saved.model.spec.formula.response), scored.prediction
        text, centre = partial(show.number), centre_of(saved.model)
        scale = f"Turned back into {saved.responses[0].name}, this cannot be told from 0."

    def line(name: str, low: Floats, high: Floats, meaning: str) -> list[Headline]:
        ends = " to ".join(text(end[0]) for end in (low, high))
        return [] if np.isnan(low[0]) else [Headline(f"{level} {name} interval", ends, meaning)]

    lines = line("prediction", shown.pi_low, shown.pi_high, "where one new case is likely to fall")
    lines += line(
        "confidence", shown.ci_low, shown.ci_high, f"where the {centre} of such cases lies"
    )
    if scored.mean is not None and shown is scored.shown and not np.isnan(scored.mean[0]):
        lines.append(Headline("Mean", text(scored.mean[0]), f"of such cases, {SMEARED}"))
    return Answer(
        f"Predicted {name}",
        text(shown.fit[0]),
        tuple(lines),
        _unsettled(scored.dataset) or row_notes(scored).text(0),
        " ".join(filter(None, [interval_notice(scored), scale])),
    )


def vanishes(scored: Scored) -> bool:
    """Whether the prediction has no digits once it is turned back, as when exp underflows."""
    return is_median(scored.saved) and bool(scored.shown.fit[0] == 0)


def _unsettled(case: Dataset) -> str:
    unread = (column for column in case.columns if column.unread and column.kind is Kind.NUMBER)
    doubts = (f"{c.name}: {doubt}" for c in unread if (doubt := decimal_marks.doubt(c.text(0))))
    return next((f"{doubt} {decimal_marks.ADVICE}" for doubt in doubts), "")


def contribution_table(scored: Scored) -> Table:
    """List what each term adds. Both columns sum to the prediction, on the fitted scale."""
    model, total = scored.saved.model, float(scored.prediction.fit[0])
    whole, beyond = contributions(scored)
    response = label(model.spec.formula.response)
    intercept = float(model.estimates[0]) if model.spec.formula.intercept else 0.0
    average = float(scored.saved.means @ model.centred)
    names = [term.name for term in model.design.terms]
    if absorbed := model.spec.formula.absorbed:
        names.append(" + ".join(map(label, absorbed)))
        whole = np.append(whole, total - intercept - whole.sum())
        beyond = np.append(beyond, total - average - beyond.sum())
    adds, against = np.array([intercept, *whole, total]), np.array([average, *beyond, total])
    # The same decimals throughout, as in any sum that is set out to be added up.
    places = 3 - np.floor(np.log10(max(abs(total), abs(average), 1e-300)))
    style: Callable[[float], str] = (
        partial(show.fixed, decimals=int(max(places, 0))) if -7 < places < 9 else show.number
    )
    fields = (
        words("Term", ["Baseline", *names, "Total"]),
        Field("Adds", adds, style, "Coefficient times value. It starts from the intercept."),
        Field(
            "Against average",
            against,
            style,
            "How much more it adds here than in the average fitted row. It starts from that "
            "row's prediction.",
        ),
    )
    return Table(f"What each term adds to {response}", fields)


def profile_figure(scored: Scored, seen: Input) -> Figure:
    """Plot the prediction across one input's fitted range, with the others as typed."""
    saved, here = scored.saved, scored.dataset[seen.name]
    swept = _sweep(here, seen, choices(saved, seen))
    count = len(swept)
    held = (
        replace(column, values=column.values.repeat(count), unread=None)
        for column in scored.dataset.columns
    )
    dataset = Dataset(tuple(swept if column.name == seen.name else column for column in held))
    with np.errstate(over="ignore", invalid="ignore"):
        prediction = predict(saved.model, dataset)
        original = None if vanishes(scored) else in_original_units(saved.model, prediction)
    prediction, case = (original, scored.shown) if original else (prediction, scored.prediction)
    response = predicted_name(saved) if original else label(saved.model.spec.formula.response)
    response = column_title(saved.responses[0]) if response == saved.responses[0].name else response
    names = tuple(swept.level_names())
    x = swept.values.astype(float)
    at = float(names.index(here.text(0)) if names else here.values[0])
    layers = _whiskers(x, prediction) if names or count < _STEPS else _bands(x, prediction)
    marker = Points(np.array([at]), case.fit, colour=Tone.INK, size=1.8, name="This case")
    return Figure(
        f"As {seen.name} changes",
        Axis(column_title(seen), names, dates=seen.kind is Kind.DATE),
        Axis(response, dates=predicted_kind(saved) is Kind.DATE),
        (*layers, marker),
    )


def _sweep(here: Column, seen: Input, options: tuple[str, ...]) -> Column:
    if seen.kind is Kind.CATEGORY:
        levels = dict.fromkeys([*options[:_MAX_LEVELS], here.text(0)])
        return categories(seen.name, levels).described_as(here)
    if options:
        return typed_column(seen, options[: _STEPS - 1], listed=True)
    ends = [seen.low, seen.high, here.values[0]]
    return replace(here, values=np.linspace(np.nanmin(ends), np.nanmax(ends), _STEPS), unread=None)


def _bands(x: Floats, prediction: Prediction) -> list[Layer]:
    bands = [
        Band(x, prediction.pi_low, prediction.pi_high, faint=True, name="Prediction"),
        Band(x, prediction.ci_low, prediction.ci_high, name="Confidence"),
    ]
    return [*(band for band in bands if np.isfinite(band.low).any()), Line(x, prediction.fit)]


def _whiskers(x: Floats, prediction: Prediction) -> list[Layer]:
    lines = [
        Line(*segments(x, prediction.pi_low, x, prediction.pi_high), Tone.GUIDE, name="Prediction"),
        Line(*segments(x, prediction.ci_low, x, prediction.ci_high), width=4, name="Confidence"),
    ]
    drawn = (line for line in lines if np.isfinite(line.y).any())
    return [*drawn, Points(x, prediction.fit, colour=Tone.MODEL, size=1.4)]
