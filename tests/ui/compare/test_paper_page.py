"""The table for a paper, by clicks."""

from dataclasses import replace

import docx
import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.project.by_group import splitting_by
from tests.ui.driving import choose, click, control, from_menu, project_of, settle, type_into

X = np.arange(24.0)
TABLE = {"y": X + np.sin(X), "x": X, "site": ["north", "<south>"] * 12}


@pytest.fixture
def shown(window):
    project = project_of(TABLE, "y ~ x").keeping()
    spec = project.spec.with_formula(parse_formula("y ~ x + site"))
    window.controller.session.open(replace(project, spec=spec))
    window.controller.workspace.show_tab("Compare")
    settle(window)
    click(window, "Table for a paper")

    def text():
        settle(window)
        return control(window, "Preview of the table").toPlainText()

    return text


def test_the_preview_follows_each_choice_and_undo(window, shown):
    assert "<south>" in shown() and "Observations" in shown() and "Model 2" in shown()
    choose(window, "Preset", "APA style")
    assert "Observations" not in shown() and "p < .05" in shown()
    choose(window, "Decimals", "5 decimals")
    assert f"{np.polyfit(X, TABLE['y'], 1)[0]:.5f}***" in shown()
    click(window, "Terms")
    from_menu(QApplication.activePopupWidget(), "site")
    assert "<south>" not in shown() and "Yes" in shown()
    window.controller.session.undo()
    assert "<south>" in shown()
    choose(window, "Table of", "Means and correlations")
    assert f"{X.std(ddof=1):.5f}" in shown()


def test_groups_stand_in_columns_and_the_table_copies_and_saves(window, shown, pick, tmp_path):
    session = window.controller.session
    session.edit("split", splitting_by(session.project, "site"))
    settle(window)
    click(window, "Table for a paper")
    shown()
    choose(window, "Table of", "Groups or responses")
    type_into(window, "Table title", "Yield by site")
    assert "Yield by site" in shown()
    click(window, "Copy")
    settle(window)
    assert "&lt;south&gt;</p></th>" in QApplication.clipboard().mimeData().html()
    pick(tmp_path / "table.docx")
    click(window, "Save table…")
    settle(window)
    (table,) = docx.Document(tmp_path / "table.docx").tables
    assert sorted(cell.text for cell in table.rows[0].cells) == ["", "<south>", "north"]
