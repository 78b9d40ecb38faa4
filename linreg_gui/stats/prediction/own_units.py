"""Predictions of a problem's own rows, in the units of the response's column."""

from dataclasses import replace

from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Dataset, numbers
from linreg_gui.model.formula.expression import columns_in
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.model.terms.inverse import RESULT, invert
from linreg_gui.model.terms.shifted import shifted, shifts_in, summed_back
from linreg_gui.model.terms.variables import lags_in
from linreg_gui.model.timeline import taken
from linreg_gui.stats.problem import Problem


def in_own_units(problem: Problem, predictions: Floats, positions: Ints | slice) -> Floats | None:
    """Undo the response's transform, or give None. A change is added to the earlier value."""
    response, learned = problem.spec.formula.response, problem.design.learned
    if (timeline := problem.evaluator.timeline) is None or not lags_in([response]):
        return invert(response, predictions, learned)
    if len(names := columns_in(response)) > 1 or not (
        parted := summed_back(shifted(response, learned))
    ):
        return None
    (level, formula), places = parted, problem.used(timeline.places)[positions]
    earlier = (
        replace(
            taken(problem.dataset[names[0]], timeline.find(places - shift.periods)), name=shift.name
        )
        for shift in shifts_in(formula)
        if shift.periods
    )
    known = Evaluator(Dataset((numbers(RESULT.name, predictions), *earlier)))
    return invert(level, known.numbers(formula), {})
