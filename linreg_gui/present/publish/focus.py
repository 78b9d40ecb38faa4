"""Which predictor a report is about."""

from linreg_gui.model.formula.expression import Expr, columns_in, quoted
from linreg_gui.stats.inference.importance import largest_standardised, losses_without
from linreg_gui.stats.questions.predictors import foci, text_of
from linreg_gui.stats.result import Fit


def named_focus(fit: Fit, about: str) -> Expr | None:
    """Find the predictor that the user has named, unless the model has lost it since."""
    every = foci(fit.model.design)
    named = [x for x in every if about == text_of(x)]
    named += [x for x in every if about in map(quoted, columns_in(x))]
    return named[0] if named else None


def strongest_focus(fit: Fit) -> Expr | None:
    """Find the predictor that matters most. The response's own past is the last resort."""
    every, response = foci(fit.model.design), set(columns_in(fit.spec.formula.response))
    offered = [x for x in every if response.isdisjoint(columns_in(x))] or every
    if len(offered) < 2:
        return offered[0] if offered else None
    losses = fit.memo(losses_without)
    ranked = losses or largest_standardised(fit)
    strongest = (x for name in ranked for x in offered if name in columns_in(x))
    return next(strongest, offered[0])
