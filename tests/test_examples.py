import json

import pytest

from linreg_gui.bundle import RESOURCES
from linreg_gui.cli.main import main

FOLDER = RESOURCES / "examples"
EXAMPLES = {each["file"]: each for each in json.loads((FOLDER / "examples.json").read_bytes())}
LESSONS = {
    "house-prices.csv": None,
    "calibration.csv": None,
    "crop-yield.csv": "linearity",
    "delivery-times.csv": "equal_variance",
    "gas-use.csv": "independence",
}


@pytest.fixture
def fit(capsys):
    def run(file, formula, args=()):
        assert main(["fit", str(FOLDER / file), "--formula", formula, *args, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def problems(answer):
    return [name for name, check in answer["checks"].items() if check["verdict"] == "problem"]


def test_every_table_is_listed():
    assert {path.name for path in FOLDER.glob("*.csv")} == set(EXAMPLES)


@pytest.mark.parametrize(("file", "lesson"), LESSONS.items())
def test_an_example_has_its_one_fault_and_the_first_remedy_mends_it(fit, file, lesson):
    answer = fit(file, EXAMPLES[file]["formula"], EXAMPLES[file]["args"])
    assert answer["n"] == len((FOLDER / file).read_bytes().splitlines()) - 1
    assert problems(answer) == ([lesson] if lesson else [])
    if lesson:
        remedy = answer["checks"][lesson]["remedies"][0]
        assert problems(fit(file, remedy["formula"], remedy["args"])) == []


@pytest.mark.parametrize("formula", ["y1 ~ x", "y2 ~ x", "y3 ~ x", "y4 ~ x4"])
def test_anscombes_sets_share_his_published_line(fit, formula):
    terms = fit("anscombe.csv", formula)["coefficients"].values()
    assert [term["estimate"] for term in terms] == pytest.approx([3, 0.5], abs=0.003)
