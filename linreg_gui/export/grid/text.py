"""A Grid as HTML, LaTeX, Markdown and plain text. In each, a user's text stays text."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from linreg_gui.export.grid import measure
from linreg_gui.export.table_text import as_markdown, as_tsv, latex_text, markdown_text
from linreg_gui.export.templating import render
from linreg_gui.present.publish.grid import Grid, Line
from linreg_gui.present.table import Field, Table, words
from linreg_gui.words import xml_safe

FONT_PIXELS = 12
ROOM = 680 / FONT_PIXELS  # in ems
SYMBOLS = {"B", "SE", "M", "SD", "N", "F", "df", "p", "t", "R²"}  # set in italics
_LATEX_ROOM, _LATEX_LINES = 60, 38  # what a page with margins of an inch holds, as measured here
_LATEX_EM = 0.85  # its font is narrower than `measure` allows for
_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]+(?:[ _][\u0590-\u08ff]+)*")


def safe_html(html: str) -> str:
    """Keep a name in Hebrew or Arabic from turning round the numbers and signs that follow it."""
    return _RIGHT_TO_LEFT.sub("\\g<0>\u200e", _DIRECTION_MARKS.sub("", xml_safe(html)))


def page_parts(grid: Grid) -> list[Grid]:
    return measure.parts(grid, ROOM * measure.MAX_SQUEEZE)


def grid_html(
    grid: Grid, number: str = "", stretched: bool = False, rows: range | None = None
) -> str:
    """Write a captioned table whose styles are all its own, so that it pastes as it looks.

    If it is `stretched`, it has a page's width. Given some `rows`, it has the widths of the whole.
    """
    columns = range(len(grid.headings))
    size = measure.type_size(grid, ROOM, FONT_PIXELS) if stretched else FONT_PIXELS
    room = ROOM * FONT_PIXELS / size if stretched else measure.own_width(grid, ROOM)
    values = {
        "rows": range(len(grid.lines)) if rows is None else rows,
        "size": size,
        "grid": grid,
        "number": number,
        "width": "100%" if stretched else round(room * FONT_PIXELS),
        "shares": [f"{100 * width / room:.1f}%" for width in measure.widths(grid, room)],
        "margins": [measure.right_margins(grid, column) for column in columns],
        "overhangs": [measure.overhang(grid, column) for column in columns],
        "pixels": lambda ems: round((ems + measure.GUTTER / 2) * size),
        "is_unbroken": measure.is_unbroken,
        "breakable": measure.breakable,
        "symbols": SYMBOLS,
    }
    return safe_html(render("grid.html.j2", values))


def grid_page(grid: Grid) -> str:
    """Write a web page that holds the one table."""
    return render("grid_page.html.j2", {"title": xml_safe(grid.title), "table": grid_html(grid)})


def as_table(grid: Grid, indent: str = "") -> Table:
    columns = [grid.column(at) for at in range(len(grid.headings))]
    columns[0] = [indent + line.cells[0] if line.indented else line.cells[0] for line in grid.lines]
    described = zip(grid.flat_headings(), columns, grid.numeric, strict=True)
    fields = (Field(h, texts) if numeric else words(h, texts) for h, texts, numeric in described)
    return Table(grid.title, tuple(fields), grid.note)


def grid_tsv(grid: Grid) -> str:
    return as_tsv(as_table(grid))


def grid_markdown(grid: Grid) -> str:
    table = as_markdown(as_table(grid, indent="· "))
    note = f"\n*Note.* {markdown_text(grid.note)}\n" if grid.note else ""
    return f"**{markdown_text(grid.title)}**\n\n{table}{note}"


def grid_latex(grid: Grid) -> str:
    """Write `table` floats that need no package. One too large for a page goes on in the next."""
    pages = [(part, lines) for part in measure.parts(grid, _LATEX_ROOM) for lines in _pages(part)]
    floats = []
    for at, (part, lines) in enumerate(pages):
        title = latex_text(grid.title)
        caption = f"\\caption{{{title}}}"
        if at:
            caption = f"\\addtocounter{{table}}{{-1}}\\caption[]{{{title} (continued)}}"
        said = [
            "\\begin{table}[htbp]",
            "\\centering\\small\\setlength{\\tabcolsep}{4pt}",
            caption,
            "\\medskip",
        ]
        said += _tabular(part, lines)
        if grid.note and at == len(pages) - 1:
            note = f"\\footnotesize\\emph{{Note.}} {latex_text(grid.note)}"
            said += ["\\par\\smallskip", f"\\parbox{{0.9\\linewidth}}{{{note}}}"]
        floats.append("\n".join([*said, "\\end{table}\n"]))
    return "\n".join(floats)


def _pages(grid: Grid) -> list[list[Line]]:
    pages: list[list[Line]] = [[]]
    used, width = 0.0, measure.widths(grid, _LATEX_ROOM)[0]
    for at, line in enumerate(grid.lines):
        if used > _LATEX_LINES and not line.attached and len(grid.lines) - at > 8:
            pages.append([])
            used = 0
        pages[-1].append(line)
        used += 1 + measure.ems(line.cells[0]) // width
    return pages


def _tabular(grid: Grid, lines: Sequence[Line]) -> Iterator[str]:
    rule, widths = "\\hline\\noalign{\\smallskip}", measure.widths(grid, _LATEX_ROOM)
    columns = [grid.column(at) for at in range(1, len(grid.headings))]
    decimals = [max(map(_decimals, texts), default=0) for texts in columns]
    # Stars and a closing bracket hang outside their cell, so that the digits line up.
    sides = "".join("r@{\\hspace{1.5em}}" if "*" in "".join(texts) else "r" for texts in columns)
    yield f"\\begin{{tabular}}{{l{sides}}}"
    yield rule
    if grid.spanners:
        spans = (
            f"\\multicolumn{{{s.columns}}}{{c}}{{{latex_text(s.text)}}}" for s in grid.spanners
        )
        yield f" & {' & '.join(spans)} \\\\"
        ends = accumulate((span.columns for span in grid.spanners), initial=1)
        yield (
            "".join(f"\\cline{{{a + 1}-{b}}}" for a, b in pairwise(ends)) + "\\noalign{\\smallskip}"
        )
    yield " & ".join(map(_latex_words, grid.headings, widths, grid.numeric)) + " \\\\"
    yield rule
    for line in lines:
        if line.ruled and line is not lines[0]:
            yield rule
        name = _latex_words(line.cells[0], widths[0] - measure.INDENT * line.indented, False)
        name = f"\\quad {name}" if line.indented else name
        yield " & ".join([name, *map(_latex_cell, line.cells[1:], widths[1:], decimals)]) + " \\\\"
    yield "\\hline\n\\end{tabular}"


def _latex_words(text: str, width: float, is_right: bool) -> str:
    """Write words, in a box if they must wrap."""
    if text in SYMBOLS:
        return f"\\emph{{{latex_text(text)}}}"
    if measure.ems(text) <= (room := width - measure.GUTTER) or measure.is_unbroken(text):
        return latex_text(text)
    words = "\\allowbreak{}".join(map(latex_text, measure.breakable(text).split("\u200b")))
    ragged = "\\raggedleft" if is_right else "\\raggedright"
    return f"\\parbox[t]{{{room * _LATEX_EM:.1f}em}}{{{ragged} {words}\\strut}}"


def _decimals(text: str) -> int:
    return len(text.rstrip("*)").partition(".")[2]) if measure.is_number(text) else 0


def _latex_cell(text: str, width: float, decimals: int) -> str:
    if not measure.is_number(text) and not text.startswith("Curve*"):
        return _latex_words(text, width, True)
    number = text.rstrip("*)")
    hang = text[len(number) :]
    hang = f"$^{{{hang}}}$" if "*" in hang else hang
    lacking = decimals - _decimals(text) if "." in text else 0
    padding = f"\\phantom{{{'0' * lacking}}}" if lacking else ""
    return latex_text(number) + (hang and f"\\rlap{{{hang}}}") + padding
