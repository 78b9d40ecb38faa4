"""Keeping the models, exclusions, filter and notes in step with the table that they refer to."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

import msgspec
import numpy as np

from linreg_gui.arrays import Ints
from linreg_gui.data.read.options import Note, noted
from linreg_gui.data.read.types.category_columns import case_notes
from linreg_gui.model.formula.expression import (
    Call,
    Expr,
    Name,
    Number,
    Text,
    columns_in,
    source,
    substitute,
    walk,
)
from linreg_gui.model.formula.expression_parser import columns_named, parse_expression
from linreg_gui.model.formula.formula import Formula
from linreg_gui.model.spec import CovarianceType, ModelSpec
from linreg_gui.model.split import Split
from linreg_gui.model.terms.evaluate import literal_text
from linreg_gui.project.editing.questions import (
    coefficient_renamed,
    predictor_renamed,
    with_column_renamed,
    with_levels_renamed,
)
from linreg_gui.project.figure_style import FigureStyle
from linreg_gui.project.project import Project
from linreg_gui.stats.inference.covariance import COVARIANCES

_NAMING_LEVELS = ("==", "!=", "%in%", "relevel")


def moving_rows(project: Project, moved: Callable[[Ints], Ints]) -> Project:
    """Pass every reference to rows through `moved`. The table is the caller's to change."""

    def follow(note: Note) -> Note | None:
        rows = tuple(moved(np.array(note.rows, np.int64)).tolist())
        return msgspec.structs.replace(note, rows=rows) if rows or not note.rows else None

    kept = tuple(replace(model, excluded=moved(model.excluded)) for model in project.kept)
    return replace(with_notes(project, follow), excluded=moved(project.excluded), kept=kept)


def renaming(project: Project, old: str, new: str) -> Project:
    """Rename every reference to a column. The table is the caller's to change."""
    project = _rewritten(
        project,
        lambda expr: substitute(expr, Name(old), Name(new)),
        lambda spec: spec.renaming(old, new) if old in spec.columns else spec,
    )
    project = with_notes(
        project,
        lambda note: msgspec.structs.replace(note, column=new) if note.column == old else note,
    )
    computed = tuple((new if name == old else name, text) for name, text in project.computed)
    if project.split.by == old:
        project = replace(project, split=msgspec.structs.replace(project.split, by=new))
    questions = tuple(with_column_renamed(asked, old, new) for asked in project.questions)
    hidden = tuple(coefficient_renamed(term, old, new) for term in project.table_style.hidden)
    about = predictor_renamed(project.report.about, old, new)
    return replace(
        project,
        computed=computed,
        questions=questions,
        figure_style=_plots_renamed(project, old, new),
        table_style=msgspec.structs.replace(project.table_style, hidden=hidden),
        report=msgspec.structs.replace(project.report, about=about),
    )


def _plots_renamed(project: Project, old: str, new: str) -> FigureStyle:
    """Rename a column in the titles that identify plots, but not within other names or labels."""
    style, columns = project.figure_style, project.dataset.columns
    if not style.plots:
        return style
    texts = (text for column in columns for text in (column.name, column.label))
    longest_first = sorted({old, *(text for text in texts if old in text)}, key=len, reverse=True)
    names = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")

    def renamed(title: str) -> str:
        return names.sub(lambda found: new if found[0] == old else found[0], title)

    plots = (plot.replace(key=tuple(map(renamed, plot.key))) for plot in style.plots)
    return style.replace(plots=tuple(plots))


def forgetting_columns(project: Project, gone: set[str]) -> Project:
    """Drop the terms, filter and expressions that need these columns."""
    computed = (
        pair for pair in project.computed if gone.isdisjoint((pair[0], *columns_named(pair[1])))
    )
    usable = gone.isdisjoint(columns_named(project.filter))
    spec = project.spec and spec_without(project.spec, gone)
    return replace(
        project,
        spec=spec,
        split=split_without(project.split, gone),
        filter=project.filter if usable else None,
        computed=tuple(computed),
        remedies=project.remedies if spec is not None else (),
    )


def split_without(split: Split, gone: set[str]) -> Split:
    """Drop the groups and the responses that need these columns."""
    responses = tuple(text for text in split.responses if gone.isdisjoint(columns_named(text)))
    return Split(None, responses) if split.by in gone else Split(split.by, responses, split.opened)


