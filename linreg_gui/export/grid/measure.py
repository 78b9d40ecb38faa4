"""A Grid's widths, estimated in ems so that every format lays it out alike."""

import re
import unicodedata
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from statistics import median_low

import numpy as np

from linreg_gui.present.publish.grid import Grid, Spanner

MAX_SQUEEZE = 1.2  # a table this much too wide is set in smaller type, and a wider one is split
GUTTER, INDENT = 1.0, 1.0
_STAR, _SLACK = 0.48, 0.35
_BOLD = 1.15  # how much wider it is
_LONGEST_WORD = 36  # characters; a longer name is given places to break
_NAME_WIDTH, _WORDS_WIDTH = 11.0, 8.0  # that the first column, and any other of words, keeps
_NUMBER = re.compile(r"[(<]?−?(?=\.?\d)(?:\d+(?:,\d{3})*)?((?:\.\d+)?(?:e−?\d+)?%?\)?\**)")
_INTERVAL = re.compile(r"\[[−\d.,e∞–]+, [−\d.,e∞–]+\]|p [=<] [\d.]+")
_NARROW = " \u00a0.,:;()[]ijltfr'!|-"


@lru_cache(maxsize=4096)
def ems(text: str) -> float:
    """Estimate a text's width, erring on the side of a wide sans-serif font."""
    return sum(map(_letter, text))


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def is_unbroken(text: str) -> bool:
    """Tell whether a cell in a column of numbers must stay on one line."""
    return is_number(text) or _INTERVAL.fullmatch(text) is not None


def foot_of(grid: Grid) -> int:
    """Find the first line under a rule, where the estimates have ended."""
    return next((at for at, line in enumerate(grid.lines) if line.ruled), len(grid.lines))


def right_margins(grid: Grid, column: int) -> list[float]:
    """Give the space to the right of each cell that lines the numbers up on their points."""
    texts = grid.column(column)
    if not grid.numeric[column]:
        return [0] * len(texts)
    tails, hang = list(map(_tail, texts)), overhang(grid, column)
    foot = foot_of(grid)
    tails[foot:] = [tail or None for tail in tails[foot:]]  # N stands under the heading
    longest = max((tail for tail in tails if tail is not None), default=0)
    return [
        max(hang - _STAR * text.count("*"), 0) if tail is None else longest - tail
        for text, tail in zip(texts, tails, strict=True)
    ]


def overhang(grid: Grid, column: int) -> float:
    """Give the width of a column's stars and rare decimals, which words do not stand over."""
    numbers = list(filter(is_number, grid.column(column) if grid.numeric[column] else ()))
    usual = [tail for text in numbers if (tail := _tail(text.rstrip("*)")))]
    return max(_tail(text) or 0 for text in numbers) - median_low(usual) if usual else 0


def widths(grid: Grid, room: float) -> list[float]:
    """Share out the room. The widest columns wrap first, and never within a word."""
    least, most = zip(*(width_range(grid, at) for at in range(len(grid.headings))), strict=True)
    if sum(most) <= room:
        return [width + (room - sum(most)) / len(most) for width in most]
    if sum(least) >= room:
        return [width * room / sum(least) for width in least]
    caps = np.linspace(0, max(most), 400)[:, None]
    offers = np.clip(caps, least, most)
    best = offers[offers.sum(axis=1) <= room][-1]
    return [float(width) for width in best * room / best.sum()]


def natural_width(grid: Grid) -> float:
    return sum(width_range(grid, at)[1] for at in range(len(grid.headings)))


def least_width(grid: Grid) -> float:
    return sum(width_range(grid, at)[0] for at in range(len(grid.headings)))


def type_size(grid: Grid, room: float, usual: int) -> int:
    """Choose the size of type: the usual one, or a smaller one at which the grid fits the room."""
    return max(min(usual, int(usual * room / least_width(grid) + 1e-6)), round(usual / MAX_SQUEEZE))


def own_width(grid: Grid, room: float) -> float:
    """Choose the width of a table that stands alone: no more of the room than it needs."""
    return max(least_width(grid), min(room, natural_width(grid) + 2 * len(grid.headings)))


def parts(grid: Grid, room: float) -> list[Grid]:
    """Split a grid that is too wide into several, each with its first column and whole spans."""
    spans = grid.spanners or tuple(Spanner("", 1) for _ in grid.headings[1:])
    starts = list(accumulate((span.columns for span in spans), initial=1))
    room -= width_range(grid, 0)[0]
    groups: list[list[int]] = [[]]
    used = 0.0
    for at in range(len(spans)):
        used += (width := sum(width_range(grid, k)[0] for k in range(starts[at], starts[at + 1])))
        if used > room and groups[-1]:
            groups.append([])
            used = width
        groups[-1].append(at)
    found = []
    for group in groups:
        kept = [0, *(k for at in group for k in range(starts[at], starts[at + 1]))]
        part = Grid(
            grid.title,
            tuple(grid.headings[k] for k in kept),
            tuple(grid.numeric[k] for k in kept),
            tuple(line._replace(cells=tuple(line.cells[k] for k in kept)) for line in grid.lines),
            grid.note if group is groups[-1] else "",
            tuple(spans[at] for at in group if grid.spanners),
        )
        found.append(replace(part, lines=tuple(line for line in part.lines if any(line.cells))))
    return found


def breakable(text: str) -> str:
    """Let a very long name break after its marks, or failing those anywhere."""

    def loosened(word: re.Match[str]) -> str:
        marked = re.sub(r"[_:./\[]", "\\g<0>\u200b", word[0])
        return re.sub(f"[^\u200b]{{{_LONGEST_WORD}}}(?=[^\u200b])", "\\g<0>\u200b", marked)

    return re.sub(rf"\S{{{_LONGEST_WORD + 1},}}", loosened, text)


def _letter(letter: str) -> float:
    if letter in _NARROW:
        return 0.4 if letter in "tfr[]()" else 0.35
    if letter in "mwMW%" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return 0.78 if letter.isupper() or letter in "−<=×" else 0.64


def _tail(text: str) -> float | None:
    if (number := _NUMBER.fullmatch(text)) is None:
        return None
    return sum({".": 0.28, ")": 0.33, "*": _STAR, "%": 0.87}.get(c, 0.58) for c in number[1])


def longest_word(text: str) -> float:
    return max(map(ems, re.split(r"[ \u200b]|(?<=[^\W\d]-)", breakable(text))))


def _name_width(longest: float) -> float:
    """Give long names the room to take three lines at most, within reason."""
    return min(max(_NAME_WIDTH, longest / 2.6), 2 * _NAME_WIDTH)


def width_range(grid: Grid, column: int) -> tuple[float, float]:
    """Find the least width that a column can take, and that at which nothing in it wraps."""
    heading, is_numeric = grid.headings[column], grid.numeric[column]
    hang = overhang(grid, column)
    least, most = longest_word(heading) * _BOLD + hang, ems(heading) * _BOLD + hang
    for line, margin in zip(grid.lines, right_margins(grid, column), strict=True):
        text = line.cells[column]
        margin += INDENT if line.indented and not column else 0
        whole = is_numeric and is_unbroken(text)
        least = max(least, margin + (ems(text) if whole else longest_word(text)))
        most = max(most, margin + ems(text))
    if not is_numeric:
        least = max(least, min(most, _WORDS_WIDTH if column else _name_width(most)))
    return least + GUTTER + _SLACK, most + GUTTER + _SLACK
