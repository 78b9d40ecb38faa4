"""What the presentation of an estimator holds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from linreg_gui.model.spec import ModelSpec
from linreg_gui.present.figure import Figure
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


@dataclass(frozen=True, kw_only=True)
class Presentation:
    settings: Callable[[ModelSpec], list[str]]  # its options in words, to tell models apart
    remarks: Callable[[Fit], list[str]]  # what the user must know about this fit
    caveat: Callable[[Fit], str]  # follows the reading of each slope, unless it is empty
    figures: Callable[[Fit], list[Figure]]  # may be slow, so the window asks in a worker
    json: Callable[[Fit], dict[str, object]]  # the keys that it adds to `fit --json`
    script: Callable[[Fit, Language], ScriptPart]
