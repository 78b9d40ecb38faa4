"""The units in which θ is shown: the data's, or those of the standardised features."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.solvers.descent.scaling import Scaling


@dataclass(frozen=True, eq=False)
class Units:
    """A linear map T from the descent's own θ to the θ that is shown."""

    scaling: Scaling
    standardised: bool  # show the descent's own

    @cached_property
    def differ(self) -> bool:
        """Whether the descent works in other units than the data's."""
        scaling = self.scaling
        return bool(scaling.turn is not None or scaling.origin.any() or (scaling.spread != 1).any())

    @property
    def converts(self) -> bool:
        return self.differ and not self.standardised

    def shown(self, theta: Floats) -> Floats:
        return self.scaling.to_original(theta)[self.scaling.kept] if self.converts else theta

    def gradient(self, gradient: Floats) -> Floats:
        """Turn the gradient in the descent's θ into that in the θ shown."""
        if not self.converts:
            return gradient
        unturned = gradient if self._unturn is None else self._unturn @ gradient
        return np.asarray(unturned * self.scaling.spread + unturned[0] * self.scaling.origin)

    def features(self, z: Floats) -> Floats:
        """Turn rows of the centred design into the features that the θ shown multiplies."""
        if self.converts:
            return (z + self.scaling.shift)[:, self.scaling.kept]
        return self.scaling.features(z)

    def row(self, index: int) -> Floats:
        """Give the row of T that reads one shown parameter off the descent's θ."""
        row = self._unit(index)
        if not self.converts:
            return row
        if index == 0:
            row -= self.scaling.origin
        row /= self.scaling.spread
        return row if self.scaling.turn is None else row @ self.scaling.turn

    def direction(self, index: int) -> Floats:
        """Give the move in the descent's θ that raises one shown parameter by 1, and no other."""
        if not self.converts:
            return self._unit(index)
        estimates = np.zeros(len(self.scaling.shift))
        estimates[self.scaling.kept[index]] = 1
        return self.scaling.from_original(estimates)

    def suffix(self, index: int) -> str:
        """Say after a parameter's name how it is not in the data's units."""
        if self.converts:
            return ""
        if self.scaling.turn is not None:
            return " (decorrelated)"
        return " (standardised)" if self.scaling.spread[index] != 1 else ""

    @cached_property
    def _unturn(self) -> Floats | None:
        turn = self.scaling.turn
        return None if turn is None else np.linalg.inv(turn).astype(float)

    def _unit(self, index: int) -> Floats:
        return np.eye(1, len(self.scaling.kept), index).ravel()
