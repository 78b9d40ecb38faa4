"""The settings of a gradient descent. None leaves the choice to the program."""

from __future__ import annotations

import math
from typing import Any, Literal

import msgspec

from linreg_gui.errors import LinregError

MAX_EPOCHS = 10**15


class DescentOptions(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    learning_rate: float | None = None
    epochs: int | None = None
    tolerance: float | None = None  # the gap to the exact fit, as a share of the residual SD
    batch_size: int | None = None
    scaling: bool = True
    shuffle: bool = True
    schedule: Literal["constant", "decaying"] | None = None
    start: tuple[float, ...] | None = None  # one for each coefficient, in the data's units

    def __post_init__(self) -> None:
        if self.learning_rate is not None and not 0 < self.learning_rate < math.inf:
            raise LinregError("The learning rate must be a number above 0, such as 0.1.")
        if self.epochs is not None and not 1 <= self.epochs <= MAX_EPOCHS:
            raise LinregError(f"The number of epochs lies between 1 and {MAX_EPOCHS:.0e}.")
        if self.tolerance is not None and not 0 <= self.tolerance < 1:
            raise LinregError("The tolerance lies between 0 and 1, such as 0.0001.")
        if self.batch_size is not None and self.batch_size < 1:
            raise LinregError("The batch size must be at least 1 row.")
        if not all(map(math.isfinite, self.start or ())):
            raise LinregError("The starting point must be made of finite numbers.")

    def replace(self, **changes: Any) -> DescentOptions:
        return type(self)(**(msgspec.structs.asdict(self) | changes))
