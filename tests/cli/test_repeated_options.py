"""No option that is given twice is silently dropped."""

import json

import pandas as pd
import pytest

from linreg_gui.cli.main import main
from tests.fitting import mixed_table


@pytest.fixture
def run(tmp_path):
    pd.DataFrame(mixed_table(0, 60)).to_csv(tmp_path / "t.csv", index=False)

    def run(command, *options):
        try:
            return main([command, str(tmp_path / "t.csv"), "--formula", "y ~ a + g", *options])
        except SystemExit as refusal:
            return refusal.code

    return run


@pytest.mark.parametrize(
    "words",
    [
        ["fit", "--se", "cluster", "--cluster", "site", "--cluster", "h", "--cluster", "g"],
        ["fit", "--formula", "y ~ b"],
        ["fit", "--level=0.9", "--level=0.8"],
        ["fit", "--day-first", "--month-first"],
        ["fit", "--reference", "g=g001", "--reference", "g=g002"],
        ["suggest", "--criterion", "bic", "--criterion", "aic"],
        ["compare", "--formula", "y ~ a", "--with", "--order a --order b"],
        ["compare", "--formula", "y ~ a", "--with", "--order a", "--with", "--order b"],
    ],
    ids=" ".join,
)
def test_a_repeat_that_cannot_be_used_is_refused(run, words, capsys):
    assert run(*words) != 0
    said = capsys.readouterr()
    assert not said.out
    assert any(word in said.err for word in ("given twice", "contradicts", "both", "names more"))


def test_exclusions_and_filters_add_up_and_the_same_value_twice_is_harmless(run, capsys):
    rows = ["--exclude", "1-3", "--exclude", "9", "--filter", "a > 45 | b > 2", "--filter", "w < 4"]
    assert run("fit", *rows, "--se", "hc3", "--se", "hc3", "--json", "--json") == 0
    kept = pd.DataFrame(mixed_table(0, 60)).drop([0, 1, 2, 8]).query("(a > 45 or b > 2) and w < 4")
    assert json.loads(capsys.readouterr().out)["n"] == len(kept)
