"""Each answer in a sentence or two."""

import numpy as np

from linreg_gui.model.design import Part
from linreg_gui.model.formula.expression import Expr, label
from linreg_gui.present import format as show
from linreg_gui.present.effects.notes import caveats, place_text
from linreg_gui.present.effects.tables import regions_of
from linreg_gui.present.fit.phrases import change, prediction, step
from linreg_gui.stats.questions.answers import Answers
from linreg_gui.stats.questions.ask import Reply, SlopeCurve
from linreg_gui.stats.questions.contrasts import all_zero
from linreg_gui.stats.questions.predictors import (
    extent,
    is_category,
    is_straight,
    name_of,
    partners,
    value_text,
)
from linreg_gui.stats.questions.rows import slope_rows
from linreg_gui.stats.questions.shares import Shares
from linreg_gui.stats.result import Fit
from linreg_gui.words import few, listed, upper_first


def of_means(fit: Fit, focus: Expr, reply: Reply) -> str:
    means, name = reply.answers.estimate, name_of(focus)
    if np.isnan(means).all():
        return " ".join(caveats(fit, reply.answers))
    high, low = int(np.nanargmax(means)), int(np.nanargmin(means))
    if not change(fit, 1).up:  # the left side is a falling function of its column
        high, low = low, high

    def said(at: int) -> str:
        place, level = divmod(at, len(reply.subjects))
        where = f" at {place_text(fit, reply, place)}" if reply.at else ""
        return f"for {name} = {reply.subjects[level]}{where} ({prediction(fit, means[at])})"

    others = len(fit.model.design.kinds) > 1 + len(reply.at)
    opening = "Adjusted for the other predictors, the" if others else "The"
    if high == low:
        return f"{opening} only estimate is {said(high)}.{_beyond(fit, reply)}"
    return (
        f"{opening} prediction is highest {said(high)} and lowest {said(low)}.{_beyond(fit, reply)}"
    )


def of_pairs(fit: Fit, focus: Expr, reply: Reply) -> str:
    found, levels = reply.answers, fit.model.design.levels_of(focus) or ()
    if np.isnan(found.estimate).all():
        return " ".join(caveats(fit, found))
    at = int(np.nanargmax(np.abs(found.estimate)))
    place, pair = divmod(at, len(reply.subjects))
    earlier, later = (levels[ends[pair]] for ends in np.triu_indices(len(levels), 1))
    gap = change(fit, found.estimate[at])
    where = f" at {place_text(fit, reply, place)}" if reply.at else ""
    largest = (
        f"{gap.name} is {gap.compared} for {later} than for {earlier}{where}"
        f"{_evidence(fit, found, at)}.{_beyond(fit, reply)}"
    )
    if len(found.estimate) == 1:
        return f"By {name_of(focus)}, {largest}"
    tested, clear = np.isfinite(found.p).sum(), np.sum(found.p < 1 - fit.spec.level)
    verb = "is" if clear <= 1 else "are"
    count = (
        f"{clear or 'None'} of the {tested} differences {verb} clear of 0. " if tested > 1 else ""
    )
    return f"{count}The largest: {largest}"


def of_slopes(fit: Fit, focus: Expr, reply: Reply) -> str:
    found, unit = reply.answers, step(fit, Part(focus))
    if np.isnan(found.estimate).all():
        return " ".join(caveats(fit, found))
    ends = sorted({int(np.nanargmin(found.estimate)), int(np.nanargmax(found.estimate))})
    first, last = (change(fit, found.estimate[at] * unit.size) for at in (ends[0], ends[-1]))
    what = f"{unit.words} goes with {first.moved} in {first.name}"
    if unit.against:
        what = f"{unit.words}, {first.name} is {first.compared} than {unit.against}"
    what += _evidence(fit, found, ends[0], unit.size)
    if not reply.at:
        is_plain = is_straight(fit.model.design, focus) and not partners(fit.model.design, focus)
        return f"{upper_first(what)}." if is_plain else f"On average, {what}."
    text = f"At {place_text(fit, reply, ends[0])}, {what}."
    if len(ends) > 1:
        other = f"it is {last.compared}" if unit.against else f"it goes with {last.moved}"
        evidence = _evidence(fit, found, ends[1], unit.size)
        text += f" At {place_text(fit, reply, ends[1])}, {other}{evidence}."
        text += _do_differ(fit, focus, reply)
    return text + _beyond(fit, reply)


