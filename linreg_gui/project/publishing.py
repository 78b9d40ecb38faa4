"""The user's choices for the table of models and for the report, which a project saves."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

MAX_DECIMALS = 6


class Convention(StrEnum):
    """A field's way with symbols, leading zeros and the rows under the estimates."""

    APA = "apa"
    ECONOMICS = "economics"


class Statistic(StrEnum):
    """What can stand with an estimate."""

    SE = "se"
    CI = "ci"
    BETA = "beta"  # the standardised estimate
    P = "p"


class Stars(StrEnum):
    NONE = "none"
    FROM_5 = "0.05"
    FROM_10 = "0.10"


class TableStyle(Struct, frozen=True):
    convention: Convention = Convention.ECONOMICS
    statistics: tuple[Statistic, ...] = (Statistic.SE,)
    beside: bool = False  # the statistics have columns, and not lines, of their own
    stars: Stars = Stars.FROM_10
    decimals: Annotated[int, Meta(ge=0, le=MAX_DECIMALS)] | None = None  # none: line by line
    labels: bool = True  # variables go by their labels, where they have them
    references: bool = True  # each reference level has a line
    hidden: tuple[str, ...] = ()  # the names of terms whose estimates are not shown
    title: str = ""

    def following(self, convention: Convention) -> "TableStyle":
        """Apply a preset, which leaves alone the choices that are about these models."""
        preset = PRESETS[convention]
        return replace(preset, labels=self.labels, hidden=self.hidden, title=self.title)


PRESETS = {
    Convention.APA: TableStyle(
        Convention.APA, (Statistic.SE, Statistic.BETA), beside=True, stars=Stars.FROM_5
    ),
    Convention.ECONOMICS: TableStyle(),
}


class Length(StrEnum):
    """In ascending order."""

    BRIEF = "brief"
    STANDARD = "standard"
    FULL = "full"


class ReportOptions(Struct, frozen=True):
    length: Length = Length.STANDARD
    sections: tuple[str, ...] | None = None  # their titles; none for those that go with the length
    title: str = ""
    author: str = ""
    notes: str = ""
    about: str = ""  # the predictor, as a question names it; none for the one that matters most
