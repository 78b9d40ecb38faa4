"""What is said of a scale's items while they are chosen."""

from collections.abc import Collection, Sequence

import numpy as np

from linreg_gui.present import format as show
from linreg_gui.stats.inference.reliability import Items
from linreg_gui.words import counted, few


def reliability_text(items: Items, names: Sequence[str], reversed_names: Collection[str]) -> str:
    signs = np.array([-1.0 if name in reversed_names else 1.0 for name in names])
    said = []
    if np.isfinite(alpha := items.alpha(signs)):
        rows = counted(items.cases, "complete row")
        said.append(f"Cronbach's α is {show.fixed(alpha, 2)}, on {rows}.")
    if opposed := [names[at] for at in items.opposed(signs)]:
        verb = "runs" if len(opposed) == 1 else "run"
        said.append(f"{few(opposed, 6)} {verb} against the others, and may need reversing.")
    if reversed_names:
        said.append(f"Reversing swaps {show.brief(items.low)} and {show.brief(items.high)}.")
    return " ".join(said)
