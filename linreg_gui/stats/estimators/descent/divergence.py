"""The error message for a descent that diverged, and the settings that would mend it."""

from linreg_gui.model.spec import ModelSpec
from linreg_gui.solvers.descent.run import Run
from linreg_gui.stats.estimators.descent.plan import two_digits, with_options

Mend = tuple[str, ModelSpec]


def divergence(run: Run, spec: ModelSpec) -> tuple[str, tuple[Mend, ...]]:
    plan, stable = run.plan, run.surface.stable_rate
    reason = f"The learning rate {plan.rate:g} is too large, so each step overshoots by more. "
    reason += f"The stable limit is {stable:.4g}"
    if plan.limit < 0.9 * stable:
        reason += f" for a step on all rows, and roughly {plan.limit:.2g} for steps this small"
    mends = [automatic_rate_mend(spec)]
    if plan.steps_per_epoch == 1:
        safe = two_digits(stable / 2)
        mends.insert(0, (f"Use a rate of {safe:g}", with_options(spec, learning_rate=safe)))
    if not spec.descent.scaling:
        mends.append(scaling_mend(spec))
    return f"The descent diverged. {reason}.", tuple(mends)


def scaling_mend(spec: ModelSpec) -> Mend:
    return "Standardise the features", with_options(spec, scaling=True, learning_rate=None)


def automatic_rate_mend(spec: ModelSpec) -> Mend:
    return "Choose the rate for me", with_options(
        spec, learning_rate=None, schedule=None, epochs=None
    )
