from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from linreg_gui.data.read.options import ReadOptions
from linreg_gui.errors import LinregError
from linreg_gui.export.report.answers import (
    Asked,
    calibration_of,
    calibration_tables,
    prediction_blocks,
)
from linreg_gui.present.predict.batch import Batch, predicted_batch
from linreg_gui.present.predict.one_case import case_answer
from linreg_gui.present.predict.scored import exported_dataset
from linreg_gui.present.predict.typed_cases import typed_case
from linreg_gui.project.editing import edits
from linreg_gui.project.files.model_file import load_model, save_model
from linreg_gui.project.files.project_file import load_project, save_project
from linreg_gui.project.project import Source
from linreg_gui.stats.prediction.saved_model import saved_model
from linreg_gui.stats.prediction.scoring import score
from tests.ui.driving import project_of

X = np.repeat(np.arange(1.0, 11), 2)
G = ["West" if x % 2 else "Far East" for x in X]
# The noise cancels within each pair of rows.
DATA = {"y": np.exp(1 + 0.2 * X + (X % 2) + np.tile([0.1, -0.1], 10)), "x": X, "g": G}
FIT = project_of(DATA, "log(y) ~ x + g").fit()
SAVED = saved_model(FIT)


def pasted(text, saved=SAVED):
    return predicted_batch(saved, Batch(pasted=text))


def test_the_totals_come_first_and_a_cut_list_says_so():
    found = pasted("x,g\n1,West\n50,West\n,West\n,West\n2,a\n2,b\n2,c\n")
    assert found.cautions[0].startswith("2 of 7 rows predicted; 1 is extrapolated. Here are 3 of")
    assert found.cautions[1] == "2 rows not predicted: x is missing (rows 3 and 4)."
    assert pasted("x,g\n1,West\n").cautions == []


def test_totals_and_notes_go_but_an_empty_row_keeps_its_place():
    found = pasted("g,x\nWest,1\n,\nWest,3\nWest,5\nTotal,9\nSource: the ledger,\n")
    assert found.scored.shown.fit == pytest.approx(np.exp([2.2, np.nan, 2.6, 3]), nan_ok=True)
    assert found.notes[0].other.keep_all_rows


@pytest.mark.parametrize("level", ["West", "Far East", "North"])
@pytest.mark.parametrize("line", ["{x},{g}\n", "{g},{x}\n"])
def test_a_last_case_with_a_level_and_no_number_is_no_footnote(line, level):
    head = "".join(line.format(x=x, g=g) for x, g in [("x", "g"), (1, "West"), (2, "Far East")])
    last = line.format(x="", g=level)
    assert pasted(head + last).scored.dataset["g"].text(2) == level
    # Below an empty row it is just like a footnote, so it is named, and can be brought back.
    text = head + ",\n" + last
    [note] = pasted(text).notes
    assert level in note.text
    kept = predicted_batch(SAVED, Batch(pasted=text, options=note.other))
    assert kept.scored.dataset["g"].text(3) == level


def test_a_level_in_other_capitals_is_used_unless_two_match():
    found = pasted("x,g\n1,west\n2,FAREAST\n")
    assert found.scored.shown.fit == pytest.approx(np.exp([2.2, 1.4]))
    assert "“west” for “West”" in found.notes[0].text
    twins = saved_model(project_of(DATA | {"g": ["mM", "mm"] * 10}, "y ~ x + g").fit())
    found = pasted("x,g\n1,MM\n1,mm\n", twins)
    assert np.isnan(found.scored.shown.fit).tolist() == [True, False] and not found.notes


def test_the_sheet_that_was_fitted_is_the_last_choice(tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path, engine="xlsxwriter") as book:
        for name, data in {"old": DATA, "other": {"a": X}, "new": {"x": X, "g": G}}.items():
            pd.DataFrame(data).to_excel(book, sheet_name=name, index=False)
    fitted = Source(path.name, path, decided=ReadOptions(sheet="old"))

    def sheet(source, **options):
        batch = Batch(str(path), options=ReadOptions(**options))
        return predicted_batch(SAVED, batch, source).reading.options.sheet

    assert (sheet(fitted), sheet(fitted, sheet="old")) == ("new", "old")
    assert sheet(replace(fitted, path=tmp_path / "another.xlsx")) == "old"


@pytest.mark.parametrize(
    ("path", "waits"),
    [(r"\\host\a.csv", True), ("//host/a.csv", True), ("/a/../net/b", True), (r"C:\a.csv", False)],
)
def test_a_network_path_from_a_project_waits_for_the_user(path, waits):
    assert Batch(path).restored().waiting == waits


