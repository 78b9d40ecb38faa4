import numpy as np
import pandas as pd
import pytest

from linreg_gui.data.dataset import categories, dataset_of, numbers
from linreg_gui.data.summary import correlations, summarise


def test_numbers_agree_with_pandas():
    values = np.random.default_rng(0).normal(1e9, 2, 1001)
    values[::10] = np.nan
    summary, described = summarise(numbers("x", values)), pd.Series(values).describe()
    assert (summary.count, summary.gaps, sum(summary.histogram)) == (900, 101, 900)
    assert [summary.mean, *summary.quartiles] == pytest.approx(
        described.drop(["count", "std"]).tolist(), rel=1e-14
    )
    assert summary.sd == pytest.approx(described["std"])
    assert summary.histogram == tuple(np.histogram(values[~np.isnan(values)], 19)[0])


def test_levels_and_edge_cases():
    summary = summarise(categories("g", ["b", "a", None, "b"]))
    assert (summary.gaps, summary.level_count, summary.top_levels) == (1, 2, (("b", 2), ("a", 1)))
    assert summarise(numbers("x", [np.nan])).mean is None
    assert summarise(numbers("x", [0.1] * 3)).sd == 0
    assert summarise(numbers("x", [1, 1, 3, np.inf])).histogram == (2, 0, 1)
    assert summarise(numbers("x", [-1e308, 1e308])).quartiles[2] == 0


@pytest.mark.parametrize("share", [0, 0.3])
def test_correlations_agree_with_pandas(share):
    rng = np.random.default_rng(1)
    table = rng.normal(size=(500, 3)) @ rng.normal(size=(3, 3)) + [1e6, 0, 5]
    frame = pd.DataFrame(table, columns=list("abc")).assign(flat=0.1)
    frame = frame.mask(rng.random(frame.shape) < share)
    found = correlations(dataset_of({**frame, "g": ["x"] * 500}).columns)
    assert found.names == ("a", "b", "c", "flat")
    np.testing.assert_allclose(found.r[:3, :3], frame[list("abc")].corr(), rtol=1e-8)
    assert np.isnan(found.r[3]).all()
    assert found.pairs[0, 1] == len(frame[["a", "b"]].dropna())
