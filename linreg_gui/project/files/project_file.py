"""A project as one zip of JSON and Parquet. docs/saved-files.md describes the format."""

from __future__ import annotations

import time
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, cast

import msgspec
import numpy as np
import pyarrow as pa

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.data import size_limits, store
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.read.options import AUTOMATIC, Note, ReadOptions
from linreg_gui.data.write.atomic import atomic_file
from linreg_gui.data.write.guard import Stamp
from linreg_gui.errors import FormulaError, LinregError
from linreg_gui.model.formula.expression_parser import parse_expression
from linreg_gui.model.spec import ModelSpec, encode_formula
from linreg_gui.model.split import Split
from linreg_gui.project.editing import steps
from linreg_gui.project.figure_style import DEFAULT_STYLE, FigureStyle
from linreg_gui.project.files.saved_format import Damaged, Record, decode, opening, require
from linreg_gui.project.files.source_paths import locate, relative_path
from linreg_gui.project.project import KeptModel, Project, Source
from linreg_gui.project.publishing import ReportOptions, TableStyle
from linreg_gui.scratch import arrays as scratch
from linreg_gui.stats.questions.question import Question
from linreg_gui.words import encodable

VERSION = 2
SUFFIX = ".linreg"
View = dict[str, Any]
_Steps = tuple[steps.Step, ...]

_STATE, _TABLE = "project.json", "table.parquet"
_CHUNK = 1 << 22
_NO_ROWS = msgspec.Raw(b"[]")
_ROWS_AT_ONCE = 100_000  # millions in one call would hold the GIL for a second
# Linreg stores its members as they are. These limit an archive that something else has packed.
_ALWAYS_UNPACKED = 16_000_000
_MAX_INFLATION = 20
# ValueError and RuntimeError are how zipfile reports impossible offsets and passwords.
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OverflowError, ValueError, RuntimeError)


class _Source(Record, frozen=True):
    name: str
    path: str | None = None
    asked: ReadOptions = AUTOMATIC
    decided: ReadOptions = AUTOMATIC
    notes: tuple[Note, ...] = ()
    sheets: tuple[str, ...] = ()
    pasted: str | None = None
    relative_path: str | None = None  # from the project's folder
    stamp: Stamp | None = None
    holds_more: bool = False  # version 1 wrote it, and nothing uses it


class _Kept(Record, frozen=True):
    name: str
    spec: ModelSpec
    excluded: msgspec.Raw = _NO_ROWS
    remedies: tuple[str, ...] = ()
    filter: str | None = None


class State(Record, frozen=True):
    """All of a project but its table."""

    format: str
    version: int
    source: _Source
    spec: ModelSpec | None = None
    excluded: msgspec.Raw = _NO_ROWS
    filter: str | None = None
    computed: tuple[tuple[str, str], ...] = ()
    kept: tuple[_Kept, ...] = ()
    common_rows: bool = False
    remedies: tuple[str, ...] = ()
    edited: bool = False
    edit_log: tuple[str, ...] = ()
    steps: _Steps | None = None  # version 1 has none
    questions: tuple[Question, ...] = ()
    figure_style: FigureStyle = DEFAULT_STYLE
    table_style: TableStyle = TableStyle()
    report: ReportOptions = ReportOptions()
    split: Split = Split()
    view: View = msgspec.field(default_factory=dict)


def save_project(project: Project, view: View, path: Path) -> None:
    """Write a project. A failure, a cancel or a crash leaves the old file whole."""
    state = encode_state(project, view, path.resolve().parent)
    with atomic_file(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_entry(_STATE), state)
        with archive.open(_entry(_TABLE), "w", force_zip64=True) as member:
            store.write_parquet(project.dataset, cast(BinaryIO, member))


def load_project(path: Path) -> tuple[Project, View]:
    with opening(path), path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                size = path.stat().st_size
                state = decode_state(_member(archive, _STATE, size).to_pybytes())
                table = _member(archive, _TABLE, size)
        except _ZIP_FAULTS:
            raise LinregError(
                "It is not a Linreg project, or it is damaged or cut short."
            ) from None
        return restored(state, _dataset(table), path.resolve().parent), state.view


