"""Commands as the menu bar's entries."""

from collections.abc import Iterable
from itertools import groupby

from PySide6.QtCore import QObject, Slot
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolButton

from linreg_gui.ui.commands import Command, Keys
from linreg_gui.ui.widgets.basic import described, menu_text
from linreg_gui.ui.widgets.icons import set_icon

TITLES = ("File", "Edit", "Data", "Model", "View", "Help")


class Menus(QObject):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._actions: dict[QAction, Command] = {}
        self.menus = {title: window.menuBar().addMenu(f"&{title}") for title in TITLES}
        for menu in self.menus.values():
            menu.setToolTipsVisible(True)
            menu.aboutToShow.connect(self.refresh)

    def fill(self, commands: Iterable[Command]) -> None:
        ordered = sorted(commands, key=lambda command: (command.menu, command.section))
        for (title, _), section in groupby(
            ordered, lambda command: (command.menu, command.section)
        ):
            self.menus[title].addSeparator()
            for command in section:
                self._add(self.menus[title], command)
        self.refresh()

    def action(self, start: str) -> QAction:
        return next(a for a, command in self._actions.items() if command.text.startswith(start))

    def tool(self, start: str, icon: str) -> QToolButton:
        """Make a button for the command whose text starts so."""
        action, button = self.action(start), QToolButton()
        set_icon(action, icon)
        action.setIconVisibleInMenu(False)
        button.setDefaultAction(action)
        return described(button, start, self._actions[action].tip)

    @Slot()
    def refresh(self) -> None:
        for action, command in self._actions.items():
            action.setEnabled(command.enabled())
            if command.checked is not None:
                action.setChecked(command.checked())
            if command.wording is not None:
                action.setText(menu_text(command.wording()))

    def _add(self, menu: QMenu, command: Command) -> None:
        action = menu.addAction(entry_text(command))
        action.setToolTip(command.tip)
        action.setCheckable(command.checked is not None)
        if isinstance(command.keys, Keys):
            action.setShortcuts(command.keys)
        elif command.keys:
            action.setShortcuts(QKeySequence.listFromString(command.keys))
        action.triggered.connect(lambda: command.run() if command.enabled() else None)
        self._actions[action] = command


def entry_text(command: Command) -> str:
    """Escape a command's text, but for tabs: a menu sets what follows one with the keys."""
    return "\t".join(map(menu_text, command.text.split("\t")))
