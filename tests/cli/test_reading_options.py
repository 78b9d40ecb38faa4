"""The command's ways to override what cells mean, and names in another letter case."""

import json

import pytest

from linreg_gui.cli.main import main

ROWS = [
    "1,Treated",
    "2,treated",
    "3,Treated",
    "4,Control",
    "5,Control",
    "7,Control",
    "-999,Control",
]


@pytest.fixture
def fit(tmp_path, capsys):
    lines = [f"{place**2 % 5},{row},20200{place % 2 + 1}" for place, row in enumerate(ROWS)]
    (tmp_path / "t.csv").write_text("\n".join(["y,Dose,Arm,Month", *lines]))

    def run(formula, *options):
        assert not main(["fit", str(tmp_path / "t.csv"), "--formula", formula, "--json", *options])
        return json.loads(capsys.readouterr().out)

    return run


def test_codes_and_spellings_can_be_kept(fit):
    tidied, kept = fit("y ~ Dose + Arm"), fit("y ~ Dose + Arm", "--keep-codes", "--keep-spellings")
    assert (tidied["n"], len(tidied["coefficients"])) == (6, 3)
    assert (kept["n"], len(kept["coefficients"])) == (7, 4)


def test_a_kind_can_be_given(fit):
    daily = fit("y ~ Month")["coefficients"]["Month"]["estimate"]
    monthly = fit("y ~ Month", "--kind", "month=number")["coefficients"]["Month"]["estimate"]
    assert monthly == pytest.approx(31 * daily)


def test_names_may_be_in_another_case(fit):
    words = "--weights Dose --filter Dose<7 --reference Arm=Treated --se cluster --cluster Month"
    shouted = words.replace("Dose", "DOSE").replace("Arm", "arm").replace("Month", "month")
    found, exact = fit("Y ~ dose + ARM", *shouted.split()), fit("y ~ Dose + Arm", *words.split())
    assert (found["n"], found["coefficients"]) == (5, exact["coefficients"])