def test_a_waiting_file_is_not_read(tmp_path):
    (tmp_path / "a.csv").write_text("x,g\n1,West\n")
    batch = Batch(str(tmp_path / "a.csv"), waiting=True)
    with pytest.raises(LinregError, match="has not been read"):
        predicted_batch(SAVED, batch)
    assert "has not been read" in prediction_blocks(FIT, (), Asked(batch=batch))[0]


def test_the_export_has_the_responses_own_units_first():
    table = exported_dataset(pasted("x,g\n1,West\n").scored)
    assert list(table.names[2:5]) == ["Predicted median y", "95% case from", "95% case to"]
    assert table["Predicted median y"].values == pytest.approx([np.exp(2.2)])
    assert table["Predicted log(y)"].values == pytest.approx([2.2])
    logged = table["log(y): 95% case to"].values
    assert np.exp(logged) == pytest.approx(table["95% case to"].values)


def test_the_report_has_the_first_rows_of_the_batch():
    asked = Asked(batch=Batch(pasted="x,g\n" + "1,West\n" * 600 + "1,North\n"))
    notices, table = prediction_blocks(FIT, (), asked)
    assert notices.startswith("600 of 601 rows predicted.")
    assert list(table.fields[1].values) == pytest.approx([np.exp(2.2)] * 500)
    assert "first 500 of 601" in table.note


def test_a_typed_case_keeps_its_digits_and_names_a_doubtful_mark():
    answer = case_answer(score(SAVED, typed_case(SAVED, {"x": "-10000", "g": "West"})))
    assert (answer.title, answer.value) == ("Predicted log(y)", "−1,998")
    wide = saved_model(project_of(DATA | {"x": X**4 + 0.5}, "y ~ x").fit())
    answer = case_answer(score(wide, typed_case(wide, {"x": "2.535"})))
    assert answer.value == "–" and "2.535” could mark decimals or" in answer.warning


def test_the_report_lists_signals_and_no_typing_help():
    fit = project_of(DATA, "y ~ x").fit()
    found = calibration_of(fit, Asked(readings="A: 9 11\nB: n.n."))
    tables = {t.title: t for t in calibration_tables(found)}
    unknowns, standards = tables["x of the unknowns"], tables["Recovery of the standards"]
    assert unknowns.fields[2].values[0] == 10
    assert unknowns.fields[-1].values[1] == "No value: “n.n.” is not plainly a number."
    assert "spaces" not in unknowns.note
    assert [f.values[0] for f in tables["Replicates of the unknowns"].fields] == ["A", 9, 11]
    assert standards.fields[2].values == pytest.approx(DATA["y"].reshape(10, 2).mean(axis=1))


def test_renamed_columns_and_levels_are_known_by_their_old_names(tmp_path):
    project = project_of(DATA | {"g": ["W", *G[1:]]}, "log(y) ~ x + g")
    project = edits.rename_levels(project, "g", {"W": "West"})
    project = edits.rename_levels(edits.rename_column(project, "g", "zone"), "zone", {"West": "w1"})
    project = edits.rename_column(edits.rename_column(project, "x", "size"), "size", "area")
    save_project(edits.delete_rows(project, np.array([18, 19])), {}, tmp_path / "p.linreg")
    save_model(load_project(tmp_path / "p.linreg")[0].fit(), tmp_path / "m.json")
    saved = load_model(tmp_path / "m.json")
    found = pasted("x,g\n1,W\n1,West\n1,w1\n2,far-east\n", saved)
    assert found.scored.shown.fit == pytest.approx(np.exp([2.2, 2.2, 2.2, 1.4]))
    assert "“x” for “area”" in found.notes[0].text and "“W” for “w1”" in found.notes[1].text
    both = pasted("x,area,zone\n9,1,w1\n", saved)
    assert both.scored.shown.fit == pytest.approx(np.exp([2.2]))


def test_an_old_name_that_is_in_use_again_is_not_followed():
    project = edits.rename_levels(
        project_of(DATA, "log(y) ~ x + g"), "g", {"West": "Far East", "Far East": "Asia"}
    )
    found = pasted("x,g\n1,West\n1,Far East\n", saved_model(project.fit()))
    assert found.scored.shown.fit == pytest.approx(np.exp([np.nan, 2.2]), nan_ok=True)
    swapped = edits.rename_column(edits.rename_column(project, "x", "size"), "g", "x")
    with pytest.raises(LinregError, match="size"):
        pasted("x,g\n1,Asia\n", saved_model(swapped.fit()))
