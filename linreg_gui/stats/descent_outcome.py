"""How a descent ended, in plain words, and the settings that would mend it."""

from dataclasses import dataclass

from linreg_gui.model.descent_options import MOST_EPOCHS
from linreg_gui.model.spec import Method, ModelSpec
from linreg_gui.solvers.descent_run import Run, Schedule, Status
from linreg_gui.stats.descent_plan import round_rate, with_options

Mend = tuple[str, ModelSpec]
_NARROW = 300  # a valley whose curvatures differ by more than this is what slows a descent


@dataclass(frozen=True)
class Outcome:
    headline: str
    reason: str
    mends: tuple[Mend, ...] = ()  # best first

    @property
    def text(self) -> str:
        return f"{self.headline} {self.reason}"


def outcome(run: Run, spec: ModelSpec) -> Outcome:
    if run.status is Status.DIVERGED:
        return _diverged(run, spec)
    epochs = f"{run.epochs:,} epoch{'s' * (run.epochs != 1)}"
    if run.status is Status.LIMIT:
        reason, mends = _why_unfinished(run, spec)
        return Outcome(f"Stopped at the limit of {epochs}.", reason, mends)
    headline = f"Converged after {epochs}."
    if run.terrain.bowl is None:
        return Outcome(headline, f"The gap still to go is estimated at {gap_text(run.last.gap)}.")
    reason = f"The gap to the normal equation's fit is {gap_text(run.last.gap)}."
    if not spec.descent.scaling and _is_narrow(run):
        return Outcome(headline, f"{reason} Unscaled features made it slow.", (_scale(spec),))
    return Outcome(headline, reason)


def gap_text(gap: float) -> str:
    if gap == 0:
        return "no more than rounding"
    if gap >= 0.995:
        return f"{gap:,.3g} times the typical error"
    return f"{gap * 100:.2g}% of the typical error" if gap > 1e-6 else f"{gap:.0e} typical errors"


def _diverged(run: Run, spec: ModelSpec) -> Outcome:
    plan, stable = run.plan, run.terrain.stable_rate
    reason = f"The learning rate {plan.rate:g} is too large, so each step overshoots by more. "
    reason += f"The stable limit is {stable:.4g}"
    if plan.limit < 0.9 * stable:
        reason += f" for a step on all rows, and roughly {plan.limit:.2g} for steps this small"
    mends = [_automatic(spec)]
    if plan.steps_per_epoch == 1:
        safe = round_rate(stable / 2)
        mends.insert(0, (f"Use a rate of {safe:g}", with_options(spec, learning_rate=safe)))
    if not spec.descent.scaling:
        mends.append(_scale(spec))
    return Outcome("The descent diverged.", reason + ".", tuple(mends))


def _why_unfinished(run: Run, spec: ModelSpec) -> tuple[str, tuple[Mend, ...]]:
    plan, options = run.plan, spec.descent
    more = with_options(spec, epochs=min(plan.epochs * 10, MOST_EPOCHS))
    longer = (("Allow 10 times the epochs", more),) if plan.epochs < MOST_EPOCHS else ()
    if _is_narrow(run) and not options.scaling:
        reason = (
            "The features are on very different scales, which makes the valley long and narrow."
        )
        return reason, (_scale(spec), *longer)
    if plan.steps_per_epoch > 1 and _has_levelled(run):
        reason = (
            "Each step sees only some rows, and that noise keeps θ wandering round the optimum."
        )
        if plan.schedule is Schedule.CONSTANT:
            decaying = with_options(spec, schedule="decaying", epochs=None)
            return reason, (("Let the rate decay", decaying),)
        return reason, (*longer, ("Use batch descent", spec.but(method=Method.BATCH)))
    if options.learning_rate is None:
        return "It needs more epochs to arrive.", longer
    if plan.rate < slow_rate(run):
        reason = f"The learning rate {plan.rate:g} is too small to arrive in time."
    elif plan.rate > 0.95 * plan.limit:
        reason = f"The learning rate {plan.rate:g} is so near the limit that θ swings to and fro."
    elif _is_narrow(run):
        reason = "The features are strongly correlated, which makes the valley long and narrow."
    else:
        return "The rate is sound, but it needs more epochs to arrive.", longer
    return reason, (_automatic(spec), *longer)


def slow_rate(run: Run) -> float:
    """Below this, a run takes some twenty times the epochs that it needs to."""
    return min(run.plan.limit, run.terrain.stable_rate / run.plan.steps_per_epoch) / 40


def _is_narrow(run: Run) -> bool:
    """Where the gentlest curvature is unknown, unscaled features are the likely cause."""
    narrowness, spread = run.terrain.narrowness, run.terrain.scaling.spread
    return bool((spread == 1).all()) if narrowness is None else narrowness > _NARROW


def _has_levelled(run: Run) -> bool:
    """Whether the slope alone would have brought θ nearer than it is."""
    gentlest = run.terrain.gentlest or run.terrain.steepest / 100
    return run.last.rate * gentlest * run.last.step > 5


def _scale(spec: ModelSpec) -> Mend:
    return "Standardise the features", with_options(spec, scaling=True, learning_rate=None)


def _automatic(spec: ModelSpec) -> Mend:
    return "Choose the rate for me", with_options(
        spec, learning_rate=None, schedule=None, epochs=None
    )
