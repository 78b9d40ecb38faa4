import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linreg_gui.data.read.copied import with_values
from linreg_gui.data.read.reader import read_text


def calc(*rows):
    """HTML as LibreOffice Calc copies it. A cell is its text, or its text and its value."""

    def cell(shown, value=None):
        number = "" if value is None else f' sdval="{value}" sdnum="1031;"'
        return f'\t<td valign=bottom{number}><font color="#000000">{shown}</font></td>\n'

    lines = ("".join(cell(c) if isinstance(c, str) else cell(*c) for c in row) for row in rows)
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


@pytest.mark.parametrize(
    ("shown", "value", "pasted"),
    [
        ("0.00", "0.004", "0.004"),
        ("0,3", "0,333333333333333", "0,333333333333333"),
        ("14%", "0.1425", "14.25%"),
        ("-1.235 €", "-1234,567", "-1234,567 €"),
        ("($1,235)", "-1234.5", "($1234.5)"),
        ("1,234", "1234", "1234"),
        ("1,234", "1,234", "1,2340"),
        ("2.5", "-2.54", "-2.54"),
        ("3.3E-08", "0.000000033333", "0.000000033333"),
        (" - ", "0", "0"),
        ("007", "7", "007"),
        ("01.01.24", "45292", "01.01.24"),
        ("4 Jan", "45295", "4 Jan"),
        ("12:00", "0.5", "12:00"),
        ("1.5", "nan", "1.5"),
    ],
)
def test_a_value_replaces_only_the_digits_that_it_rounds_to(shown, value, pasted):
    html = calc(["x"], [(shown, value)])
    assert with_values(f"x\n{shown}\n", html) == f"x\n{pasted}\n"


def test_hidden_rows_and_columns_shift_no_value():
    html = calc(["1", ("1", 1.25), ("7", 7.25)], ["a<br>2", ("3", 3.25), ("9", 9.25)])
    text = "1\t1\t5\t7\n2\t2\t5\t8\na 2\t3\t5\t9\n"
    assert with_values(text, html) == "1\t1.25\t5\t7.25\n2\t2\t5\t8\na 2\t3.25\t5\t9.25\n"


def test_excel_gives_its_values_in_xml_or_in_html():
    xml = b"""<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"
        xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet><Table>
        <Row><Cell ss:MergeAcross="1"><Data ss:Type="String">1</Data></Cell>
            <Cell><Data ss:Type="Number">1.4</Data></Cell></Row>
        <Row ss:Index="3"><Cell ss:Index="2"><Data ss:Type="Number">4.0E-3</Data></Cell>
            <Cell><Data ss:Type="DateTime">2024-01-02T00:00:00.000</Data></Cell></Row>
        </Table></Worksheet></Workbook>\0"""
    html = """<table><tr height=17><td colspan=2>1</td><td class=xl24 x:num="1.4">1</td></tr>
        <tr><td></td></tr><tr><td></td><td x:num="4.0E-3">0,00</td><td x:num="45293">2.1.24</td>"""
    text, values = "1\t\t1\r\n\t\t\r\n\t0,00\t2.1.24\r\n", "1\t\t1,4\n\t\t\n\t0,004\t2.1.24\n"
    assert with_values(text, xml=xml) == with_values(text, html) == values
    assert with_values(text, "<p>no table</p>", b"<broken") == text


@given(st.lists(st.floats(-1e6, 1e6).map(lambda v: round(v, 5)), min_size=2), st.sampled_from(".,"))
def test_a_pasted_column_has_the_values_of_the_sheet(values, mark):
    marks = str.maketrans(".,", ".," if mark == "." else ",.")
    cells = [(f"{value:,.2f}".translate(marks), repr(value).translate(marks)) for value in values]
    text = "k\tx\n" + "".join(f"a\t{shown}\n" for shown, _ in cells)
    pasted = with_values(text, calc(["k", "x"], *(["a", cell] for cell in cells)))
    np.testing.assert_array_equal(read_text(pasted).dataset["x"].values, values)
