"""One typed case: its prediction in words, and what each term adds."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Dataset, Kind
from linreg_gui.data.read.types import decimal_marks
from linreg_gui.model.formula.expression import label
from linreg_gui.present import format as show
from linreg_gui.present.centre import centre_of, original_centre
from linreg_gui.present.predict.predicted import (
    is_median,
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
from linreg_gui.stats.prediction.scoring import Scored, contributions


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
