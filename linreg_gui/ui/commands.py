"""What the menus offer, as records."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QKeySequence

Keys = QKeySequence.StandardKey


@dataclass(frozen=True)
class Command:
    menu: str  # File, Edit, Data, Model, View or Help
    text: str
    tip: str
    run: Callable[[], object]
    keys: Keys | str = ""
    enabled: Callable[[], bool] = lambda: True  # asked again after every change; keep it cheap
    checked: Callable[[], bool] | None = None
    wording: Callable[[], str] | None = None  # for a text that changes
    section: int = 0  # menus are sorted by it, with a line between sections
