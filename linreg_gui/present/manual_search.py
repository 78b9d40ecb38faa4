"""A search of the manual's sections."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

_HEADING = re.compile(r"^#{1,4} +(.+)$", re.MULTILINE)
_CODE = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
_LINK_TARGET = re.compile(r"\]\([^)]*\)")
_ENDING = re.compile(r"(?<=\w{4})(ity|ing|ed|s)$")
_SPELLINGS = (("skedastic", "scedastic"), ("iz", "is"), ("-", ""), ("r2", "r²"))
_HEADING_WEIGHT = 5
_MAX_HITS = 40


class Section(NamedTuple):
    page: str
    heading: str
    text: str  # as it is searched


def sections_of(pages: Mapping[str, Path]) -> Iterator[Section]:
    for page, path in pages.items():
        text = _CODE.sub(lambda code: code.group().replace("#", ""), path.read_text("utf-8"))
        parts = _HEADING.split(_LINK_TARGET.sub("]", text))
        for heading, body in zip(parts[1::2], parts[2::2], strict=True):
            yield Section(page, heading.replace("`", ""), _folded(f"{heading} {body}"))


def stems(query: str) -> list[str]:
    """Split a query into words, without the endings and spellings in which they may differ."""
    return [_ENDING.sub("", word) for word in _folded(query).split()]


def search(sections: list[Section], query: str) -> list[Section]:
    """List the sections that have every word of the query, those most about it first."""
    words = stems(query)

    def weight(section: Section) -> int:
        heading = _folded(section.heading)
        return sum(section.text.count(word) + _HEADING_WEIGHT * (word in heading) for word in words)

    found = (part for part in sections if words and all(word in part.text for word in words))
    return sorted(found, key=weight, reverse=True)[:_MAX_HITS]


def _folded(text: str) -> str:
    text = text.casefold()
    for variant, usual in _SPELLINGS:
        text = text.replace(variant, usual)
    return text
