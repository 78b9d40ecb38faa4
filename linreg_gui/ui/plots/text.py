"""Measuring and fitting a plot's texts. A line break in one is ours, and never the user's."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QFont, QFontMetricsF

from linreg_gui.present.short_names import told_apart, wrapped
from linreg_gui.ui.widgets.basic import fitted_name


def bold(font: QFont, larger: int = 0, weight: QFont.Weight = QFont.Weight.Bold) -> QFont:
    made = QFont(font)
    made.setPixelSize(font.pixelSize() + larger)
    made.setWeight(weight)
    return made


def folded(text: str, metrics: QFontMetricsF, width: float, max_lines: int) -> str:
    """Wrap a text, and cut only what then does not fit."""
    lines = wrapped(text, width, metrics.horizontalAdvance)
    lines[max_lines - 1 :] = ["".join(lines[max_lines - 1 :])] if lines[max_lines - 1 :] else []
    return "\n".join(fitted_name(line.rstrip(), metrics, width) for line in lines)


def balanced(text: str, metrics: QFontMetricsF, width: float, max_lines: int) -> str:
    """Wrap a title into lines of about one length."""
    count = lines_needed([text], metrics, width)
    if 1 < count <= max_lines:
        tries = (width * share for share in (0.6, 0.7, 0.8, 0.9, 1))
        width = next(each for each in tries if lines_needed([text], metrics, each) == count)
    return folded(text, metrics, width, max_lines)


def fitted_names(
    names: Sequence[str], metrics: QFontMetricsF, width: float, max_lines: int
) -> list[str]:
    return told_apart(names, partial(folded, metrics=metrics, width=width, max_lines=max_lines))


def lines_needed(names: Sequence[str], metrics: QFontMetricsF, width: float) -> float:
    """Count the lines that would hold each of some names whole: infinite if a word is too wide."""
    measure = metrics.horizontalAdvance
    found = [wrapped(name[:400], width, measure) for name in names]
    if any(measure(line.rstrip()) > width for lines in found for line in lines):
        return float("inf")
    return max(map(len, found), default=1)


def extent(texts: Sequence[str], metrics: QFontMetricsF) -> tuple[float, float]:
    """Measure the widest and the tallest of some texts."""
    lines = [text.split("\n") for text in texts if text]
    width = max((metrics.horizontalAdvance(line) for own in lines for line in own), default=0)
    return width, max(map(len, lines), default=0) * metrics.height()
