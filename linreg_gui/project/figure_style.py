"""How the user wants figures printed. None, or an empty text, leaves a choice to Linreg."""

from enum import Enum
from typing import Annotated, NamedTuple, Self

from msgspec import Meta, structs

from linreg_gui.project.files.saved_format import Record

MIN_MM, MAX_MM = 40, 400
MIN_POINTS, MAX_POINTS = 5, 40
MIN_DPI, MAX_DPI = 72, 1200
_Millimetres = Annotated[float, Meta(ge=MIN_MM, le=MAX_MM)]

PlotKey = tuple[str, str, str]  # the titles that Linreg gives a plot and its two axes


class Preset(Enum):
    COLUMN = "column"
    TWO_COLUMNS = "two-columns"
    SLIDE = "slide"


class Page(NamedTuple):
    label: str
    width: float  # mm
    height: float
    font_size: float  # points
    dpi: int


PRESETS = {
    Preset.COLUMN: Page("One column", 85, 70, 8, 600),
    Preset.TWO_COLUMNS: Page("Two columns", 175, 105, 9, 600),
    Preset.SLIDE: Page("Slide", 254, 143, 16, 300),
}


class Marker(Enum):
    CIRCLE = "circle"
    TRIANGLE = "triangle"
    SQUARE = "square"
    DIAMOND = "diamond"


class Legend(Enum):
    ABOVE = "above"
    RIGHT = "right"
    TOP_LEFT = "top left"
    TOP_RIGHT = "top right"
    BOTTOM_LEFT = "bottom left"
    BOTTOM_RIGHT = "bottom right"
    NONE = "none"


class ErrorBars(Enum):
    SD = "SD"
    SEM = "SEM"
    CI = "95% CI"


class _Style(Record, frozen=True):
    def replace(self, **changes: object) -> Self:
        return structs.replace(self, **changes)


class AxisStyle(_Style, frozen=True):
    title: str = ""
    low: float | None = None  # in the variable's own units, also on a log axis
    high: float | None = None
    log: bool | None = None


class PlotStyle(_Style, frozen=True):
    """What is set for one plot."""

    key: PlotKey
    title: str = ""
    titled: bool = True
    x: AxisStyle = AxisStyle()
    y: AxisStyle = AxisStyle()
    legend: Legend = Legend.ABOVE
    points: bool = True
    bands: bool = True
    means: ErrorBars | None = None  # of replicates
    equation: bool = False
    r_squared: bool = False
    n: bool = False


class FigureStyle(_Style, frozen=True):
    """What is set for all of a project's figures, so that they match, and each plot's own."""

    preset: Preset = Preset.COLUMN
    width: _Millimetres | None = None
    height: _Millimetres | None = None
    dpi: Annotated[int, Meta(ge=MIN_DPI, le=MAX_DPI)] | None = None
    font: str = ""
    font_size: Annotated[float, Meta(ge=MIN_POINTS, le=MAX_POINTS)] | None = None
    marker: Marker = Marker.CIRCLE
    marker_size: Annotated[float, Meta(ge=0.2, le=4)] = 1  # relative to the usual
    hollow: bool = False
    # By role: "points", "line", or a group's number from "0".
    colours: tuple[tuple[str, Annotated[str, Meta(pattern="^#[0-9a-f]{6}$")]], ...] = ()
    greyscale: bool = False
    grid: bool = False
    plots: tuple[PlotStyle, ...] = ()  # the last edited is last

    @property
    def page(self) -> Page:
        usual = PRESETS[self.preset]
        width = self.width or usual.width
        height = self.height or max(width * usual.height / usual.width, MIN_MM)
        font_size = self.font_size or usual.font_size
        return Page(usual.label, width, height, font_size, self.dpi or usual.dpi)

    def of_plot(self, key: PlotKey) -> PlotStyle:
        """Find a plot's style. Without one, it takes after a plot that has the same two axes.

        So a style outlasts a refit that changes only the plot's title, as adding a group does.
        """
        for plot in self.plots:
            if plot.key == key:
                return plot
        for plot in reversed(self.plots):
            if plot.key[1:] == key[1:] and all(key[1:]):
                return plot.replace(key=key, title="")
        return PlotStyle(key)

    def with_preset(self, preset: Preset) -> Self:
        return self.replace(preset=preset, width=None, height=None, dpi=None, font_size=None)

    def with_plot(self, plot: PlotStyle) -> Self:
        others = (other for other in self.plots if other.key != plot.key)
        return self.replace(plots=(*others, plot))


DEFAULT_STYLE = FigureStyle()
