"""Which predictor a report is about."""

from linreg_gui.model.formula.expression import Expr, columns_in, quoted
from linreg_gui.stats.inference.importance import largest_standardised, losses_without
from linreg_gui.stats.questions.predictors import foci, text_of
from linreg_gui.stats.result import Fit


def focus_for(fit: Fit, about: str) -> Expr | None:
    """Find the predictor that was named, or else the one that matters most, if there is any.

    The response's own past is chosen only if there is nothing else.
    """
    design, response = fit.model.design, set(columns_in(fit.spec.formula.response))
    every = foci(design)
    named = [x for x in every if about == text_of(x)]
    if named := named or [x for x in every if about in map(quoted, columns_in(x))]:
        return named[0]
    offered = [x for x in every if response.isdisjoint(columns_in(x))] or every
    if len(offered) < 2:
        return offered[0] if offered else None
    losses = fit.memo(losses_without)
    ranked = losses or largest_standardised(fit)
    strongest = (x for name in ranked for x in offered if name in columns_in(x))
    return next(strongest, offered[0])
