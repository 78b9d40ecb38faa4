import numpy as np
import pytest

from linreg_gui.data.dataset import dataset_of
from linreg_gui.data.edits import rename_column
from linreg_gui.data.entry import set_cells
from linreg_gui.data.read.reader import read_text
from linreg_gui.data.read.types import decimal_marks
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.present.predict.typed_cases import typed_column
from linreg_gui.stats.fit import fit
from linreg_gui.stats.prediction.saved_model import saved_model

AREAS = [31, 38, 682, 1266, 12_535, 63_021]


@pytest.mark.parametrize(
    ("column", "texts", "values"),
    [
        (AREAS, ["12.535"], [12_535]),
        (AREAS, ["12,535"], [12_535]),
        (AREAS, ["-3.184", "682"], [-3184, 682]),
        (AREAS, ["12.535", "61.691"], [12_535, 61_691]),
        (AREAS, ["61.691"], [np.nan]),
        (AREAS, ["12.535", "20.5"], [12.535, 20.5]),
        (AREAS, ["12.53", "0.535"], [12.53, 0.535]),
        ([800.5, 76_000], ["4.512"], [np.nan]),
        ([150_000.5, 900_000], ["250,500"], [250_500]),
        ([0.023, 3.385, 6654], ["1.234"], [1.234]),
        ([5.2, 150.3], ["1.234"], [1.234]),
        ([1, 2, 900], ["1.234"], [1.234]),
        ([31, 400], ["1,266"], [np.nan]),
        ([0, 0], ["1.234"], [1.234]),
    ],
)
def test_a_column_settles_a_mark_before_three_digits_or_leaves_it_unread(column, texts, values):
    count = len(column)
    entered = set_cells(dataset_of({"y": column}), [count], 0, [[text] for text in texts])["y"]
    np.testing.assert_array_equal(entered.values[count:], values)
    if np.isnan(values[0]):
        assert entered.text(count) == texts[0]


COUNTS = "x\ty\n0,5\t24\n1\t1.256\n2,5\t125.350\n"
SMALL = "x\ty\n0,5\t0,024\n1\t1,256\n2,5\t125,350\n"
WIDE = "x\ty\n0,5\t0,024\n1\t12,535\n2,5\t63.020,125\n"
POINTS = "x\ty\n0.5\t24\n1\t1,256\n2.5\t125,350\n"


@pytest.mark.parametrize(
    ("table", "text", "value"),
    [
        (COUNTS, "2,750", 2.75),
        (COUNTS, "31.250", 31_250),
        (SMALL, "13,111", 13.111),
        (SMALL, "1.202", 1.202),
        (WIDE, "31.250", np.nan),
        (POINTS, "31,250", 31_250),
        (POINTS, "2.750", 2.75),
        ("x\ty\n1\t0.05\n2\t0.5\n3\t1.99\n", "1,012", np.nan),
        ("x\ty\n0,5\t1\n1\t2\n2\t5\n", "2.125", np.nan),
    ],
)
def test_the_mark_that_the_table_was_written_with_settles_it(table, text, value):
    dataset = rename_column(read_text(table).dataset, "y", "z")
    seen = saved_model(fit(dataset, ModelSpec(parse_formula("z ~ x")))).responses[0]
    np.testing.assert_equal(set_cells(dataset, [0], 1, [[text]])["z"].values[0], value)
    np.testing.assert_equal(typed_column(seen, [text]).values[0], value)


def test_a_cell_entered_again_keeps_its_value():
    dataset = read_text(WIDE).dataset
    assert set_cells(dataset, [1], 1, [[dataset["y"].text(1)]])["y"].values[1] == 12.535


def test_the_doubt_names_both_readings():
    assert (
        decimal_marks.doubt("12,535") == "The comma in “12,535” could mark decimals or thousands."
    )
    assert decimal_marks.doubt("n.n.") == decimal_marks.doubt("12.53") == ""
