import runpy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from linreg_gui.errors import LinregError
from linreg_gui.export.report.methods import methods
from linreg_gui.export.scripts.save import save_script
from linreg_gui.model.split import Split
from linreg_gui.project.editing import computed, edits, reshaping
from linreg_gui.project.editing.losses import losses
from linreg_gui.project.editing.replicate_weights import has_stale_weights, weight_by_spread
from tests.project.editing.test_edits import modelled, opened
from tests.project.editing.test_reload import cells, reloaded, saved_and_opened, warnings

PLATE = "conc,Rep 1,Rep 2,Rep 3\n1,4,3,4.5\n10,22,20,21\n20,44,47,45\n30,60,66,63\n40,75,85,79\n"
REPS = ["Rep 1", "Rep 2", "Rep 3"]


@pytest.fixture
def wide(tmp_path):
    return opened(tmp_path / "plate.csv", PLATE)


@pytest.fixture
def long(wide):
    return reshaping.stack(wide, REPS)


def test_stacking_carries_the_model_and_the_rows_left_out(wide):
    wide = computed.set_filter(modelled(wide, "log(`Rep 1`) ~ log(conc) + `Rep 2`"), "conc > 1")
    wide = wide.excluding(np.array([2])).keeping("First")
    long = reshaping.stack(wide, REPS)
    assert (long.spec.formula.text, long.filter) == ("log(reading) ~ log(conc)", "conc > 1")
    assert (long.excluded.tolist(), long.fit().n, long.kept) == ([6, 7, 8], 9, ())
    assert "“First”" in losses(wide, long)[1]


@pytest.mark.parametrize("condition", ["`Rep 1` > 40", "row() > 2"])
def test_a_filter_keeps_the_same_values_after_stacking(wide, condition):
    long = reshaping.stack(computed.set_filter(wide, condition), REPS)
    for project in (long, reloaded(long)):
        assert set(project.dataset["conc"].values[computed.rows_in_use(project)]) == {20, 30, 40}


def test_a_computed_column_stays_live_only_if_it_means_the_same(wide):
    for name, text in [("half", "conc/2"), ("gap", "`Rep 1` - `Rep 2`"), ("z", "scale(conc)")]:
        wide = computed.add_computed(wide, name, text)
    long = reshaping.stack(wide, REPS)
    assert long.computed == (("half", "conc/2"),)
    assert long.dataset["z"].values[::3].tolist() == wide.dataset["z"].values.tolist()
    assert cells(reloaded(long)) == cells(long)


def test_a_reload_stacks_a_further_replicate_and_follows_one_excluded_value(long):
    lines = PLATE.splitlines()
    grown = [f"{lines[0]},Rep 4,note", *(f"{line},9,x" for line in reversed(lines[1:]))]
    after = reloaded(saved_and_opened(long.excluding(np.array([4]))), "\n".join(grown))
    assert (len(after.dataset), after.dataset["reading"].values[after.excluded].tolist()) == (
        20,
        [20],
    )
    assert "not stacked: “note”" in warnings(after)


def test_a_file_that_can_no_longer_be_stacked_is_told(long):
    assert "no longer has “Rep 1”" in warnings(reloaded(long, "conc,area\n1,2\n2,4\n"))


def test_a_summary_is_of_the_rows_in_use_also_after_a_reload(long):
    long = computed.set_filter(long.excluding(np.array([4])), "conc < 40")
    summary = reshaping.summarise(long, ["conc"], ["reading"])
    assert summary.spec.formula.text == "reading_mean ~ conc"
    assert summary.dataset["reading_n"].values.tolist() == [3, 2, 3, 3]
    assert "the excluded row 5" in summary.edit_log[-1]
    assert cells(reloaded(saved_and_opened(summary))) == cells(summary)
    rerun = reloaded(summary, PLATE.replace("22,20,21", "22,23,21"))
    assert (rerun.dataset["reading_n"].values[1], rerun.filter) == (3, None)
    assert "1 exclusion lapsed" in warnings(rerun)


