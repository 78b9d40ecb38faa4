from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_gui.data.dataset import Kind, dataset_of
from linreg_gui.data.edits import empty_table
from linreg_gui.data.read.options import AUTOMATIC, Note, ReadOptions
from linreg_gui.data.read.reader import read_table
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import CovarianceType, ModelSpec
from linreg_gui.project.editing import computed, edits
from linreg_gui.project.editing.edit_log import MAX_LOGGED, OVERFLOW
from linreg_gui.project.editing.losses import losses
from linreg_gui.project.editing.reread import reread
from linreg_gui.project.project import Project, Source
from linreg_gui.project.results import DFBETAS, add_results

X = [1.0, 2, 3, 4, 5, 6, 7, 8]
Y = [2.5, 3.5, 7, 8.5, 9, 13.5, 14, 15.5]
SPELLED = ReadOptions(keep_spellings=True)


def modelled(project, formula, **options):
    return replace(project, spec=ModelSpec(parse_formula(formula), **options))


@pytest.fixture
def project():
    dataset = dataset_of({"x": X, "y": Y, "g": list("abcabcab"), "w": X[::-1]})
    notes = (Note("about x", "x", (2, 5)),)
    return modelled(Project(dataset, Source("table", notes=notes)), "y ~ x + g")


def opened(path, text, options=AUTOMATIC):
    path.write_text(text)
    return Project.of(read_table(path, options), path.name, path, options)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 30)), max_size=8))
def test_references_stay_with_their_rows_as_rows_come_and_go(steps):
    ids = np.arange(20.0)
    source = Source("table", notes=(Note("odd", "id", (3, 9)),))
    project = modelled(Project(dataset_of({"id": ids}), source), "id ~ 1")
    project = project.excluding(np.array([1, 9])).keeping().excluding(np.array([15]))
    for inserting, at in steps:
        at %= len(project.dataset)
        project = (
            edits.insert_rows(project, at, 2)
            if inserting
            else edits.delete_rows(project, np.array([at]))
        )
    values = project.dataset["id"].values
    noted = [row for note in project.source.notes for row in note.rows]
    pairs = [(project.excluded, [1, 9, 15]), (project.kept[0].excluded, [1, 9]), (noted, [3, 9])]
    for rows, wanted in pairs:
        assert list(values[rows]) == [each for each in wanted if each in values]


def test_a_renamed_column_is_followed_everywhere(project):
    project = computed.set_filter(computed.add_computed(project, "z", "2*x"), "x > 1")
    project = modelled(project, "y ~ log(x) + g", weights="1/x").keeping()
    renamed = edits.rename_column(project, "x", " my x ")
    assert renamed.spec.formula.text == "y ~ log(`my x`) + g"
    assert (renamed.filter, renamed.computed) == ("`my x` > 1", (("z", "2 * `my x`"),))
    assert renamed.kept[0].spec == renamed.spec
    assert renamed.source.notes[0].column == "my x"
    assert renamed.edited
    assert renamed.fit().model.estimates == pytest.approx(project.fit().model.estimates)


def test_renamed_levels_are_followed_by_the_filter_reference_and_expressions(project):
    project = modelled(project, "y ~ x + g", references=(("g", "b"),))
    project = computed.add_computed(project, "z", 'ifelse(g == "b", "b", "other")')
    project = computed.filter_levels(project, "g", ["a", "b"])
    renamed = edits.rename_levels(project, "g", {"b": "bee"})
    assert renamed.filter == 'g %in% c("a", "bee")'
    assert renamed.computed == (("z", 'ifelse(g == "bee", "b", "other")'),)
    assert renamed.fit().model.estimates == pytest.approx(project.fit().model.estimates)


def test_computed_columns_follow_their_inputs_through_a_chain(project):
    project = computed.add_computed(project, "a", "x - mean(x)")
    project = computed.add_computed(project, "b", "a^2")
    project = edits.set_cells(project, np.array([0, 8]), 0, [["10"], ["0"]])
    x = np.array([10, *X[1:], 0])
    assert project.dataset["b"].values == pytest.approx((x - x.mean()) ** 2)


def test_a_redefined_column_may_use_a_later_one_but_not_itself(project):
    for name, text in [("a", "x"), ("b", "a + 1"), ("c", "10 * w")]:
        project = computed.add_computed(project, name, text)
    with pytest.raises(LinregError, match="from itself"):
        computed.redefine(project, "a", "b")
    project = edits.set_cells(computed.redefine(project, "a", "c"), np.array([0]), 3, [["5"]])
    assert project.dataset["b"].values[:2].tolist() == [51, 71]


def test_a_computed_column_is_edited_only_once_it_keeps_its_values(project):
    project = computed.add_computed(project, "z", "x")
    with pytest.raises(LinregError, match="Keep values only"):
        edits.set_cells(project, np.array([0]), 4, [["9"]])
    plain = edits.set_cells(computed.keep_values(project, ["z"]), np.array([0]), 4, [["9"]])
    assert plain.dataset["z"].values[0] == 9


def test_a_change_of_kind_that_would_break_something_is_refused(project):
    with pytest.raises(LinregError, match="break the filter"):
        edits.change_kind(computed.set_filter(project, "x > 2"), "x", Kind.CATEGORY)
    with pytest.raises(LinregError, match="computed column “z”"):
        edits.change_kind(computed.add_computed(project, "z", "log(x)"), "x", Kind.CATEGORY)


