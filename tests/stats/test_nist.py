import json
from pathlib import Path

import numpy as np
import pytest

from linreg_gui.data.read.reader import read_table
from linreg_gui.stats.inference.coefficients import coefficients
from tests.fitting import fitted

FOLDER = Path(__file__).parent / "nist"
CERTIFIED = json.loads((FOLDER / "certified.json").read_text())


def digits(got, want):
    """The log relative error, capped at the 15 digits that NIST certifies."""
    error = np.abs(np.asarray(got) - want) / np.where(np.asarray(want) == 0, 1, np.abs(want))
    return float(-np.log10(max(error.max(), 1e-15)))


def scores(name):
    want = CERTIFIED[name]
    found = coefficients(fitted(read_table(FOLDER / name).dataset, want["formula"]).model)
    assert list(found.names) == list(want["coefficients"])
    return [
        digits(getattr(found, key), [each[key] for each in want["coefficients"].values()])
        for key in ("estimate", "std_error")
    ]


@pytest.mark.parametrize("name", CERTIFIED)
def test_thirteen_digits_in_every_estimate_and_standard_error(name):
    assert min(scores(name)) >= 13


@pytest.mark.parametrize("name", ["nist_filip.csv", "nist_longley.csv", "nist_wampler5.csv"])
def test_the_estimates_keep_their_digits_in_a_long_table(name):
    want, dataset = CERTIFIED[name], read_table(FOLDER / name).dataset
    long = {each.name: np.tile(each.values, 70_000 // len(dataset)) for each in dataset.columns}
    certified = [each["estimate"] for each in want["coefficients"].values()]
    assert digits(fitted(long, want["formula"]).model.estimates, certified) >= 13
