"""Slopes within groups beside the pooled ones: Simpson's paradox, and a panel's own levels."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import Evidence, Finding, Remedy, Verdict
from linreg_gui.advice.independence.verdict import CHECK, adding
from linreg_gui.advice.naming import coefficient
from linreg_gui.advice.remedies.trials import Trials
from linreg_gui.advice.rivals.conclusions import MANY_COLUMNS, Shift, shifts, watched_columns
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Column, Kind
from linreg_gui.model.formula.edits import absorbing, can_absorb
from linreg_gui.model.formula.expression import Name, call
from linreg_gui.model.spec import CovarianceType, Method
from linreg_gui.stats.groups import numbered

MOVE_TOLERANCE = 2.0  # in the larger of the two fits' standard errors
MAX_COLUMNS = 200  # of the table, that are looked through
_MAX_WIDTH = 100
_MAX_DUMMIES = 200
_FEW_CODES = 6  # a number with no more values than this may stand for a category
_MAX_TRIED = 2
_CLEAR = 0.001  # a p-value
FEW_GROUPS = 10  # below this, a level for each group comes before clustered errors


@dataclass(frozen=True, eq=False)
class Within:
    """The model with a level for each group, and the estimate that this changes most."""

    name: str
    remedy: Remedy
    shift: Shift
    keeps_all: bool  # no predictor is the same throughout each group, and so lost

    @property
    def differs(self) -> bool:
        return self.shift.reverses or self.evidence.shows()

    @property
    def evidence(self) -> Evidence:
        name = f"Move within {self.name}, in SEs"
        return Evidence(name, _distance(self.shift), np.nan, MOVE_TOLERANCE)

    def finding(self, case: Case, is_grave: bool) -> Finding:
        shift, name = self.shift, self.name
        subject = coefficient(case.problem.design, shift.column)
        message = (
            f"{subject[0].upper()}{subject[1:]} is {_signed(shift.before)} over all the rows, but "
            f"{_signed(shift.after)} within each {name}."
        )
        consequence = f"The first also compares one {name} with another. The second holds it still."
        if _turns(shift):
            consequence = f"That is Simpson's paradox. {consequence}"
        verdict = Verdict.PROBLEM if is_grave else Verdict.UNCLEAR
        return Finding(
            CHECK, verdict, message, consequence, (self.remedy,), (self.evidence,),
            overturns=is_grave,
        )  # fmt: skip


def within(trials: Trials, name: str, count: int, errors: CovarianceType) -> Within | None:
    """Compare the slopes with those within a column's groups, both with these standard errors."""
    if (remedy := _own_levels(trials.case, name, count)) is None:
        return None
    before = trials.before
    if errors is not before.errors:
        before = trials.fit(before.spec.replace(errors=errors)) or before
    after = trials.fit(remedy.spec.replace(errors=before.spec.errors))
    if after is None or after.fit.rank <= before.fit.rank - (before.fit.n - after.fit.n):
        return None
    keeps_all = len(after.fit.model.dropped) <= len(before.fit.model.dropped)
    # As a dummy, a level would be dropped in place of the predictor that it repeats.
    if not keeps_all and after.problem.absorbed is None:
        return None
    if not (found := shifts(before, after)):
        return None
    shift = max(found, key=lambda s: (_turns(s), s.is_lost and _is_far(s), _distance(s)))
    return Within(name, remedy, shift, keeps_all)


def lurking_category(case: Case, trials: Trials) -> Finding | None:
    """Find an unused category that reverses an estimate, accounts for it, or hides it."""
    if not case.has_standard_errors or case.problem.design.width > _MAX_WIDTH:
        return None
    tried = (within(trials, name, count, case.errors) for name, count in _suspects(case))
    found = [each for each in tried if each is not None and each.keeps_all]
    for each in found:
        if _turns(each.shift):
            return each.finding(case, is_grave=True)
    changing = (each for each in found if each.shift.changes_conclusion and each.differs)
    return next((each.finding(case, is_grave=False) for each in changing), None)


def labels_groups(column: Column, values: Floats) -> bool:
    """Tell whether a column is a category, or a number that stays the same from row to row."""
    runs = 1 + np.count_nonzero(values[1:] != values[:-1])
    return column.kind is Kind.CATEGORY or bool(runs <= 0.6 * len(values))


