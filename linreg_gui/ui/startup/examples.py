"""The examples that come with the program."""

import json
from dataclasses import dataclass
from pathlib import Path

from linreg_gui.bundle import RESOURCES

FOLDER = RESOURCES / "examples"


@dataclass(frozen=True)
class Example:
    file: str
    title: str
    teaches: str
    formula: str
    args: list[str]  # options of `linreg fit`
    credit: str

    @property
    def path(self) -> Path:
        return FOLDER / self.file


def examples() -> list[Example]:
    return [Example(**fields) for fields in json.loads((FOLDER / "examples.json").read_bytes())]
