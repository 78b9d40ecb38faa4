"""Reading SPSS, Stata and SAS files, with their labels, dates, missing codes and weight."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from linreg_gui import progress
from linreg_gui.data import arrow
from linreg_gui.data.dataset import Column, Dataset, Kind, ValueLabels, number_text, recoded
from linreg_gui.data.origin import Origin
from linreg_gui.data.read import stat_files
from linreg_gui.data.read.assemble import Source, from_sources
from linreg_gui.data.read.cells import NO_TEXTS, PADDING, Cells
from linreg_gui.data.read.options import Note, Reading, ReadOptions
from linreg_gui.data.read.stat_dates import time_format
from linreg_gui.data.read.stat_files import Variable
from linreg_gui.data.read.typed_arrays import source_of
from linreg_gui.data.value_labels import as_labelled_category

# SPSS marks a new variable as nominal by default, so ages with one labelled code may be too.
_MAX_UNLABELLED = 2  # codes in a nominal column, unless more than half have labels


def read_labelled(path: Path, form: str, options: ReadOptions, most_rows: int | None) -> Reading:
    progress.report("Reading")
    sources, weight = [], None
    for variable, array in stat_files.load(path, form, options.encoding, most_rows):
        progress.check()
        source = _source(variable, array, stat_files.PROGRAMS[form])
        label = " ".join(variable.label.split())
        sources.append(replace(source, label="" if label == variable.name else label))
        weight = variable.name if variable.is_weight else weight
    reading = from_sources(sources, options, ",")
    return reading if weight is None else _weighted(reading, weight)


def _source(variable: Variable, array: pa.ChunkedArray, program: str) -> Source:
    name = variable.name
    source = source_of(name, array) or Source(name, Cells(arrow.blanks(len(array))))
    cells = source.content
    assert isinstance(cells, Cells)
    if cells.numbers is None:
        named = _named_texts(name, cells, dict(variable.text_labels))
        return source if named is None else Source(name, named)
    if timed := time_format(program, variable.format):
        with np.errstate(invalid="ignore"):
            values = timed.convert(cells.numbers)
        unit = "s" if timed.kind is Kind.NUMBER else ""
        return Source(name, Column(name, timed.kind, values, unit=unit))
    if not variable.value_labels:
        return source
    present = set(np.unique(cells.numbers[~np.isnan(cells.numbers)]).tolist())
    labels = _distinct(variable.value_labels, present)
    column = Column(name, Kind.NUMBER, cells.numbers, value_labels=labels)
    unlabelled = len(present - {code for code, _ in labels})
    few = unlabelled < len(present) and (
        unlabelled <= _MAX_UNLABELLED or 2 * unlabelled < len(present)
    )
    # Labels that only repeat their codes, as for years of schooling, name no categories.
    worded = any(label != number_text(code) for code, label in labels if code in present)
    if present and (few if variable.nominal else worded and not unlabelled):
        return Source(name, as_labelled_category(column))
    return Source(name, Cells(NO_TEXTS, cells.numbers), kind=Kind.NUMBER, value_labels=labels)


def _distinct(labels: list[tuple[float, str]], present: set[float]) -> ValueLabels:
    """Sort them by code. Where two codes share a label, the code is added to tell them apart."""
    tidy = {code: " ".join(label.strip(PADDING).split()) for code, label in labels}
    tidy = {code: label for code, label in sorted(tidy.items()) if label}
    in_all = Counter(tidy.values())
    in_use = Counter(label for code, label in tidy.items() if code in present)
    named = {}
    for code, label in tidy.items():
        shared = (in_use if code in present else in_all)[label] > 1
        named[f"{label} ({number_text(code)})" if shared else label] = code
    return tuple((code, label) for label, code in named.items())


def _named_texts(name: str, cells: Cells, labels: dict[str, str]) -> Column | None:
    """Make a category of text codes' labels, in the codes' order, if every code has one."""
    if not labels:
        return None
    encoded = cells.texts.dictionary_encode()
    codes = encoded.dictionary.to_pylist()
    if not any(codes) or any(code and code not in labels for code in codes):
        return None
    pairs = tuple((code, labels[code]) for code in sorted(filter(None, codes)))
    spellings = arrow.strings([labels.get(code, "") for code in codes])
    spellings = arrow.nulled(spellings, np.array([not code for code in codes]))
    order = list(dict.fromkeys(label for _, label in pairs))
    column = recoded(name, arrow.to_numpy(encoded.indices), spellings, order)
    return replace(column, origin=Origin(levels=pairs))


def _weighted(reading: Reading, name: str) -> Reading:
    if name not in reading.dataset or not reading.dataset[name].is_numeric:
        return reading
    note = Note(
        f"The file was saved with WEIGHT BY {name}, so a new model counts each row as that many "
        "cases, as SPSS does. The model's Counts can turn that off.",
        name,
    )
    columns = (
        replace(column, counts_cases=True) if column.name == name else column
        for column in reading.dataset.columns
    )
    return replace(reading, dataset=Dataset(tuple(columns)), notes=(note, *reading.notes))