def spec_without(spec: ModelSpec, gone: set[str]) -> ModelSpec | None:
    """Drop whatever of a model needs these columns. Without its response there is no model."""
    if gone.isdisjoint(spec.columns):
        return spec
    if not gone.isdisjoint(columns_in(spec.formula.response)):
        return None
    unclustered = gone.issuperset(spec.clusters) and "cluster" in COVARIANCES[spec.errors].needs
    return spec.replace(
        formula=spec.formula.without_columns(gone),
        references=tuple(pair for pair in spec.references if pair[0] not in gone),
        weights=spec.weights if gone.isdisjoint(columns_named(spec.weights)) else None,
        counts=None if spec.counts in gone else spec.counts,
        cluster=None if spec.cluster in gone else spec.cluster,
        second_cluster=None if spec.second_cluster in gone else spec.second_cluster,
        order=None if spec.order in gone else spec.order,
        errors=CovarianceType.CLASSICAL if unclustered else spec.errors,
        descent=spec.descent.replace(start=None),
    )


def with_notes(project: Project, change: Callable[[Note], Note | None]) -> Project:
    notes = tuple(filter(None, map(change, project.source.notes)))
    return replace(project, source=replace(project.source, notes=notes))


def with_warning(project: Project, text: str, rows: Iterable[int] = ()) -> Project:
    """Add a note that the user should look at to those on how the table was read."""
    note = Note(text, rows=noted(rows), ambiguous=True)
    notes = tuple(dict.fromkeys((*project.source.notes, note)))
    return replace(project, source=replace(project.source, notes=notes))


def without_answered_notes(project: Project, changed: Mapping[str, Ints]) -> Project:
    """Drop the notes that edits have answered. `changed` has the edited rows by column.

    A note on some cells goes once they have all been changed, and one on spelling once it is no
    longer so.
    """

    def follow(note: Note) -> Note | None:
        if note.column is None or note.column not in changed:
            return note
        if note.case_variants:
            return next(iter(case_notes(project.dataset[note.column])), None)
        rows = np.array(note.rows, np.int64)
        left = tuple(rows[~np.isin(rows, changed[note.column])].tolist())
        return msgspec.structs.replace(note, rows=left) if left or not note.rows else None

    return with_notes(project, follow)


def _rewritten(
    project: Project, follow: Callable[[Expr], Expr], follow_spec: Callable[[ModelSpec], ModelSpec]
) -> Project:
    def rewrite(text: str) -> str:
        return source(follow(parse_expression(text)))

    return replace(
        project,
        spec=project.spec and follow_spec(project.spec),
        filter=project.filter and rewrite(project.filter),
        split=msgspec.structs.replace(
            project.split, responses=tuple(map(rewrite, project.split.responses))
        ),
        computed=tuple((name, rewrite(text)) for name, text in project.computed),
        kept=tuple(
            replace(kept, spec=follow_spec(kept.spec), filter=kept.filter and rewrite(kept.filter))
            for kept in project.kept
        ),
    )


def named_levels(expr: Expr) -> Iterator[tuple[str, str]]:
    """Find each column that an expression compares with a literal, with that literal's text."""
    for node in walk(expr):
        if isinstance(node, Call) and node.function in _NAMING_LEVELS:
            columns = [part.name for part in node.arguments if isinstance(part, Name)]
            for part in node.arguments:
                listed = isinstance(part, Call) and part.function == "c"
                for literal in walk(part) if listed else [part]:
                    if isinstance(literal, Text | Number):
                        yield from ((column, literal_text(literal)) for column in columns)


def _relevelled(expr: Expr, column: Name, renamed: Mapping[str, str], near: bool = False) -> Expr:
    """Rename a column's levels. `near` says that a literal here stands beside the column."""
    if isinstance(expr, Call):
        if expr.function != "c":
            near = expr.function in _NAMING_LEVELS and column in expr.arguments
        arguments = (_relevelled(part, column, renamed, near) for part in expr.arguments)
        return Call(expr.function, tuple(arguments))
    if near and isinstance(expr, Text | Number) and literal_text(expr) in renamed:
        return Text(renamed[literal_text(expr)])
    return expr


def renaming_levels(project: Project, name: str, renamed: Mapping[str, str]) -> Project:
    """Rename every reference to those levels. The table is the caller's to change."""

    def follow(expr: Expr) -> Expr:
        return _relevelled(expr, Name(name), renamed)

    def follow_spec(spec: ModelSpec) -> ModelSpec:
        old, weights = spec.formula, spec.weight_expression
        terms = (tuple(map(follow, term)) for term in old.terms)
        references = (
            (of, renamed.get(level, level) if of in (name, f"factor({name})") else level)
            for of, level in spec.references
        )
        return spec.replace(
            formula=Formula(follow(old.response), terms, old.intercept, map(follow, old.absorbed)),
            references=tuple(references),
            weights=None if weights is None else source(follow(weights)),
        )

    questions = tuple(with_levels_renamed(asked, name, renamed) for asked in project.questions)
    return replace(
        _rewritten(project, follow, follow_spec), questions=tuple(dict.fromkeys(questions))
    )
