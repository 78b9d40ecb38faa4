"""Finding the table, and reading numbers and dates, in small pieces of text."""

import datetime
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_gui.data.dataset import Kind
from linreg_gui.data.read.options import ReadOptions
from linreg_gui.data.read.reader import read_text
from linreg_gui.errors import LinregError

NAMES = "y,x,g\n"
ROWS = "1.5,2,a\n2.5,4,b\n3.1,5,a\n4.7,9,b\n5.2,11,a\n6.4,12,b\n"
LAYOUTS = {
    "long name with a gap": ("c,y,x\nA,1,2\nB,2,5\nSaint Kitts and Nevis Islands,3,\n", "c|y|x", 3),
    "standards are samples": ("id,y\nBlank,0\nStandard 1a,1\nStandard 1b,3\n", "id|y", 3),
    "totals of other things": ("t,y\nUrea,2\nIron,5\nTotal fat,3\nTotal protein,4\n", "t|y", 4),
    "title over two whole numbers": ("Trial\nkg,cm\n" + "70,180\n60,165\n" * 99, "kg|cm", 198),
    "semicolons inside cells": ("y,l,z\n1,2;3,4\n2,3;5,6\n4,1;2,7\n", "y|l|z", 3),
    "settings above": (
        "Operator,Smith\nGain,5\nRate,100\nTemp,25.5\n\nt,v\n0,0.0\n1,1.5\n2,3.0\n3,4.5\n"
        "4,6.0\n5,7.5\n6,9.0\n7,10.5\n8,12.0\n",
        "t|v",
        9,
    ),
    "settings with no empty line": (
        "Operator,Smith\nDate,2024-01-01\nt,v\n0,0.0\n1,1.5\n2,3.0\n3,4.5\n4,6.0\n5,7.5\n"
        "6,9.0\n7,10.5\n8,12.0\n",
        "t|v",
        9,
    ),
    "settings above named rows": (
        "Operator,Smith\nGain,5\nRate,100\nTemp,25.5\n\nname,v\ns0,0.0\ns1,1.5\ns2,3.0\n"
        "s3,4.5\ns4,6.0\ns5,7.5\ns6,9.0\ns7,10.5\ns8,12.0\ns9,13.5\ns10,15.0\ns11,16.5\n"
        "s12,18.0\ns13,19.5\ns14,21.0\ns15,22.5\ns16,24.0\ns17,25.5\ns18,27.0\n",
        "name|v",
        19,
    ),
    "word in the first row": ("id,x\nS1,spilled\nS2,2.5\nS3,3\nS4,4\nS5,6\n", "id|x", 5),
    "words in the first row": (
        "id,x,y\nS1,spilled,lost\nS2,2.5,1\nS3,3,2\nS4,4,7\nS5,6,1\n",
        "id|x|y",
        5,
    ),
    "gaps in the first row": ("x,y\nNA,NA\n2.5,1\n3,2\n4,7\n6,1\n", "x|y", 5),
    "detection limits": ("y,c\n1,<0.5\n2,1.5\n3,<0.5\n4,2.5\n5,3.7\n6,0.9\n", "y|c", 6),
    "years as names": (
        "country,2019,2020\nA,1.5,2.5\nB,3,4\nC,5,7\nD,1,1\n",
        "country|2019|2020",
        4,
    ),
    "names from pandas": (",0,1,2\n0,1.5,2.5,1\n1,3,4,2\n2,5,7,3\n", "column1|0|1|2", 3),
    "trials as names": (
        "name,1,2,3\na,1.5,2.5,1.1\nb,3.2,4.4,2.2\nc,5.1,7.5,3.5\nd,1.1,1.2,1.7\n",
        "name|1|2|3",
        4,
    ),
    "two-row header": (
        "id,Before,,After,\n,mean,sd,mean,sd\na,1,2,3,4\nb,2,3,4,7\nc,3,3,3,1\n",
        "id|Before mean|Before sd|After mean|After sd",
        3,
    ),
    "survey questions": (
        "Q1,Q2,Q3\nHow old are you?,Your income,Your town\n"
        '"{""ImportId"":""1""}","{""ImportId"":""2""}","{""ImportId"":""3""}"\n20,100,a\n'
        "30,200,b\n40,250,a\n",
        "Q1|Q2|Q3",
        3,
    ),
    "unknown unit": ("g,count\n,plants\na,2\nb,4\na,7\n", "g|count", 3),
    "unlabelled total": (NAMES + ROWS + "23.4,43,\n", "y|x|g", 6),
    "total in the last column": (NAMES + ROWS + "23.4,43,Total\n", "y|x|g", 6),
    "mean and SD": (
        "id,y,x\ns0,0.5,0\ns1,1.5,1\ns2,2.5,4\ns3,3.5,9\ns4,4.5,16\ns5,5.5,25\n"
        "Mean,3,9.17\nSD,1.87,9.7\n",
        "id|y|x",
        6,
    ),
    "Max is a name": ("id,y,x\nAnn,1,2\nBob,2,5\nCy,4,4\nMax,3,3.5\n", "id|y|x", 4),
    "Average is a grade": ("g,y\nGood,1\nAverage,2\nPoor,4\nGood,5\nAverage,3\n", "g|y", 5),
    "subtotals": ("g,y\na,1\na,2\na total,3\nb,4\nb,5\nb total,9\nGrand Total,12\n", "g|y", 4),
    "second table": (NAMES + ROWS + "\nCalibration\nconc,abs\n1,2\n3,4\n", "y|x|g", 6),
    "joined files": (NAMES + ROWS + NAMES + ROWS, "y|x|g", 12),
    "comment": (NAMES + ROWS + "# paused\n" + ROWS, "y|x|g", 12),
    "shifted row": (NAMES + ROWS + "1,5,3,a\n" + ROWS, "y|x|g", 12),
    "remark": (NAMES + ROWS + "1.5,3,a,check\n" + ROWS, "y|x|g|column4", 13),
    "inch mark": (NAMES + ROWS + '1,2,5" disk\n' + ROWS, "y|x|g", 13),
    "row names from R": ('"y" "x"\n"1" 1.5 2\n"2" 2.5 3\n"3" 4 1\n', "column1|y|x", 3),
    "printed by R": (
        "               mpg cyl\nMazda RX4     21.0   6\nDatsun 710    22.8   4\n"
        "Valiant       18.1   6\nHornet Sport  18.7   8\n",
        "column1|mpg|cyl",
        4,
    ),
    "aligned with gaps": (
        "city         pop   area\nNew York     8.4    783\nLos Angeles  3.9   1302\n"
        "Chicago             606\nRome         2.8   1285\n",
        "city|pop|area",
        4,
    ),
    "aligned names with spaces": (
        "Body mass   Wing length  Site\n     12.5          70.1  a\n"
        "     13.5          71.1  b\n     11.5          69.0  a\n",
        "Body mass|Wing length|Site",
        3,
    ),
    "aligned with a title": (
        "Trial of the new pump\n\n   y     x  g\n 1.5     2  a\n12.5    40  bb\n"
        " 3.0     5  a\n 4.0     6  a\n\nSource: bench log of the lab\n",
        "y|x|g",
        4,
    ),
    "numpy": ("# y x\n1.5e+00 2.0e+00\n1.2e+01 4.0e+01\n3.0e+00 5.0e+00\n", "y|x", 3),
    "aligned times": (
        "time                 v\n2024-01-01 10:00:00  1.5\n2024-01-01 11:00:00  2.5\n"
        "2024-01-01 12:00:00  2.7\n",
        "time|v",
        3,
    ),
    "one column of decimal commas": ("x\n1,5\n2,25\n\n3\n4,5\n5\n", "x", 6),
    "one column of text": ("city\nNew York\nLos Angeles\nRome\n", "city", 3),
    "commas in names": (
        "Länge, cm;Masse, g\n1,5;2,5\n2,25;3,5\n3,1;7,25\n",
        "Länge, cm|Masse, g",
        3,
    ),
    "Markdown": ("| y | x |\n|---|--:|\n| 1.5 | 2 |\n| 2 | 3 |\n| 4 | 1 |\n", "y|x", 3),
    "whole lines in quotes": ('"y,x"\n"1.5,2"\n"2.5,3"\n"4,1"\n', "y|x", 3),
    "footnote with a year": ("g,y\na,1\nb,2\nc,4\nd,3\n\nSource: census,2020\n", "g|y", 4),
    "last row with a gap": ("id,y\ns1,1\ns2,2\ns3,3\ns4,\n", "id|y", 4),
    "word after an empty line": ("id,y\ns1,1\ns2,2\ns3,3\ns4,5\n\ns5,lost\ns6,4\ns7,\n", "id|y", 7),
    "all text": ("a,b\nx,y\nz,w\n", "a|b", 2),
}
fuzz = settings(derandomize=True, deadline=None, max_examples=150, database=None)


