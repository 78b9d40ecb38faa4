"""Best settings: the values that give the highest, the lowest or a target prediction."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Column, Kind, matching_name
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Name, source
from linreg_gui.present import format as show
from linreg_gui.present.figure import Figure
from linreg_gui.present.predict.contour import contour_figure, contour_inputs
from linreg_gui.present.predict.one_case import case_answer
from linreg_gui.present.predict.predicted import range_text
from linreg_gui.present.predict.scored_notices import row_notes
from linreg_gui.present.predict.traces import dimension_of, input_text, trace_figures
from linreg_gui.present.predict.typed_cases import choices, typed_case, typical_column
from linreg_gui.present.table import Table, words
from linreg_gui.stats.prediction.optimum import extreme, on_target
from linreg_gui.stats.prediction.response_scale import on_fitted_scale, reverses_order
from linreg_gui.stats.prediction.saved_model import SavedModel
from linreg_gui.stats.prediction.scope import Input
from linreg_gui.stats.prediction.scoring import Scored, score
from linreg_gui.stats.prediction.space import Dimension, heights, listed, table_at
from linreg_gui.stats.questions.question import Best, Goal
from linreg_gui.stats.result import Fit
from linreg_gui.words import few

_MAX_DAYS = 20_000
_GOALS = {Goal.MAX: "highest", Goal.MIN: "lowest"}


@dataclass(frozen=True, eq=False)
class Optimum:
    scored: Scored  # of the one case
    held: tuple[str, ...]
    edges: dict[str, str]  # for each number at an end of its range, “lowest” or “highest”
    attained: bool  # false for a target that no settings reach

    @property
    def texts(self) -> dict[str, str]:
        """Write each predictor's setting, to about five digits of its range."""
        saved, case = self.scored.saved, self.scored.dataset
        return {seen.name: _text(saved, seen, case[seen.name]) for seen in saved.predictors}


def find_best(saved: SavedModel, question: Best) -> Optimum:
    if not saved.predictors:
        raise LinregError("The model has no predictor to set.")
    held = _held(saved, question)
    case, box, usual = typed_case(saved, held), list[Dimension](), list[float]()
    for seen in saved.predictors:
        along = listed(case[seen.name]) if seen.name in held else _searched(saved, seen)
        box.append(along)
        usual.append(_usual_place(seen, along))
    if question.goal is Goal.TARGET:
        if question.target is None or not np.isfinite(target := question.target):
            raise LinregError("Type the target: the prediction that you want.")
        target = on_fitted_scale(saved.model, target) if question.own_units else target
        point = on_target(saved, box, np.array(usual), target)
        reached = heights(saved, box, point[None])[0]
        attained = bool(np.isclose(reached, target, 1e-9, 1e-4 * saved.model.sigma))
        point = _on_whole_days(saved, box, point, lambda found: -abs(found - target))
    else:
        flipped = question.own_units and reverses_order(saved.model)
        sign = 1 if (question.goal is Goal.MAX) != flipped else -1
        point, attained = extreme(saved, box, np.array(usual), sign), True
        point = _on_whole_days(saved, box, point, lambda found: sign * found)
    box += [listed(case[seen.name]) for seen in saved.weighting]
    point = np.append(point, np.zeros(len(saved.weighting)))
    scored = score(saved, table_at(box, point[None]))
    edges = {
        along.column.name: "lowest" if value == along.low else "highest"
        for along, value in zip(box, point, strict=True)
        if along.is_continuous and value in (along.low, along.high)
    }
    return Optimum(scored, tuple(held), edges, attained)


def best_title(question: Best) -> str:
    aim = f"the {_GOALS.get(question.goal)} prediction"
    if question.goal is Goal.TARGET:
        aim = f"a prediction of {show.brief(question.target or 0, 7)}"
    held = [f"{item.predictor} = {', '.join(item.values)}" for item in question.at]
    return f"Settings for {aim}" + (f", with {' and '.join(held)}" if held else "")


def best_verdict(question: Best, found: Optimum) -> str:
    """Say what kind of optimum it is: inside the data's range, on an edge, or short of a target."""
    if len(found.held) == len(found.scored.saved.predictors):
        return "Every predictor is held, so there is nothing to choose."
    if not found.attained:
        return "No settings within the data's range reach the target. These come nearest."
    if question.goal is Goal.TARGET:
        return "These settings meet the target. Others may too."
    if found.edges:
        ends = few([f"{name} at its {end}" for name, end in found.edges.items()], 3)
        return f"The best lies on an edge of the data, with {ends}. Better may lie beyond."
    said = f"These settings give the {_GOALS[question.goal]} prediction"
    is_free = (seen.name not in found.held for seen in contour_inputs(found.scored.saved))
    return f"{said}, and lie inside the data's range." if any(is_free) else f"{said}."


