"""Reading SPSS, Stata and SAS files, with their labels and missing codes."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from linreg_gui import progress
from linreg_gui.data import arrow
from linreg_gui.data.dataset import GAP, Column, recoded
from linreg_gui.data.read import stat_files
from linreg_gui.data.read.assemble import Source, from_sources
from linreg_gui.data.read.cells import Cells, trimmed
from linreg_gui.data.read.options import Reading, ReadOptions
from linreg_gui.data.read.parquet import source_of


def read_labelled(path: Path, form: str, options: ReadOptions, most_rows: int | None) -> Reading:
    progress.report("Reading")
    sources = []
    for variable, array in stat_files.load(path, form, options.encoding, most_rows):
        progress.check()
        name, labels = variable.name, variable.value_labels
        source = source_of(name, array) or Source(name, Cells(arrow.blanks(len(array))))
        if isinstance(source.content, Cells) and labels:
            source.content = _by_labels(name, source.content, labels) or source.content
        sources.append(replace(source, label=variable.label))
    return replace(from_sources(sources, options, ","), holds_more=True)


def _by_labels(name: str, cells: Cells, named: dict[str, str]) -> Column | None:
    """A category named by the labels, if every value has one."""
    encoded = cells.as_texts().texts.dictionary_encode()
    values = encoded.dictionary.to_pylist()
    if not any(values) or any(value and value not in named for value in values):
        return None
    spellings = trimmed(arrow.strings([named.get(value, "") for value in values]))
    codes = np.where(cells.empty(), GAP, arrow.to_numpy(encoded.indices))
    return recoded(name, codes, spellings)
