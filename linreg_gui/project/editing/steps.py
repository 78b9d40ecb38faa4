"""The edits that a project records, saves, and does again in order when its file is reloaded.

To add one: give it a record here and a place in `Step`, pass it to `edit_log.recorded` in the
function that makes the edit, and name that function in `replay._REDO`.
"""

import msgspec

from linreg_gui.data.dataset import Kind
from linreg_gui.data.row_keys import KnownRows

Pairs = tuple[tuple[str, str], ...]  # each name as it was, and as it became


class _Step(
    msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="step"
):
    """Names in a step are those that the table had at the time."""


class RenameColumns(_Step, frozen=True, tag="rename-columns"):
    names: Pairs


class RenameLevels(_Step, frozen=True, tag="rename-levels"):
    column: str
    names: Pairs
    coined: tuple[str, ...] = ()  # the new names that no level had


class ChangeKind(_Step, frozen=True, tag="change-kind"):
    column: str
    kind: Kind


class ReorderLevels(_Step, frozen=True, tag="reorder-levels"):
    column: str
    order: tuple[str, ...]


class Describe(_Step, frozen=True, tag="describe"):
    column: str
    label: str
    unit: str


class DeleteColumns(_Step, frozen=True, tag="delete-columns"):
    columns: tuple[str, ...]


class Compute(_Step, frozen=True, tag="compute"):
    """Adds a computed column, or gives one another expression."""

    column: str
    expression: str


class KeepValues(_Step, frozen=True, tag="keep-values"):
    columns: tuple[str, ...]


class DeleteRows(_Step, frozen=True, tag="delete-rows"):
    rows: KnownRows


class SetCells(_Step, frozen=True, tag="set-cells"):
    """Corrects cells of rows that the table already had."""

    rows: KnownRows
    cells: tuple[tuple[str, int, str], ...]  # the column, the place in `rows`, and the new text


class Stack(_Step, frozen=True, tag="stack"):
    columns: tuple[str, ...]
    others: tuple[str, ...]  # so that a column which is new in the file can be told from them
    key: str
    value: str
    keep_gaps: bool = False


class Transpose(_Step, frozen=True, tag="transpose"):
    naming: str | None


class FillDown(_Step, frozen=True, tag="fill-down"):
    columns: tuple[str, ...]


class RowChoice(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The filter, exclusions and frequency weights that held when a step was taken."""

    filter: str | None
    excluded: KnownRows
    counts: str | None = None


class Summarise(_Step, frozen=True, tag="summarise"):
    by: tuple[str, ...]
    columns: tuple[str, ...]
    rows: RowChoice


class Spread(_Step, frozen=True, tag="spread"):
    """Adds or renews a column with the SD of each row's replicates."""

    column: str
    response: str
    by: tuple[str, ...]
    rows: RowChoice

    @property
    def added(self) -> tuple[str, ...]:
        return (self.column,)


class Unrepeatable(_Step, frozen=True, tag="unrepeatable"):
    """Stands for edits that a reload cannot do again, such as new rows that were typed in."""

    added: tuple[str, ...] = ()  # the columns that it made


Step = (
    RenameColumns
    | RenameLevels
    | ChangeKind
    | ReorderLevels
    | Describe
    | DeleteColumns
    | Compute
    | KeepValues
    | DeleteRows
    | SetCells
    | Stack
    | Transpose
    | FillDown
    | Summarise
    | Spread
    | Unrepeatable
)
RESHAPES = (Stack, Transpose, Summarise)  # after which the rows are other rows
