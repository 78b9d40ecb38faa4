"""Printing results."""

import sys
import textwrap
import unicodedata

import msgspec
import numpy as np

from linreg_gui.present.format import MINUS
from linreg_gui.present.table import Field, Table


def print_json(content: object) -> None:
    """Print JSON in UTF-8, with null for NaN and infinity."""
    text = msgspec.json.encode(content, enc_hook=np.generic.item)
    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.format(text) if len(text) < 1e6 else text)
    sys.stdout.buffer.write(b"\n")
    sys.stdout.buffer.flush()


def print_text(text: str, indent: str = "") -> None:
    print(_wrapped(text, indent))


def print_table(table: Table) -> None:
    print(f"\n{table.title}\n{table_text(table)}")


def table_text(table: Table) -> str:
    """Lay out a table's cells in aligned columns, with its note below."""
    columns = []
    for field in table.fields:
        cells = [_printable(text) for text in (field.heading, *_lined_up(field))]
        width = max(map(len, cells))
        columns.append([(cell.rjust if field.style else cell.ljust)(width) for cell in cells])
    lines = ["  " + "  ".join(line).rstrip() for line in zip(*columns, strict=True)]
    if table.note:
        lines.append(_wrapped(table.note, "  "))
    return "\n".join(lines)


def _lined_up(field: Field) -> list[str]:
    """Pad a column's numbers, so that their decimal points line up."""
    lines = range(len(field.values))
    tails = [len(field.tail(line)) for line in lines]
    longest = max(tails, default=0)
    return [field.text(line) + " " * (longest - tails[line]) for line in lines]


def _wrapped(text: str, indent: str) -> str:
    return textwrap.fill(_printable(text), 100, initial_indent=indent, subsequent_indent=indent)


def _printable(text: str) -> str:
    """Remove the control characters by which a cell could steer the terminal."""
    text = text.replace(MINUS, "-")  # which any console shows, and any program reads
    if text.isprintable():
        return text
    return "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in text)