@pytest.mark.parametrize(("text", "names", "rows"), LAYOUTS.values(), ids=LAYOUTS)
def test_table_is_found(text, names, rows):
    dataset = read_text(text).dataset
    assert ("|".join(dataset.names), len(dataset)) == (names, rows)


@pytest.mark.parametrize(
    "text", ["x\n10\n\n12\n\n", 'x\n10\n""\n12\n', "x,y\n10,2\n,\n12,4\n,\n", "x,y\n,\n,\n12,4\n"]
)
def test_empty_rows_can_keep_their_places(text):
    column = read_text(text, ReadOptions(keep_all_rows=True)).dataset["x"]
    assert [column.text(row) for row in range(1, len(column))] == ["", "12"]


def column_of(cells, **options):
    text = "g\tx\n" + "".join(f"a\t{cell}\n" for cell in cells)
    reading = read_text(text, ReadOptions(separator="\t", **options))
    return reading.dataset["x"], reading.notes


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("1.234,5|12|0,5", [1234.5, 12, 0.5]),
        ("26.454|803|112.300", [26454, 803, 112300]),
        ("1,286|0,435", [1.286, 0.435]),
        ("1'234.50|12.-|1,23,456.5", [1234.5, 12, 123456.5]),
        ("$(2,463.75)|-$3|$-4|$ -", [-2463.75, -3, -4, 0]),
        ("−1,5|2,5-|–3|1\u202f000", [-1.5, -2.5, -3, 1000]),
        ("1.5E+03|1.5D-03|+.5|5.", [1500, 0.0015, 0.5, 5]),
        ("12 %|7.3%|(2%)", [0.12, 0.073, -0.02]),
        ("12%|13|14%", [12, 13, 14]),
        ("１２．５|3", [12.5, 3]),
        ("1.5|2,5|3.25", [1.5, 2.5, 3.25]),
        ("5 kg|6.5 kg|700 g|8kg", [5, 6.5, np.nan, 8]),
        ("5|6|7|3 million|10k|10²|8|9|1|2", [5, 6, 7, np.nan, np.nan, np.nan, 8, 9, 1, 2]),
        ("$5|$6|€7", [5, 6, np.nan]),
        ("4|6|8|" * 12 + "refused", [4, 6, 8] * 12 + [np.nan]),
        ("inf|-Inf|2", [np.inf, -np.inf, 2]),
        ("01.5|002", [1.5, 2]),
    ],
)
def test_numbers(cells, values):
    column, _ = column_of(cells.split("|"))
    assert column.kind is Kind.NUMBER
    np.testing.assert_array_equal(column.values, values)