def encode_state(project: Project, view: View, folder: Path | None = None) -> bytes:
    """Encode all but the table. `folder` is that of the project's file, if it is going into one."""
    source = project.source
    relative = relative_path(source.path, folder) if source.path and folder else None
    state = State(
        format="linreg-project",
        version=VERSION,
        source=_Source(
            name=encodable(source.name),
            path=None if source.path is None else encodable(str(source.path)),
            asked=source.asked,
            decided=source.decided,
            notes=source.notes,
            sheets=source.sheets,
            relative_path=relative and encodable(relative),
            stamp=source.stamp,
            pasted=source.pasted and encodable(source.pasted),
        ),
        spec=project.spec,
        excluded=_listed(project.excluded),
        filter=project.filter,
        computed=project.computed,
        kept=tuple(
            _Kept(model.name, model.spec, _listed(model.excluded), model.remedies, model.filter)
            for model in project.kept
        ),
        common_rows=project.common_rows,
        remedies=project.remedies,
        edited=project.edited,
        edit_log=project.edit_log,
        steps=project.steps,
        questions=project.questions,
        figure_style=project.figure_style,
        table_style=project.table_style,
        report=project.report,
        split=project.split,
        view=view,
    )
    text = msgspec.json.encode(state, enc_hook=encode_formula)
    try:  # a good file must never be replaced by one that would not open
        restored(decode_state(text), project.dataset)
    except Damaged as error:
        raise LinregError(f"The project cannot be saved as it is: {error}") from error
    return text if len(text) > 1e6 else msgspec.json.format(text)


def decode_state(text: bytes) -> State:
    """Decode a state of any version into the newest."""
    state = decode(text, State, "project", VERSION)
    return _from_version_1(state) if state.version == 1 else state


def restored(state: State, dataset: Dataset, folder: Path | None = None) -> Project:
    """Check a state against its table, and join them into a project.

    A model may name a column that has been deleted. Fitting it will say so.
    """
    specs = [state.spec, *(model.spec for model in state.kept)]
    filters = [state.filter, *(model.filter for model in state.kept)]
    weights = [spec.weights for spec in specs if spec is not None]
    for text in (*filters, *weights, *state.split.responses, *(text for _, text in state.computed)):
        _check_expression(text)
    total = len(dataset)
    return Project(
        dataset=dataset,
        source=_source(state.source, total, folder),
        spec=state.spec,
        excluded=_rows(state.excluded, total),
        filter=state.filter,
        computed=state.computed,
        kept=tuple(
            KeptModel(
                model.name, model.spec, _rows(model.excluded, total), model.remedies, model.filter
            )
            for model in state.kept
        ),
        common_rows=state.common_rows,
        remedies=state.remedies,
        edited=state.edited,
        edit_log=state.edit_log,
        questions=state.questions,
        split=state.split,
        table_style=state.table_style,
        report=state.report,
        figure_style=state.figure_style,
        steps=_steps_of_version_1(state, dataset) if state.steps is None else state.steps,
    )


def _from_version_1(state: State) -> State:
    """Give each kept model the project's filter, and take the choice of rows from the view."""
    kept = tuple(msgspec.structs.replace(model, filter=state.filter) for model in state.kept)
    tabs = state.view.get("tabs")
    compare = tabs.get("Compare") if isinstance(tabs, dict) else None
    common_rows = isinstance(compare, dict) and compare.get("common_rows") is True
    return msgspec.structs.replace(state, version=2, kept=kept, common_rows=common_rows)


def _steps_of_version_1(state: State, dataset: Dataset) -> _Steps:
    """Work out the steps from what version 1 kept: origins, the log and the computed columns."""
    computed = tuple(steps.Compute(*pair) for pair in state.computed)
    if not state.edited:
        return computed
    read = [column for column in dataset.columns if column.name not in dict(state.computed)]
    renamed = ((c.origin.name, c.name) for c in read if c.origin.name not in ("", c.name))
    found: list[steps.Step] = [steps.RenameColumns(tuple(renamed))]
    for column in read:
        changes = tuple(f"{name}: changed from " for name in (column.name, column.origin.name))
        if any(sentence.startswith(changes) for sentence in state.edit_log):
            found.append(steps.ChangeKind(column.name, column.kind))
        if column.origin.levels:
            found.append(steps.RenameLevels(column.name, column.origin.levels))
    return (*found, *computed, steps.Unrepeatable())