def _own_levels(case: Case, name: str, count: int) -> Remedy | None:
    """Give each group its own level: as a category if they are few, and otherwise absorbed."""
    spec = case.spec
    if name in spec.formula.predictors or name == spec.columns[0]:
        return None
    if count >= FEW_GROUPS and spec.cluster is None and not spec.lagged:
        spec = spec.replace(cluster=name)  # so that what else their rows share is checked next
    question = f"Do you want to compare rows only within each {name}?"
    if count > MANY_COLUMNS and spec.method is Method.NORMAL and can_absorb(spec.formula):
        absorbed = spec.replace(formula=absorbing(spec.formula, Name(name)))
        return Remedy(f"Absorb {name}", absorbed, asks=question)
    if count > _MAX_DUMMIES:
        return None
    if case.problem.dataset[name].kind is Kind.CATEGORY:
        return Remedy(f"Add {name}", adding(spec, Name(name)), asks=question)
    term = call("factor", Name(name))
    return Remedy(f"Add {name} as a category", adding(spec, term), asks=question)


def _suspects(case: Case) -> list[tuple[str, int]]:
    """Pick the unused categories that seem, on a sample, to change a conclusion."""
    candidates = list(_unused_groupings(case))
    if not candidates or not case.spec.formula.terms:
        return []
    fit = case.fit
    at = case.some
    watched = watched_columns(fit)
    bread, estimates = fit.factor.original_root[watched], fit.model.estimates[watched]
    errors = np.linalg.norm(bread, axis=1) * fit.model.sigma
    lines = np.vstack([fit.factor.root.T @ case.problem.matrix.take(at).whole(), fit.residuals[at]])
    scores = {}
    for name, groups, count in candidates:
        means = np.array([np.bincount(groups, line) for line in lines]) / np.bincount(groups)
        left = lines - means[:, groups]
        cross = left @ left.T
        change = np.linalg.solve(cross[:-1, :-1] + 1e-9 * np.eye(len(cross) - 1), cross[:-1, -1])
        moved, is_clear = estimates + bread @ change, np.abs(estimates) > 2 * errors
        is_far = np.abs(moved - estimates) > 2 * errors
        if (is_far & (~is_clear | (moved * estimates < estimates**2 / 2))).any():
            turns = (is_far & (moved * estimates < 0) & (np.abs(moved) > errors)).any()
            scores[name, count] = (turns, -count)  # of two that reverse it, the simpler
    return sorted(scores, key=scores.__getitem__, reverse=True)[:_MAX_TRIED]


def _unused_groupings(case: Case) -> Iterator[tuple[str, Ints, int]]:
    """Yield each unused column that puts the sampled rows in groups of several."""
    used, rows = set(case.spec.columns), case.problem.sample.rows[case.some]
    for column in case.problem.dataset.columns[:MAX_COLUMNS]:
        if column.name in used or column.kind is Kind.DATE:
            continue
        some = column.at(rows)
        if not some.complete or (column.kind is Kind.NUMBER and (some.values % 1).any()):
            continue
        groups, count = numbered(some.values)
        if 1 < count <= len(rows) / 3 and (
            count <= _FEW_CODES or labels_groups(column, some.values)
        ):
            yield column.name, groups, count


def _distance(shift: Shift) -> float:
    return shift.move / max(shift.error_ratio, 1) if np.isfinite(shift.error_ratio) else 0.0


def _is_far(shift: Shift) -> bool:
    return _distance(shift) >= MOVE_TOLERANCE


def _turns(shift: Shift) -> bool:
    """Tell whether the sign changes, by a long way if the pooled estimate was not significant."""
    if shift.reverses:
        return _is_far(shift)
    is_clear = shift.p_after < _CLEAR and _distance(shift) >= 2 * MOVE_TOLERANCE
    return is_clear and shift.before * shift.after < 0


def _signed(value: float) -> str:
    rounded = float(f"{value:.3g}")
    return (f"{rounded:+,.0f}" if 100 <= abs(rounded) < 1e9 else f"{value:+.3g}").replace("-", "−")
