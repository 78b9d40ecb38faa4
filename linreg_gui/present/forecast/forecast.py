"""A forecast as a chart, a table and sentences."""

from dataclasses import replace

import numpy as np

from linreg_gui.data.dataset import Column, Dataset, numbers
from linreg_gui.data.edits import free_name
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import label
from linreg_gui.model.terms.inverse import is_linear
from linreg_gui.present import format as show
from linreg_gui.present.centre import is_quantile, original_centre
from linreg_gui.present.figure import Band, Colour, Figure, Layer, Line, Points, Tone
from linreg_gui.present.fit.series import (
    chosen_series,
    has_logged_response,
    series_line,
    series_name,
    time_axis,
    times_of,
)
from linreg_gui.present.forecast.future_values import period_names, series_column, when_column
from linreg_gui.present.log_axes import on_log_axes
from linreg_gui.present.predict.scored import prediction_columns
from linreg_gui.present.table import Field, Table, words
from linreg_gui.present.titles import column_axis
from linreg_gui.stats.forecast.backtest import Backtest, backtest
from linreg_gui.stats.forecast.forecast import Forecast
from linreg_gui.stats.forecast.future import MAX_STEPS, Future, timeline_of
from linreg_gui.stats.result import Fit
from linreg_gui.words import counted, few

_HISTORY = 10  # times the length of the forecast, at most, is drawn before it
_MIN_HISTORY = 100  # periods
_MAX_DOTTED = 30


def tested(fit: Fit) -> Backtest | str:
    """Run the back-test, or say why there is none. Keep it with `fit.memo`."""
    try:
        return backtest(fit)
    except LinregError as error:
        return f"There is no back-test on the last fifth of the series. {error}"


def period_noun(fit: Fit) -> str:
    timeline = timeline_of(fit.problem)
    return timeline.clock.rhythm[0] if timeline.counts_steps else "period"


def lacking_text(fit: Fit, future: Future) -> str:
    """Say which predictors still need values, or nothing if none does."""
    if not (names := future.lacking()):
        return ""
    first = period_names(fit, future)[int(future.columns[names[0]].gaps().argmax())]
    return f"The forecast needs the future values of {few(names)}, from {first}."


def require_values(fit: Fit, future: Future, how: str) -> None:
    if text := lacking_text(fit, future):
        raise LinregError(f"{text} {how}, or add rows with a blank response to the table.")


def forecast_title(found: Forecast) -> str:
    steps, noun = int(found.paths.future.horizons.max()), period_noun(found.paths.fit)
    return f"{_observed(found).name}: the next {noun if steps == 1 else counted(steps, noun)}"


def forecast_figure(found: Forecast) -> Figure:
    fit, future, shown = found.paths.fit, found.paths.future, found.shown
    timeline, observed, test = timeline_of(fit.problem), _observed(found), fit.memo(tested)
    rows = timeline.sequence[np.isfinite(observed.values[timeline.sequence])]
    series_of = np.rint(future.places / timeline.spacing)
    current = rows[np.isin(timeline.groups[rows], series_of)]
    chosen, caption = chosen_series(timeline, rows, observed.values)
    if chosen[1:]:
        chosen, caption = chosen_series(timeline, current, observed.values)
    level, layers = show.level(fit.spec.level), list[Layer]()
    for place, past in enumerate(chosen):
        past = past[-max(_HISTORY * int(future.horizons.max()), _MIN_HISTORY) :]
        at, alone = np.flatnonzero(series_of == timeline.groups[past[-1]]), len(chosen) == 1
        colour: Colour = Tone.MODEL if alone else place
        last, x = (
            observed.values[past[-1]],
            np.append(times_of(timeline)[past[-1]], future.times[at]),
        )
        centre, low, high = (
            np.append(last, v[at]) for v in (shown.fit, shown.pi_low, shown.pi_high)
        )
        name = "Observed" if alone else series_name(timeline, past[0])
        if np.isfinite(low[1:]).any():
            layers.append(
                Band(x, low, high, colour, not alone, f"{level} interval" if alone else "")
            )
        layers.append(
            series_line(
                timeline, past, observed.values[past], Tone.DATA if alone else place, 1.5, name
            )
        )
        if alone and isinstance(test, Backtest) and (seen := np.isin(test.rows, past)).any():
            line = series_line(
                timeline, test.rows[seen], test.predicted[seen], Tone.INK, 1, "Back-test"
            )
            layers.append(replace(line, dashed=True, framed=False))
        layers.append(Line(x, centre, colour, dashed=not alone, name="Forecast" if alone else ""))
        if len(at) <= _MAX_DOTTED and alone:
            layers.append(Points(x[1:], centre[1:], colour=colour, size=0.7))
    y_axis = column_axis(observed)
    figure = Figure(forecast_title(found), time_axis(timeline), y_axis, tuple(layers), caption)
    return on_log_axes(
        figure, y=len(chosen) > 1 and has_logged_response(fit)
    )  # sizes may differ widely


