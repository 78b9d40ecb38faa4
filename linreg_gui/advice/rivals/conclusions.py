"""How the estimates, and the conclusions drawn from them, differ between two fits."""

from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.advice.case import Case
from linreg_gui.arrays import Ints
from linreg_gui.errors import LinregError
from linreg_gui.model.spec import CovarianceType
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.inference.covariance import estimate_covariance
from linreg_gui.stats.result import Fit

MANY_COLUMNS = 20  # the levels of a larger category are there to be adjusted for, and not read
_NO_EVIDENCE, _BEYOND_DOUBT = 0.3, 1e-6  # p-values


@dataclass(frozen=True)
class Shift:
    """One estimate in the present fit and in a rival."""

    column: int  # of the present design
    before: float
    after: float
    p_before: float
    p_after: float
    move: float  # in the present fit's standard errors
    alpha: float
    error_ratio: float  # the rival's standard error over the present one

    @property
    def reverses(self) -> bool:
        """Whether it is significant in both fits, with opposite signs."""
        return self.before * self.after < 0 and max(self.p_before, self.p_after) < self.alpha

    @property
    def vanishes(self) -> bool:
        """Whether it was significant and is now far from it. Just crossing 0.05 is no change."""
        is_gone = self.p_after > _NO_EVIDENCE and self.after / self.before < 0.5
        return self.p_before < self.alpha and (is_gone or self.before * self.after < 0)

    @property
    def is_lost(self) -> bool:
        """Whether it was significant and no longer is with that sign, by however little."""
        holds = self.p_after < self.alpha and self.before * self.after > 0
        return self.p_before < self.alpha and not holds

    @property
    def appears(self) -> bool:
        """Whether it was not significant, and is now so by a wide margin."""
        needed = self.alpha / 10 if self.p_before > _NO_EVIDENCE else _BEYOND_DOUBT
        return self.p_before > self.alpha and self.p_after < needed and self.move > 1

    @property
    def changes_conclusion(self) -> bool:
        return (self.before != 0 and self.vanishes) or self.appears


def shifts(before: Case, after: Case) -> list[Shift]:
    """Compare the estimates that both fits have: changed conclusions first, then the largest moves.

    They are matched by name, and each fit has the standard errors that its spec asks for.
    """
    if not (before.fit.testable and after.fit.testable):
        return []
    first, second = (coefficients(case.memo(with_errors).model) for case in (before, after))
    places = {name: place for place, name in enumerate(second.names)}
    places = {_undifferenced(name): place for name, place in places.items()} | places
    watched, found = set(watched_columns(before.fit).tolist()), []
    for k, (column, name) in enumerate(zip(first.columns.tolist(), first.names, strict=True)):
        if column in watched and name in places and first.std_error[k] > 0:
            old, new = float(first.estimate[k]), float(second.estimate[places[name]])
            p_values = float(first.p[k]), float(second.p[places[name]])
            move = abs(new - old) / float(first.std_error[k])
            ratio = float(second.std_error[places[name]] / first.std_error[k])
            found.append(Shift(column, old, new, *p_values, move, 1 - before.spec.level, ratio))
    return sorted(found, key=lambda shift: (not shift.changes_conclusion, -shift.move))


def watched_columns(fit: Fit) -> Ints:
    """List the estimates that people read: all but the intercept and the largest categories."""
    terms = fit.model.design.terms
    columns = [k for term in terms if len(term.columns) <= MANY_COLUMNS for k in term.columns]
    watched = np.intersect1d(np.array(columns, int), fit.factor.kept)
    return watched if len(watched) else fit.factor.kept[:1]


def _undifferenced(name: str) -> str:
    """Name the slope in levels that a slope in changes estimates."""
    return name[len("diff(") : -1] if name.startswith("diff(") else name


def with_errors(case: Case) -> Fit:
    """Attach the standard errors that the spec asks for. HC3 stands in for the slow bootstrap."""
    fit = case.fit
    if fit.model.covariance is not None:
        return fit
    kind = CovarianceType.HC3 if case.errors is CovarianceType.BOOTSTRAP else case.errors
    try:
        with progress.quietly():
            covariance = estimate_covariance(fit, kind)
    except LinregError:
        covariance = estimate_covariance(fit, CovarianceType.CLASSICAL)
    return fit.with_covariance(covariance)
