from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_gui.data.read.typed_samples import split_samples
from linreg_gui.errors import LinregError


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Probe\tFläche 1\tFläche 2\n1017\t820,4\t835,1", ["1017"]),
        ("Probennummer\tFläche\n1017\t1020", ["1017"]),
        ("Site\tArea 1\tArea 2\n800\t820\t835", ["800"]),
        ("Probe;Fläche 1;Fläche 2\n1017;820,4;835,1", ["1017"]),
        ("Sample Area\n1017 820.4\n1.2 835.1", ["1017", "1.2"]),
        ("ID\tArea\n17\t820\n18\t\n", ["17", "18"]),
        ("Area 1\tArea 2\n820\t835\n821\t30", ["", ""]),
        ("Fläche\n820\n835", ["", ""]),
        ("1017\t1020,4\n1018\t1011,5", ["1017", "1018"]),
        ("5\t820\t835\n3090\t1220\t1235", ["5", "3090"]),
        ("A\t820\n17\t835\n12,5\t13,5", ["A", "17", ""]),
        ("820\t835,1\n12535\t12.034\n31\t63", ["", "", ""]),
        ("820\t835", [""]),
        ("Fluss\tn.n.\nSee\t12", ["Fluss", "See"]),
        ("Sample 1\t<LOD\nSample 2\t12", ["Sample 1", "Sample 2"]),
        ("Well 3 12\n7 30", ["", ""]),
    ],
)
def test_headings_and_names_are_not_readings(text, names):
    assert [name for name, _ in split_samples(text, "y").lines] == names


def test_it_says_what_it_decided():
    samples = split_samples("Probe\tFläche\n1017\t820,4\t835,1", "y")
    assert samples.lines == [("1017", "820,4\t835,1")]
    assert samples.remark == "Names: “Probe”. Readings: “Fläche”."
    assert split_samples("A\t12\nB\t13", "y").remark == ""


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Probe\tVerdünnung\tArea\nA\t10\t7,1", [("A", "7,1")]),
        ("Nr.\tRT (min)\tArea (mAU·s)\n1\t3,42\t4,5", [("1", "4,5")]),
        ("Nr.;Probe;area 1;RT;area 2;Notes\n1;A b;4;3,4;5;ok", [("A b", "4\t5")]),
        ("ID\tArea (%)\tArea (mAU·s)\tIS Area\nA\t99\t4\t7", [("A", "4")]),
        ("Area\tRT\n4\t3,4\n5\t3,4", [("", "4"), ("", "5")]),
        ("\tRep 1\tRep 2\n7\t\t5\nB: 6 7", [("7", "\t5"), ("B", " 6 7")]),
        ("Rep 1\tRep 2\nA\t4\t5", [("A", "4\t5")]),
        ("A\t4\nB\t9\nA\t5\n6\n7", [("A", "4\t5"), ("B", "9"), ("", "6"), ("", "7")]),
        ("No.\tName\tRT\tArea\n1\tA\t3.41\t4\n2\tA\t3.42\t5", [("A", "4\t5")]),
        ("Name\tDilution\tArea\nA\t1\t40\nA\t10\t4", [("A", "40"), ("A", "4")]),
    ],
)
def test_only_the_response_is_read_and_only_replicates_are_pooled(text, lines):
    assert split_samples(text, "Area (mAU·s)").lines == lines


@pytest.mark.parametrize("headings", ["RT\tHeight", "A260\tA280", "Area (%)\tArea (counts)"])
def test_unlike_columns_are_not_averaged(headings):
    with pytest.raises(LinregError, match="not clear which"):
        split_samples(f"Sample\t{headings}\nA\t3\t4", "Area (mAU·s)")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("01²٣a#:;., \t\n", max_size=30))
def test_no_line_but_the_headings_is_lost(text):
    count = sum(bool(line.strip()) for line in text.splitlines())
    with suppress(LinregError):
        lines, remark = split_samples(text, "a")
        assert "pooled" in remark or len(lines) == count - ("“" in remark)
