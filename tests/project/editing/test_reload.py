import json
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_gui.data.dataset import Kind
from linreg_gui.data.read.options import AUTOMATIC, ReadOptions
from linreg_gui.data.write.writer import write_table
from linreg_gui.errors import LinregError
from linreg_gui.project.editing import computed, edits
from linreg_gui.project.editing.losses import losses
from linreg_gui.project.editing.reread import as_saved, loses_edits, reread
from linreg_gui.project.files.project_file import decode_state, encode_state, restored
from tests.project.editing.test_edits import modelled, opened

SITES = "x,y,site\n1,2.5,N\n2,3.5,S\n3,7,E\n4,8.5,N\n5,9,S\n6,13.5,E\n7,14,N\n8,15.5,S\n9,19,E\n"


@pytest.fixture
def project(tmp_path):
    return modelled(opened(tmp_path / "t.csv", SITES), "y ~ x")


def reloaded(project, text=None):
    if text is not None:
        project.source.path.write_text(text)
    return reread(project, AUTOMATIC)


def cells(project):
    return [
        (c.name, c.kind, c.label, c.unit, c.level_names(), [c.text(row) for row in range(len(c))])
        for c in project.dataset.columns
    ]


def warnings(project):
    return " ".join(note.text for note in project.source.notes if note.ambiguous)


def saved_and_opened(project, version=2):
    state = json.loads(encode_state(project, {}))
    if version == 1:
        state.pop("steps")
    return restored(
        decode_state(json.dumps(state | {"version": version}).encode()), project.dataset
    )


@pytest.mark.parametrize("version", [1, 2])
def test_renames_survive_with_all_that_names_them(project, version):
    project = modelled(project, "y ~ x + site", references=(("site", "N"),)).keeping()
    project = computed.add_computed(project, "north", 'site == "N"')
    project = computed.set_filter(project, 'site != "N"')
    project = edits.rename_levels(project, "site", {"N": "North"})
    project = edits.rename_column(edits.rename_column(project, "site", "place"), "x", "site")
    after = reloaded(saved_and_opened(project, version), SITES + "10,20,N\n11,23,S\n")
    assert after.filter == 'place != "North"'
    assert (after.fit().n, after.dataset["north"].values.sum()) == (7, 4)
    assert after.dataset["site"].values[-1] == 11
    assert after.kept[0].spec.references == (("place", "North"),)
    assert (losses(project, after), warnings(after)) == ([], "")


def test_swapped_names_of_version_1_survive(project):
    swapped = edits.rename_columns(project, {"x": "y", "y": "x"})
    assert cells(reloaded(saved_and_opened(swapped, 1))) == cells(swapped)