@pytest.mark.parametrize(
    "cells",
    [
        "007|12|130",
        "12345678901234567891|12345678901234567892",
        "1st|2nd|3rd",
        "1A|2A|3A",
        "1-5|6-10|11-15",
        "1|2|3+|1|2|3+|1|3+",
        "1 Low|1 Low|2 High",
        "4|6|8|" * 12 + "rotary",
        "2010-11|2011-12|2012-13|2013-14",
        "1.2.10|1.3.11",
        "1:10|1:20|1:100",
        "+|-|+",
        "true|false",
    ],
)
def test_labels_stay_as_typed(cells):
    column, _ = column_of(cells.split("|"))
    assert column.kind is Kind.CATEGORY
    assert "|".join(column.text(row) for row in range(len(column))) == cells


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("Wed, March 13th, 2024", "2024-03-13"),
        ("13. Okt. 2024", "2024-10-13"),
        ("13 de enero de 2024", "2024-01-13"),
        ("01JAN2020", "2020-01-01"),
        ("3-Oct-55", "1955-10-03"),
        ("1/13/2024 12:04 AM", "2024-01-13 00:04:00"),
        ("2024-01-01T10:00:00.5+05:30", "2024-01-01 10:00:00.500"),
        ("2024年3月1日", "2024-03-01"),
        ("Feb-24", "2024-02-01"),
        ("2020Q2", "2020-04-01"),
    ],
)
def test_dates(cell, moment):
    column, _ = column_of([cell])
    assert (column.kind, column.text(0)) == (Kind.DATE, moment)


