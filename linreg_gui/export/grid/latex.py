"""A Grid as LaTeX that needs no package, and that TeX itself fits to the document's line."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from linreg_gui.export.grid import measure
from linreg_gui.export.grid.text import SYMBOLS
from linreg_gui.export.table_text import latex_text
from linreg_gui.present.publish.grid import Grid, Line

# In the ems of `measure`: what the line of the article class holds in the first size, and the last.
_ROOM, _MAX_ROOM = 50, 76
_SIZES = "\\small", "\\footnotesize", "\\scriptsize"
_EM = 0.8  # its font is narrower than `measure` allows for
_GLYPHS = {".": 0.28, ",": 0.28, "(": 0.39, ")": 0.39, "−": 0.78, "<": 0.78, "*": 0.42}
_STARS = 1.5
_MAX_LINES = 38  # on a page
_RULE = "\\hline\\noalign{\\smallskip}"


def grid_latex(grid: Grid) -> str:
    """Write `table` floats. A grid too large for a page goes on in the next."""
    pages = [(part, lines) for part in measure.parts(grid, _MAX_ROOM) for lines in _pages(part)]
    title, floats = latex_text(grid.title), []
    for at, (part, lines) in enumerate(pages):
        caption = f"\\caption{{{title}}}"
        if at:
            caption = f"\\addtocounter{{table}}{{-1}}\\caption[]{{{title} (continued)}}"
        said = ["\\begin{table}[htbp]", "\\centering", caption, "\\medskip", *_fitted(part, lines)]
        if grid.note and at == len(pages) - 1:
            said += _note(grid.note)
        floats.append("\n".join([*said, "\\end{table}\n"]))
    return "\n".join(floats)


def _fitted(grid: Grid, lines: Sequence[Line]) -> Iterator[str]:
    yield "\\setlength{\\tabcolsep}{0.35em}\\def\\estimates{%"
    yield from _tabular(grid, lines)
    yield "}% It is set in the largest of these sizes that fits the line."
    yield f"{_SIZES[0]}\\sbox2{{\\estimates}}"
    for size in _SIZES[1:]:
        tighter = f"{size}\\setlength{{\\tabcolsep}}{{0.25em}}"
        yield f"\\ifdim\\wd2>\\linewidth{tighter}\\sbox2{{\\estimates}}\\fi"
    yield "\\edef\\tablewidth{\\the\\wd2}\\makebox[\\linewidth]{\\usebox2}"


def _note(note: str) -> list[str]:
    """Set the note as wide as the table, unless that is very narrow."""
    text = "~".join(map(latex_text, note.split("\u00a0")))
    return [
        "\\ifdim\\tablewidth<0.5\\linewidth\\def\\tablewidth{0.5\\linewidth}\\fi\\par\\smallskip",
        "\\makebox[\\linewidth]{\\parbox{\\tablewidth}{\\raggedright\\emph{Note.} "
        f"{text}}}}}",
    ]


def _widths(grid: Grid) -> list[float]:
    """Find where words wrap. Those among the numbers do so first, to keep the columns even."""
    widths = [measure.width_range(grid, at)[0] for at in range(len(grid.headings))]
    widths[0] += max(_ROOM - sum(widths), 0)
    return widths


def _pages(grid: Grid) -> list[list[Line]]:
    pages: list[list[Line]] = [[]]
    used, width = 0.0, _widths(grid)[0]
    for at, line in enumerate(grid.lines):
        if used > _MAX_LINES and not line.attached and len(grid.lines) - at > 8:
            pages.append([])
            used = 0
        pages[-1].append(line)
        used += 1 + measure.ems(line.cells[0]) // width
    return pages


def _tabular(grid: Grid, lines: Sequence[Line]) -> Iterator[str]:
    widths = _widths(grid)
    columns = [grid.column(at) for at in range(1, len(widths))]
    shapes = list(map(_shape, columns))
    yield f"\\begin{{tabular}}{{@{{}}l{'c' * len(columns)}@{{}}}}"
    yield _RULE
    if grid.spanners:
        spans = (
            f"\\multicolumn{{{s.columns}}}{{c}}{{{latex_text(s.text)}}}" for s in grid.spanners
        )
        yield f" & {' & '.join(spans)} \\\\"
        ends = accumulate((span.columns for span in grid.spanners), initial=1)
        yield (
            "".join(f"\\cline{{{a + 1}-{b}}}" for a, b in pairwise(ends)) + "\\noalign{\\smallskip}"
        )
    yield " & ".join(map(_words, grid.headings, widths, grid.numeric)) + " \\\\"
    yield _RULE
    for line, name in zip(lines, _names(lines, widths[0]), strict=True):
        if line.ruled and line is not lines[0]:
            yield _RULE
        yield " & ".join([name, *map(_cell, line.cells[1:], widths[1:], shapes)]) + " \\\\"
    yield "\\hline\n\\end{tabular}%"


def _names(lines: Sequence[Line], width: float) -> Iterator[str]:
    """Write the first column. A long name runs on beside its standard error, and leaves no gap."""
    rest, indent = "", ""
    for at, line in enumerate(lines):
        if name := line.cells[0]:
            indent = "\\quad " if line.indented else ""
        room = width - measure.INDENT * bool(indent)
        name, rest = name or rest, ""
        if at + 1 < len(lines) and not lines[at + 1].cells[0]:
            name, rest = _first_line(name, room - measure.GUTTER)
        yield indent + _words(name, room, False) if name else ""


def _first_line(text: str, room: float) -> tuple[str, str]:
    words, count = text.split(" "), 1
    while count < len(words) and measure.ems(" ".join(words[: count + 1])) <= room:
        count += 1
    return " ".join(words[:count]), " ".join(words[count:])


def _words(text: str, width: float, is_centred: bool) -> str:
    """Write words, in a box if they must wrap."""
    if text in SYMBOLS:
        return f"\\emph{{{latex_text(text)}}}"
    if measure.ems(text) <= (room := width - measure.GUTTER) or measure.is_unbroken(text):
        return latex_text(text)
    words = "\\allowbreak{}".join(map(latex_text, measure.breakable(text).split("\u200b")))
    if is_centred:
        room = max(room - _STARS, measure.longest_word(text))
    ragged = "\\centering" if is_centred else "\\raggedright"
    return f"\\parbox[t]{{{room * _EM:.1f}em}}{{{ragged} {words}\\strut}}"


def _halves(number: str) -> tuple[float, float]:
    """Measure a number in TeX's ems, before its point and from there on."""
    at = number.find(".") if "." in number else len(number.rstrip("*)"))
    before, after = (sum(_GLYPHS.get(c, 0.5) for c in half) for half in (number[:at], number[at:]))
    return before, after


def _shape(texts: list[str]) -> tuple[float, float]:
    """Find how far a column's decimals reach on each side of the point."""
    halves = [_halves(text) for text in texts if _is_decimal(text)] or [(0, 0)]
    return max(before for before, _ in halves), max(after for _, after in halves)


def _is_decimal(text: str) -> bool:
    return measure.is_number(text) and ("." in text or text[-1] in "*)")


def _cell(text: str, width: float, shape: tuple[float, float]) -> str:
    """Write a cell. Each number is padded to its column's shape, so that the points line up."""
    plain = text.rstrip("*")
    stars = f"$^{{{text[len(plain) :]}}}$" if plain != text else ""
    if not measure.is_number(text):
        return _words(plain, width, True) + stars if plain == "Curve" else _words(text, width, True)
    before, after = (
        f"\\kern{lack:.2f}em " if (lack := most - own) > 0.005 else ""
        for most, own in zip(shape, _halves(text), strict=True)
    )
    return before + latex_text(plain) + stars + after if _is_decimal(text) else latex_text(text)
