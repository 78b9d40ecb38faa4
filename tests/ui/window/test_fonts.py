"""Controls have room for their text, however wide the font."""

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication

from linreg_gui.ui.theme import LIGHT, look
from linreg_gui.ui.window.workspace import TABS
from tests.ui.driving import control, project_of, settle

X = np.arange(40.0) % 13


@pytest.fixture(params=[75, 125], ids=["narrow", "wide"])
def stretched(request, qapp):
    usual, font = QApplication.font(), QApplication.font()
    font.setStretch(request.param)
    QApplication.setFont(font)
    qapp.setStyleSheet("")
    look().apply(LIGHT, 1.0)
    yield
    QApplication.setFont(usual)
    qapp.setStyleSheet("")


def test_no_button_is_clipped(stretched, window):
    project = project_of({"x": X, "z": X**2 % 7, "y": X + np.sin(np.arange(40))}, "y ~ x").keeping()
    window.controller.session.open(project.excluding(np.array([3])))
    workspace = window.controller.workspace
    for name in TABS:
        workspace.show_tab(name)
        settle(window)
        if name == "Compare":
            assert control(window, "Make current")
        buttons = [button for button in window.findChildren(QAbstractButton) if button.isVisible()]
        clipped = [b.text() for b in buttons if b.text() and b.width() < b.sizeHint().width()]
        assert not clipped, name
