"""What the user must be told of some predictions, as a whole and row by row."""

from collections.abc import Iterator, Sequence

import numpy as np

from linreg_gui import progress
from linreg_gui.advice.finding import Check, Finding
from linreg_gui.arrays import Ints
from linreg_gui.data import arrow
from linreg_gui.data.dataset import GAP, Column, recoded
from linreg_gui.model.formula.expression import Name, label
from linreg_gui.present import format as show
from linreg_gui.present.centre import is_quantile
from linreg_gui.present.estimators.table import PRESENTATIONS
from linreg_gui.present.predict.predicted import is_median, range_text
from linreg_gui.present.standard_errors import withheld_predictions
from linreg_gui.stats.prediction.predict import given_weights, is_invertible
from linreg_gui.stats.prediction.saved_model import SavedModel
from linreg_gui.stats.prediction.scoring import Cause, Scored, accuracy
from linreg_gui.stats.sample import LeftOut
from linreg_gui.words import counted, listed, row_list

_MAX_NOTICES = 8
_MAX_TALLIED = 3
_MAX_REASONS = 3  # in one row's note
SMEARED = "by smearing: use it for totals"
_CAUSES = {
    Cause.OUT_OF_RANGE: "{name} is outside the range fitted, {range}",
    Cause.NEW_LEVEL: "{name} has a level that the fit lacked",
    Cause.DROPPED_COLUMN: "it depends on {name}, whose own effect the fitted rows do not show",
    Cause.LEVERAGE: "each value is in range, but no fitted row has so unusual a combination",
}


def row_notes(scored: Scored) -> Column:
    """Say why each row has no prediction, or one to doubt. Other rows are gaps."""
    codes = np.full(len(scored.dataset), GAP, np.int32)
    notes: list[tuple[str, ...]] = []
    for group in (*_refusals(scored), *_doubts(scored)):
        progress.check()
        earlier, places = np.unique(codes[group.rows], return_inverse=True)
        for at, code in enumerate(earlier.tolist()):
            reasons = () if code == GAP else notes[code]
            if len(reasons) <= _MAX_REASONS:
                notes.append(
                    (*reasons, group.reason if len(reasons) < _MAX_REASONS else "and more")
                )
                earlier[at] = len(notes) - 1
        codes[group.rows] = earlier[places]
    refusals = {refusal.reason for refusal in _refusals(scored)}
    texts = [
        f"{'No prediction' if reasons[0] in refusals else 'Extrapolated'}: {'; '.join(reasons)}."
        for reasons in notes
    ]
    return recoded("note", codes, arrow.strings(texts))


def scoring_notices(scored: Scored) -> list[str]:
    others = accuracy_notice(scored), interval_notice(scored), scale_notice(scored.saved)
    return _row_notices(scored) + [notice for notice in others if notice]


def _row_notices(scored: Scored) -> list[str]:
    def notices(groups: Sequence[LeftOut], state: str) -> Iterator[str]:
        yield from (_row_notice(group, state, None) for group in groups[:_MAX_NOTICES])
        if len(groups) > _MAX_NOTICES:
            yield f"More rows are {state} for other reasons: see each row's note."

    return [*notices(_refusals(scored), "not predicted"), *notices(_doubts(scored), "extrapolated")]


def tally_notices(scored: Scored, rows: Ints | None) -> list[str]:
    """Give the totals and then the commonest reasons, or nothing if all is well."""
    groups = [(refusal, "not predicted") for refusal in _refusals(scored)]
    groups += [(doubt, "extrapolated") for doubt in _doubts(scored)]
    if not groups:
        return []
    predicted = np.count_nonzero(~np.isnan(scored.shown.fit))
    tally = f"{predicted:,} of {counted(len(scored.dataset), 'row')} predicted"
    if beyond := np.count_nonzero(scored.extrapolated):
        tally += f"; {beyond:,} {'is' if beyond == 1 else 'are'} extrapolated"
    tally += "."
    groups.sort(key=lambda group: (group[1] == "extrapolated", -len(group[0].rows)))
    if len(groups) > _MAX_TALLIED + 1:
        tally += f" Here are {_MAX_TALLIED} of the {len(groups):,} reasons; each row has a note."
        del groups[_MAX_TALLIED:]
    return [tally, *(_row_notice(*group, rows) for group in groups)]


