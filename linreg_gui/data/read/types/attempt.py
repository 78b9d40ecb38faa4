"""What the ways of reading a column share: their context, their results and their notes."""

from collections import Counter
from dataclasses import dataclass, field

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Column, Kind
from linreg_gui.data.read.options import AUTOMATIC, Note, ReadOptions, noted


@dataclass(frozen=True)
class Context:
    """What the user, the file and its other columns say about how to read a column."""

    options: ReadOptions = AUTOMATIC
    separator: str | None = None
    decimals: Counter[str] = field(default_factory=Counter)  # how many columns show each mark
    day_first: bool | None = None
    missing: frozenset[str] = frozenset()  # the marks that number and date columns use


@dataclass
class Attempt:
    kind: Kind
    values: Floats  # one for each text, NaN where it could not be read
    notes: list[Note] = field(default_factory=list)
    unit: str = ""
    decimal: str = ""  # where the column itself shows it
    day_first: bool | None = None  # likewise
    unsettled: bool = False  # other columns may know better
    minutes_first: bool | None = None  # in a column of durations
    only_texts: bool = False  # the cells that were numbers already have no known unit


def kind_note(text: str, name: str, other: Kind, options: ReadOptions) -> Note:
    label = "Read as a category" if other is Kind.CATEGORY else f"Read as {other}s"
    return Note(text, name, other_label=label, other=options.with_kind(name, other))


@dataclass
class Typed:
    column: Column
    notes: list[Note] = field(default_factory=list)
    decimal: str = ""  # where the column itself shows it
    day_first: bool | None = None  # likewise
    missing: Counter[str] = field(default_factory=Counter)  # the marks that became gaps
    unsettled: bool = False  # the other columns may change how this one reads


def tally(marks: pa.Array) -> Counter[str]:
    counts = pc.value_counts(marks).to_pylist()
    return Counter({entry["values"]: entry["counts"] for entry in counts if entry["values"]})


def gap_note(text: str, name: str, mark: str, rows: Ints, options: ReadOptions) -> Note:
    other = msgspec.structs.replace(options, missing=(*options.missing, mark))
    return Note(text, name, noted(rows), True, f"Read {mark} as missing", other)