EDITS = (
    lambda p, name, k: edits.rename_column(p, name, "abxy"[k % 4]),
    lambda p, name, k: edits.rename_levels(p, name, {"NSE"[k % 3]: ["S", "West", ""][k // 3]}),
    lambda p, name, k: edits.change_kind(p, name, [Kind.NUMBER, Kind.CATEGORY][k % 2]),
    lambda p, name, k: edits.reorder_levels(p, name, ["S", "N"]),
    lambda p, name, k: edits.describe_column(p, name, f"Label {k}", "kg"),
    lambda p, name, k: edits.delete_columns(p, [name]),
    lambda p, name, k: computed.add_computed(p, "abxy"[k % 4], f"{name} - mean({name})"),
    lambda p, name, k: computed.keep_values(p, [name]),
    lambda p, name, k: edits.delete_rows(p, np.array([k % len(p.dataset)])),
    lambda p, name, k: edits.correct_cells(p, [(name, 0, ["N", "0.125", ""][k % 3])]),
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(EDITS), st.integers(0, 5), st.integers(0, 8)), max_size=7)
)
def test_reloading_an_unchanged_file_changes_nothing(moves):
    with tempfile.TemporaryDirectory() as folder:
        project = opened(Path(folder, "t.csv"), SITES).excluding(np.array([4]))
        for edit, at, choice in moves:
            names = project.dataset.names
            try:
                project = edit(project, names[at % len(names)], choice)
            except LinregError:
                continue
        after = reloaded(saved_and_opened(project))
    assert cells(after) == cells(project)
    assert (after.computed, after.edit_log) == (project.computed, project.edit_log)
    assert after.excluded.tolist() == project.excluded.tolist()
    assert (losses(project, after), warnings(after), loses_edits(project)) == ([], "", False)


def test_a_level_that_the_file_has_lost_is_told(project):
    project = computed.set_filter(project, 'site != "N"')
    after = reloaded(project, SITES.replace("N", "North"))
    assert losses(project, after) == ["The filter names the level “N”, which “site” no longer has."]


def test_a_merge_that_moves_rows_across_a_condition_is_told(project):
    project = computed.set_filter(computed.add_computed(project, "z", 'site == "N"'), 'site != "N"')
    assert losses(project, edits.rename_levels(project, "site", {"N": "North"})) == []
    assert losses(project, edits.rename_levels(project, "site", {"S": "N"})) == [
        "The filter now keeps 3 rows, not 6.",
        "The computed column “z” has other values now.",
    ]


def test_a_new_column_of_the_file_does_not_take_over_a_name(project):
    project = edits.rename_column(project, "x", "dose")
    after = reloaded(project, "x,y,dose\n1,2,70\n2,5,80\n3,5,90\n")
    assert after.dataset["dose"].values.tolist() == [1, 2, 3]
    assert "“dose_2”" in warnings(after)


def test_a_different_column_in_the_same_place_does_not_take_over_a_term(project):
    after = reloaded(project, "age,y\n31,2\n52,5\n43,9\n")
    assert losses(project, after) == ["The model no longer uses “x”."]


def test_a_column_that_the_file_has_renamed_is_followed(project):
    project = modelled(computed.add_computed(project, "z", "2*x"), "y ~ z + x")
    after = reloaded(project.excluding(np.array([2])), SITES.replace("x,", "dose,"))
    assert (after.spec.formula.text, after.computed) == ("y ~ z + dose", (("z", "2 * dose"),))
    assert after.excluded.tolist() == [2]


def test_excluded_rows_are_found_where_they_now_stand(tmp_path):
    project = opened(tmp_path / "t.csv", "x,y\n1,2\n2,5\n2,5\n3,9\n4,7\n5,8\n")
    project = computed.add_computed(project, "z", "x - mean(x)").excluding(np.array([2, 3, 4]))
    after = reloaded(project, "x,y\n9,9\n3,9\n1,2\n2,5\n2,5\n4,70\n5,8\n")
    assert after.excluded.tolist() == [1, 4]
    assert losses(project, after)[0].startswith("1 exclusion lapsed")


@pytest.mark.parametrize("heading", ["area", "area of run 2"])
@pytest.mark.parametrize("options", [AUTOMATIC, ReadOptions(decimal=".")])
def test_a_new_run_s_good_reading_is_not_excluded(tmp_path, heading, options):
    project = opened(tmp_path / "t.csv", "conc,area\n1,10.1\n2,19.8\n3,55\n4,40.3\n")
    project = modelled(project, "area ~ conc").excluding(np.array([2])).keeping("First")
    project.source.path.write_text(f"conc,{heading}\n1,9.9\n2,20.2\n3,30.1\n4,39.8\n")
    after = reread(project, options)
    assert len(after.excluded) == len(after.kept[0].excluded) == 0
    assert "1 exclusion lapsed" in " ".join(losses(project, after))
    assert "lapsed in the kept model “First”" in " ".join(losses(project, after))


def test_an_excluded_value_that_recurs_in_a_new_run_is_pointed_out(tmp_path):
    project = opened(tmp_path / "t.csv", "x,y\n1,10\n2,19\n3,30\n4,40\n").excluding(np.array([2]))
    assert "row 3, and stay excluded" in warnings(reloaded(project, "x,y\n1,9\n2,20\n3,30\n4,39\n"))


def test_another_reading_keeps_the_model_and_exclusions(tmp_path):
    text = "x\ty\n" + "".join(f"{k}\t{k * k + 1},{k}25\n" for k in range(1, 9))
    project = modelled(opened(tmp_path / "t.tsv", text), "y ~ x").excluding(np.array([3]))
    project = edits.rename_column(project, "x", "dose")
    other = "." if project.dataset["y"].values[0] < 10 else ","
    after = reread(project, ReadOptions(decimal=other))
    assert after.dataset["y"].values[0] != project.dataset["y"].values[0]
    assert (after.spec.formula.text, after.excluded.tolist()) == ("y ~ dose", [3])


def test_corrections_and_deletions_follow_their_rows_until_the_file_changes_them(project):
    project = edits.set_cells(project, np.array([1, 2]), 1, [["4"], ["6"]])
    project = edits.delete_rows(project, np.array([0]))
    after = reloaded(project, "x,y,site\n3,7.7,E\n2,3.5,S\n1,2.5,N\n")
    assert after.dataset["y"].values.tolist() == [7.7, 4]
    assert "1 cell in “y” no longer applies" in warnings(after)


def test_a_correction_is_not_mistaken_for_thousands(tmp_path):
    project = opened(tmp_path / "t.csv", "x;y\n1;1.250,5\n2;900,25\n3;2.100,75\n")
    project = edits.set_cells(project, np.array([1]), 1, [["1,2340"]])
    assert reloaded(project).dataset["y"].values[1] == 1.234


def test_a_table_saved_over_its_source_is_not_edited_twice(project):
    project = edits.rename_columns(computed.add_computed(project, "z", "2*x"), {"x": "y", "y": "x"})
    write_table(project.dataset, project.source.path)
    after = reloaded(as_saved(project))
    assert (cells(after), after.computed) == (cells(project), project.computed)


def test_added_rows_and_columns_cannot_be_done_again(project):
    assert loses_edits(edits.insert_rows(project, 2))
    added = edits.delete_rows(edits.add_empty_column(project), np.array([0]))
    assert loses_edits(added)
    assert len(reloaded(replace(added, spec=None)).dataset) == 8


def test_a_kept_model_that_comes_to_use_another_column_is_told(project):
    project = edits.delete_columns(computed.add_computed(project.keeping("A"), "z", "x^2"), ["x"])
    said = losses(project, edits.rename_column(project, "z", "x"))
    assert said == ["The kept model “A” now uses a new column under an old name."]


def test_the_keys_in_saved_steps_stay_the_same(project):
    assert edits.delete_rows(project, np.array([0])).steps[0].rows.keys == ("fdcfaa6dd0ceabe0",)


def test_a_rename_that_becomes_a_merge_is_told(project):
    project = edits.rename_levels(project, "site", {"N": "North"})
    assert warnings(reloaded(project, SITES.replace("N", "North"))) == ""
    assert "merged with the one" in warnings(reloaded(project, SITES + "10,20,North\n"))
