"""What is remembered between runs: the theme, the size of text and the recent files."""

from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QGuiApplication

from linreg_gui.ui.theme import DARK, LIGHT, look

THEMES = ("System", "Light", "Dark")
TEXT_SIZES = (90, 100, 115, 130, 150, 175, 200)  # percent
_MAX_RECENT = 8


def theme_name() -> str:
    name = QSettings().value("theme")
    return str(name) if name in THEMES else "System"


def text_size() -> int:
    stored = str(QSettings().value("text_size"))
    return next((size for size in TEXT_SIZES if str(size) == stored), 100)


def set_theme(name: str) -> None:
    QSettings().setValue("theme", name)
    apply_look()


def step_text_size(steps: int) -> None:
    """0 steps is back to the usual size."""
    at = min(max(TEXT_SIZES.index(text_size()) + steps, 0), len(TEXT_SIZES) - 1)
    QSettings().setValue("text_size", TEXT_SIZES[at] if steps else 100)
    apply_look()


def apply_look() -> None:
    system_is_dark = QGuiApplication.styleHints().colorScheme() is Qt.ColorScheme.Dark
    dark = theme_name() == "Dark" or (theme_name() == "System" and system_is_dark)
    look().apply(DARK if dark else LIGHT, text_size() / 100)


def recent_files() -> list[Path]:
    return [Path(line) for line in str(QSettings().value("recent", "")).split("\n") if line]


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    QSettings().setValue("recent", "\n".join(map(str, list(paths)[:_MAX_RECENT])))


def forget_recent() -> None:
    QSettings().remove("recent")
