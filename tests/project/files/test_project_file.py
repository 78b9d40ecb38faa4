import errno
import io
import json
import os
import subprocess
import sys
import zipfile
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_gui import progress
from linreg_gui.data import size_limits
from linreg_gui.data.dataset import Dataset, categories, dataset_of, numbers
from linreg_gui.data.read.options import ReadOptions
from linreg_gui.data.read.reader import read_text
from linreg_gui.data.write.guard import Stamp
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import CovarianceType, Method, ModelSpec
from linreg_gui.model.split import Split
from linreg_gui.project.editing.steps import Compute, RenameColumns
from linreg_gui.project.figure_style import AxisStyle, FigureStyle, PlotStyle, Preset
from linreg_gui.project.files.project_file import load_project, save_project
from linreg_gui.project.files.recovery import Draft, read_draft
from linreg_gui.project.project import KeptModel, Project, Source
from linreg_gui.project.publishing import Convention, Length, ReportOptions, Statistic, TableStyle
from linreg_gui.stats.questions.question import At, Hypothesis, Pairs

SAMPLE = Path(__file__).parent / "samples" / "version-1.linreg"
TEXT = """day;dose;batch;yield;twice
2024-01-01;1,5;007;3,1;3
2024-01-02;2,5;008;5,2;5
2024-01-03;lost;007;6,8;
2024-01-04;4;008;8,1;8
2024-01-05;5;007;9,7;10
2024-01-06;6;008;12,4;12
2024-01-07;7;007;13,6;14
2024-01-08;8;008;16,3;16
"""
VIEW = {"tab": "Fit", "sort": ["dose", True]}
quick = settings(max_examples=60)


def full_project():
    asked = ReadOptions(separator=";")
    project = Project.of(read_text(TEXT, asked), "trial.csv", Path("gone/trial.csv"), asked)
    ridge = ModelSpec(parse_formula("log(yield) ~ dose"), Method.RIDGE, penalty=0.1)
    return replace(
        project,
        source=replace(project.source, pasted=TEXT, sheets=("a",), stamp=Stamp(5, 7)),
        spec=ModelSpec(
            parse_formula("yield ~ dose + batch"), weights="1/dose", errors=CovarianceType.HC1
        ),
        excluded=np.array([1]),
        filter="dose < 8",
        computed=(("twice", "2 * dose"),),
        kept=(KeptModel("First", ridge, np.array([0, 4]), ("Use log(yield)",), "dose > 1"),),
        remedies=("Use weights",),
        edited=True,
        edit_log=("dose in row 4: 40 to 4",),
        steps=(RenameColumns((("Dose", "dose"),)), Compute("twice", "2 * dose")),
        questions=(Pairs("batch", (At("dose", ("1", "2")),)), Hypothesis("dose = 1")),
        common_rows=True,
        table_style=TableStyle(Convention.APA, (Statistic.CI,), decimals=2, hidden=("batch",)),
        report=ReportOptions(Length.BRIEF, ("Summary",), "A trial", "Us", "A\nB", "dose"),
        split=Split("batch", ("dose", "log(twice)"), opened=True),
        figure_style=FigureStyle(Preset.SLIDE, colours=(("line", "#aa0000"),)).with_plot(
            PlotStyle(("a", "b", "c"), "Yield", x=AxisStyle(low=0.5, log=True))
        ),
    )


