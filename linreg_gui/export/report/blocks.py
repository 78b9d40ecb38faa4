"""What a report is made of, whether it becomes a page, a PDF, a Word document or a workbook."""

from collections.abc import Sequence
from dataclasses import dataclass

from linreg_gui.present.figure import Size
from linreg_gui.present.publish.grid import Grid
from linreg_gui.present.table import Table
from linreg_gui.project.publishing import Length

WIDE, HALF = (680, 280), (332, 230)  # in pixels, at 96 to the inch


@dataclass(frozen=True)
class Lead:
    """The finding, which stands out from the paragraphs."""

    text: str


@dataclass(frozen=True)
class Equation:
    text: str


@dataclass(frozen=True)
class Points:
    """A sentence, and the list that it introduces."""

    lead: str
    items: Sequence[str]
    ordered: bool = False


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    size: Size
    png: bytes  # with more pixels than the size
    number: int = 0  # given when the report is laid out


@dataclass(frozen=True)
class Pictures:
    """Pictures that stand side by side."""

    pictures: tuple[Picture, ...]


Block = str | Lead | Points | Equation | Table | Grid | Pictures  # a text is a paragraph


@dataclass(frozen=True)
class Section:
    title: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Report:
    title: str
    byline: str
    sections: tuple[Section, ...]
    length: Length = Length.FULL
    author: str = ""
