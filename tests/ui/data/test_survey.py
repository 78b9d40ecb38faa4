"""A labelled survey in the window: its response, level order, labels and units."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

from linreg_gui.export.report.methods import variables
from tests.model.test_codes import MODELS, Q, X, project_of
from tests.ui.data.test_data_tab import User
from tests.ui.driving import (
    choose,
    click,
    control,
    from_menu,
    from_menu_bar,
    settle,
    tick,
    type_into,
)


@pytest.fixture
def user(window):
    made = User(window)
    made.open(replace(project_of(MODELS[0]), spec=None))
    return made


def test_a_rating_is_the_response_under_its_label(user):
    choose(user.window, "Response", "q")
    settle(user.window)
    tick(user.window, "x")
    settle(user.window)
    assert user.session.fit.model.estimates[::-1] == pytest.approx(np.polyfit(X, Q, 1))
    user.window.controller.workspace.show_tab("Data")
    user.heading(2, "Label and unit")
    dialog = QApplication.activeModalWidget()
    control(dialog, "Label").setText("Body weight")
    type_into(dialog, "Unit", "kg")
    settle(user.window)
    user.window.controller.workspace.show_tab("Fit")
    settle(user.window)
    figure = user.window.controller.workspace.tab("Fit").figure.plot.figure
    assert figure.x.title == "Body weight (kg)"
    [table] = variables(user.session.project)
    assert [list(field.values) for field in table.fields] == [
        ["q", "x"],
        ["", "Body weight"],
        ["", "kg"],
        ["1 = Poor, 2 = Fair, 5 = Good, 9 = Unused", ""],
    ]


def test_a_labelled_predictor_turns_to_its_codes_from_its_menu(user):
    user.open(project_of(MODELS[0]))
    tick(user.window, "r", arrow=True)
    from_menu(None, "Treat as number")
    settle(user.window)
    assert user.session.fit.model.design.names == ("Intercept", "x", "r")


def test_levels_are_reordered_by_hand(user):
    user.heading(0, "Rename, merge or reorder")
    dialog = QApplication.activeModalWidget()
    for way in ("down", "down", "down", "up"):
        click(dialog, f"Move {way}")
    user.click("Apply", dialog)
    assert user.dataset["q"].level_names() == ["Fair", "Poor", "Good"]
    assert user.dataset["q"].as_numbers().values.tolist() == Q.tolist()
    user.undo()
    assert user.dataset["q"].level_names() == ["Poor", "Fair", "Good"]


def test_a_folder_opens_from_the_file_menu(window, tmp_path, monkeypatch):
    table = pa.table({"x": [1, 2, 3], "site": list("aab")})
    pq.write_to_dataset(table, tmp_path / "parts", ["site"])
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "parts"))
    from_menu_bar(window, "File", "Open Parquet folder")
    settle(window)
    assert window.controller.session.project.dataset["site"].level_names() == ["a", "b"]
