"""A styled figure laid out for print: black text, ticked axes, and every name whole."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF

from linreg_gui.arrays import Floats
from linreg_gui.present.figure import Bars, Labels, Line, Points, Rule
from linreg_gui.present.printing.styled import MM_PER_INCH, TEXT_PIXELS, Styled
from linreg_gui.project.figure_style import FigureStyle, Legend
from linreg_gui.ui.plots.axes import RIGHT_MARGIN
from linreg_gui.ui.plots.canvas import Canvas
from linreg_gui.ui.plots.items import Painter
from linreg_gui.ui.plots.legend import Block, Entry, bounds, flowed, legend_entries, moved
from linreg_gui.ui.plots.text import balanced, bold, extent, lines_needed
from linreg_gui.ui.theme import LIGHT, Theme

_FAMILIES = ["Arial", "Helvetica", "Liberation Sans", "sans-serif"]  # what journals ask for
_BLACK = "#000000"
_COLOUR = replace(
    LIGHT, text=_BLACK, muted=_BLACK, border=_BLACK, grid="#dcdcdc", faint="#8c8c8c",
    data="#1a1a1a", crowd="#484848", accent="#0b5cad", wash=0.2,
)  # fmt: skip
_GREY = replace(
    _COLOUR, accent=_BLACK, bad=_BLACK, crowd="#707070", wash=0.16,
    groups=(_BLACK, "#5a5a5a", "#808080", "#303030") * 2,
)  # fmt: skip
_CORNERS = {  # as shares of the room left, from the top left
    Legend.TOP_LEFT: (0, 0),
    Legend.BOTTOM_RIGHT: (1, 1),
    Legend.TOP_RIGHT: (1, 0),
    Legend.BOTTOM_LEFT: (0, 1),
}
_MARGIN, _INSET, _BETWEEN_NAMES = 3, 7, 4
_MAX_LINES = 3  # of a category's name
_MAX_HEIGHT = 200  # mm, to which a figure grows unasked
_MIN_PLOT = 0.55  # of the figure's height, which legends and names must leave to the plot
_MAX_SAMPLED = 20_000


def role_colours(style: FigureStyle) -> dict[str, str]:
    """Give every colour that a style can set, whether it has or not."""
    usual = {"points": _COLOUR.data, "line": _COLOUR.accent}
    return usual | {str(at): code for at, code in enumerate(_COLOUR.groups)} | dict(style.colours)


def _theme(style: FigureStyle) -> Theme:
    if style.greyscale:
        return _GREY
    codes = role_colours(style)
    return replace(
        _COLOUR,
        data=codes["points"],
        crowd=dict(style.colours).get("points", _COLOUR.crowd),
        accent=codes["line"],
        groups=tuple(codes[str(at)] for at in range(len(_COLOUR.groups))),
    )


class PaperCanvas(Canvas):
    """A canvas that is never on screen."""

    def __init__(self, styled: Styled) -> None:
        self._styled = styled
        super().__init__(_theme(styled.style))
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.resize(*styled.size)
        self.show()
        self.draw(styled.figure)
        self.draw_densities(styled.densities)
        self._annotate()

    def _make_painter(self, theme: Theme) -> Painter:
        style, font = self._styled.style, QFont()
        font.setFamilies([style.font, *_FAMILIES] if style.font else _FAMILIES)
        font.setStyleHint(QFont.StyleHint.SansSerif)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        font.setPixelSize(TEXT_PIXELS)
        return Painter(theme, self.figure, font, paper=style)

    def _arrange_heading(self) -> None:
        """Leave it empty, since `_annotate` writes round the plot."""
        self._heading.setFixedHeight(0)

    def _annotate(self) -> None:
        """Write the title, legend and notes. Notes go in an empty corner, or else above."""
        place, painter, width = self._styled.legend, self.painter, self.width() - 2 * _MARGIN
        title = self._text(self.figure.title, bold(painter.font, 1), width, centred=True)
        above = flowed(legend_entries(painter, width, 3), width) if place is Legend.ABOVE else []
        stacked = place not in (Legend.ABOVE, Legend.NONE)
        room = width * (0.36 if place is Legend.RIGHT else 0.6)
        legend = flowed(legend_entries(painter, room, 4), 0) if stacked else []
        beside = legend if place is Legend.RIGHT else []
        written = self._frame([title, above], beside)
        text = "\n".join(self._styled.notes)
        notes = self._text(text, None, self._plot().width() - 2 * _INSET)
        corners = [corner for corner in _CORNERS if corner is not place]
        placed = (self._in_corner(notes, corner) for corner in corners)
        clear = next((each for each in placed if self._is_clear(bounds(each))), None)
        if clear is None:
            written = self._frame([title, self._text(text, None, width), above], beside)
        if place in _CORNERS:
            written += self._in_corner(legend, place)
        block = Block()
        block.setGeometry(QRectF(self.rect()))
        block.write(written + (clear or []), painter)
        self.scene().addItem(block)

    def _text(
        self, text: str, font: QFont | None, width: float, centred: bool = False
    ) -> list[Entry]:
        metrics = QFontMetricsF(font or self.painter.font)
        text = "\n".join(balanced(line, metrics, width, 6) for line in text.split("\n"))
        align = Qt.AlignmentFlag.AlignHCenter if centred else Qt.AlignmentFlag.AlignLeft
        return (
            [Entry(text, QRectF(0, 0, *extent([text], metrics)), None, font, align)] if text else []
        )

    def _frame(self, rows: list[list[Entry]], beside: list[Entry]) -> list[Entry]:
        """Make room for rows of entries above the plot and for some beside it, and place them."""
        rows = [row for row in rows if row]
        top = _MARGIN + max(sum(bounds(row).height() + 3 for row in rows) + 1, TEXT_PIXELS / 2)
        right = RIGHT_MARGIN + bounds(beside).width()
        self._set_margins(_MARGIN, top, right, _MARGIN)
        self._settle()
        self._grow(bounds(beside).height())
        plot, y = self._plot(), float(_MARGIN)
        placed = moved(beside, plot.right() + RIGHT_MARGIN - _MARGIN, plot.top())
        for row in rows:
            box = bounds(row)
            x = min(plot.center().x() - box.width() / 2, self.width() - _MARGIN - box.width())
            placed += moved(row, max(x, _MARGIN), y)
            y += box.height() + 3
        return placed

    def _grow(self, legend_height: float) -> None:
        """Make the figure tall enough for its names, unless its height is fixed."""
        if not self._styled.grows:
            return
        metrics = QFontMetricsF(self.painter.font)
        low, high = self.figure.frame[1]
        names = self.figure.y.categories[max(round(low), 0) : round(high) + 1][:200]
        most = max(_MAX_HEIGHT / MM_PER_INCH * self._styled.pixels_per_inch, self.height())
        line, room = metrics.height(), most - self.height() + self._plot_height()
        affordable = max((room / max(len(names), 1) - _BETWEEN_NAMES) // line, 1)
        lines = min(lines_needed(names, metrics, self._name_room()), affordable, _MAX_LINES)
        rows = len(names) * (lines * line + _BETWEEN_NAMES * (1 if lines == 1 else 2))
        labels = (layer for layer in self.figure.layers if isinstance(layer, Labels))
        labelled = sum(len(layer.texts) for layer in labels if names and not layer.centred)
        needed = max(rows, 2 * labelled * line, legend_height, _MIN_PLOT * self._styled.size[1])
        if (lacking := needed - self._plot_height()) > 0:
            self.resize(self.width(), int(min(self.height() + lacking + 1, most)))
            self._settle()

    def _name_room(self) -> float:
        return float(self.width() * 0.52)

    def _name_depth(self) -> float:
        return self._styled.size[1] * 0.45

    def _plot(self) -> QRectF:
        plot: QRectF = self.box.mapRectToScene(self.box.rect())
        return plot

    def _in_corner(self, entries: list[Entry], corner: Legend) -> list[Entry]:
        room, box = self._plot().adjusted(_INSET, 0, 0, -_INSET), bounds(entries)
        across, down = _CORNERS[corner]
        x = room.left() + across * (room.width() - box.width())
        return moved(entries, x, room.top() + down * (room.height() - box.height()))

    def _is_clear(self, box: QRectF) -> bool:
        """Tell whether a rectangle of the plot is free of points and lines."""
        if box.isEmpty():
            return True
        area = self.box.mapSceneToView(box.adjusted(-4, -3, 4, 3)).boundingRect()
        x, y = self._inked()
        inside = (x > area.left()) & (x < area.right()) & (y > area.top()) & (y < area.bottom())
        return box.height() < self._plot().height() / 2 and not inside.any()

    def _inked(self) -> tuple[Floats, Floats]:
        """Sample the places, in units of the frame, where something is drawn."""
        found = [np.empty((2, 0))]
        for layer in self.figure.layers:
            match layer:
                case Points() if (density := self._styled.densities.get(layer)) is not None:
                    members = density.member[density.member >= 0]
                    found.append(np.array([layer.x[members], layer.y[members]]))
                case Points() | Labels():
                    found.append(np.array([layer.x, layer.y]))
                case Line() if len(layer.x):
                    steps = np.linspace(0, len(layer.x) - 1, min(50 * len(layer.x), _MAX_SAMPLED))
                    at = np.arange(len(layer.x))
                    found.append(np.array([np.interp(steps, at, v) for v in (layer.x, layer.y)]))
                case Bars():
                    found.append(np.array([(layer.left + layer.right) / 2, layer.height]))
                case Rule() if np.isfinite(layer.slope):
                    x = np.linspace(*self.figure.frame[0], 200)
                    found.append(np.array([x, layer.y + layer.slope * (x - layer.x)]))
        x, y = np.concatenate(found, axis=1)
        return self.painter.place(x, 0), self.painter.place(y, 1)
