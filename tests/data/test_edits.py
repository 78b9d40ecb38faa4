import numpy as np
import pyarrow as pa
import pytest

from linreg_gui.data import edits, entry
from linreg_gui.data.dataset import Column, Dataset, Kind
from linreg_gui.data.find import find_next
from linreg_gui.data.read.reader import read_text
from linreg_gui.data.write.writer import range_text
from linreg_gui.errors import LinregError

TABLE = read_text("x,g,day\n1.5,b,2024-03-01\nlost,a,2024-03-02\n3,b,\n4,c,2024-03-04\n").dataset


def texts(column):
    return [column.text(row) for row in range(len(column))]


@pytest.mark.parametrize(
    ("place", "typed", "shown", "is_gap"),
    [
        (0, " 2,5 ", "2.5", False),
        (0, "1.234", "1.234", False),
        (0, "1,25", "1.25", False),
        (0, "1,234", "1,234", True),  # the table has decimal points, and nothing near 1234
        (0, "1,234.5", "1234.5", False),
        (0, "5%", "0.05", False),
        (0, "word", "word", True),
        (0, "NA", "", True),
        (1, "NA", "NA", False),
        (1, "", "", True),
        (2, "13/3/2024", "2024-03-13", False),
        (2, "3/4/2024", "3/4/2024", True),
    ],
)
def test_typed_text_is_read_as_the_columns_kind(place, typed, shown, is_gap):
    edited = entry.set_cells(TABLE, [0], place, [[typed]])
    assert (edited.columns[place].text(0), edited.columns[place].gaps()[0]) == (shown, is_gap)
    assert texts(edited.columns[place])[1:] == texts(TABLE.columns[place])[1:]
    assert sum(a is b for a, b in zip(edited.columns, TABLE.columns, strict=True)) == 2
    assert TABLE["x"].values[0] == 1.5


def test_paste_grows_the_table_and_types_empty_columns():
    block = entry.split_block('1,5\t"a\tb"\t2024-01-31\r\n1,234\t007\r\n')
    dataset = entry.set_cells(edits.empty_table(1, 2), [0], 0, block)
    assert [column.kind for column in dataset.columns] == [Kind.NUMBER, Kind.CATEGORY, Kind.DATE]
    assert [texts(c) for c in dataset.columns] == [
        ["1.5", "1.234"],
        ["a\tb", "007"],
        ["2024-01-31", ""],
    ]


def test_copied_cells_paste_back_the_same():
    source = entry.set_cells(TABLE, [0, 1], 1, [["=a"], ['5" "x']])
    block = entry.split_block(range_text(source, range(4), source.names))
    pasted = entry.set_cells(TABLE, range(4), 0, block)
    assert [texts(c) for c in pasted.columns] == [texts(c) for c in source.columns]


def test_rows_move_with_their_unread_cells():
    assert texts(edits.insert_rows(TABLE, 1, 2)["x"]) == ["1.5", "", "", "lost", "3", "4"]
    fewer = edits.delete_rows(TABLE, [3, 0])
    assert (texts(fewer["x"]), fewer["g"].level_names()) == (["lost", "3"], ["a", "b"])
    assert entry.clear_cells(TABLE, [1], ["x", "g"])["x"].unread is None
    assert len(edits.delete_rows(TABLE, range(4))) == 0


@pytest.mark.parametrize("name", ["x", "g", "day"])
@pytest.mark.parametrize("kind", Kind)
def test_change_of_kind_can_be_changed_back(name, kind):
    changed = edits.change_kind(TABLE, name, kind)
    assert changed[name].kind is kind
    assert texts(edits.change_kind(changed, name, TABLE[name].kind)[name]) == texts(TABLE[name])


def test_levels_merge_and_keep_their_order():
    assert texts(edits.rename_levels(TABLE, "g", {"a": "c", "b": ""})["g"]) == ["", "c", "", "c"]
    sizes = Dataset((Column("g", Kind.CATEGORY, np.arange(3), pa.array(["S", "M", "L"])),))
    assert edits.rename_levels(sizes, "g", {"M": "Z"})["g"].level_names() == ["S", "Z", "L"]


def test_columns():
    added = edits.add_column(TABLE, edits.empty_column(edits.free_name(TABLE, "x"), 4), 1)
    assert edits.delete_columns(edits.rename_column(added, "g", " h "), ["x"]).names == (
        "x_2",
        "h",
        "day",
    )
    for name, cause in (("x", "already"), (" ", "needs a name")):
        with pytest.raises(LinregError, match=cause):
            edits.rename_column(TABLE, "g", name)
    with pytest.raises(LinregError, match="at least one"):
        edits.delete_columns(TABLE, TABLE.names)


def test_find_runs_along_the_rows_and_wraps():
    assert find_next(TABLE, "B") == (0, 1)
    assert find_next(TABLE, "b", (0, 1)) == (2, 1)
    assert find_next(TABLE, "b", (2, 1)) == (0, 1)
    assert find_next(TABLE, "los", (1, 0)) == (1, 0)
    assert find_next(TABLE, "4", backwards=True) == (3, 2)
    assert find_next(TABLE, "4", (3, 2), backwards=True) == (3, 0)
    assert find_next(TABLE, "1.5", order=np.array([3, 0])) == (1, 0)
    assert find_next(TABLE, "nowhere") is None
