"""Plots of answers: estimates with their intervals, the Johnson-Neyman plot, and shares of R²."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from linreg_gui.model.formula.expression import Expr, label
from linreg_gui.model.terms.variables import logarithm
from linreg_gui.present import format as show
from linreg_gui.present.effects.figures import focus_axis, on_its_scale, short_title
from linreg_gui.present.effects.notes import interval_note, place_text, whisker_note
from linreg_gui.present.effects.tables import percent_change, regions_of
from linreg_gui.present.figure import Axis, Band, Figure, Layer, Line, Points, Rule, Tone, segments
from linreg_gui.stats.questions.answers import Answers
from linreg_gui.stats.questions.ask import Reply, SlopeCurve
from linreg_gui.stats.questions.predictors import name_of, value_text
from linreg_gui.stats.questions.shares import Shares
from linreg_gui.stats.result import Fit

MAX_LINES = 12  # as many as can be named
_MAX_SETS = 4  # side by side on one line


def pair_figure(fit: Fit, focus: Expr, reply: Reply) -> Figure:
    """Plot the differences, as percentages if the response is logged."""
    found, response = reply.answers, fit.spec.formula.response
    values, title = np.array([found.estimate, found.low, found.high]), label(response)
    if (percents := percent_change(fit, values)) is not None:
        values, title = percents, f"{label((logarithm(response) or (response,))[0])} (%)"
    levels = show.abridged(fit.model.design.levels_of(focus) or ())
    names = [f"{later} − {earlier}" for earlier, later in combinations(levels, 2)]
    places = [place_text(fit, reply, at) for at in range(len(reply.places))] if reply.at else []
    sets = values.reshape(3, len(reply.places), -1)
    if len(places) > _MAX_SETS or (places and len(names) == 1):
        names = [f"{name} at {place}" for place in places for name in names]
        sets = values[:, None]
    heading = f"Differences between levels of {name_of(focus)}"
    return _intervals(fit, heading, f"Difference in {title}", names, sets, places)


def statement_figure(fit: Fit, reply: Reply) -> Figure:
    found = reply.answers
    sets = np.array([found.estimate, found.low, found.high])[:, None]
    return _intervals(fit, "Statements", "Left side less right side", reply.subjects, sets, ())


def region_figure(fit: Fit, along: Expr, curve: SlopeCurve, what: str) -> Figure:
    grid, slopes = curve.grid, curve.slopes
    layers: list[Layer] = [Rule()]
    named = set()
    for start, stop, sign in regions_of(curve):
        name = "Clear of 0" if sign else "Not clear of 0"
        layers += _band(curve, slopes, (start, stop), sign != 0, "" if name in named else name)
        named.add(name)
    for bound in curve.bounds:
        at = value_text(fit.model.design, along, bound, 4)
        layers.append(Rule(x=bound, slope=np.inf, colour=Tone.INK, name=f"{name_of(along)} = {at}"))
    figure = Figure(
        f"{what} along {short_title(fit, along)}",
        focus_axis(fit, along),
        Axis(what),
        (*layers, Line(grid, slopes.estimate)),
        f"Where the band leaves 0, the direction is clear (Johnson-Neyman). {interval_note(fit)}",
    )
    return on_its_scale(fit, along, figure)


def share_figure(shares: Shares) -> Figure:
    shown = np.argsort(-shares.shares, kind="stable")[:MAX_LINES][::-1]
    x, y = 100 * shares.shares[shown], np.arange(len(shown), dtype=float)
    cut = f" Only the {MAX_LINES} largest are shown." if len(shares.names) > MAX_LINES else ""
    return Figure(
        "Shares of R²",
        Axis("Variation explained (%)"),
        Axis("", tuple(shares.names[at] for at in shown)),
        (
            Rule(slope=np.inf),
            Line(*segments(0 * x, y, x, y), width=2.5),
            Points(x, y, colour=Tone.MODEL, size=1.3),
        ),
        f"Predictors that overlap share the credit for what they both explain.{cut}",
    )


def _band(
    curve: SlopeCurve, slopes: Answers, span: tuple[float, float], clear: bool, name: str
) -> list[Layer]:
    inside = (curve.grid >= span[0]) & (curve.grid <= span[1]) & np.isfinite(slopes.low)
    if not inside.any():
        return []
    ends = slopes.low[inside], slopes.high[inside]
    return [Band(curve.grid[inside], *ends, Tone.MODEL if clear else Tone.GUIDE, name=name)]


def _intervals(
    fit: Fit, title: str, axis: str, names: Sequence[str], sets: np.ndarray, legend: Sequence[str]
) -> Figure:
    """Plot estimates down the page. `sets` has the estimates and both ends, by set and by name."""
    sizes = np.nan_to_num(np.abs(sets[0])).max(axis=0)
    shown = np.sort(np.argsort(-sizes, kind="stable")[:MAX_LINES])[::-1]  # the first at the top
    count = sets.shape[1]
    layers: list[Layer] = [Rule(slope=np.inf)]
    for at in range(count):
        estimate, low, high = sets[:, at, shown]
        y = np.arange(len(shown), dtype=np.float64) - 0.18 * (at - (count - 1) / 2)
        colour, name = (at, legend[at]) if count > 1 else (Tone.MODEL, "")
        known = np.isfinite(estimate)
        layers += [
            Line(*segments(low, y, high, y), colour, width=2.5),
            Points(estimate[known], y[known], colour=colour, size=1.2, name=name),
        ]
    notes = [
        whisker_note(fit),
        f"Only the {MAX_LINES} largest are shown." if len(names) > MAX_LINES else "",
    ]
    ticks = tuple(names[at] for at in shown)
    return Figure(title, Axis(axis), Axis("", ticks), tuple(layers), " ".join(filter(None, notes)))
