"""A best-first search through the remedies, for the simplest model that has no problem."""

import heapq
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import count

from linreg_gui import progress
from linreg_gui.advice.finding import Check, Finding, Remedy, Verdict
from linreg_gui.advice.review import reviewed
from linreg_gui.errors import LinregError
from linreg_gui.model.spec import CovarianceType, ModelSpec
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.fit import fit as fit_spec
from linreg_gui.stats.result import Fit
from linreg_gui.words import listed

MAX_STEPS = 6
NEITHER = "The rows are neither in order nor grouped"  # among the declined, it ends the question
_MIN_MODELS, _MAX_MODELS, _MAX_CELLS = 8, 60, 2e8  # in a long table, fewer are tried
_MAX_AFTER_SOUND = 12  # models tried for a simpler one, once one has no problem
_MAX_REMEDIES = 3  # of each finding
# What a problem weighs against a step, which costs 1.
_GRAVITY = {Check.LINEARITY: 6, Check.INDEPENDENCE: 6, Check.INFLUENCE: 5, Check.EQUAL_VARIANCE: 4}
_LESSER_GRAVITY, _OVERTURNING_GRAVITY = 3, 20


@dataclass(frozen=True, eq=False)
class Step:
    remedy: Remedy
    reason: str


@dataclass(frozen=True, eq=False)
class Mending:
    spec: ModelSpec
    steps: tuple[Step, ...]
    findings: tuple[Finding, ...]  # of the mended model
    remaining: tuple[Finding, ...]  # those that are still problems
    question: Finding | None  # about the rows. Its remedies are the answers, for the first model

    @property
    def labels(self) -> list[str]:
        return [step.remedy.label for step in self.steps]

    @property
    def is_waiting(self) -> bool:
        """Whether nothing more can be mended until the question is answered."""
        return self.question is not None and self.question.overturns

    @property
    def obstacle(self) -> str:
        """Why the mended model's residuals cannot be judged, if they cannot."""
        return _obstacle(self.findings)


@dataclass(frozen=True, eq=False)
class _Model:
    """A model that has been fitted and reviewed. It holds no rows."""

    spec: ModelSpec
    steps: tuple[Step, ...]
    effort: float  # of its steps
    rank: int
    findings: tuple[Finding, ...]


def mend(fit: Fit, answer: Remedy | None = None, declined: Collection[str] = ()) -> Mending:
    """Find the steps to a sound model, or else to the least faulty one.

    `answer` says how the rows are ordered or grouped, and `declined` has the questions of any
    steps that the user does not want.
    """
    search = _Search(fit, declined)
    start = _Model(fit.spec, (), 0.0, _size(fit), reviewed(fit))
    if answer is not None:
        start = search.tried(start, Step(answer, "That is your answer."), 0.0) or start
    best = search.best_from(start)
    question = None if answer is not None else search.question(best) or search.question(start)
    remaining = tuple(finding for finding in best.findings if search.gravity_of(finding))
    return Mending(best.spec, best.steps, best.findings, remaining, question)


