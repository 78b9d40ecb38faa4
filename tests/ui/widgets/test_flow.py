from PySide6.QtWidgets import QPushButton

from linreg_gui.ui.widgets.flow import Flow


def test_a_line_starts_below_the_tallest_button_of_the_last(qtbot):
    qtbot.addWidget(flow := Flow())
    flow.resize(20, 300)
    flow.hold([tall := QPushButton("Two\nlines"), short := QPushButton("One")])
    assert short.y() > tall.geometry().bottom()
