"""What the presentation of an estimator holds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from linreg_gui.arrays import Floats
from linreg_gui.model.spec import ModelSpec
from linreg_gui.present.figure import Figure, Layer
from linreg_gui.present.table import Table
from linreg_gui.stats.result import Fit


class Language(Enum):
    R = auto()
    PYTHON = auto()


@dataclass(frozen=True)
class ScriptPart:
    """The part of a script that fits the model, and leaves the coefficients in `results`."""

    template: str  # export/templates/estimators/ has it as NAME.R.j2 and NAME.py.j2
    python_imports: tuple[str, ...]  # whole lines
    values: Mapping[str, object] = field(default_factory=dict)  # beside the script's own


class Deferred(NamedTuple):
    """A figure that is too slow to draw until it is asked for."""

    title: str
    draw: Callable[[], Figure]


class Measure(NamedTuple):
    name: str
    value: float
    meaning: str  # with no full stop


@dataclass(frozen=True, kw_only=True)
class Presentation:
    settings: Callable[[ModelSpec], list[str]]  # its options in words, to tell models apart
    remarks: Callable[[Fit], list[str]]  # what the user must know about this fit
    caveat: Callable[[Fit], str]  # follows the reading of each slope, unless it is empty
    figures: Callable[[Fit], Sequence[Figure | Deferred]]  # the window asks in a worker
    json: Callable[[Fit], dict[str, object]]  # the keys that it adds to `fit --json`
    script: Callable[[Fit, Language], ScriptPart]
    group: str = "Method"  # the key in FIGURE_GROUPS under which its figures stand
    tables: Callable[[Fit], list[Table]] = lambda fit: []  # beside the coefficients
    guides: Callable[[Fit, Floats], list[Layer]] = lambda fit, x: []  # beside a fitted line
    r_squared: Callable[[Fit], Measure] | None = None  # what is shown in place of R²
    sigma: str = "The residual standard deviation"
    for_paper: Callable[[Fit], str] | None = None  # in a results paragraph; else its remarks
    intervals: str = ""  # what the user must know about its prediction intervals
