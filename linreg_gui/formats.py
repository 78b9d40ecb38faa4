"""The record that describes an output format. Each kind of output keeps a table of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from linreg_gui.errors import LinregError
from linreg_gui.words import listed

Writer = TypeVar("Writer", covariant=True)


@dataclass(frozen=True)
class Format(Generic[Writer]):
    ending: str  # with its dot
    label: str  # as a save dialog lists it
    write: Writer


def format_of(path: Path, formats: Sequence[Format[Writer]]) -> Format[Writer]:
    """Find the format that a file's ending names, in any letter case."""
    for candidate in formats:
        if candidate.ending.lower() == path.suffix.lower():
            return candidate
    choices = listed([candidate.ending for candidate in formats], "or")
    raise LinregError(f"Could not save “{path.name}”: end the name with {choices}.")


def dialog_kinds(formats: Sequence[Format[object]], first: str = "") -> dict[str, list[str]]:
    """List the formats for a save dialog, led by the one whose ending is `first`."""
    ordered = sorted(formats, key=lambda candidate: candidate.ending != first)
    return {candidate.label: [candidate.ending] for candidate in ordered}
