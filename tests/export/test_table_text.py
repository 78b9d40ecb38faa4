import csv
import io
import re
from html import unescape
from html.parser import HTMLParser

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from linreg_gui.export.table_text import as_html, as_latex, as_markdown, as_tsv
from linreg_gui.present.format import p_value
from linreg_gui.present.table import Field, Table, words
from tests.export.analyses import needs_office, through_office

NAMES = ["<b>x</b>", "=1+1", "-2+3", "@a|b", 'a"); stop("\n\tnow', "[1]_{a}^2 & 5% \\x"]
VALUES = [1 / 3, -1234567.891, 1e-300, np.nan, 0.0, 2.0]
TABLE = Table("T", (words("+Term", NAMES), Field("b", VALUES), Field("p", [1e-9] * 6, p_value)))


class Cells(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_tsv_has_every_digit_and_no_formula():
    head, *lines = csv.reader(io.StringIO(as_tsv(TABLE)), delimiter="\t")
    assert head == ["'+Term", "b", "p"]
    assert [line[0] for line in lines[:4]] == ["<b>x</b>", "'=1+1", "'-2+3", "'@a|b"]
    np.testing.assert_array_equal([float(line[1] or "nan") for line in lines], VALUES)
    assert lines[0][2] == "1e-09"


@given(st.text())
def test_any_text_is_one_harmless_cell(text):
    table = Table("T", (words(text, [text]), Field("b", [1.0])))
    lines = list(csv.reader(io.StringIO(as_tsv(table)), delimiter="\t"))
    assert [len(line) for line in lines] == [2, 2]
    assert not lines[1][0].startswith(("=", "+", "-", "@"))
    assert Cells(as_html(table)).tags == {"html", "head", "meta", "body", "table", "tr", "th", "td"}
    assert as_markdown(table).count("\n") == 3


def test_html_shows_names_as_they_are_and_numbers_as_on_screen():
    assert {"<b>x</b>", "=1+1", "0.3333", "<0.001"} <= set(Cells(as_html(TABLE)).texts)


@needs_office
def test_html_reaches_a_spreadsheet_as_text_and_exact_numbers(tmp_path):
    (tmp_path / "pasted.html").write_text(as_html(TABLE), encoding="utf-8")
    head, *lines = through_office(tmp_path / "pasted.html", "calc_HTML_WebQuery")
    assert head == ("+Term", "b", "p")
    assert [line[0] for line in lines[:4]] == NAMES[:4]
    np.testing.assert_allclose([line[1] for line in lines[:3]], VALUES[:3], rtol=1e-14)


def test_markdown():
    lines = as_markdown(TABLE).splitlines()
    assert lines[1:3] == ["| :--- | ---: | ---: |", r"| \<b\>x\</b\> | 0.3333 | \<0.001 |"]
    assert lines[5].startswith(r"| @a\|b |")


def test_latex():
    lines = as_latex(TABLE).splitlines()
    assert (lines[0], lines[-1]) == (r"\begin{tabular}{lrr}", r"\end{tabular}")
    assert lines[5] == r"=1+1 & $-$1,234,568 & $<$0.001 \\"
    assert lines[9].startswith(r"{[}1]\_\{a\}\textasciicircum{}2 \& 5\% \textbackslash{}x & ")


def test_html_tells_a_word_processor_how_many_digits_to_show():
    codes = re.findall('sdval="(.*?)" sdnum="1033;0;(.*?)"', unescape(as_html(TABLE)))
    assert {("0.3333333333333333", "0.0000"), ("1e-300", "0.000E+00")} <= set(codes)
    assert 'sdnum="1033;0;[<0.001]"<0.001";0.000"' in unescape(as_html(TABLE))