def _row_notice(group: LeftOut, state: str, rows: Ints | None) -> str:
    where = row_list(group.rows if rows is None else rows[group.rows])
    return f"{counted(len(group.rows), 'row')} {state}: {group.reason} ({where})."


def prediction_caution(saved: SavedModel, findings: Sequence[Finding]) -> str:
    """Name the gravest fault that bears on predictions, even if robust errors answer it."""
    found = {finding.check: finding for finding in findings}
    if found[Check.LINEARITY].is_firm:
        return "The checks found a missed curve, so predictions are biased in places."
    spread = found[Check.EQUAL_VARIANCE]
    has_case_intervals = saved.model.covariance and not is_quantile(saved.model)
    if has_case_intervals and (spread.is_firm or spread.answered):
        return "The checks found unequal spread, so an interval may be too narrow or too wide."
    return ""


def accuracy_notice(scored: Scored) -> str:
    if (found := accuracy(scored)) is None:
        return ""
    level = show.level(scored.saved.model.spec.level)
    unit = "row" if scored.saved.model.spec.counts is None else "case"
    covered = f" {show.percent(found.covered, 0)} fall inside their {level} prediction interval."
    return (
        f"Error on the {counted(found.count, unit)} with the response: RMSE "
        f"{show.brief(found.rmse, 4)}, MAE {show.brief(found.mae, 4)}, mean "
        f"{show.brief(found.bias, 4)}.{covered if np.isfinite(found.covered) else ''}"
    )


def interval_notice(scored: Scored) -> str:
    """Say why an interval is missing, or where its weight came from."""
    model, prediction = scored.saved.model, scored.prediction
    if model.covariance is None:
        return "There are no intervals, since this fit has no standard errors."
    lacking = np.isnan(prediction.ci_low) & ~np.isnan(prediction.fit)
    if lacking.any() and (reason := withheld_predictions(model)):
        return reason
    said = PRESENTATIONS[model.spec.method].intervals
    if said and (is_quantile(model) or np.isfinite(scored.shown.pi_low).all()):
        return said
    if model.spec.weights and (np.isnan(prediction.pi_low) & ~np.isnan(prediction.fit)).any():
        names = listed([seen.name for seen in scored.saved.weighting])
        unknown = names and model.spread is None
        how = f"Give {names} as well" if unknown else "It is missing here, or not above 0"
        return (
            "The model is weighted, so the interval for a single case needs that case's weight, "
            f"{model.spec.weights}. {how}."
        )
    if (np.isnan(scored.shown.pi_low) & ~np.isnan(scored.shown.fit)).any():
        response = label(model.spec.formula.response)
        return f"Where an interval reaches values that {response} cannot take, it is left out."
    if model.spread is not None:
        own = given_weights(model, scored.dataset, prediction.fit)
        if (np.isnan(own) & ~np.isnan(prediction.fit)).any():
            names = listed([seen.name for seen in scored.saved.weighting])
            return f"Without {names}, a case has the weight of fitted rows with a like prediction."
    return ""


def scale_notice(saved: SavedModel) -> str:
    response = saved.model.spec.formula.response
    if is_median(saved) and not is_quantile(saved.model):
        mean = "different" if saved.smearing is None else "found by smearing"
        return (
            f"Turned back from {label(response)}, a prediction is a median: half of such cases "
            f"lie above it. Their mean is {mean}."
        )
    if isinstance(response, Name) or is_invertible(saved.model):
        return ""
    return f"Predictions are of {label(response)}, which cannot be turned back into one column."


def _doubts(scored: Scored) -> list[LeftOut]:
    """Put the extrapolations in words."""
    inputs, doubts = {seen.name: seen for seen in scored.saved.predictors}, []
    for found in scored.extrapolations:
        ends = range_text(inputs[found.name]) if found.cause is Cause.OUT_OF_RANGE else ""
        doubts.append(LeftOut(_CAUSES[found.cause].format(name=found.name, range=ends), found.rows))
    return doubts


def _refusals(scored: Scored) -> list[LeftOut]:
    lost = np.flatnonzero(np.isnan(scored.shown.fit) & ~np.isnan(scored.prediction.fit))
    reason = f"{label(scored.saved.model.spec.formula.response)} cannot take the value predicted"
    return [*scored.prediction.refused, *([LeftOut(reason, lost)] if len(lost) else [])]