@dataclass(frozen=True, eq=False)
class _Search:
    fit: Fit
    declined: Collection[str]

    def best_from(self, start: _Model) -> _Model:
        best, seen, ties = start, {start.spec}, count()
        queue: list[tuple[float, int, _Model, Step, float]] = []

        def expand(model: _Model) -> None:
            for finding, step, effort in self._next_steps(model):
                hoped = self._gravity(model) - self.gravity_of(finding) + model.effort + effort
                heapq.heappush(queue, (hoped, next(ties), model, step, effort))

        expand(start)
        cells = self.fit.n * self.fit.problem.design.width
        budget = int(min(max(_MAX_CELLS / cells, _MIN_MODELS), _MAX_MODELS))
        while queue and len(seen) <= budget:
            *_, before, step, effort = heapq.heappop(queue)
            if step.remedy.spec in seen or before.effort + effort >= self._cost(best):
                continue
            progress.report("Trying remedies", len(seen) / budget)
            seen.add(step.remedy.spec)
            if (model := self.tried(before, step, effort)) is not None:
                best = min(best, model, key=self._cost)
                expand(model)
                if not self._gravity(model):
                    budget = min(budget, len(seen) + _MAX_AFTER_SOUND - 1)
        return best

    def tried(self, before: _Model, step: Step, effort: float) -> _Model | None:
        """Fit and review a step. It must not cost the model its standard errors."""
        problem = self.fit.problem
        try:
            with progress.quietly():
                after = fit_spec(problem.dataset, step.remedy.spec, problem.omitted)
                if after.model.covariance is None and self.fit.model.covariance is not None:
                    return None
                findings = reviewed(after)
        except LinregError:
            return None
        return _Model(
            after.spec, (*before.steps, step), before.effort + effort, _size(after), findings
        )

    def gravity_of(self, finding: Finding) -> float:
        """Weigh a problem. It is none if the user has turned down all that would mend it."""
        is_settled = bool(finding.remedies) and all(
            each.asks in self.declined or (each.declares and NEITHER in self.declined)
            for each in finding.remedies
        )
        if finding.verdict is not Verdict.PROBLEM or (is_settled and finding.overturns):
            return 0.0
        if finding.overturns:
            return _OVERTURNING_GRAVITY
        return _GRAVITY.get(finding.check, _LESSER_GRAVITY) / (1 if finding.is_firm else 2)

    def question(self, model: _Model) -> Finding | None:
        """Find a question about the rows, and give its answers for the first model."""
        (finding,) = (each for each in model.findings if each.check is Check.INDEPENDENCE)
        if NEITHER in self.declined or not _asks(finding) or finding.caveat:
            return None
        if any(step.remedy.spec.cluster != self.fit.spec.cluster for step in model.steps):
            return None
        answers = (self._from_the_start(each) for each in finding.remedies if each.declares)
        return replace(finding, remedies=tuple(answers))

    def _from_the_start(self, answer: Remedy) -> Remedy:
        old, new = self.fit.spec, answer.spec
        errors = new.errors if old.errors is CovarianceType.HAC else old.errors
        declared = {"order": new.order, "in_order": new.in_order, "cluster": new.cluster}
        return replace(answer, spec=old.replace(errors=errors, **declared))

    def _gravity(self, model: _Model) -> float:
        """Add up the problems. Rows that still pull on a robust fit count for half."""
        is_robust = ESTIMATORS[model.spec.method].resists_outliers
        return sum(
            self.gravity_of(each) / (2 if is_robust and each.check is Check.INFLUENCE else 1)
            for each in model.findings
        )

    def _cost(self, model: _Model) -> float:
        """Add up its problems, its steps and its coefficients. A cure beats an allowance."""
        grown = min(max(model.rank - _size(self.fit), 0), 4)
        doubts = sum(each.answered or each.shows for each in model.findings)
        doubts += 5 * bool(_obstacle(model.findings))
        return 2 * self._gravity(model) + model.effort + 0.25 * grown + 0.4 * doubts

    def _next_steps(self, model: _Model) -> Iterator[tuple[Finding, Step, float]]:
        """Yield the steps worth trying, each with the finding that it is for and its effort."""
        problems = [each for each in model.findings if self.gravity_of(each)]
        urgent = next((each for each in problems if each.overturns), None)
        if not problems or len(model.steps) >= MAX_STEPS:
            return
        first = urgent or next((f for f in problems if f.is_firm and f.remedies), problems[0])
        if urgent is not None and _asks(urgent) and NEITHER not in self.declined:
            return  # all that follows depends on the answer
        for finding in problems:
            remedies = (_with_its_question(model.spec, each) for each in finding.remedies)
            wanted = [r for r in remedies if not r.declares and r.asks not in self.declined]
            for place, remedy in enumerate(wanted[: 1 if finding is urgent else _MAX_REMEDIES]):
                if finding is first or not _could_hide(first, model.spec, remedy.spec):
                    effort = 1 + 0.5 * place + _drawback(model.spec, remedy.spec)
                    yield finding, Step(remedy, finding.message), effort


def _asks(finding: Finding) -> bool:
    return any(remedy.declares for remedy in finding.remedies[:1])


def _obstacle(findings: tuple[Finding, ...]) -> str:
    (normality,) = (each for each in findings if each.check is Check.NORMALITY)
    return normality.message if normality.verdict is Verdict.NOT_CHECKED else ""


def _could_hide(pressing: Finding, before: ModelSpec, after: ModelSpec) -> bool:
    """Tell whether a step for another fault could mask this one and leave it uncured."""
    if pressing.overturns:  # only the response's scale has to be settled first
        return after.formula.response == before.formula.response
    is_curve = pressing.check is Check.LINEARITY and pressing.is_firm and bool(pressing.remedies)
    return is_curve and after.formula == before.formula


def _size(fit: Fit) -> int:
    return fit.problem.design.width


def _dropped(before: ModelSpec, after: ModelSpec) -> list[str]:
    """Name the predictors that a step leaves out. A trend lives on in a model of changes."""
    kept = {*after.formula.predictors, after.order if after.lagged else None}
    return [name for name in before.formula.predictors if name not in kept]


def _with_its_question(before: ModelSpec, remedy: Remedy) -> Remedy:
    if dropped := _dropped(before, remedy.spec):
        return replace(remedy, asks=f"Can {listed(dropped)} be left out?")
    return remedy


def _drawback(before: ModelSpec, after: ModelSpec) -> float:
    """Count against a step that gives up least squares, a predictor, or what the slopes mean."""
    is_robust = after.method is not before.method and ESTIMATORS[after.method].resists_outliers
    own = after.columns[0]
    feeds_back = own in after.formula.predictors and own not in before.formula.predictors
    return 0.5 * is_robust + 2 * feeds_back + len(_dropped(before, after))
