"""The most that is read. Past it, a file is refused before the memory is spent."""

from linreg_gui.errors import LinregError

MAX_ROWS = 200_000_000
MAX_COLUMNS = 100_000
MAX_BYTES = 64_000_000_000  # of text, or of a workbook, once unpacked
_SURELY_FITS = 64_000_000


def check_table(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise LinregError(f"The table has more than {MAX_ROWS:,} rows, which is the limit.")
    if columns > MAX_COLUMNS:
        raise LinregError(f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}.")
    check_memory(8 * rows * columns)


def check_unpacked(size: int) -> None:
    if size > MAX_BYTES:
        raise LinregError(f"The file holds more than {MAX_BYTES / 1e9:g} GB, which is the limit.")


def check_memory(needed: int) -> None:
    if needed > _SURELY_FITS and needed > (free := free_memory()):
        raise LinregError(
            f"The table needs about {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is "
            "free. Close other programs, or save a copy with fewer rows or columns."
        )


def free_memory() -> int:
    import psutil

    return int(psutil.virtual_memory().available)
