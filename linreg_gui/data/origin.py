"""How a column and its levels were spelled before the user renamed them."""

from collections.abc import Mapping

import msgspec


class Origin(msgspec.Struct, frozen=True, omit_defaults=True):
    """New cases usually come spelled as the table's source was."""

    name: str = ""
    levels: tuple[tuple[str, str], ...] = ()  # each as it was, and as it is; "" for a gap

    def renaming(self, old: str) -> "Origin":
        return Origin(self.name or old, self.levels)

    def renaming_levels(self, new_names: Mapping[str, str]) -> "Origin":
        followed = {was: new_names.get(now, now) for was, now in self.levels}
        moved = {**new_names, **followed}
        return Origin(self.name, tuple(pair for pair in moved.items() if pair[0] != pair[1]))


UNCHANGED = Origin()