def content(value):
    """Plain data that is equal exactly when two projects are."""
    if isinstance(value, Dataset):
        return [
            (c.name, c.kind, c.label, c.level_names(), [c.text(row) for row in range(len(c))])
            for c in value.columns
        ]
    if isinstance(value, Project | KeptModel):
        return {field.name: content(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, tuple):
        return [content(each) for each in value]
    return value.tolist() if isinstance(value, np.ndarray) else value


def test_the_project_that_these_tests_save_sets_every_field():
    full = full_project()
    blank = content(Project(full.dataset, full.source))
    assert [name for name, value in content(full).items() if value == blank[name]] == [
        "dataset",
        "source",
    ]


@pytest.fixture
def path(tmp_path):
    save_project(full_project(), VIEW, tmp_path / "work.linreg")
    return tmp_path / "work.linreg"


def repack(path, compression=zipfile.ZIP_DEFLATED, **members):
    with zipfile.ZipFile(path) as archive:
        old = {name: archive.read(name) for name in archive.namelist()}
    new = {"project.json": members.get("state"), "table.parquet": members.get("table")}
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, data in old.items():
            archive.writestr(name, new[name] or data)


def rewrite(path, **changes):
    with zipfile.ZipFile(path) as archive:
        state = json.loads(archive.read("project.json"))
    repack(path, state=json.dumps(state | changes))


def test_every_field_comes_back(path):
    project, blank = full_project(), Project(Dataset(()), Source(""))
    assert all(content(project)[key] != value for key, value in content(blank).items())
    loaded, view = load_project(path)
    assert (content(loaded), view) == (content(project), VIEW)
    assert loaded.fit().model.estimates.tolist() == project.fit().model.estimates.tolist()


def test_the_version_1_sample_still_opens():
    project, view = load_project(SAMPLE)
    assert view == VIEW
    assert project.dataset["dose"].text(2) == "lost"
    assert project.dataset["batch"].level_names() == ["007", "008"]
    assert project.kept[0].spec.penalty == 0.1
    assert project.kept[0].excluded.tolist() == [0, 4]
    assert project.fit().problem.sample.rows.tolist() == [0, 3, 4, 5, 6]


@pytest.mark.parametrize("count", [1, 130_000, 400_000])
def test_many_excluded_rows_come_back(tmp_path, count):
    rows = np.sort(np.random.default_rng(0).choice(500_000, count, replace=False))
    project = Project(dataset_of({"x": np.zeros(500_000)}), Source("long"), excluded=rows)
    save_project(project, {}, tmp_path / "long.linreg")
    np.testing.assert_array_equal(load_project(tmp_path / "long.linreg")[0].excluded, rows)


@quick
@given(
    st.lists(st.tuples(st.floats(), st.none() | st.text(min_size=1), st.booleans()), max_size=12),
    st.lists(st.text(min_size=1), min_size=2, max_size=2, unique=True),
)
def test_any_table_comes_back(tmp_path, rows, names):
    values, texts, out = ([row[at] for row in rows] for at in range(3))
    dataset = Dataset((numbers(names[0], values), categories(names[1], texts)))
    project = Project(dataset, Source(names[0]), excluded=np.flatnonzero(out))
    save_project(project, {names[1]: texts}, tmp_path / "any.linreg")
    loaded, view = load_project(tmp_path / "any.linreg")
    assert (content(loaded), view) == (content(project), {names[1]: texts})


@quick
@given(st.integers(0, 10**6), st.integers(1, 255), st.booleans())
def test_damage_is_noticed_or_harmless(tmp_path, place, change, cut):
    data = bytearray(SAMPLE.read_bytes())
    place %= len(data)
    data[place] ^= change
    (tmp_path / "hurt.linreg").write_bytes(data[:place] if cut else data)
    try:
        loaded, _ = load_project(tmp_path / "hurt.linreg")
    except LinregError as error:
        assert "hurt.linreg" in str(error)
    else:
        assert content(loaded) == content(load_project(SAMPLE)[0])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 3, "novelty": 1}, "newer Linreg"),
        ({"format": "other"}, "not a Linreg project"),
        ({"excluded": [8]}, "rows that the table does not have"),
        ({"excluded": [-1]}, "rows that the table does not have"),
        ({"excluded": [2**63]}, "rows that the table does not have"),
        ({"excluded": [3, 2]}, "out of order"),
        ({"kept": [{"name": "m", "spec": {"formula": "y ~ x"}, "excluded": [99]}]}, "rows"),
        ({"spec": {"formula": "y ~ system(x)"}}, "no function “system”"),
        ({"spec": {"formula": "y ~ x", "level": 2}}, "confidence level"),
        ({"spec": {"formula": "y ~ x", "weights": "1/"}}, "not an expression"),
        ({"filter": "(" * 5000}, "not an expression"),
        ({"kept": [{"name": "m", "spec": {"formula": "y ~ x"}, "filter": "x >"}]}, "expression"),
        ({"view": []}, "damaged"),
    ],
)
def test_a_bad_file_gets_a_message(path, changes, message):
    rewrite(path, **changes)
    with pytest.raises(LinregError, match=message):
        load_project(path)


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({"state": " " * 17_000_000}, "unpacks to far more"),
        ({"compression": zipfile.ZIP_BZIP2}, "packed in a way"),
        ({"state": '{"view":' + "[" * 100_000}, "not a Linreg project"),
        ({"table": "PAR1 nonsense"}, "table is damaged"),
    ],
    ids=["inflating", "bzip2", "nested", "table"],
)
def test_a_bad_archive_gets_a_message(path, how, message):
    repack(path, **how)
    with pytest.raises(LinregError, match=message):
        load_project(path)


