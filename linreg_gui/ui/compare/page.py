"""What the Compare tab's pages share."""

from PySide6.QtWidgets import QBoxLayout, QLayout

from linreg_gui.ui.widgets.basic import Item, column, panel, scrolling


def page_layout(controls: Item, content: QLayout) -> QBoxLayout:
    """The controls stay in view whether or not there are results."""
    layout = column(controls, content, spacing=10, margins=(12, 2, 12, 8))
    layout.setStretch(1, 1)
    return column(scrolling(panel(layout)))
