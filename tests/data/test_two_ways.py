import numpy as np
import pytest

from linreg_gui.data import two_ways
from linreg_gui.data.dataset import dataset_of
from linreg_gui.data.entry import set_cells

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


def test_the_doubt_names_both_readings():
    assert two_ways.doubt("12,535") == "“12,535” could be 12.535 or 12535."
    assert two_ways.doubt("n.n.") == two_ways.doubt("12.53") == ""