def best_sentence(question: Best, found: Optimum) -> str:
    answer = case_answer(found.scored)
    settings = few([f"{name} = {text}" for name, text in found.texts.items()], 6)
    said = f"{answer.title} is {answer.value} at {settings}. {best_verdict(question, found)}"
    return f"{said} {answer.warning}".strip()


def best_table(found: Optimum) -> Table:
    saved, answer = found.scored.saved, case_answer(found.scored)
    remarks = dict.fromkeys(found.held, "Held")
    remarks |= {name: f"At its {end}" for name, end in found.edges.items()}
    ranges = ["" if seen.kind is Kind.CATEGORY else range_text(seen) for seen in saved.predictors]
    fields = (
        words("Predictor", list(found.texts)),
        words("Setting", list(found.texts.values())),
        words("Range in the data", ranges),
        words("Note", [remarks.get(name, "") for name in found.texts]),
    )
    note = " ".join([*(f"{line.name}: {line.value}." for line in answer.lines), answer.remark])
    return Table("Best settings", fields, note.strip())


def best_figure(fit: Fit, found: Optimum) -> Figure:
    """Show the optimum on the contours of the first two free numbers, or else on one trace."""
    saved = found.scored.saved
    numbers = [seen for seen in contour_inputs(saved) if seen.name not in found.held]
    if len(numbers) > 1:
        return contour_figure(found.scored, numbers[0], numbers[1], fit)
    along = min(numbers or saved.predictors, key=lambda seen: seen.name in found.held)
    return trace_figures(found.scored, [along])[along.name]


def _held(saved: SavedModel, question: Best) -> dict[str, str]:
    names = {text: x.name for x in saved.predictors for text in (source(Name(x.name)), x.name)}
    held = {}
    for item in question.at:
        if (name := names.get(matching_name(item.predictor, names))) is None:
            known = few([seen.name for seen in saved.predictors], 8)
            raise LinregError(f"The model has no predictor “{item.predictor}”. It has {known}.")
        if len(item.values) != 1 or name in held:
            raise LinregError(f"Hold {name} at one value, as in {name}=10.")
        held[name] = item.values[0]
    if held and (scored := score(saved, typed_case(saved, held))).prediction.refused:
        unusable = (scored.dataset[name] for name in held)
        if any(c.gaps()[0] or _is_new_level(saved, c) for c in unusable):
            raise LinregError(row_notes(scored).text(0))
    return held


def _is_new_level(saved: SavedModel, column: Column) -> bool:
    options = choices(saved, next(seen for seen in saved.predictors if seen.name == column.name))
    return bool(options) and column.text(0) not in options


def _searched(saved: SavedModel, seen: Input) -> Dimension:
    """Give an input's values. A number that is only ever 0 or 1 has nothing in between."""
    along = dimension_of(saved, seen)
    if along.is_continuous and seen.whole and seen.high - seen.low == 1:
        return listed(along.values(along.steps(2)))
    if seen.kind is Kind.CATEGORY and not choices(saved, seen):
        raise LinregError(f"{seen.name} has too many levels to try. Hold it at one of them.")
    return along


def _on_whole_days(
    saved: SavedModel, box: list[Dimension], point: Floats, merit: Callable[[Floats], Floats]
) -> Floats:
    """Move each date to the best whole day. Seasons make steps, which the search may pass over."""
    for at, seen in enumerate(saved.predictors):
        if seen.kind is Kind.DATE and seen.whole and box[at].is_continuous:
            days = np.arange(seen.low, seen.high + 1)
            days = days[np.argsort(abs(days - point[at]))[:_MAX_DAYS]]  # in a tie, the nearest wins
            tried = np.tile(point, (len(days), 1))
            tried[:, at] = days
            point = tried[np.nan_to_num(merit(heights(saved, box, tried)), nan=-np.inf).argmax()]
    return point


def _usual_place(seen: Input, along: Dimension) -> float:
    if not along.listed:
        return seen.typical
    texts, usual = [*map(along.column.text, range(len(along.column)))], typical_column(seen).text(0)
    return texts.index(usual) if usual in texts else 0


def _text(saved: SavedModel, seen: Input, column: Column) -> str:
    if seen.kind is Kind.CATEGORY or choices(saved, seen):
        return column.text(0)
    value = float(column.values[0])
    if seen.kind is Kind.DATE or seen.low == seen.high:
        is_exact = seen.whole or not seen.low < value < seen.high
        return input_text(seen, value if is_exact else seen.rounded(value))
    scale = min(seen.high - seen.low, value if seen.low > 0 else np.inf)
    places = 4 - int(np.floor(np.log10(scale)))
    near = round(value, places)
    inwards = (near < seen.low) - (near > seen.high)  # rounding must not leave the range
    return input_text(seen, round(near + inwards * 10.0**-places, places))
