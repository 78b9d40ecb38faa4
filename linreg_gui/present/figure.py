"""What a plot shows, in data coordinates. All text in it is plain text."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING

import numpy as np

from linreg_gui.arrays import Floats, Ints

if TYPE_CHECKING:
    from linreg_gui.stats.result import Fit


class Tone(Enum):
    """A colour by its role. An integer in its place is a group's colour and marker."""

    DATA = auto()
    MODEL = auto()
    GUIDE = auto()  # reference lines and whatever stays in the background
    ALERT = auto()
    INK = auto()


Colour = Tone | int
Range = tuple[float, float]

Size = tuple[int, int]  # in pixels


@dataclass(frozen=True, eq=False)
class Points:
    """A scatter of any size. With `rows`, its points can be hovered over and selected."""

    x: Floats
    y: Floats
    rows: Ints | None = None  # of the dataset
    groups: Ints | None = None  # each point's group, which sets its colour and its marker
    colour: Colour = Tone.DATA
    crossed: bool = False  # drawn as crosses, like excluded rows
    size: float = 1  # relative to the usual
    name: str = ""  # for the legend
    last_row: int = field(init=False)

    def __post_init__(self) -> None:
        last = -1 if self.rows is None else int(self.rows.max(initial=-1))
        object.__setattr__(self, "last_row", last)


@dataclass(frozen=True, eq=False)
class Line:
    """A polyline. NaN breaks it, so one Line can hold many segments."""

    x: Floats
    y: Floats
    colour: Colour = Tone.MODEL
    width: float = 2
    dashed: bool = False
    name: str = ""
    framed: bool = True  # whether the view stretches to hold it
    capped: bool = False  # error bars: `segments`, each with a stroke across its second end

    @property
    def is_segments(self) -> bool:
        return len(self.x) > 2 and bool(np.isnan(self.x[2::3]).all())


@dataclass(frozen=True, eq=False)
class Band:
    x: Floats
    low: Floats
    high: Floats
    colour: Colour = Tone.MODEL
    faint: bool = False
    name: str = ""


@dataclass(frozen=True, eq=False)
class Bars:
    left: Floats
    right: Floats
    height: Floats
    colour: Colour = Tone.DATA


@dataclass(frozen=True, eq=False)
class Squares:
    """A square on each residual, from its point to `fitted`. They are square as drawn."""

    x: Floats
    y: Floats
    fitted: Floats
    colour: Colour = Tone.MODEL
    rising: bool = True  # the line's direction, so that each square stands clear of it


@dataclass(frozen=True)
class Rule:
    """An endless line through (x, y): level, upright (infinite slope) or sloping."""

    x: float = 0
    y: float = 0
    slope: float = 0
    colour: Colour = Tone.GUIDE
    name: str = ""


@dataclass(frozen=True, eq=False)
class Labels:
    """A few texts, each beside its point."""

    x: Floats
    y: Floats
    texts: tuple[str, ...]
    colour: Colour = Tone.INK
    centred: bool = False  # on the point instead


@dataclass(frozen=True, eq=False)
class Shading:
    """A grid of values from -1 to 1, as values[x, y]. 0 is clear, and each sign has a colour."""

    values: Floats
    x: Range
    y: Range


Layer = Points | Line | Band | Bars | Squares | Rule | Labels | Shading


@dataclass(frozen=True)
class Axis:
    title: str
    categories: tuple[str, ...] = ()  # named ticks at 0, 1, 2, …
    dates: bool = False  # values are days since 1970
    log: bool = False  # values are already logarithms, and the ticks undo that; see `log_axes`
    range: Range | None = None  # left out, it holds the layers
    base: float = 10  # of those logarithms

    @property
    def full_title(self) -> str:
        return f"{self.title} (log scale)" if self.log and self.title else self.title


@dataclass(frozen=True, eq=False)
class Figure:
    title: str
    x: Axis
    y: Axis
    layers: tuple[Layer, ...]  # from the bottom up
    caption: str = ""  # how to read it
    equal_scales: bool = False
    fit: Fit | None = None  # that it shows, whose equation and R² it may carry in print
    frame: tuple[Range, Range] = field(init=False)

    def __post_init__(self) -> None:
        """Find the frame now, so that the worker pays for it and not the window."""
        spans = [_spans(layer) for layer in self.layers]
        x = self.x.range or _around([end for span in spans for end in span[0]], self.x)
        y = self.y.range or _around([end for span in spans for end in span[1]], self.y)
        object.__setattr__(self, "frame", (x, y))


def segments(x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> tuple[Floats, Floats]:
    """Give the x and y of a Line that joins each first point to its second."""
    gap = np.full(len(x0), np.nan)
    return np.stack([x0, x1, gap]).T.ravel(), np.stack([y0, y1, gap]).T.ravel()


def _spans(layer: Layer) -> tuple[list[Floats], list[Floats]]:
    match layer:
        case Points() | Line(framed=True):
            return [layer.x], [layer.y]
        case Band():
            return [layer.x], [layer.low, layer.high]
        case Bars():
            return [layer.left, layer.right], [layer.height, np.zeros(1)]
        case Shading():
            return [np.array(layer.x)], [np.array(layer.y)]
        case Rule(slope=0):
            return [], [np.array([layer.y])]
        case Rule(slope=np.inf):
            return [np.array([layer.x])], []
    return [], []


def _around(arrays: list[Floats], axis: Axis) -> Range:
    if axis.categories:
        return -0.5, len(axis.categories) - 0.5
    ends: list[float] = []
    for values in filter(len, arrays):
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        if np.isfinite([low, high]).all():
            ends += [low, high]
        elif len(finite := values[np.isfinite(values)]):
            ends += [finite.min(), finite.max()]
    low, high = float(min(ends, default=0)), float(max(ends, default=1))
    margin = max((high - low) * 0.04, abs(high) * 1e-12) if high > low else abs(high) * 0.1 or 1
    return low - margin, high + margin
