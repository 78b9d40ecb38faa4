"""All that the Forecast page and a report show for what was asked."""

from dataclasses import dataclass

from linreg_gui.errors import LinregError
from linreg_gui.present.figure import Figure
from linreg_gui.present.forecast.forecast import (
    backtest_text,
    forecast_figure,
    forecast_notices,
    forecast_table,
    lacking_text,
    period_noun,
)
from linreg_gui.present.forecast.future_values import Outlook, period_names, usual_steps, with_typed
from linreg_gui.present.table import Table
from linreg_gui.stats.forecast.forecast import Forecast, forecast
from linreg_gui.stats.forecast.future import Future, future_of
from linreg_gui.stats.prediction.raw_inputs import Computed
from linreg_gui.stats.result import Fit


@dataclass(frozen=True, eq=False)
class Outcome:
    """A forecast, or else in `notices` what its predictors still need."""

    future: Future  # as the table has it, without what was typed
    period: str  # such as “month”
    periods: list[str]  # each row's name, if values are asked for
    notices: list[str]
    doubtful: bool
    forecast: Forecast | None = None
    figure: Figure | None = None
    table: Table | None = None


def outcome(fit: Fit, computed: Computed, outlook: Outlook) -> Outcome:
    future = fit.memo(future_of, outlook.steps or usual_steps(fit), tuple(computed))
    about = future, period_noun(fit), period_names(fit, future) if future.asked else []
    try:
        given = with_typed(fit, future, outlook.values)
    except LinregError as error:
        return Outcome(*about, [str(error)], True)
    if lacking := lacking_text(fit, given):
        return Outcome(*about, [lacking], False)
    found = forecast(fit, given)
    tested, beaten = backtest_text(fit)
    notices, doubtful = [tested, *forecast_notices(found)], beaten or bool(found.prediction.refused)
    return Outcome(*about, notices, doubtful, found, forecast_figure(found), forecast_table(found))
