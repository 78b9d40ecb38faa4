"""How a column, its levels and its numbers were spelled in the table's source."""

from collections.abc import Mapping

import msgspec


class Origin(msgspec.Struct, frozen=True, omit_defaults=True):
    """New cases usually come spelled as the table's source was."""

    name: str = ""
    levels: tuple[tuple[str, str], ...] = ()  # each as it was, and as it is; "" for a gap
    decimal: str = ""  # the decimal mark, if the source showed it or the user chose it
    minutes_first: bool | None = None  # in a column of durations, 12:30 is m:ss and not h:mm

    def renaming(self, old: str) -> "Origin":
        return msgspec.structs.replace(self, name=self.name or old)

    def renaming_levels(self, new_names: Mapping[str, str]) -> "Origin":
        followed = {was: new_names.get(now, now) for was, now in self.levels}
        moved = {**new_names, **followed}
        levels = tuple(pair for pair in moved.items() if pair[0] != pair[1])
        return msgspec.structs.replace(self, levels=levels)


UNCHANGED = Origin()
