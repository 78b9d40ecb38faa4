"""Labelled columns, as in a survey: between their numeric codes and their named levels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from linreg_gui.data import arrow
from linreg_gui.data.dataset import GAP, Column, Kind, ValueLabels, number_text, recoded


def as_labelled_category(column: Column) -> Column:
    """Turn codes into levels. A code without a label, or an unread cell, is named as written."""
    known = ~np.isnan(column.values)
    present = np.unique(column.values[known])
    names = dict(column.value_labels)
    taken = set(names.values())
    for code in present.tolist():
        if code not in names:
            text = number_text(code)
            names[code] = f"{text} (unlabelled)" if text in taken else text
    spellings = [names[code] for code in present.tolist()]
    places = np.where(known, np.searchsorted(present, column.values), GAP)
    order = sorted(names) if _ascend(column.value_labels) else list(names)
    used = set(spellings)
    levels = [names[code] for code in order if names[code] in used]
    if column.unread is not None:
        places[column.unread.rows] = len(spellings) + np.arange(len(column.unread.rows))
        spellings += column.unread.texts.to_pylist()
    category = recoded(
        column.name, places, arrow.strings(spellings), list(dict.fromkeys(levels + spellings))
    )
    labels = tuple((code, names[code]) for code in order)
    return replace(
        column,
        kind=Kind.CATEGORY,
        values=category.values,
        levels=category.levels,
        unread=None,
        value_labels=labels,
    )


def spelled_as_labels(texts: Iterable[str], labels: ValueLabels) -> dict[str, str]:
    """Map each text that is a code, and not itself a label, to that code's label."""
    by_code = {number_text(code): name for code, name in labels}
    names = set(by_code.values())
    found = ((text, by_code.get(text.removesuffix(".0"))) for text in texts if text not in names)
    return {text: name for text, name in found if name is not None}


def renamed_labels(labels: ValueLabels, new_names: Mapping[str, str]) -> ValueLabels:
    """Follow a renaming of levels. A merged level has the code of the one that kept its name."""
    unmoved = {name for _, name in labels if new_names.get(name, name) == name}
    codes: dict[str, float] = {}
    for code, name in labels:
        new = new_names.get(name, name)
        if new and (new == name or new not in unmoved):
            codes.setdefault(new, code)
    return tuple((code, name) for name, code in codes.items())


def reordered_labels(labels: ValueLabels, order: Sequence[str]) -> ValueLabels:
    """Put the labels in the levels' order, with the unused ones last."""
    places = {name: place for place, name in enumerate(order)}
    return tuple(sorted(labels, key=lambda pair: places.get(pair[1], len(places))))


def _ascend(labels: ValueLabels) -> bool:
    return list(labels) == sorted(labels)
