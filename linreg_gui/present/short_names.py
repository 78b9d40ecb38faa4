"""Fitting names into little room, so that no two of them read alike."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, takewhile

Fitter = Callable[[str], str]
_WORDS = re.compile(r"[^ _/]*[ _/]*")  # a line may end after any of these three
_PARTS = re.compile(r"[^\W\d_]+|.", re.DOTALL)  # words, and each other character
_ELLIPSES = re.compile(r"[ _]*…(?:[ _,.]*…)*[ _,.]*")
_MAX_LETTERS, _MAX_TRIES = 400, 6


def wrapped(text: str, width: float, measure: Callable[[str], float]) -> list[str]:
    """Break a text into lines between its words. A word that is too wide has a line to itself."""
    lines = [""]
    for word in _WORDS.findall(re.sub(r"[\t-\r ]+", " ", text).strip()):
        if lines[-1] and word and measure((lines[-1] + word).rstrip()) > width:
            lines.append("")
        lines[-1] += word
    return lines


def told_apart(names: Sequence[str], fit: Fitter) -> list[str]:
    """Shorten names with `fit`, or in whichever plainer way keeps them whole and distinct."""
    bounded = [_bounded(name) for name in names]
    long = [name for name in bounded if _is_cut(name, fit)]
    distinct = len(set(names))
    for brief in _briefer(long) if len(long) > 1 else ():
        texts = [brief.get(name, name) for name in bounded]
        if len(set(texts)) == distinct and not any(_is_cut(text, fit) for text in brief.values()):
            return list(map(fit, texts))
    texts = list(map(fit, bounded))
    for whole_words in (True, False):
        for alike in _alike(names, texts):
            cores = list(map(fit, _cores([bounded[at] for at in alike], whole_words)))
            if len(set(cores) - set(texts)) == len(cores):
                for at, core in zip(alike, cores, strict=True):
                    texts[at] = core
    for alike in _alike(names, texts):
        for at in alike:
            texts[at] = fit(f"{at + 1}: {bounded[at]}")
    while clashes := _alike(names, texts):  # there is room for next to nothing
        for at in chain(*clashes):
            texts[at] = str(at + 1)
    return texts


def _is_cut(name: str, fit: Fitter) -> bool:
    return "".join(fit(name).split()) != "".join(name.split())


def _bounded(name: str) -> str:
    half = _MAX_LETTERS // 2
    return name if len(name) <= _MAX_LETTERS else f"{name[:half]}…{name[-half:]}"


def _briefer(names: list[str]) -> Iterator[dict[str, str]]:
    """Give ever shorter forms of names: without the words that all have, and then abbreviated."""
    parts = {name: _PARTS.findall(name) for name in names}
    shared = {word for word in set.intersection(*map(set, parts.values())) if len(word) > 2}
    # A word says nothing only if it has the same places, among the shared words, in every name.
    orders = [[part for part in own if part in shared] for own in parts.values()]
    places = [{(at, part) for at, part in enumerate(order)} for order in orders]
    shared -= {part for _, part in set.union(*places) - set.intersection(*places)}
    words = sorted(shared, key=lambda word: (-len(word), word))
    brief = {name: name for name in names}
    for count in range(1, len(words) + 1)[-_MAX_TRIES:]:
        for name, own in parts.items():
            marked = "".join("…" if part in words[:count] else part for part in own)
            brief[name] = _ELLIPSES.sub("…", marked)
        yield brief
    bare = {name: " ".join(text.replace("…", " ").split()) for name, text in brief.items()}
    yield bare
    for letters in (7, 5, 4, 3, 2):
        longer = re.compile(rf"([^\W\d_]{{{letters}}})[^\W\d_]{{2,}}[ _]*")
        yield {name: longer.sub(r"\1.", text) for name, text in bare.items()}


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
