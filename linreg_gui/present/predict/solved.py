"""Solve for x: its sentence, its table and its plot."""

from dataclasses import replace

import numpy as np

from linreg_gui.arrays import Bools, Floats, Ints
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Expr, columns_in, label
from linreg_gui.model.terms.inverse import invert
from linreg_gui.present import format as show
from linreg_gui.present.centre import original_centre
from linreg_gui.present.effects.figures import MAX_LINES, PARTIAL_RESIDUALS, focus_axis
from linreg_gui.present.effects.notes import averaged, errors_note, not_estimable
from linreg_gui.present.figure import Axis, Band, Figure, Labels, Layer, Line, Points, Rule, Tone
from linreg_gui.present.log_axes import curve_grid, is_logged, on_log_axes
from linreg_gui.present.standard_errors import withheld_intervals
from linreg_gui.present.table import Field, Table, interval_fields, words
from linreg_gui.present.titles import column_title
from linreg_gui.stats.prediction.predict import is_invertible
from linreg_gui.stats.prediction.raw_inputs import Computed, definitions_of
from linreg_gui.stats.questions.predictors import (
    extent,
    foci,
    is_category,
    is_date,
    name_of,
    observed,
    value_text,
)
from linreg_gui.stats.questions.question import Bound, Reach
from linreg_gui.stats.questions.reach import REACH, Crossings, bound_of, curve_at, reach
from linreg_gui.stats.result import Fit


def solve(fit: Fit, question: Reach, computed: Computed = ()) -> Crossings:
    """Solve, unless a computed column of the model would stay behind as x moves."""
    found, definitions = reach(fit, question), definitions_of(fit.model, fit.problem, computed)
    made_of = {
        name: {name, *(columns_in(definitions[name]) if name in definitions else ())}
        for name in fit.model.design.kinds
    }
    name = name_of(found.along)
    for other, sources in made_of.items():
        if other != name and sources & made_of.get(name, set()):
            raise LinregError(
                f"{name} cannot move without {other}, since a computed column ties them. Write "
                "that column's expression in the formula in its place."
            )
    return found


def solved_title(question: Reach) -> str:
    curve = f"{question.bound} bound" if question.bound else "fit"
    each = [
        f"{x.predictor} = {', '.join(x.values)}" if x.values else x.predictor for x in question.at
    ]
    title = f"Where the {curve} reaches {show.brief(question.value, 7)}"
    title += f" along {question.predictor}" if question.predictor else ""
    return f"{title}, by {' and '.join(each)}" if each else title


def solved_sentence(fit: Fit, question: Reach, found: Crossings) -> str:
    name, value, x = name_of(found.along), show.brief(question.value, 7), found.x
    response = _response(fit, question)
    curve = f"The fitted {response}"
    if question.bound:
        curve = f"The one-sided {show.level(fit.spec.level)} {question.bound} bound of {response}"
    if np.isnan(found.start).all() and np.isnan(x).all():
        why = withheld_intervals(fit.model) if found.side else ""
        return f"{curve} cannot be estimated. {why or not_estimable(fit)}"
    past = [place for place, late in zip(found.places, _is_past(found), strict=True) if late]
    beyond = f"{'below' if question.bound is Bound.LOWER else 'above'} {value}"
    already = f"is already {beyond} at the least {name}"
    if np.isnan(x).all():
        if past:
            return f"{curve} {already}{_for(past[0])}."
        return f"{curve} does not reach {value}, even {REACH} times the range of {name} further on."
    group = int(np.nanargmin(x))
    least, most = _ranges(fit, found)[group]
    first = "first " if len(x) > 1 else ""
    said = f"{curve} {first}reaches {value} at {name} = {_text(fit, found, x[group])}"
    if np.isfinite([found.low[group], found.high[group]]).all():
        ends = " to ".join(_text(fit, found, end[group]) for end in (found.low, found.high))
        said += f" ({show.level(fit.spec.level)} CI {ends})"
    said += f"{_for(found.places[group])}."
    if not least <= x[group] <= most:
        said += " That is an extrapolation, so it holds only if the model does there."
    if found.side * (found.start[group] - found.target) > 0:
        said += f" Before that it is {beyond}."
    if x[group] < 0 == least == question.value == found.target:
        said += f" In a standard addition, the sample holds {_text(fit, found, -x[group])}."
    return f"{said} It {already}{_for(past[0])}." if past else said


def solved_table(fit: Fit, question: Reach, found: Crossings) -> Table:
    def style(value: float) -> str:
        return _text(fit, found, value)

    def remark(x: float, start: float, past: bool, ends: Floats) -> str:
        if past:
            return "Past it from the start"
        if np.isnan(x):
            return "Cannot be estimated" if np.isnan(start) else "Not reached, going up"
        return "Within its data" if ends[0] <= x <= ends[1] else "Extrapolated"

    fields = [
        words(name_of(focus), [value_text(fit.model.design, focus, value) for value in values])
        for focus, values in found.at.items()
    ]
    fields.append(Field(name_of(found.along), found.x, style, "Where the value is first reached."))
    if not np.isnan(found.low).all():
        tip = "Where the fit's confidence band holds the value (Fieller's interval)."
        fields += interval_fields(fit.spec.level, found.low, found.high, style, tip)
    fields.append(
        words("Note", [*map(remark, found.x, found.start, _is_past(found), _ranges(fit, found))])
    )
    note = errors_note(fit)
    if over := averaged(fit, 1 + len(found.at)):
        note = f"This is the fit{over}. {note}"
    if found.side and len(found.places) > 1:
        note += " The bounds rest on the whole model's residuals, pooled over the groups."
    return Table(f"Solved for {name_of(found.along)}", tuple(fields), note)


