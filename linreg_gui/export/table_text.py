"""A Table as text for other programs. In each form, a user's text stays text."""

import csv
import html
import io
import math
import re
from collections.abc import Callable, Iterator

from linreg_gui import progress
from linreg_gui.data import arrow
from linreg_gui.data.dataset import number_text
from linreg_gui.data.spelling import guarded
from linreg_gui.present.format import GROUP
from linreg_gui.present.table import Field, Table

# Excel and LibreOffice each have their own way to be told that a cell is text, or its exact value.
_AS_TEXT = """ style="mso-number-format:'\\@'" sdnum="1033;0;@\""""
_EXCEL = 'xmlns:x="urn:schemas-microsoft-com:office:excel"'

_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>|~&$!#]")
_LATEX = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {sign: f"${sign}$" for sign in "<>|"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "[": "{[}",  # after \\, a bracket or a star would be taken for its argument
        "*": "{*}",
        "`": r"\textasciigrave{}",
        "²": "$^2$",
        "−": "$-$",
        "×": r"$\times$",
        "∞": r"$\infty$",
        "′": "$'$",
        "θ": r"$\theta$",
        "λ": r"$\lambda$",
        "Δ": r"$\Delta$",
    }
)


def as_tsv(table: Table) -> str:
    """For a spreadsheet, with every digit. An undefined number is an empty cell."""

    def cell(field: Field, row: int) -> str:
        value = field.values[row]
        if isinstance(value, str):
            return _not_a_formula(value)
        return number_text(value) if math.isfinite(value) else ""

    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(_not_a_formula(field.heading) for field in table.fields)
    writer.writerows(_lines(table, cell))
    return text.getvalue()


def as_html(table: Table) -> str:
    """For pasting. A word processor gets the digits as shown, and a spreadsheet all of them."""

    def cell(field: Field, row: int) -> str:
        value, shown = field.values[row], html.escape(_one_line(field.text(row)))
        if isinstance(value, str) or not math.isfinite(value):
            return f"<td {side(field)}{_AS_TEXT}>{shown}</td>"
        exact = number_text(value)
        return f'<td {side(field)} x:num="{exact}" sdval="{exact}" sdnum="1033;">{shown}</td>'

    def side(field: Field) -> str:
        return 'align="right"' if field.style else 'align="left"'

    headings = [
        f"<th {side(field)}{_AS_TEXT}>{html.escape(_one_line(field.heading))}</th>"
        for field in table.fields
    ]
    rows = "".join(f"<tr>{''.join(line)}</tr>\n" for line in (headings, *_lines(table, cell)))
    return (
        f'<html {_EXCEL}><head><meta charset="utf-8"></head><body>\n'
        f'<table border="1" cellspacing="0" cellpadding="4">\n{rows}</table>\n</body></html>\n'
    )


def as_markdown(table: Table) -> str:
    def escaped(text: str) -> str:
        return _MARKDOWN_MARKS.sub(r"\\\g<0>", _one_line(text))

    lines = [
        [escaped(field.heading) for field in table.fields],
        ["---:" if field.style else ":---" for field in table.fields],
        *_lines(table, lambda field, row: escaped(field.text(row))),
    ]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def as_latex(table: Table) -> str:
    """A plain tabular, which needs no package."""

    def escaped(text: str) -> str:
        return _one_line(text).translate(_LATEX)

    def cell(field: Field, row: int) -> str:
        text = escaped(field.text(row))
        if isinstance(field.values[row], str):
            return text
        return text.replace("-", "$-$").replace(GROUP, r"\,")

    def joined(cells: list[str]) -> str:
        return " & ".join(cells) + " \\\\\n"

    sides = "".join("r" if field.style else "l" for field in table.fields)
    head = joined([escaped(field.heading) for field in table.fields])
    body = "".join(map(joined, _lines(table, cell)))
    return (
        f"\\begin{{tabular}}{{{sides}}}\n\\hline\n{head}\\hline\n{body}\\hline\n\\end{{tabular}}\n"
    )


def _lines(table: Table, cell: Callable[[Field, int], str]) -> Iterator[list[str]]:
    for row in range(len(table)):
        progress.check()
        yield [cell(field, row) for field in table.fields]


def _one_line(text: str) -> str:
    return re.sub(rf"[^\S{GROUP}]+", " ", text).strip()


def _not_a_formula(text: str) -> str:
    text = _one_line(text)
    return text if text[:1].isalnum() else str(guarded(arrow.strings([text]))[0].as_py())