@pytest.mark.parametrize("cell", ["45352", "20240301", "1709251200", "1709251200000", "19783"])
def test_numbers_asked_to_be_dates(cell):
    assert column_of([cell], kinds=(("x", Kind.DATE),))[0].text(0) == "2024-03-01"


def test_impossible_date_is_unread_not_moved():
    column, notes = column_of(["2024-02-28", "2024-02-30", "2024-03-01"])
    assert (column.gap_count, column.text(1), notes[0].rows) == (1, "2024-02-30", (1,))


def test_other_columns_settle_a_doubt():
    reading = read_text(
        "a;b;c;d\n26.454;2,5;01/02/2024;01/13/2024\n1.200;3;03/04/2024;02/14/2024\n"
    )
    assert [column.text(0) for column in reading.dataset.columns][::2] == ["26454", "2024-01-02"]
    assert not any(note.ambiguous for note in reading.notes)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (NAMES + ROWS + "1.5,3", "cut short"),
        (NAMES + ROWS + '1,2,"a,b"\n1,2,"\n2,3,"\n3,4,"c,d"\n', "stray quotation"),
        ("g,x,y\na,3,2\nb,9,3\nc,4,5\nd,12,6\nTotal,5,9\n", "does not sum up the others"),
        ("room,y\n1E1,2\n2E3,4\n", "may be codes"),
        ("lost,2.5\n1,3.5\n2,4\n3,5.5\n", "although it holds numbers"),
        (NAMES + ROWS + "1.5,99,a\n", "code for missing"),
        ("y,d\n1,24/03/01\n2,24/03/02\n3,24/03/15\n", "first part of each date was read as a year"),
        ("a;b\nx;26.454\ny;8.030\n", "ambiguous"),
    ],
)
def test_doubts_are_raised(text, words):
    assert any(note.ambiguous and words in note.text for note in read_text(text).notes)


@fuzz
@given(
    st.lists(st.floats(allow_nan=False), min_size=1, max_size=6),
    st.sampled_from(".,"),
    st.sampled_from(["{}", "{} €"]),
)
def test_every_bit_is_read(values, mark, form):
    cells = [
        form.format(repr(value).replace(".", mark)) if np.isfinite(value) else str(value)
        for value in [0.5, *values]
    ]
    np.testing.assert_array_equal(column_of(cells)[0].values[1:], values)


@fuzz
@given(
    st.lists(st.dates(datetime.date(1000, 1, 1)), max_size=5),
    st.sampled_from(["%d/%m/%Y", "%m-%d-%Y", "%d %B %Y"]),
)
def test_dates_agree_with_the_standard_library(days, form):
    days = [datetime.date(2024, 1, 31), *days]
    column, _ = column_of([day.strftime(form) for day in days])
    assert column.values.tolist() == [(day - datetime.date(1970, 1, 1)).days for day in days]


@fuzz
@given(st.lists(st.text("0019.,-+e%$() '−/:", max_size=9), min_size=1, max_size=5))
def test_cell_is_read_or_its_text_is_kept(cells):
    column, _ = column_of(cells, header_row=1, keep_all_rows=True)
    for row, cell in enumerate(cells):
        assert column.text(row) or not any(map(str.isdigit, cell))


PIECES = [
    *',,;;\t|""\n\n\n\r  ',
    "1",
    "2.5",
    "1,234",
    "a",
    "é",
    "NA",
    "Total",
    "#",
    "# ",
    "---",
    "3/4/2024",
    "sep=",
    "\0",
    "'",
    "\\",
    "kg",
]


@settings(fuzz, max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_a_table_or_a_message(text):
    with suppress(LinregError):
        dataset = read_text(text).dataset
        assert len(dataset.names) == len(dataset.columns) > 0
        assert {len(column) for column in dataset.columns} == {len(dataset)}
