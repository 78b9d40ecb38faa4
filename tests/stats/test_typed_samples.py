import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_gui.stats.typed_samples import split_samples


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
    assert [name for name, _ in split_samples(text).lines] == names


def test_it_says_what_it_decided():
    samples = split_samples("Probe\tFläche\n1017\t820,4\t835,1")
    assert samples.lines == [("1017", "820,4\t835,1")]
    assert "as headings: “Probe”, “Fläche”" in samples.remark and "names" in samples.remark
    assert split_samples("A\t12\nB\t13").remark == ""


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("01²٣a#:;., \t\n", max_size=30))
def test_no_line_but_the_headings_is_lost(text):
    samples, count = split_samples(text), sum(bool(line.strip()) for line in text.splitlines())
    assert len(samples.lines) == count - ("headings" in samples.remark)
