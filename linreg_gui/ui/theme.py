"""The light and dark looks, and the size of text."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from linreg_gui.bundle import RESOURCES


@dataclass(frozen=True)
class Theme:
    window: str
    surface: str
    stripe: str
    grid: str
    border: str
    outline: str  # of controls
    text: str
    muted: str
    faint: str
    accent: str
    fill: str  # the accent under white text
    tint: str
    selection: str
    good: str
    warn: str
    warn_tint: str
    bad: str
    bad_tint: str
    data: str  # points in a plot
    crowd: str  # the same where they are many, so that a line shows over them
    highlight: str  # selected points
    wash: float  # the opacity of a band; a dark ground needs more
    groups: tuple[str, ...]  # after Okabe and Ito, so that they differ to colour-blind eyes too


LIGHT = Theme(
    window="#f4f6f9", surface="#ffffff", stripe="#f8fafc", grid="#eceff4", border="#dfe3ea",
    outline="#c6ccd7", text="#1b2330", muted="#5b6678", faint="#97a0af", accent="#2563d4",
    fill="#2f6fde", tint="#e9f0fd", selection="#d6e4fb", good="#187a4b", warn="#946200",
    warn_tint="#fdf4dd", bad="#c2352b", bad_tint="#fdeceb", data="#44546e", highlight="#e0218a",
    crowd="#66758e", wash=0.22,
    groups=("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#7a5cc7", "#6b6b6b"),
)  # fmt: skip
DARK = Theme(
    window="#15181e", surface="#1d2129", stripe="#21262f", grid="#282e39", border="#303743",
    outline="#454e5e", text="#e6eaf1", muted="#9da8ba", faint="#69748a", accent="#78a9ff",
    fill="#2f6fde", tint="#24324b", selection="#2b4169", good="#58c98e", warn="#e5b650",
    warn_tint="#38301b", bad="#ff8a80", bad_tint="#402527", data="#b4c1d6", highlight="#ff6ec7",
    crowd="#7f8ba1", wash=0.36,
    groups=("#56b4e9", "#f0ad2c", "#2fc79b", "#e496c2", "#f5793a", "#f0e442", "#a890f0", "#b0b0b0"),
)  # fmt: skip


class Look(QObject):
    """The theme and text size in force. Whatever paints itself listens to `changed`."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.theme = LIGHT
        self.scale = 1.0
        self._points = max(QApplication.font().pointSizeF(), 9.0)
        QApplication.setStyle("Fusion")

    def apply(self, theme: Theme, scale: float) -> None:
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        if (theme, scale) == (self.theme, self.scale) and application.styleSheet():
            return
        self.theme, self.scale = theme, scale
        application.setStyleSheet("")  # to swap one for another, Qt restyles each widget many times
        font, points = application.font(), self._points * scale
        font.setPointSizeF(points)
        application.setFont(font)
        application.setPalette(_palette(theme))
        sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
        sizes = {"small": points * 0.92, "large": points * 1.25, "huge": points * 2.3}
        pixels = {"icon": 16, "mark": 14, "radio": 7.6, "arrow_room": 20}
        sizes |= {name: round(size * scale) for name, size in pixels.items()}
        icons = (RESOURCES / "icons").as_posix()
        application.setStyleSheet(sheet.substitute(asdict(theme), icons=icons, **sizes))
        self.changed.emit()


@cache
def look() -> Look:
    return Look()


def colour(name: str, alpha: float = 1) -> QColor:
    """Look up one of the present theme's colours by its field's name."""
    return faded(getattr(look().theme, name), alpha)


def faded(code: str, alpha: float) -> QColor:
    result = QColor(code)
    result.setAlphaF(alpha)
    return result


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.surface), QColor(theme.window))
    texts = (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)
    colours = dict.fromkeys((*texts, role.HighlightedText), theme.text) | {
        role.Base: theme.surface,
        role.ToolTipBase: theme.surface,
        role.AlternateBase: theme.stripe,
        role.Highlight: theme.selection,
        role.PlaceholderText: theme.faint,
        role.Link: theme.accent,
        role.Accent: theme.fill,
        role.Mid: theme.border,
    }
    for each, code in colours.items():
        palette.setColor(each, QColor(code))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.faint))
    return palette
