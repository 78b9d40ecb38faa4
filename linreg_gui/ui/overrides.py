"""A fault in a method that Qt calls must reach the fault dialog, and not crash the program.

Before Python 3.12, an error such as IndexError has no exception object until something catches it.
PySide reads that object when the error leaves an override. So each override catches and re-raises.
"""

import re
import sys
from collections.abc import Callable
from functools import wraps
from inspect import isfunction
from typing import Any

from shiboken6 import Shiboken

# Not Qt's slots, such as `accept`: a signal would pass all its arguments to their wrappers.
_CALLED_BY_QT = re.compile(
    r"event|paint|flags|data|[a-z]+\w*"
    r"(Event|Filter|Hint|Data|Count|Width|Option|Rect|Child|Editor|Resource|Command|Column|Cursor)"
)


def guard_overrides() -> None:
    """Guard the overrides of every class of ours that is defined from now on."""
    if sys.version_info < (3, 12):
        Shiboken.Object.__init_subclass__ = classmethod(_guard)  # type: ignore[assignment, method-assign]


def _guard(kind: type[Any], /, **options: Any) -> None:
    super(Shiboken.Object, kind).__init_subclass__(**options)
    if kind.__module__.startswith("linreg_gui."):
        for name, method in list(vars(kind).items()):
            if isfunction(method) and _CALLED_BY_QT.fullmatch(name):
                setattr(kind, name, _catching(method))


def _catching(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(*arguments: Any, **named: Any) -> Any:
        try:
            return method(*arguments, **named)
        except Exception:
            raise

    return call
