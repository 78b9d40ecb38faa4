"""Keeping what is derived from an immutable object, for as long as that object lives."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Memoised:
    _memos: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def memo(self, compute: Callable[..., T], *arguments: Hashable) -> T:
        """Return `compute(self, *arguments)`, which is run only once however many ask."""
        key = compute, arguments
        if key not in self._memos:
            self._memos[key] = compute(self, *arguments)
        result: T = self._memos[key]
        return result
