"""A pandas DataFrame as a dataset, by its dtypes alone, and a dataset as a DataFrame."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from linreg_gui.arrays import Floats
from linreg_gui.data import arrow, store
from linreg_gui.data.dataset import Column, Dataset, Kind, categories, number_text, numbers, recoded
from linreg_gui.data.read.assemble import Source, from_sources
from linreg_gui.data.read.options import Note, Reading, ReadOptions
from linreg_gui.errors import LinregError
from linreg_gui.words import quoted

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_DATES = {"datetime64", "datetime", "date", "period"}
_DURATIONS = {"timedelta64", "timedelta", "time"}


def read_frame(frame: pd.DataFrame, options: ReadOptions) -> Reading:
    """Convert the columns and any named levels of the index. The result may share their memory."""
    named = [(str(name), values) for name, values in frame.items()]
    counts = Counter(name for name, _ in named)
    if repeated := [name for name, count in counts.items() if count > 1]:
        raise LinregError(f"More than one column is named {quoted(repeated)}. Rename them.")
    for level, name in enumerate(frame.index.names):
        if name is not None and str(name) not in counts:
            named.append((str(name), pd.Series(frame.index.get_level_values(level))))
    columns = {name: _column(name, values) for name, values in named}
    sources = [Source(name, column) for name, column in columns.items() if column is not None]
    if not sources:
        raise LinregError("The DataFrame has no columns of numbers, dates or text.")
    reading = from_sources(sources, options)
    if unusable := [name for name, column in columns.items() if column is None]:
        note = Note(f"Left out columns that hold no numbers, dates or text: {quoted(unusable)}.")
        return Reading(reading.dataset, (note, *reading.notes))
    return Reading(reading.dataset, reading.notes)


def to_frame(dataset: Dataset) -> pd.DataFrame:
    """Copy a dataset into a DataFrame, with dates as datetimes and categories as categoricals."""
    frame: pd.DataFrame = store.to_arrow(dataset).to_pandas(date_as_object=False)
    return frame.copy()


def _column(name: str, values: "pd.Series[Any]") -> Column | None:
    """Convert one column, or give None if a model could make nothing of its values."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return _categorical(name, values)
    holds = types.infer_dtype(values)
    if holds in _NUMBERS:
        return numbers(name, values.to_numpy(np.float64, na_value=np.nan))
    if holds in _DATES:
        return Column(name, Kind.DATE, _days(values, holds))
    if holds in _DURATIONS:
        spans = pd.to_timedelta(values.astype("string") if holds == "time" else values)
        return Column(name, Kind.NUMBER, spans.dt.total_seconds().to_numpy(np.float64), unit="s")
    if holds == "string":
        return categories(name, pa.array(values.astype("str").mask(values == "")).cast(pa.string()))
    if holds in ("complex", "bytes") or not values.map(types.is_hashable).all():
        return None
    return _categorical(name, values.astype("category"))


def _categorical(name: str, values: "pd.Series[Any]") -> Column:
    """Keep the categories' own order, so that the first one in use is the reference."""
    used = values.cat.remove_unused_categories()
    levels = [_level_text(level) for level in used.cat.categories]
    order = [level for level in dict.fromkeys(levels) if level]
    spellings = arrow.nulled(arrow.strings(levels), np.array([not text for text in levels], bool))
    return recoded(name, used.cat.codes.to_numpy(), spellings, order)


def _level_text(level: object) -> str:
    """Spell a level as the file reader does, so that a model can predict a file too."""
    if isinstance(level, bool | np.bool_):
        return str(level).upper()
    return number_text(level) if isinstance(level, float) else str(level)


def _days(values: "pd.Series[Any]", holds: str) -> Floats:
    """Count days since 1970 by the local clock. A period counts from its start."""
    if holds == "period":
        values = pd.Series(pd.PeriodIndex(values).start_time)
    elif values.dtype == object:  # each may have a zone of its own
        values = pd.Series([pd.Timestamp(moment).tz_localize(None) for moment in values])
    clock = pd.DatetimeIndex(values).tz_localize(None).to_numpy("datetime64[us]")
    return np.asarray((clock - np.datetime64(0, "us")) / np.timedelta64(1, "D"))
