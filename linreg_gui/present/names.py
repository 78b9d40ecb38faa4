"""Fitting names into little room, so that no two of them read alike."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import takewhile

Fitter = Callable[[str], str]
_WORDS = re.compile(r"[^ _/]*[ _/]*")  # a line may end after any of these three
_PARTS = re.compile(r"[^\W\d_]+|.", re.DOTALL)  # words, and each other character
_ELLIPSES = re.compile(r"[ _]*…(?:[ _,.]*…)*[ _,.]*")
_MAX_LETTERS, _MAX_DROPPED = 400, 12


def wrapped(text: str, width: float, measure: Callable[[str], float]) -> list[str]:
    """Break a text into lines between its words. A word that is too wide has a line to itself."""
    lines = [""]
    for word in _WORDS.findall(re.sub(r"[\t-\r ]+", " ", text).strip()):
        if lines[-1] and word and measure((lines[-1] + word).rstrip()) > width:
            lines.append("")
        lines[-1] += word
    return lines


def told_apart(names: Sequence[str], fit: Fitter) -> list[str]:
    """Shorten names with `fit`, after taking out of the long ones what they have in common."""
    kept = _without_shared_words([_bounded(name) for name in names], fit)
    texts = [fit(name) for name in kept]
    for whole_words in (True, True, False, False):
        for alike in _alike(names, texts):
            for at, core in zip(
                alike, _cores([kept[at] for at in alike], whole_words), strict=True
            ):
                kept[at], texts[at] = core, fit(core)
    for alike in _alike(names, texts):
        for at in alike:
            texts[at] = f"{texts[at]} ({at + 1})"
    return texts


def _bounded(name: str) -> str:
    half = _MAX_LETTERS // 2
    return name if len(name) <= _MAX_LETTERS else f"{name[:half]}…{name[-half:]}"


def _without_shared_words(names: list[str], fit: Fitter) -> list[str]:
    """Put an ellipsis for words that all the long names have, the longest first, until they fit."""

    def is_cut(name: str) -> bool:
        return "".join(fit(name).split()) != "".join(name.split())

    long = {name: _PARTS.findall(name) for name in names if is_cut(name)}
    if len(long) < 2:
        return names
    shared = set.intersection(*map(set, long.values()))
    words = sorted((word for word in shared if len(word) > 2), key=lambda word: (-len(word), word))
    brief: dict[str, str] = {}
    for count in range(1, min(len(words), _MAX_DROPPED) + 1):
        for name, parts in long.items():
            marked = "".join("…" if part in words[:count] else part for part in parts)
            brief[name] = _ELLIPSES.sub("…", marked)
        if not any(map(is_cut, brief.values())):
            break
    return [brief.get(name, name) for name in names]


def _alike(names: Sequence[str], texts: Sequence[str]) -> list[list[int]]:
    """Group the different names that have one text."""
    groups = defaultdict(list)
    for at, text in enumerate(texts):
        groups[text].append(at)
    return [group for group in groups.values() if len({names[at] for at in group}) > 1]


def _shared_start(texts: list[str]) -> str:
    pairs = zip(min(texts), max(texts), strict=False)  # what these two share, all do
    return "".join(letter for letter, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _cores(names: list[str], whole_words: bool) -> list[str]:
    """Put an ellipsis for the start and for the end that some names share."""
    start = _shared_start(names)
    if whole_words:
        start = re.sub(r"[^\W_]+$", "", start)
    end = _shared_start([name[len(start) :][::-1] for name in names])
    if whole_words:
        end = re.sub(r"[^\W_]+$", "", end)
    before, after = "…" if start else "", "…" if end else ""
    return [before + name[len(start) : len(name) - len(end)] + after for name in names]
