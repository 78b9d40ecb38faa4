"""The most that is read. Past it, a file is refused before the memory is spent."""

from linreg_gui.errors import LinregError
from linreg_gui.memory import free_memory
from linreg_gui.scratch import arrays as scratch

MAX_ROWS = 200_000_000
MAX_COLUMNS = 100_000
MAX_BYTES = 64_000_000_000  # of text, or of a workbook, once unpacked
_SURELY_FITS = 64_000_000


def check_table(rows: int, columns: int, *, streamed: bool = False) -> None:
    """Refuse a table that is too large. A long one that is `streamed` may go to scratch files."""
    if rows > MAX_ROWS:
        raise LinregError(f"The table has more than {MAX_ROWS:,} rows, which is the limit.")
    if columns > MAX_COLUMNS:
        raise LinregError(f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}.")
    if not (streamed and rows >= scratch.MIN_SIZE):
        check_memory(8 * rows * columns)


def check_unpacked(size: int) -> None:
    if size > MAX_BYTES:
        raise LinregError(f"The file holds more than {MAX_BYTES / 1e9:g} GB, which is the limit.")


def check_memory(needed: int) -> None:
    if needed > _SURELY_FITS and needed > (free := free_memory()):
        raise LinregError(
            f"The table needs about {_amount(needed)} of memory, and {_amount(free)} is "
            "free. Close other programs, or save a copy with fewer rows or columns."
        )


def lacked_memory(error: BaseException | None) -> bool:
    """Say whether an error comes of running out of memory, whatever it was then taken for."""
    while error is not None and not isinstance(error, MemoryError):
        error = error.__cause__
    return error is not None


def _amount(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
