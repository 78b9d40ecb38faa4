"""The user's inputs. A Project is immutable, and the unit of undo."""

from __future__ import annotations

import re
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from linreg_gui.arrays import Bools, Ints
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.read.options import AUTOMATIC, Note, Reading, ReadOptions
from linreg_gui.data.write.guard import Stamp, stamp_of
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Expr, columns_in, conjuncts
from linreg_gui.model.formula.expression_parser import columns_named, parse_expression
from linreg_gui.model.spec import ModelSpec
from linreg_gui.model.split import Split
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.project.editing.steps import Step
from linreg_gui.project.figure_style import DEFAULT_STYLE, FigureStyle
from linreg_gui.project.publishing import ReportOptions, TableStyle
from linreg_gui.stats.fit import fit
from linreg_gui.stats.questions.question import Question
from linreg_gui.stats.result import Fit
from linreg_gui.stats.sample import LeftOut

EXCLUDED = "excluded by you"
RESULT_LABEL = re.compile("From .* ~ ")  # of a column that `results` added from a fit


def _no_rows() -> Ints:
    return np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class _Same:
    """Row numbers as a key, without the copy that hashing millions of them would take."""

    rows: Ints

    def __hash__(self) -> int:
        return len(self.rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and (
            self.rows is other.rows or np.array_equal(self.rows, other.rows)
        )


@dataclass(frozen=True)
class Source:
    """Where the table came from, and how it was read."""

    name: str
    path: Path | None = None  # none for a table that was pasted or typed
    asked: ReadOptions = AUTOMATIC
    decided: ReadOptions = AUTOMATIC
    notes: tuple[Note, ...] = ()
    sheets: tuple[str, ...] = ()
    pasted: str | None = None  # the text itself, so that it can be read another way
    stamp: Stamp | None = None  # of the file, when it was read
    copies: tuple[Path, ...] = ()  # other files that may hold the same data: see `source_paths`

    @property
    def notices(self) -> list[str]:
        """What the reader decided, in sentences."""
        return [note.text for note in self.notes]

    @property
    def files(self) -> tuple[Path, ...]:
        """The files that no export may replace."""
        return () if self.path is None else (self.path, *self.copies)


@dataclass(frozen=True, eq=False)
class KeptModel:
    """A model set aside for comparison, with the exclusions and filter that chose its rows."""

    name: str
    spec: ModelSpec
    excluded: Ints = field(default_factory=_no_rows)
    remedies: tuple[str, ...] = ()
    filter: str | None = None


@dataclass(frozen=True, eq=False)
class Project:
    dataset: Dataset
    source: Source
    spec: ModelSpec | None = None  # none until there is a response
    excluded: Ints = field(default_factory=_no_rows)  # ascending
    filter: str | None = None  # a condition that rows must meet
    computed: tuple[tuple[str, str], ...] = ()  # (column, its expression), in order of making
    kept: tuple[KeptModel, ...] = ()
    common_rows: bool = False  # the models are compared on only the rows that all of them use
    remedies: tuple[str, ...] = ()  # the labels of those applied to reach `spec`
    edited: bool = False  # the table is no longer as it was read
    edit_log: tuple[str, ...] = ()  # how, in sentences without full stops: see `edit_log`
    steps: tuple[Step, ...] = ()  # the edits, to do again on a reload
    questions: tuple[Question, ...] = ()  # kept for the report and scripts, of whichever model
    split: Split = field(default_factory=Split)  # see `by_group`
    table_style: TableStyle = field(default_factory=TableStyle)
    report: ReportOptions = field(default_factory=ReportOptions)
    figure_style: FigureStyle = DEFAULT_STYLE

    @staticmethod
    def of(reading: Reading, name: str, path: Path | None, asked: ReadOptions) -> Project:
        stamp = None if path is None else stamp_of(path)
        source = Source(
            name, path, asked, reading.options, reading.notes, reading.sheets, stamp=stamp
        )
        return Project(reading.dataset, source)

    @cached_property
    def key(self) -> Hashable:
        """A key that two projects share exactly when their fits are the same."""
        present = (name for name in self.columns_used if name in self.dataset)
        tokens = tuple(self.dataset[name].token for name in present)
        return self.spec, tokens, self.filter, _Same(self.excluded)

    @property
    def columns_used(self) -> tuple[str, ...]:
        """The columns that the model and the filter read."""
        modelled = () if self.spec is None else self.spec.columns
        return tuple(dict.fromkeys(modelled + columns_named(self.filter)))

    @property
    def conditions(self) -> list[Expr]:
        """The parts of the filter, all of which a row must meet."""
        return [] if self.filter is None else conjuncts(parse_expression(self.filter))

    @property
    def rows_key(self) -> Hashable:
        """A key that two projects share exactly when they use the same rows of the same table."""
        return self.dataset, self.filter, _Same(self.excluded)

    @cached_property
    def omitted(self) -> tuple[LeftOut, ...]:
        """The rows that the user has filtered out or excluded."""
        omitted = [LeftOut(EXCLUDED, self.excluded)]
        if self.filter is not None:
            truth = Evaluator(self.dataset).numbers(parse_expression(self.filter))
            fails = np.flatnonzero(~(np.abs(truth) > 0))
            omitted.insert(0, LeftOut(f"outside the filter {self.filter}", fails))
        return tuple(left_out for left_out in omitted if len(left_out.rows))

    def fit(self) -> Fit:
        if self.spec is None:
            raise LinregError("Choose a response: the column of numbers that you want to explain.")
        return fit(self.dataset, self.spec, self.omitted)

    def with_spec(self, spec: ModelSpec | None) -> Project:
        """Change the model, and forget the remedies if they were applied to another response."""
        responses = (
            columns_in(model.formula.response) if model else () for model in (self.spec, spec)
        )
        same = len(set(responses)) == 1
        return replace(self, spec=spec, remedies=self.remedies if same else ())

    def excluding(self, rows: Ints | Bools) -> Project:
        return self._marking(rows, True)

    def including(self, rows: Ints | Bools) -> Project:
        return self._marking(rows, False)

    def keeping(self, name: str | None = None) -> Project:
        """Add the present model to the kept ones, unless it is there already."""
        if self.spec is None or any(self.showing(kept).key == self.key for kept in self.kept):
            return self
        taken = {kept.name for kept in self.kept}
        numbered = (f"Model {k}" for k in range(len(taken) + 1, 2 * len(taken) + 2))
        name = name or next(free for free in numbered if free not in taken)
        return replace(self, kept=(*self.kept, self.as_kept(name)))

    def as_kept(self, name: str) -> KeptModel:
        assert self.spec is not None
        return KeptModel(name, self.spec, self.excluded, self.remedies, self.filter)

    def remedied(self, spec: ModelSpec, remedies: tuple[str, ...]) -> Project:
        """Change the model by these remedies, and keep the present one for comparison."""
        return replace(self.keeping(), spec=spec, remedies=(*self.remedies, *remedies))

    def asking(self, question: Question) -> Project:
        """Keep a question, unless it is kept already."""
        is_kept = question in self.questions
        return self if is_kept else replace(self, questions=(*self.questions, question))

    def withdrawing(self, question: Question) -> Project:
        return replace(self, questions=tuple(q for q in self.questions if q != question))

    def showing(self, model: KeptModel) -> Project:
        """Return the project with a kept model, and its rows, as the present one."""
        return replace(
            self,
            spec=model.spec,
            excluded=model.excluded,
            remedies=model.remedies,
            filter=model.filter,
        )

    def _marking(self, rows: Ints | Bools, excluded: bool) -> Project:
        marks = np.zeros(len(self.dataset), bool)
        marks[self.excluded] = True
        marks[rows] = excluded
        return replace(self, excluded=np.flatnonzero(marks))
