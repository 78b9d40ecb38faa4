"""Files that Linreg 1.0.0 saved, with the answers that it gave from them."""

import json
from pathlib import Path

import pytest

from linreg_gui.cli.main import main
from linreg_gui.project.files.project_file import load_project, save_project
from tests.project.files.test_project_file import content

RELEASED = Path(__file__).parent / "released"
COMMANDS = json.loads((RELEASED / "commands.json").read_text("utf-8"))


def assert_holds(found, expected, tolerance):
    if isinstance(expected, dict):
        if isinstance(found, list):
            found = {entry["name"]: entry for entry in found}
        for key, value in expected.items():
            assert_holds(found[key], value, tolerance)
    elif isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_holds(*pair, tolerance)
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, rel=tolerance)
    else:
        assert found == expected


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command["name"])
def test_each_gives_the_answers_that_it_gave(command, monkeypatch, capsys):
    monkeypatch.chdir(RELEASED)
    assert main([*command["words"], "--json"]) == 0
    assert_holds(json.loads(capsys.readouterr().out), command["expected"], command["rtol"])


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.linreg")), ids=lambda path: path.stem)
def test_each_project_is_the_same_once_saved_in_the_newest_format(path, tmp_path):
    project, view = load_project(path)
    save_project(project, view, tmp_path / "new.linreg")
    assert content(load_project(tmp_path / "new.linreg")) == content((project, view))


def test_kept_models_take_the_filter_of_a_version_1_project():
    project, _ = load_project(RELEASED / "v1-houses.linreg")
    assert [model.filter for model in project.kept] == ["area_m2 > 50"] * 2
