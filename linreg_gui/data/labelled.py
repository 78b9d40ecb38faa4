"""Reading SPSS, Stata and SAS files, with their labels and missing codes."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyreadstat

from linreg_gui import progress
from linreg_gui.data import arrow, limits, store
from linreg_gui.data.cells import Cells, trimmed
from linreg_gui.data.dataset import GAP, Column, number_text
from linreg_gui.data.parquet import source_of
from linreg_gui.data.reading import Reading, ReadOptions
from linreg_gui.data.table import Source, from_sources
from linreg_gui.data.workers import in_background
from linreg_gui.errors import LinregError

_PROGRAMS = {"sav": "SPSS", "por": "SPSS", "dta": "Stata", "sas7bdat": "SAS", "xport": "SAS"}


def read_labelled(path: Path, form: str, options: ReadOptions, most_rows: int | None) -> Reading:
    read = getattr(pyreadstat, f"read_{form}")
    settings: dict[str, Any] = (
        {"encoding": options.encoding} if options.encoding and form != "por" else {}
    )
    progress.report("Reading")
    try:
        _, about = read(str(path), metadataonly=True, **settings)
        limits.check_table(about.number_rows or 0, about.number_columns)
        frame, about = in_background(
            lambda rows: read(str(path), row_limit=rows, **settings), most_rows or 0
        )
        labels = about.variable_value_labels
        if form == "sas7bdat" and (catalog := _catalog(path)):
            formats = pyreadstat.read_sas7bcat(str(catalog))[1].value_labels
            labels = {name: formats.get(key, {}) for name, key in about.variable_to_label.items()}
    except (
        pyreadstat.ReadstatError,
        pyreadstat.PyreadstatError,
        ValueError,
        OverflowError,
    ) as error:
        raise LinregError(
            f"The {_PROGRAMS[form]} file is damaged, cut short or in another encoding ({error})."
        ) from error
    sources = []
    for name, label in zip(about.column_names, about.column_labels, strict=True):
        progress.check()
        array = pa.chunked_array([pa.array(frame.pop(name), from_pandas=True)])
        source = source_of(name, array) or Source(name, Cells(arrow.blanks(len(array))))
        if isinstance(source.content, Cells) and labels.get(name):
            source.content = _by_labels(name, source.content, labels[name]) or source.content
        sources.append(replace(source, label=label or ""))
    return replace(from_sources(sources, options, ","), holds_more=True)


def _catalog(path: Path) -> Path | None:
    """SAS keeps value labels in a file of their own."""
    beside = (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat"))
    return next((catalog for catalog in beside if catalog.is_file()), None)


def _by_labels(name: str, cells: Cells, labels: dict[Any, str]) -> Column | None:
    """A category named by the labels, if every value has one."""
    encoded = cells.all_texts().dictionary_encode()
    named = {k.strip() if isinstance(k, str) else number_text(k): v for k, v in labels.items() if v}
    values = encoded.dictionary.to_pylist()
    if not any(values) or any(value and value not in named for value in values):
        return None
    spellings = trimmed(arrow.strings([named.get(value, "") for value in values]))
    codes = np.where(cells.empty(), GAP, arrow.to_numpy(encoded.indices))
    return store.recoded(name, codes, spellings)