def _do_differ(fit: Fit, focus: Expr, reply: Reply) -> str:
    """Test that the slopes are equal, which two that are set side by side do not show."""
    (other, values), *more = reply.at.items()
    if more or np.isnan(reply.answers.p).any():
        return ""
    ends = np.unique(values if is_category(fit.model.design, other) else [min(values), max(values)])
    rows = slope_rows(fit, focus, {other: ends})
    if (test := all_zero(fit, rows[1:] - rows[0])) is None:
        return ""
    verdict = "differ" if test.p < 1 - fit.spec.level else "do not clearly differ"
    return f" The slopes {verdict} ({show.p_statement(test.p)})."


def of_regions(fit: Fit, along: Expr, curve: SlopeCurve, what: str) -> str:
    if np.isnan(curve.slopes.low).all():
        return " ".join(caveats(fit, curve.slopes))
    name, parts = name_of(along), regions_of(curve)

    def span(start: float, stop: float) -> str:
        low, high = (value_text(fit.model.design, along, end, 4) for end in (start, stop))
        if len(parts) == 1:
            return f"over the whole range of {name}"
        if start == curve.grid[0]:
            return f"where {name} is under {high}"
        if stop == curve.grid[-1]:
            return f"where {name} is over {low}"
        return f"where {name} is between {low} and {high}"

    clear = [f"{'positive' if s > 0 else 'negative'} {span(a, b)}" for a, b, s in parts if s]
    if not clear:
        return f"Nowhere in the range of {name} is {what} clear of 0."
    rest = " Elsewhere its direction is open." if len(clear) < len(parts) else ""
    return f"{upper_first(what)} is clearly {listed(clear)}.{rest}"


def of_statements(fit: Fit, reply: Reply) -> str:
    found, joint = reply.answers, reply.joint
    p = found.p[0] if joint is None else joint.p
    if np.isnan(p):
        singular = "The errors cannot test so many statements together, as with too few clusters."
        why = caveats(fit, found) or ([singular] if np.isfinite(found.p).all() else [])
        return (
            " ".join(why) or "This fit has no standard errors, so it gives an estimate and no test."
        )
    if joint is None:
        what, test = (
            reply.subjects[0],
            f"t({show.brief(found.df[0], 4)}) = {show.brief(found.t[0])}",
        )
    else:
        what = "these statements together"
        test = f"F({joint.df}, {show.brief(joint.df_residual, 4)}) = {show.brief(joint.f)}"
    verdict = "speak against" if p < 1 - fit.spec.level else "are consistent with"
    return f"The data {verdict} {what}: {test}, {show.p_statement(p)}."


def of_shares(fit: Fit, shares: Shares) -> str:
    order, total = np.argsort(-shares.shares, kind="stable"), float(shares.shares.sum())
    name = label(fit.spec.formula.response)
    opening = f"The model explains {show.explained(total)} of the variation in {name}"
    if len(order) == 1:
        return f"{opening}."
    parts = [f"{shares.names[at]} {show.percent(shares.shares[at])}" for at in order[:3]]
    return f"{opening}. The largest shares: {few(parts, 3)}."


def _evidence(fit: Fit, found: Answers, at: int, size: float = 1) -> str:
    """Give an answer's interval and p in brackets, in the terms that `change` uses."""
    if np.isnan(found.p[at]):
        return ""
    middle = change(fit, found.estimate[at] * size)
    ends = [change(fit, end[at] * size) for end in (found.low, found.high)]
    ends = ends if found.estimate[at] * size > 0 else ends[::-1]
    is_clear = all(end.up == middle.up for end in ends)
    low, high = (end.amount if is_clear else end.compared for end in ends)
    return f" ({show.level(fit.spec.level)} CI {low} to {high}, {show.p_statement(found.p[at])})"


def _beyond(fit: Fit, reply: Reply) -> str:
    """Warn of values that lie outside the rows' range."""
    numbers = (x for x in reply.at if not is_category(fit.model.design, x))
    names = [
        name_of(x) for x in numbers if (reply.at[x].clip(*extent(fit, x)) != reply.at[x]).any()
    ]
    return f" A value of {listed(names)} lies outside the data." if names else ""