def test_deleting_columns_takes_what_needs_them_and_says_so(project):
    project = modelled(
        project, "y ~ x * w", weights="w", cluster="g", errors=CovarianceType.CLUSTER
    )
    project = computed.set_filter(computed.add_computed(project, "z", "w + 1"), "w > 1")
    after = edits.delete_columns(project, ["w", "g"])
    assert after.spec == ModelSpec(parse_formula("y ~ x"))
    assert (after.filter, after.computed) == (None, ())
    assert after.dataset["z"].values[0] == 9
    assert len(losses(project, after)) == 3
    assert edits.delete_columns(project, ["y"]).spec is None


def test_a_filter_by_levels_replaces_its_own_condition_only(project):
    project = computed.set_filter(project, 'x > 1 & g == "a"')
    assert computed.filtered_levels(project, "g") == {"a"}
    assert computed.filter_levels(project, "g", ["b", "c"]).filter == 'x > 1 & g %in% c("b", "c")'
    assert computed.filter_levels(project, "g", ["a", "b", "c"]).filter == "x > 1"
    with pytest.raises(LinregError, match="No row meets"):
        computed.set_filter(project, 'g == "d"')


def test_pasted_names_head_new_columns_but_never_replace_old_ones(project):
    block = [["dose", "site"], ["1", "N"], ["2", "S"]]
    pasted = edits.paste(project, np.arange(3), 4, block).dataset
    assert pasted.names[4:] == ("dose", "site")
    assert pasted["dose"].values[:2].tolist() == [1, 2]
    assert edits.paste(project, np.arange(3), 0, block).dataset["x"].text(0) == "dose"


def test_a_typed_first_row_becomes_the_names():
    project = Project(empty_table(1, 2), Source("new"))
    for row, line in enumerate([["x", "site"], ["1.5", "N"], ["10", "S"]]):
        project = edits.set_cells(project, np.array([row]), 0, [line])
    assert edits.names_in_first_row(project.dataset)
    dataset = edits.use_first_row_as_names(project).dataset
    assert dataset["x"].values.tolist() == [1.5, 10]
    assert dataset["site"].level_names() == ["N", "S"]


def test_results_land_on_their_own_rows(project):
    project = modelled(project, "y ~ x").excluding(np.array([2]))
    dataset = add_results(project, project.fit(), ["residual", DFBETAS]).dataset
    x, y = np.delete(X, 2), np.delete(Y, 2)
    line, without = np.polyfit(x, y, 1), np.polyfit(x[1:], y[1:], 1)
    assert np.isnan(dataset["residual"].values[2])
    assert np.delete(dataset["residual"].values, 2) == pytest.approx(y - np.polyval(line, x))
    sigma = np.sqrt(np.sum((y[1:] - np.polyval(without, x[1:])) ** 2) / 4)
    unit = 1 / np.sqrt(np.sum((x - x.mean()) ** 2))
    assert dataset["dfbetas_x"].values[0] == pytest.approx((line - without)[0] / sigma / unit)


def test_the_log_tells_each_edit_also_after_a_reload(tmp_path):
    text = "x,y,region\n1,2.5,West\n2,63609.7,west\n3,7,West\n4,8,East\n5,9,EAST\n6,9,East\n"
    project = opened(tmp_path / "t.csv", text, SPELLED)
    project = edits.set_cells(project, np.array([1]), 0, [["2", "6360.97"]])
    project = edits.clear_cells(project, np.array([2]), ["x"])
    project = edits.rename_levels(project, "region", {"west": "West", "EAST": "Far"})
    project = edits.delete_rows(project, np.array([0, 3, 5]))
    project = edits.rename_column(project, "y", "area")
    assert project.edit_log == (
        "y in row 2: 63609.7 to 6360.97",
        "x in row 3: 3 to empty",
        "region: merged west into West",
        "region: renamed EAST to Far",
        "Deleted 3 rows (rows 1, 4 and 6)",
        "Renamed the column y to area",
    )
    assert reread(project, SPELLED).edit_log == project.edit_log


def test_the_log_stays_short(project):
    pasted = edits.set_cells(project, np.arange(8), 0, [["0"]] * 8)
    assert pasted.edit_log == ("x: changed rows 1, 2, 3, 4, 5, 6 and 2 more",)
    for value in range(MAX_LOGGED + 5):
        project = edits.set_cells(project, np.array([0]), 0, [[f"{value}.5"]])
    assert project.edit_log[MAX_LOGGED:] == (OVERFLOW,)


def test_a_note_goes_once_edits_have_answered_it(tmp_path):
    levels = ["West", "west", "West", "east", "East", "east", "East", "East"] * 3
    lines = [f"{'oops' if k in (3, 5) else k},{level}" for k, level in enumerate(levels * 4)]
    project = opened(tmp_path / "t.csv", "\n".join(["x,region", *lines]), SPELLED)

    def noted(project):
        return {note.column for note in project.source.notes}

    assert noted(project) == {"x", "region"}
    assert "region" in noted(edits.rename_levels(project, "region", {"west": "West"}))
    project = edits.merge_case_variants(project, "region")
    assert project.dataset["region"].level_names() == ["East", "West"]
    project = edits.set_cells(project, np.array([3]), 0, [["3"]])
    assert noted(project) == {"x"}
    assert noted(edits.clear_cells(project, np.array([5]), ["x"])) == set()


def test_merging_spellings_spares_signs_and_ranges(tmp_path):
    apart = ["A", "A-", "1-2", "12", "T-1", "T1"]
    levels = ["High street", "High street", "high-street", "High street.", *apart]
    project = opened(tmp_path / "t.csv", "\n".join(["x,g", *(f"1,{each}" for each in levels * 3)]))
    merged = edits.merge_case_variants(project, "g").dataset["g"].level_names()
    assert sorted(merged) == sorted(["High street", *apart])