def test_texts_that_would_not_fit_in_memory_are_refused(path, monkeypatch):
    texts = [f"{row}{'a' * 1_000_000}" for row in range(70)]
    table = io.BytesIO()
    pq.write_table(pa.table({"x": texts}), table, compression="zstd")
    repack(path, table=table.getvalue())
    monkeypatch.setattr(size_limits, "free_memory", lambda: 1_000_000)
    with pytest.raises(LinregError, match="memory"):
        load_project(path)


def test_a_missing_file_and_a_folder_get_messages(tmp_path):
    with pytest.raises(LinregError, match="no such file"):
        load_project(tmp_path / "none.linreg")
    with pytest.raises(LinregError, match="folder"):
        load_project(tmp_path)


def test_a_project_that_would_not_open_is_not_saved(path):
    before = path.read_bytes()
    with pytest.raises(LinregError, match="cannot be saved"):
        save_project(replace(full_project(), filter="dose <"), {}, path)
    assert path.read_bytes() == before


def test_a_cancel_leaves_the_old_file(path):
    def cancel(label, fraction):
        raise progress.Cancelled

    before = path.read_bytes()
    with pytest.raises(progress.Cancelled), progress.watching(progress.Watcher(on_report=cancel)):
        save_project(full_project(), {}, path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


SAVER = """
import sys
from pathlib import Path
import numpy as np
from linreg_gui import progress
from linreg_gui.data import size_limits
from linreg_gui.data.dataset import dataset_of
from linreg_gui.errors import LinregError
from linreg_gui.project.project import Project, Source
from linreg_gui.project.files.project_file import save_project

def pause(label, fraction):
    if fraction:
        print("half way", flush=True)
        sys.stdin.read()

project = Project(dataset_of({"x": np.random.default_rng(0).random(1_100_000)}), Source("large"))
if sys.argv[2] == "full":
    import resource
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
try:
    with progress.watching(progress.Watcher(on_report=pause)):
        save_project(project, {}, Path(sys.argv[1]))
except LinregError as error:
    print(ascii(str(error)))
"""


def saver(path, mode):
    words = [sys.executable, "-c", SAVER, str(path), mode]
    return subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def test_a_kill_in_mid_save_leaves_the_old_file(path):
    with saver(path, "pause") as process:
        assert process.stdout.readline() == "half way\n"
        process.kill()
    assert max(each.stat().st_size for each in path.parent.iterdir()) > 1e6
    assert content(load_project(path)[0]) == content(full_project())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size")
def test_a_full_disk_leaves_the_old_file(path):
    with saver(path, "full") as process:
        said = process.communicate()[0]
    assert "Could not save" in said
    assert os.strerror(errno.EFBIG) in said
    assert list(path.parent.iterdir()) == [path]
    assert content(load_project(path)[0]) == content(full_project())


def test_a_draft_writes_its_table_only_when_that_changes(tmp_path):
    draft, project = Draft(tmp_path), full_project()
    draft.write(project, {})
    [table] = tmp_path.glob("*.parquet")
    written = table.stat()
    draft.write(replace(project, filter=None), VIEW)
    assert (table.stat().st_ino, table.stat().st_mtime_ns) == (written.st_ino, written.st_mtime_ns)
    assert content(read_draft(tmp_path)[0]) == content(replace(project, filter=None))
    other = Project(dataset_of({"x": [1.0]}), Source("other"))
    draft.write(other, VIEW)
    assert len(list(tmp_path.iterdir())) == 2
    assert content(read_draft(tmp_path)) == [content(other), VIEW]
