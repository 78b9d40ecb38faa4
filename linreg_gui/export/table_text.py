"""A Table as text for other programs. In each form, a user's text stays text."""

import csv
import html
import io
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.data import arrow
from linreg_gui.data.dataset import Column, Kind, number_text
from linreg_gui.data.read.types.dates import SERIAL_OF_1970
from linreg_gui.data.spelling import cell_texts, guarded
from linreg_gui.present.format import MINUS, P_VALUE_FORMAT, SMALL_P
from linreg_gui.present.table import Field, Table
from linreg_gui.words import xml_safe

# Excel and LibreOffice each have their own way to be told that a cell is text, or its exact value.
_AS_TEXT = """ style="mso-number-format:'\\@'" sdnum="1033;0;@\""""
_EXCEL = 'xmlns:x="urn:schemas-microsoft-com:office:excel"'

_SHOWN_NUMBER = re.compile(r"[-−+]?[\d,]+(?:\.(\d+))?(e[-−+]?\d+)?(%?)")

_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>|~&$!#]")
_SIGNS = {
    "×": "times",
    "∞": "infty",
    "≤": "leq",
    "≥": "geq",
    "≈": "approx",
    "≠": "neq",
    "√": "surd",
}
_GREEK = {
    letter: (name.capitalize() if letter.isupper() else name).replace("amda", "ambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
    for name in unicodedata.name(letter).lower().split()[-1:]
}
_LATEX = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {sign: f"${sign}$" for sign in "<>|"}
    | {sign: f"$^{digit}$" for digit, sign in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
    | {sign: f"$_{digit}$" for digit, sign in enumerate("₀₁₂₃₄₅₆₇₈₉")}
    | {sign: f"$\\{name}$" for sign, name in (_SIGNS | _GREEK).items()}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "[": "{[}",  # after \\, a bracket or a star would be taken for its argument
        "*": "{*}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "−": "$-$",
        "′": "$'$",
    }
)


def as_tsv(table: Table, decimal: str = ".") -> str:
    """Write for a spreadsheet, with every digit. An undefined number is an empty cell."""

    def cell(field: Field, row: int) -> str:
        value = field.values[row]
        if isinstance(value, str):
            return _not_a_formula(value)
        return number_text(value).replace(".", decimal) if math.isfinite(value) else ""

    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(_not_a_formula(field.heading) for field in table.fields)
    writer.writerows(_lines(table, cell))
    return text.getvalue()


def as_html(table: Table) -> str:
    """Write for pasting. A word processor gets the digits shown, and a spreadsheet all of them."""

    def cell(field: Field, row: int) -> str:
        return _html_cell(field.text(row), field.values[row], side(field))

    def side(field: Field) -> str:
        return "right" if field.style else "left"

    headings = [_text_cell(field.heading, side(field), "th") for field in table.fields]
    return _html_table([headings, *_lines(table, cell)])


def range_html(columns: Sequence[Column], rows: Ints, *, header: bool) -> str:
    """Write some of a dataset's cells for pasting."""

    def cells(column: Column) -> Iterator[str]:
        texts = cell_texts(column, rows).to_pylist()
        for text, value in zip(texts, column.values[rows].tolist(), strict=True):
            progress.check()
            if text is None:
                yield "<td></td>"
            elif column.kind is Kind.CATEGORY or math.isnan(value):
                yield _text_cell(text, "left")
            elif column.kind is Kind.DATE:
                yield _date_cell(text, value)
            else:
                yield _html_cell(text, value, "right")

    lines = zip(*map(cells, columns), strict=True)
    headings = [_text_cell(column.name, "left", "th") for column in columns]
    return _html_table([headings, *lines] if header else lines)


def _html_table(lines: Iterable[Sequence[str]]) -> str:
    rows = "".join(f"<tr>{''.join(line)}</tr>\n" for line in lines)
    return (
        f'<html {_EXCEL}><head><meta charset="utf-8"></head><body>\n'
        f'<table border="1" cellspacing="0" cellpadding="4">\n{rows}</table>\n</body></html>\n'
    )


def _html_cell(shown: str, value: float | str, side: str) -> str:
    if isinstance(value, str) or not (code := _format_code(shown, value)):
        return _text_cell(shown, side)
    exact = number_text(value)
    numeric = f'x:num="{exact}" sdval="{exact}" sdnum="1033;0;{html.escape(code)}"'
    plain = shown.replace(MINUS, "-").replace(",", "")  # as any spreadsheet reads a number
    return f'<td align="{side}" {numeric}>{html.escape(plain)}</td>'


def _date_cell(text: str, days: float) -> str:
    """Write a date as ISO text for Excel, and as the day's number for LibreOffice."""
    code = "YYYY-MM-DD HH:MM:SS" if ":" in text else "YYYY-MM-DD"
    return f'<td sdval="{number_text(days + SERIAL_OF_1970)}" sdnum="1033;0;{code}">{text}</td>'


def _text_cell(text: str, side: str, tag: str = "td") -> str:
    return f'<{tag} align="{side}"{_AS_TEXT}>{html.escape(_one_line(text))}</{tag}>'


def markdown_text(text: str) -> str:
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", _one_line(text))


def latex_text(text: str) -> str:
    return _one_line(text).translate(_LATEX).replace("--", "-{}-")


def as_markdown(table: Table) -> str:
    lines = [
        [markdown_text(field.heading) for field in table.fields],
        ["---:" if field.style else ":---" for field in table.fields],
        *_lines(table, lambda field, row: markdown_text(field.text(row))),
    ]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def as_latex(table: Table) -> str:
    """Write a plain tabular, which needs no package."""

    def cell(field: Field, row: int) -> str:
        return latex_text(field.text(row))

    def joined(cells: list[str]) -> str:
        return " & ".join(cells) + " \\\\\n"

    sides = "".join("r" if field.style else "l" for field in table.fields)
    head = joined([latex_text(field.heading) for field in table.fields])
    body = "".join(map(joined, _lines(table, cell)))
    return (
        f"\\begin{{tabular}}{{{sides}}}\n\\hline\n{head}\\hline\n{body}\\hline\n\\end{{tabular}}\n"
    )


def _format_code(shown: str, value: float) -> str:
    """Give the number format that shows a value as Linreg does, or none if it is not a number.

    LibreOffice Writer ignores a cell's text, and shows its value to two decimals unless told.
    """
    if not math.isfinite(value):
        return ""
    if shown == SMALL_P:
        return P_VALUE_FORMAT
    if (parts := _SHOWN_NUMBER.fullmatch(shown)) is None:
        return ""
    decimals, exponent, percent = parts.groups("")
    code = f"0.{'0' * len(decimals)}" if decimals else "0"
    return f"{code}E+00" if exponent else code + percent


def _lines(table: Table, cell: Callable[[Field, int], str]) -> Iterator[list[str]]:
    for row in range(len(table)):
        progress.check()
        yield [cell(field, row) for field in table.fields]


def _one_line(text: str) -> str:
    return re.sub(r"\s+", " ", xml_safe(text)).strip()


def _not_a_formula(text: str) -> str:
    text = _one_line(text)
    return text if text[:1].isalnum() else str(guarded(arrow.strings([text]))[0].as_py())