def test_transposing_and_filling_down_are_done_again(tmp_path):
    project = opened(tmp_path / "t.csv", "what,A,B,C\ny,2,4,7\ndose,1,,3\n")
    project = reshaping.fill_down(reshaping.transpose(project, "what"), ["dose"])
    after = reloaded(saved_and_opened(project), "what,A,B,C,D\ny,2,4,7,8\ndose,1,,3,\n")
    assert after.dataset["dose"].values.tolist() == [1, 1, 3, 3]
    assert after.edit_log[0] == "Transposed the table, with names from what"


def test_weights_from_replicates_agree_with_statsmodels(long, tmp_path):
    frame = pd.read_csv(tmp_path / "plate.csv").melt("conc")
    weights = 1 / frame.groupby("conc")["value"].transform("var")
    expected = smf.wls("value ~ conc", frame, weights=weights).fit().params.to_numpy()
    assert weight_by_spread(long).fit().model.estimates == pytest.approx(expected)
    means = weight_by_spread(reshaping.summarise(long, ["conc"], ["reading"]))
    assert means.fit().model.estimates == pytest.approx(expected)


def test_weights_are_known_to_be_stale_and_are_renewed(long):
    weighted = edits.rename_column(weight_by_spread(long), "replicate_sd", "s")
    assert not has_stale_weights(weighted)
    fewer = weighted.excluding(np.array([13]))
    assert has_stale_weights(fewer)
    renewed = weight_by_spread(fewer)
    assert renewed.dataset["s"].values[12] == pytest.approx(np.std([75, 79], ddof=1))
    after = reloaded(renewed, PLATE.replace("75,85", "71,85"))
    assert after.dataset["s"].values[12] == pytest.approx(np.std([71, 79], ddof=1))
    assert (after.excluded.tolist(), has_stale_weights(after)) == ([13], False)


def test_replicates_without_a_spread_are_refused(long):
    with pytest.raises(LinregError, match="At conc = 1 there is only one value"):
        weight_by_spread(long.excluding(np.array([0, 1])))
    with pytest.raises(LinregError, match="At conc = 1 the replicates are all equal"):
        weight_by_spread(edits.set_cells(long, np.arange(3), 2, [["0.1"]] * 3))
    with pytest.raises(LinregError, match="no replicates"):
        weight_by_spread(modelled(long, "reading ~ conc + replicate"))


def test_a_summary_counts_each_row_s_cases(tmp_path):
    project = opened(tmp_path / "t.csv", "g,y,n\na,1,3\na,5,1\nb,2,2\nb,4,2\nb,9,0\n")
    summary = reloaded(reshaping.summarise(project, ["g"], ["y"], counts="n")).dataset
    assert summary["y_sd"].values == pytest.approx(np.std([[1, 1, 1, 5], [2, 2, 4, 4]], 1, ddof=1))
    assert summary["y_n"].values.tolist() == [4, 4]


def test_a_kept_model_keeps_its_weights(long):
    weighted = weight_by_spread(long).keeping()
    renewed = weight_by_spread(weighted.excluding(np.array([13])))
    assert renewed.showing(renewed.kept[0]).key == weighted.key
    assert renewed.spec.weights == "1/replicate_sd_2^2"


def test_the_report_tells_the_reshaping_and_a_script_repeats_the_fit(long, tmp_path, capsys):
    project = weight_by_spread(long.excluding(np.array([4])))
    fit = project.fit()
    assert "Stacked Rep 1, Rep 2 and Rep 3 into reading" in str(methods(project, fit, False))
    save_script(project, fit, tmp_path / "again.py")
    results = runpy.run_path(str(tmp_path / "again.py"))["results"]
    assert results["estimate"].to_numpy() == pytest.approx(fit.model.estimates)


def test_a_reshaped_table_is_no_longer_split_by_columns_that_it_lacks(wide):
    split = Split("conc", ("`Rep 1`", "`Rep 2`"))
    wide = replace(modelled(wide, "`Rep 1` ~ 1"), split=split)
    assert reshaping.stack(wide, REPS).split == Split("conc")
    assert reshaping.transpose(wide, None).split == Split()
