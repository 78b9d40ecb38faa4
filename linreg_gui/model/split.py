"""The choice to fit one model several times: for each group, for several responses, or both."""

import msgspec


class Split(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    by: str | None = None  # the column whose levels are the groups
    responses: tuple[str, ...] = ()  # expressions, one of which is the present model's response
    opened: bool = False  # the filter ends in a condition on `by`, added to open one group
