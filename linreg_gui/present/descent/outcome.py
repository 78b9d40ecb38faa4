"""How a descent ended, in plain words, and the settings that would mend it."""

from typing import NamedTuple

from linreg_gui.model.descent_options import MAX_EPOCHS
from linreg_gui.model.spec import Method, ModelSpec
from linreg_gui.solvers.descent.run import Plan, Run, Schedule, Status
from linreg_gui.stats.estimators.descent.divergence import (
    Mend,
    automatic_rate_mend,
    divergence,
    scaling_mend,
)
from linreg_gui.stats.estimators.descent.plan import (
    slow_rate,
    swinging_rate,
    two_digits,
    with_options,
)
from linreg_gui.words import counted

_NARROW = 300  # a valley whose curvatures differ by more than this is what slows a descent
_SAME = 1e-8  # a gap that no figure on show can tell from none
_FAR = 0.5  # a gap at which the cost is a quarter above the best
_SWINGS = "It swings, as each step overshoots the bottom."
_DECORRELATED = (
    "The features are so strongly correlated that they were decorrelated as well as standardised; "
    "a learning rate of your own turns that off."
)


class Outcome(NamedTuple):
    text: str
    mends: tuple[Mend, ...] = ()  # best first


def outcome(run: Run, spec: ModelSpec) -> Outcome:
    if run.status is Status.DIVERGED:
        return Outcome(*divergence(run, spec))
    ending = "Stopped at the limit of" if run.status is Status.LIMIT else "Converged after"
    gap = "The gap to the normal equation's fit is"
    gap = "The gap still to go is estimated at" if run.surface.quadratic is None else gap
    headline = f"{ending} {counted(run.epochs, 'epoch')}."
    return _explained(run, spec, headline, f"{gap} {gap_text(run.last.gap)}.")


def plain_outcome(run: Run, spec: ModelSpec) -> Outcome:
    """Say how a run ended to someone who is watching it: in steps, and without the gap."""
    if run.status is Status.DIVERGED:
        return Outcome(*divergence(run, spec))
    took = counted(run.last.step, "step")
    if run.plan.steps_per_epoch > 1:
        took += f" ({counted(run.epochs, 'epoch')})"
    if run.status is Status.LIMIT:
        return _explained(run, spec, f"Stopped at the limit of {took}.", "")
    swings = spec.descent.learning_rate is not None and run.plan.rate > swinging_rate(run.plan)
    return _explained(run, spec, f"{_arrival(run)} in {took}.", _SWINGS if swings else "")


def unfinished_race(best: Run, spec: ModelSpec) -> Outcome | None:
    """Say why there is no winner, if even the `best` run has ended far from the bottom."""
    # Beside a tiny residual SD, a run that is at the bottom to the eye still has a wide gap.
    is_far = best.last.gap > _FAR and best.last.excess > 1e-3 * best.surface.variance
    if best.status is not Status.LIMIT or not is_far:
        return None
    said = f"No runner gets near the bottom in {counted(best.epochs, 'epoch')}."
    if _is_narrow(best) and not spec.descent.scaling:
        return Outcome(f"{said} The features are on very different scales.", (scaling_mend(spec),))
    return Outcome(said, _longer(best.plan, spec))


def gap_text(gap: float) -> str:
    if gap == 0:
        return "no more than rounding"
    if gap >= 1.05:
        return f"{two_digits(gap):,.10g} times the residual SD"
    share = f"{two_digits(gap * 100):g}%" if gap > 1e-6 else f"{gap:.0e}"
    return f"{share} of the residual SD"


def _arrival(run: Run) -> str:
    if run.surface.quadratic is None:
        return "Converged"
    return "Reached the exact fit" if run.last.gap <= _SAME else "Came close to the exact fit"


def _explained(run: Run, spec: ModelSpec, headline: str, remark: str) -> Outcome:
    cause = (_why_unfinished if run.status is Status.LIMIT else _why_slow)(run, spec)
    turned = "" if run.surface.scaling.turn is None else _DECORRELATED
    return Outcome(" ".join(filter(None, (headline, cause.text, remark, turned))), cause.mends)


def _why_slow(run: Run, spec: ModelSpec) -> Outcome:
    if _is_narrow(run) and not spec.descent.scaling:
        return Outcome("Features on different scales made it slow.", (scaling_mend(spec),))
    if spec.descent.learning_rate and run.plan.rate < slow_rate(run.surface, run.plan):
        return Outcome("The small learning rate made it slow.", (automatic_rate_mend(spec),))
    return Outcome("")


def _why_unfinished(run: Run, spec: ModelSpec) -> Outcome:
    plan, options, longer = run.plan, spec.descent, _longer(run.plan, spec)
    if _is_narrow(run) and not options.scaling:
        reason = "The features are on very different scales, so the valley is long and narrow."
        return Outcome(reason, (scaling_mend(spec), *longer))
    if plan.steps_per_epoch == 1 and plan.schedule is Schedule.DECAYING and not options.epochs:
        reason = "The rate is set to decay, which steps on all the rows do not need."
        return Outcome(reason, (("Keep the rate constant", with_options(spec, schedule=None)),))
    if plan.steps_per_epoch > 1 and _has_levelled(run):
        reason = "Each step sees only some rows, and that noise keeps it wandering."
        if plan.schedule is Schedule.CONSTANT:
            decaying = with_options(spec, schedule="decaying", epochs=None)
            return Outcome(reason, (("Let the rate decay", decaying),))
        return Outcome(reason, (*longer, ("Use batch descent", spec.replace(method=Method.BATCH))))
    if options.learning_rate is None:
        return Outcome("It needs more epochs to arrive.", longer)
    if plan.rate < slow_rate(run.surface, plan):
        reason = f"The learning rate {plan.rate:g} is too small to arrive in time."
    elif plan.rate > 0.95 * plan.limit:
        reason = f"The learning rate {plan.rate:g} is so near the limit that it swings to and fro."
    elif _is_narrow(run):
        reason = "The features are strongly correlated, so the valley is long and narrow."
    else:
        return Outcome("The rate is sound, but it needs more epochs to arrive.", longer)
    return Outcome(reason, (automatic_rate_mend(spec), *longer))


def _is_narrow(run: Run) -> bool:
    """Tell whether the cost is ill-conditioned, going by the scaling if that is unknown."""
    condition_number, spread = run.surface.condition_number, run.surface.scaling.spread
    return bool((spread == 1).all()) if condition_number is None else condition_number > _NARROW


def _has_levelled(run: Run) -> bool:
    """Whether the slope alone would have brought θ nearer than it is."""
    min_eigenvalue = run.surface.min_eigenvalue or run.surface.max_eigenvalue / 100
    return run.last.rate * min_eigenvalue * run.last.step > 5


def _longer(plan: Plan, spec: ModelSpec) -> tuple[Mend, ...]:
    more = with_options(spec, epochs=min(plan.epochs * 10, MAX_EPOCHS))
    return (("Run 10 times as long", more),) if plan.epochs < MAX_EPOCHS else ()