def _source(source: _Source, total: int, folder: Path | None) -> Source:
    notes = tuple(  # rows may have been deleted since the note was made
        msgspec.structs.replace(note, rows=tuple(row for row in note.rows if 0 <= row < total))
        for note in source.notes
    )
    paths = f"{source.path}{source.relative_path}"
    require("\0" not in paths, "the path of its source is impossible")
    path = None if source.path is None else Path(source.path)
    copies: tuple[Path, ...] = ()
    if source.path is not None and folder is not None:
        path, copies = locate(source.path, source.relative_path, folder)
    return Source(
        name=source.name,
        path=path,
        asked=source.asked,
        decided=source.decided,
        notes=notes,
        sheets=source.sheets,
        pasted=source.pasted,
        stamp=source.stamp,
        copies=copies,
    )


def _check_expression(text: str | None) -> None:
    try:
        if text is not None:
            parse_expression(text)
    except FormulaError as error:
        raise Damaged(f"“{text and text[:60]}” is not an expression. {error}") from error


def _listed(rows: Ints) -> msgspec.Raw:
    pieces = []
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        progress.check()
        pieces.append(msgspec.json.encode(rows[start : start + _ROWS_AT_ONCE].tolist())[1:-1])
    return msgspec.Raw(b"[%s]" % b",".join(pieces)) if pieces else _NO_ROWS


def _rows(listed: msgspec.Raw, total: int) -> Ints:
    fault = "it excludes rows that the table does not have, or lists them out of order"
    text, start, pieces = bytes(listed), 1, []
    require(text.startswith(b"["), fault)
    while start < len(text):
        progress.check()
        end = text.find(b",", start + 8 * _ROWS_AT_ONCE) % len(text)  # or else the last bracket
        try:
            numbers = msgspec.json.decode(b"[%s]" % text[start:end], type=list[int])
            pieces.append(np.array(numbers, np.int64))
        except (msgspec.MsgspecError, OverflowError):
            raise Damaged(fault) from None
        start = end + 1
    rows = np.concatenate(pieces)
    require(((rows >= 0) & (rows < total)).all() and (np.diff(rows) > 0).all(), fault)
    return rows


def _dataset(parquet: pa.Buffer) -> Dataset:
    """Read the table, once its unpacked texts are known to fit in memory."""
    import pyarrow.parquet as pq

    with suppress(pa.ArrowException, OSError, UnicodeError):  # reading it will say what is wrong
        about = pq.read_metadata(pa.BufferReader(parquet))
        groups = map(about.row_group, range(about.num_row_groups))
        parts = (group.column(at) for group in groups for at in range(group.num_columns))
        texts = (part for part in parts if part.physical_type == "BYTE_ARRAY")
        size_limits.check_memory(sum(part.total_uncompressed_size for part in texts))
    return store.read_parquet(pa.BufferReader(parquet))


def _entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name, max(time.localtime()[:6], (1980, 1, 1, 0, 0, 0)))
    entry.external_attr = 0o644 << 16
    return entry


def _member(archive: zipfile.ZipFile, name: str, archive_size: int) -> pa.Buffer:
    """Read a member into memory, and to its end, so that its checksum is tested."""
    if name not in archive.namelist():
        raise LinregError(f"It is not a Linreg project: it has no {name}.")
    entry = archive.getinfo(name)
    usual = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    require(usual, "it is packed in a way that Linreg does not use")
    most = max(_ALWAYS_UNPACKED, _MAX_INFLATION * archive_size)
    require(entry.file_size <= most, f"{name} unpacks to far more than a project's would")
    if name != _TABLE:
        size_limits.check_memory(2 * entry.file_size)
    content = scratch.empty(entry.file_size, np.uint8)
    with archive.open(entry) as member:
        for start in range(0, len(content), _CHUNK):
            progress.report("Opening", start / len(content))
            content[start : start + _CHUNK] = np.frombuffer(member.read(_CHUNK), np.uint8)
    return pa.py_buffer(content)
