"""The settings of a gradient descent. None leaves the choice to the program."""

from typing import Literal

import msgspec


class DescentOptions(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    learning_rate: float | None = None
    epochs: int | None = None
    tolerance: float | None = None
    batch_size: int | None = None
    scaling: bool = True
    shuffle: bool = True
    schedule: Literal["constant", "decaying"] | None = None
    start: tuple[float, ...] | None = None
