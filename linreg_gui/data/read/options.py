"""What may be asked of the reader, and what it hands back."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import msgspec

from linreg_gui.data.dataset import Dataset, Kind

NO_HEADER = 0
SPACES = " "  # as a separator: columns lined up with runs of spaces
ONE_COLUMN = ""  # as a separator: each line is one cell
MAX_NOTED_ROWS = 1000


class ReadOptions(msgspec.Struct, frozen=True, omit_defaults=True):
    """How to read a file. None leaves the choice to the reader."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None  # "." or ","
    header_row: int | None = None  # counted from 1, as a spreadsheet does, or NO_HEADER
    missing: tuple[str, ...] = ()  # further marks for a gap, in every column
    kinds: tuple[tuple[str, Kind], ...] = ()  # by column name
    day_first: bool | None = None
    year_first: bool | None = None  # in dates like 24/03/01
    minutes_first: bool | None = None  # 12:30 is m:ss, and not h:mm
    percent_as_fraction: bool | None = None
    keep_all_rows: bool = False  # totals, footnotes and empty rows between the others too
    keep_empty_rows: bool = False  # those among the data, so that each row keeps its place
    keep_blank_cells: bool = False  # under a group's name, which is otherwise filled down
    keep_codes: bool = False  # far-off numbers such as -999 are not taken for gaps
    keep_spellings: bool = False  # levels such as Treated and treated are not merged
    only_for: str | None = None  # a command's words; a column that they do not name may be gaps

    def with_kind(self, name: str, kind: Kind) -> "ReadOptions":
        return msgspec.structs.replace(self, kinds=tuple({**dict(self.kinds), name: kind}.items()))


AUTOMATIC = ReadOptions()


class Note(msgspec.Struct, frozen=True, omit_defaults=True):
    """One thing that the reader decided."""

    text: str
    column: str | None = None
    rows: tuple[int, ...] = ()  # of the dataset, from 0; the first MAX_NOTED_ROWS
    ambiguous: bool = False  # the file does not settle it, so the user should look
    other_label: str = ""
    other: ReadOptions | None = None  # read again with these for the other reading
    case_variants: bool = False  # it tells of levels that seem to be spellings of one


@dataclass(frozen=True)
class Reading:
    dataset: Dataset
    notes: tuple[Note, ...] = ()
    # To show what was decided. To read the file again, start from the options that were asked for:
    # a decimal mark or date order that is asked for binds every column.
    options: ReadOptions = AUTOMATIC
    sheets: tuple[str, ...] = ()


def noted(rows: Iterable[int]) -> tuple[int, ...]:
    return tuple(int(row) for row in islice(rows, MAX_NOTED_ROWS))
