"""The argument parser of every command."""

from argparse import Action, ArgumentError, ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any


class Parser(ArgumentParser):
    """Refuses an option that is given again with another value, where argparse keeps the last.

    An option may instead say how its values add up, with `combine`, or use `action="append"`.
    """

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.given: dict[str, str | None] = {}  # the option that set each field, in this parse
        for name in (None, "store"):
            self.register("action", name, _Store)
        self.register("action", "store_true", _flag(True))
        self.register("action", "store_false", _flag(False))

    def parse_known_args(self, *arguments: Any, **settings: Any) -> Any:
        self.given = {}
        return super().parse_known_args(*arguments, **settings)


class _Store(Action):
    def __init__(self, combine: Callable[[Any, Any], Any] | None = None, **settings: Any) -> None:
        super().__init__(**settings)
        self._combine = combine

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, value: Any, option: str | None = None
    ) -> None:
        assert isinstance(parser, Parser)
        value = self.const if self.nargs == 0 else value
        earlier = getattr(namespace, self.dest, None)
        if self.dest in parser.given and value != earlier:
            if parser.given[self.dest] != option:
                raise ArgumentError(self, f"it contradicts {parser.given[self.dest]}: give one")
            if self._combine is None:
                raise ArgumentError(
                    self, f"it is given twice, as “{earlier}” and “{value}”, but takes one value"
                )
            value = self._combine(earlier, value)
        parser.given[self.dest] = option
        setattr(namespace, self.dest, value)


def _flag(value: bool) -> Callable[..., Action]:
    """Make the action of an option that takes no value, and stores this one."""
    return lambda default=not value, **rest: _Store(nargs=0, const=value, default=default, **rest)
