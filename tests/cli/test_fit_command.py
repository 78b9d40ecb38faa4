import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from linreg_gui.cli.main import main
from linreg_gui.ui.startup.examples import examples
from tests.fitting import mixed_table


@pytest.fixture
def table(tmp_path):
    pd.DataFrame(mixed_table(0, 60)).to_csv(tmp_path / "t.csv", index=False)
    return tmp_path / "t.csv"


@pytest.fixture
def fit(capsys):
    def run(path, formula, *options):
        assert main(["fit", str(path), "--formula", formula, "--json", *options]) == 0
        return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)

    return run


def test_options_reach_the_fit(table, fit):
    options = ["--exclude", "2,4-6", "--filter", "a > 35", "--weights", "1/b", "--rows"]
    found = fit(table, "y ~ a + g", *options, "--reference", "g=g002")
    rows = pd.read_csv(table).drop([1, 3, 4, 5]).query("a > 35")
    x = np.column_stack([np.ones(len(rows)), rows.a, rows.g == "g000", rows.g == "g001"])
    root = rows.b.to_numpy() ** -0.5
    want = np.linalg.lstsq(x * root[:, None], rows.y * root)[0]
    assert list(found["coefficients"]) == ["Intercept", "a", "g[g000]", "g[g001]"]
    assert [each["estimate"] for each in found["coefficients"].values()] == pytest.approx(want)
    assert [each["row"] for each in found["rows"]] == list(rows.index + 1)
    assert len(found["rows"][0]["dfbetas"]) == 4
    assert "g002" in found["coefficients"]["g[g000]"]["reading"]


def test_what_is_undefined_is_null(tmp_path, fit):
    (tmp_path / "line.csv").write_text("x,y\n1,3\n2,5\n3,7\n4,9\n")
    found = fit(tmp_path / "line.csv", "y ~ x", "--rows")
    assert found["coefficients"]["x"]["p"] is found["rows"][0]["cooks_d"] is None
    assert "perfect" in found["notices"][0]


@pytest.mark.parametrize("example", examples(), ids=lambda each: each.file)
def test_every_remedy_can_be_fitted_from_its_formula_and_options(example, fit):
    found = fit(example.path, example.formula, *example.args, "--level", "0.9", "--exclude", "1")
    assert len(found["checks"]) == 6
    for remedy in (each for check in found["checks"].values() for each in check["remedies"]):
        mended = fit(example.path, remedy["formula"], *remedy["args"])
        assert (mended["level"], mended["n"]) == (0.9, found["n"])


def test_the_plain_printout(table, capsys):
    assert main(["fit", str(table), "--formula", "y ~ a + g"]) == 0
    printed = capsys.readouterr().out
    assert all(part in printed for part in ("y = ", "Rows: 60", "g[g001]", "Can I trust this fit?"))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--formula", "y ~ a + bb"], "y ~ a + bb\n          ^^"),
        ([], "--formula"),
        (["--formula", "y ~ a", "--exclude", "61"], "from 1 to 60"),
        (["--formula", "y ~ a", "--level", "95"], "between 0 and 1"),
        (["--formula", "y ~ a", "--weights", "ww"], "no column named “ww”"),
        (["--formula", "y ~ a", "--order", "when"], "no column named “when”"),
        (["--formula", "y ~ g", "--reference", "g=z"], "no level “z”"),
        (["--formula", "y ~ a", "--method", "batch", "--learning-rate", "9"], "learning rate"),
    ],
)
def test_a_failure_is_one_message(table, capsys, options, words):
    assert main(["fit", str(table), *options]) == 1
    printed = capsys.readouterr()
    assert (printed.out, words in printed.err) == ("", True)


def test_a_plain_fit_loads_none_of_the_slow_libraries(table):
    code = (
        "import sys; from linreg_gui.cli.main import main; main();"
        "print({'pandas', 'PySide6', 'scipy.stats', 'jinja2'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, "fit", str(table), "--formula", "y ~ .", "--json"]
    assert subprocess.check_output(command, text=True).endswith("set()\n")
