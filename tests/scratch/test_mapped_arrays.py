import os
import shutil
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from numpy.testing import assert_allclose

from linreg_gui.arrays import largest
from linreg_gui.errors import LinregError
from linreg_gui.memory import spare_memory
from linreg_gui.scratch import arrays as scratch
from linreg_gui.scratch.arrays import Mapped
from linreg_gui.scratch.files import scratch_file

RANDOM = np.random.default_rng(0)
X, CODES = RANDOM.normal(size=1000), RANDOM.integers(0, 7, 1000).astype(np.int32)
LONG_RESULTS = {
    "arithmetic": lambda x, codes: (2 * x - codes) ** 2 / 3,
    "two results": lambda x, codes: np.divmod(x, 0.3)[1],
    "comparison": lambda x, codes: (x > 0) & ~(codes == 2),
    "broadcast": lambda x, codes: x * np.arange(3.0)[:, None],
    "where": lambda x, codes: np.where(x > 0, codes, np.nan),
    "mask": lambda x, codes: x[codes > 1],
    "places": lambda x, codes: x[codes],
    "slice": lambda x, codes: x[::-2],
    "cast": lambda x, codes: codes.astype(float).copy(),
    "append": lambda x, codes: np.append(0, x),
    "stack": lambda x, codes: np.stack([x, codes]),
    "sort": lambda x, codes: np.sort(x),
    "argsort": lambda x, codes: np.argsort(x),
    "cumsum": lambda x, codes: np.cumsum(x),
    "diff": lambda x, codes: np.diff(x, prepend=1),
    "positions": lambda x, codes: np.flatnonzero(codes),
    "interp": lambda x, codes: np.interp(x, [-1, 1], [0, 5]),
    "isin": lambda x, codes: np.isin(codes, [1, 4]),
    "clip": lambda x, codes: np.clip(x, 0, 1),
}
SHORT_RESULTS = {
    "product": lambda x, codes: x @ x,
    "quantile": lambda x, codes: np.quantile(x, [0.1, 0.5]),
    "average": lambda x, codes: np.average(x, weights=codes),
    "sd": lambda x, codes: x.std(ddof=1),
    "bincount": lambda x, codes: np.bincount(codes, x, 9),
    "unique": lambda x, codes: np.unique(codes),
    "head": lambda x, codes: x[:5],
    "largest": lambda x, codes: np.sort(largest(x, 3)),
}


@pytest.mark.parametrize("name", [*LONG_RESULTS, *SHORT_RESULTS])
def test_results_are_numpys_and_the_long_ones_are_mapped(name, short_of_memory):
    compute = (LONG_RESULTS | SHORT_RESULTS)[name]
    expected = compute(X, CODES)
    short_of_memory()
    found = compute(scratch.kept(X), scratch.kept(CODES))
    assert_allclose(np.asarray(found), expected, rtol=1e-13)
    assert found.dtype == expected.dtype
    assert isinstance(found, Mapped) == (name in LONG_RESULTS)


@pytest.mark.parametrize("count", [1, 5, 1000])
def test_the_largest_are_those_that_a_sort_puts_last(count):
    assert set(largest(X, count)) == set(np.argsort(X)[-count:])


def test_writing_in_place_and_through_views_reaches_the_array(short_of_memory):
    short_of_memory()
    x, expected = scratch.kept(X), X.copy()
    for each in (x, expected):
        each *= 2
        np.add(each[:600], 1, out=each[:600])
        each[each < 0] = 0
    assert isinstance(x, Mapped)
    assert (x == expected).all()


def test_with_room_in_memory_arrays_are_plain(monkeypatch):
    monkeypatch.setenv("LINREG_MEMORY_MB", "100000")
    assert type(scratch.empty(scratch.MIN_SIZE)) is np.ndarray


@pytest.mark.skipif(os.name == "nt", reason="there a file keeps its name until it is closed")
def test_a_scratch_file_has_no_name(short_of_memory, tmp_path, monkeypatch):
    short_of_memory()
    monkeypatch.setattr("linreg_gui.scratch.files.folder", lambda: str(tmp_path))
    held = scratch.full(1000, 1)
    assert isinstance(held, Mapped)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name == "nt", reason="Windows does not count a file's blocks")
def test_space_is_claimed_where_the_system_has_no_call_for_it(monkeypatch):
    monkeypatch.delattr(os, "posix_fallocate", raising=False)
    with scratch_file(5_000_001) as file:
        os.fsync(file.fileno())
        status = os.fstat(file.fileno())
    assert status.st_size == 5_000_001 <= 512 * status.st_blocks


def test_on_windows_mapped_files_do_not_count_against_the_allowance(monkeypatch):
    used = SimpleNamespace(rss=5_000_000_000, vms=100_000_000)
    monkeypatch.setattr("linreg_gui.memory.sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(psutil.Process, "memory_info", lambda _: used)
    monkeypatch.setenv("LINREG_MEMORY_MB", "1002")
    assert spare_memory() == 401_000_000


def test_a_full_disk_and_a_wrong_allowance_are_named(short_of_memory, monkeypatch):
    short_of_memory()
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(LinregError, match=r"scratch file could not be written.*disk is full"):
        scratch.empty(1000)
    monkeypatch.setenv("LINREG_MEMORY_MB", "1 GB")
    with pytest.raises(LinregError, match="LINREG_MEMORY_MB"):
        scratch.empty(1000)