def solved_figure(fit: Fit, question: Reach, found: Crossings) -> Figure:
    """Draw each group's fit and bound out to its crossing. Of many, draw those that cross first."""
    along, formula = found.along, fit.spec.formula
    shown = np.sort(np.argsort(found.x, kind="stable")[:MAX_LINES])
    ends = np.append(extent(fit, along), found.x[shown])
    low, high = float(np.nanmin(ends)), float(np.nanmax(ends))
    log = low > 0 and is_logged(formula, label(along))
    margin = 0 if log else 0.06 * (high - low)
    first, last = low - margin if low < ends[0] else low, high + margin if high > ends[1] else high
    grid = curve_grid(first, last, 150, log)
    own = question.own_units and is_invertible(fit.model)

    def back(values: Floats) -> Floats:
        turned = invert(formula.response, values, fit.model.design.learned) if own else None
        return values if turned is None else turned

    layers: list[Layer] = [Rule(y=question.value, colour=Tone.ALERT)]
    for order, group in enumerate(shown.tolist()):
        curve, colour = (
            curve_at(fit, along, found.at, group, grid),
            order if found.at else Tone.MODEL,
        )
        layers.append(Line(grid, back(curve.estimate), colour, name=found.places[group]))
        if found.side:
            layers.append(Line(grid, back(bound_of(fit, curve, found.side)), colour, 1.4, True))
        elif np.isfinite(curve.low).any():
            layers.insert(0, Band(grid, back(curve.low), back(curve.high), colour, bool(found.at)))
    rows = _rows(fit, found, shown)
    x = found.x[shown][np.isfinite(found.x[shown])]
    level = np.full(len(x), question.value)
    layers += [
        replace(rows, y=back(rows.y)),
        Points(x, level, colour=Tone.INK, size=1.3),
        Labels(x, level, tuple(_text(fit, found, value) for value in x)),
    ]
    notes = [f"Each dashed curve is a one-sided {question.bound} bound." if found.side else ""]
    if averaged(fit, 1 + len(found.at)):
        notes.append(PARTIAL_RESIDUALS)
    if len(shown) < len(found.places):
        notes.append(f"Only the {MAX_LINES} groups that cross first are drawn.")
    column = fit.problem.input(columns_in(formula.response)[0])
    y = Axis(column_title(column) if own else label(formula.response))
    figure = Figure(
        solved_title(question).replace("`", ""),
        focus_axis(fit, along),
        y,
        tuple(layers),
        " ".join(filter(None, notes)),
    )
    return on_log_axes(figure, log, own and is_logged(formula, column.name))


def _rows(fit: Fit, found: Crossings, shown: Ints) -> Points:
    """Place the rows of the groups drawn, less what the predictors that are averaged add."""
    x, rows = observed(fit, found.along).astype(float), fit.problem.sample.rows
    design = fit.model.design
    levels = {f: observed(fit, f) for f in found.at if is_category(design, f)}
    groups, y = np.full(fit.n, -1), fit.fitted + fit.residuals
    is_partial = bool(design.formula.absorbed) or len(foci(design)) > 1 + len(levels)
    grid = np.union1d(np.linspace(x.min(), x.max(), 150), x[:: -(-len(x) // 150)])
    for order, group in enumerate(shown.tolist()):
        own = groups < 0
        for focus, places in levels.items():
            own &= places == found.at[focus][group]
        groups[own] = order
        if is_partial:
            curve = curve_at(fit, found.along, found.at, group, grid).estimate
            y[own] = np.interp(x[own], grid, curve) + fit.residuals[own]
    kept = groups >= 0
    return Points(x[kept], y[kept], rows[kept], groups[kept] if found.at else None, size=0.8)


def _ranges(fit: Fit, found: Crossings) -> Floats:
    """Give the least and greatest x of each group's own rows."""
    ranges = np.tile(extent(fit, found.along), (len(found.places), 1))
    for focus, places in found.at.items():
        if is_category(fit.model.design, focus):
            own = fit.memo(_ranges_by_level, found.along, focus)[places]
            ranges = np.column_stack([np.maximum(ranges, own)[:, 0], np.minimum(ranges, own)[:, 1]])
    return ranges


def _ranges_by_level(fit: Fit, along: Expr, category: Expr) -> Floats:
    x, places = observed(fit, along).astype(float), observed(fit, category)
    least, most = np.full(places.max() + 1, np.inf), np.full(places.max() + 1, -np.inf)
    np.minimum.at(least, places, x)
    np.maximum.at(most, places, x)
    return np.column_stack([least, most])


def _is_past(found: Crossings) -> Bools:
    """Mark the bounds that start on the far side of the value, and never come back to it."""
    return np.asarray((found.side * (found.start - found.target) > 0) & np.isnan(found.x))


def _response(fit: Fit, question: Reach) -> str:
    response = fit.spec.formula.response
    if not question.own_units or not is_invertible(fit.model):
        return label(response)
    name, centre = columns_in(response)[0], original_centre(fit.model)
    return name if centre == "mean" else f"{centre} {name}"


def _for(place: str) -> str:
    return f", for {place}" if place else ""


def _text(fit: Fit, found: Crossings, x: float) -> str:
    least, most = extent(fit, found.along)
    if is_date(fit.model.design, found.along) and np.isfinite(x):
        return value_text(fit.model.design, found.along, round(x) if most - least > 30 else x)
    shared = abs(least) / (most - least) if most > least else 1
    return show.number(x, 4 + int(np.log10(max(shared, 1))))
