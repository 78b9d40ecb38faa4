"""Adjustments of p-values and intervals for comparing every pair of some means."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.stats.inference.distributions import t_criticals
from linreg_gui.stats.questions.answers import Answers
from linreg_gui.stats.questions.question import Adjustment
from linreg_gui.stats.questions.tukey import range_quantile, range_tail


@dataclass(frozen=True)
class Adjuster:
    """Both functions take whole families of answers, in turn, and the number of means in one."""

    label: str
    p: Callable[[Answers, int], Floats]
    multiplier: Callable[[Answers, int, float], Floats]  # of the standard error, at a level


def adjusted(answers: Answers, adjustment: Adjustment, means: int, level: float) -> Answers:
    """Adjust the differences among `means` means. A single difference needs no adjustment."""
    if means < 3:
        return answers
    adjuster = ADJUSTERS[adjustment]
    half_width = adjuster.multiplier(answers, means, level) * answers.std_error
    low, high = answers.estimate - half_width, answers.estimate + half_width
    return replace(answers, p=adjuster.p(answers, means), low=low, high=high)


def _pairs(means: int) -> int:
    return means * (means - 1) // 2


def _holm(answers: Answers, means: int) -> Floats:
    p = answers.p.reshape(-1, _pairs(means))
    order, result = np.argsort(p), np.empty_like(p)
    stepped = np.take_along_axis(p, order, 1) * np.arange(p.shape[1], 0, -1)
    np.put_along_axis(result, order, np.minimum(np.maximum.accumulate(stepped, axis=1), 1), 1)
    return result.ravel()


ADJUSTERS = {
    Adjustment.TUKEY: Adjuster(
        "Tukey",
        lambda found, means: range_tail(np.abs(found.t) * np.sqrt(2), means, found.df),
        lambda found, means, level: range_quantile(level, means, found.df) / np.sqrt(2),
    ),
    Adjustment.HOLM: Adjuster(
        "Holm",
        _holm,
        lambda found, means, level: t_criticals(1 - (1 - level) / _pairs(means), found.df),
    ),
    Adjustment.NONE: Adjuster(
        "None",
        lambda found, _: found.p,
        lambda found, _, level: t_criticals(level, found.df),
    ),
}