def forecast_table(found: Forecast) -> Table:
    fit, future, shown = found.paths.fit, found.paths.future, found.shown
    level, centre = (
        show.level(fit.spec.level),
        "median" if _is_median(found) else original_centre(fit.model),
    )
    keys = filter(None, [series_column(fit, future), when_column(fit, future)])
    fields = [words(key.name, [key.text(row) for row in range(len(key))]) for key in keys]
    fields.append(Field("Forecast", shown.fit, tip=f"The {centre} of what may happen."))
    if found.mean is not None:
        tip = "The mean of what may happen, by smearing. Use it for totals."
        fields.append(Field("Mean", found.mean, tip=tip))
    note = ""
    if np.isfinite(shown.pi_low).any():
        tip = f"The {level} prediction interval: where the period's value is likely to fall."
        fields += [
            Field(f"{level} from", shown.pi_low, tip=tip, pair=f"{level} interval"),
            Field("to", shown.pi_high, tip=tip),
        ]
        note = f"Each period's value has a {level} chance of falling in its interval."
    if _is_median(found):
        note += " The forecast is a median, as it is turned back from a curved scale."
    return Table(forecast_title(found), tuple(fields), note.strip())


def forecast_dataset(found: Forecast) -> Dataset:
    """Give the periods, the predictors given, and the forecasts under the JSON's names."""
    fit, future = found.paths.fit, found.paths.future
    columns = [replace(when_column(fit, future), name="when")]
    columns += [
        numbers(key, values) for key, values in prediction_columns(found.prediction).items()
    ]
    if found.original is not None:
        own = prediction_columns(found.original, found.mean)
        columns += [numbers(f"original_{key}", values) for key, values in own.items()]
    given = filter(None, [series_column(fit, future), *map(future.columns.get, future.asked)])
    named = [replace(c, name=free_name(Dataset(tuple(columns)), c.name)) for c in given]
    return Dataset((columns[0], *named, *columns[1:]))


def backtest_text(fit: Fit) -> tuple[str, bool]:
    """Put the back-test in words, and say whether a naive forecast did better."""
    if isinstance(test := fit.memo(tested), str):
        return test, False
    naive = {"the last value": test.naive_rmse, "the last round of seasons": test.seasonal_rmse}
    known = {name: rmse for name, rmse in naive.items() if np.isfinite(rmse)}
    text = (
        f"Back-test: fitted to the earlier rows, it forecast the last {show.count(len(test.rows))} "
        f"with a typical error (RMSE) of {show.brief(test.rmse)}."
    )
    if known:
        errors = (f"{name} gave {show.brief(rmse)}" for name, rmse in known.items())
        text += f" Repeating {', and '.join(errors)}."
    if beaten := any(rmse < test.rmse for rmse in known.values()):
        text += " The model did worse than that naive forecast."
    if test.restarted:
        text += f" Its lags were read afresh every {MAX_STEPS:,} periods."
    return text, beaten


def forecast_notices(found: Forecast) -> list[str]:
    """Say what the forecast rests on, and where it has no value or no interval."""
    fit, future, notices = found.paths.fit, found.paths.future, []
    if future.asked:
        notices.append(f"The intervals and the back-test take {few(list(future.asked))} as known.")
    if future.continued:
        notices.append(f"Carried on as in the table: {few(future.continued)}.")
    if (
        future.ended
        and len(np.unique(fit.problem.used(times_of(timeline_of(fit.problem))))) < fit.n
    ):
        notices.append(
            f"Not forecast, as they end early: {show.count(future.ended)} of the series."
        )
    if not timeline_of(fit.problem).clock.regular:
        notices.append("The times are unevenly spaced. The forecast goes on by the commonest step.")
    if refused := found.prediction.refused:
        first = min(refused, key=lambda cause: cause.rows[0])
        count = counted(int(np.isnan(found.prediction.fit).sum()), "period")
        name = period_names(fit, future)[first.rows[0]]
        notices.append(f"There is no forecast for {count}: in {name}, {first.reason}.")
    if is_quantile(fit.model):
        notices.append("One quantile says nothing of the others, so there are no intervals.")
    elif fit.model.covariance is None:
        notices.append("This fit has no standard errors, so the forecast has no intervals.")
    elif (np.isnan(found.prediction.pi_low) & ~np.isnan(found.prediction.fit)).any():
        notices.append("The chosen standard errors cannot give an interval for every period.")
    if found.paths.undoing is None:
        notices.append(f"It is of {label(fit.spec.formula.response)}, which cannot be turned back.")
    return notices


def _observed(found: Forecast) -> Column:
    problem, paths = found.paths.fit.problem, found.paths
    if paths.undoing is None:
        return problem.evaluator.column(problem.spec.formula.response)
    return problem.dataset[paths.response]


def _is_median(found: Forecast) -> bool:
    undoing = None if is_quantile(found.paths.model) else found.paths.undoing
    return undoing is not None and not is_linear(undoing[0])
