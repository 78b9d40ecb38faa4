"""Knowing a row by what it holds, so that it is found again wherever it stands."""

from collections.abc import Sequence
from hashlib import blake2b

import msgspec
import numpy as np
from numpy.typing import NDArray

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.data.dataset import Column, Dataset

LOST = -1  # in place of a row that was not found
_MIXER = np.uint64(0x9E3779B97F4A7C15)
Hashes = NDArray[np.uint64]


class KnownRows(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Some rows of a table, each as a hash of its cells in these columns."""

    columns: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()  # hexadecimal

    @staticmethod
    def of(dataset: Dataset, names: Sequence[str], rows: Ints) -> "KnownRows":
        if not len(rows):
            return KnownRows()
        contents = _content_hashes([dataset[name] for name in names])
        alike = np.flatnonzero(np.isin(contents, contents[rows]))
        keys = _told_apart(contents[alike])[np.searchsorted(alike, rows)]
        return KnownRows(tuple(names), tuple(f"{key:016x}" for key in keys.tolist()))

    def __post_init__(self) -> None:
        if any(not 0 <= int(key, 16) < 1 << 64 for key in self.keys):
            raise ValueError("a row's key is out of range")

    def found_in(self, dataset: Dataset) -> Ints:
        """Return the place of each row, or LOST."""
        if not self.columns or any(name not in dataset for name in self.columns):
            return np.full(len(self.keys), LOST)
        wanted = np.array([int(key, 16) for key in self.keys], np.uint64)
        return places_of(wanted, row_keys([dataset[name] for name in self.columns]))


def row_keys(columns: Sequence[Column]) -> Hashes:
    """Hash each row's cells. Rows that are just alike are told apart by their order."""
    return _told_apart(_content_hashes(columns))


def _content_hashes(columns: Sequence[Column]) -> Hashes:
    keys = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        progress.check()
        keys = _mixed(keys, _cell_hashes(column))
    return keys


def _told_apart(keys: Hashes) -> Hashes:
    order = np.argsort(keys, kind="stable")
    ranked = keys[order]
    twins_above = np.empty_like(keys)
    twins_above[order] = np.arange(len(keys)) - np.searchsorted(ranked, ranked)
    return _mixed(keys, twins_above)


def same_cells(one: Column, other: Column) -> bool:
    """Whether two columns hold the same values, row for row."""
    return one.kind is other.kind and np.array_equal(_cell_hashes(one), _cell_hashes(other))


def places_of(wanted: Hashes, keys: Hashes) -> Ints:
    """Return where each wanted key stands among the keys, or LOST."""
    if not len(keys):
        return np.full(len(wanted), LOST)
    order = np.argsort(keys)
    places = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
    return np.where(keys[places] == wanted, places, LOST)


def _mixed(keys: Hashes, values: Hashes) -> Hashes:
    keys = (keys ^ values) + _MIXER
    for shift in (32, 29):
        keys = (keys ^ (keys >> np.uint64(shift))) * _MIXER
    return keys


def _cell_hashes(column: Column) -> Hashes:
    if column.levels is None:
        return np.where(np.isnan(column.values), np.nan, column.values + 0.0).view(np.uint64)
    digests = (blake2b(level.encode(), digest_size=8).digest() for level in column.level_names())
    hashes: Hashes = np.frombuffer(b"".join([*digests, bytes(8)]), "<u8")[column.values]
    return hashes
