"""From a file's columns to a dataset, with the notes on what was decided."""

from collections import Counter
from dataclasses import dataclass, field, replace

import msgspec

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.data import arrow
from linreg_gui.data.dataset import Column, Dataset, Kind, ValueLabels, matching_name
from linreg_gui.data.read.cells import NO_ROWS, Cells
from linreg_gui.data.read.layout.extras import find_extras
from linreg_gui.data.read.layout.groups import fill_groups
from linreg_gui.data.read.layout.header import NOTHING_IN_IT, Layout, distinct_names
from linreg_gui.data.read.options import NO_HEADER, Note, Reading, ReadOptions
from linreg_gui.data.read.types.attempt import Context, Typed
from linreg_gui.data.read.types.kinds import converted, typed
from linreg_gui.data.spelling import unguarded
from linreg_gui.data.units import label_and_unit
from linreg_gui.errors import LinregError
from linreg_gui.threads import in_parallel
from linreg_gui.words import counted, quoted

_MAX_NOTES = 100
_CELLS_A_TASK = 200_000


@dataclass
class Source:
    """One column of a file: typed already, or still cells."""

    name: str
    content: Cells | Column
    label: str = ""
    kind: Kind | None = None  # if the file says so
    unit: str = ""
    value_labels: ValueLabels = ()  # of cells that are numbers
    notes: tuple[Note, ...] = ()


@dataclass
class Grid:
    """A text file or a sheet, below its header."""

    columns: list[Cells]
    layout: Layout
    separator: str | None = None
    named: int | None = None  # how many cells a text file's header has
    short: Ints = field(default_factory=lambda: NO_ROWS)  # the rows that have fewer
    categories: set[int] = field(default_factory=set)  # columns that the file marks as text
    keep_empty: bool = False  # its empty rows are rows of gaps, as in a table that we saved
    missing: frozenset[str] = frozenset()  # marks that the file shows to be gaps, even among text


def from_grid(grid: Grid, options: ReadOptions) -> Reading:
    """Empties `grid.columns`, so that no column is held twice."""
    layout, columns = grid.layout, grid.columns
    dropped, notes = find_extras(
        columns, layout, Context(options, grid.separator), grid.named, grid.short, grid.keep_empty
    )
    spare = [""] * (len(columns) - len(layout.names))
    names = unguarded(arrow.strings(layout.names + spare)).to_pylist()
    sources = []
    for at, (name, label) in enumerate(zip(names, layout.labels + spare, strict=True)):
        progress.check()
        cells = columns.pop(0)
        cells = cells.without(dropped) if len(dropped) else cells
        if name or not cells.empty().all():
            kind = Kind.CATEGORY if at in grid.categories else None
            label, unit = label_and_unit(label)
            sources.append(Source(name, cells, label, kind, unit))
    if not (grid.keep_empty or options.keep_all_rows or options.keep_blank_cells):
        notes += _fill_groups(sources, options)
    reading = from_sources(sources, options, grid.separator, grid.missing)
    header_row = NO_HEADER if layout.header is None else layout.header + 1
    return replace(
        reading,
        notes=(*layout.notes, *notes, *reading.notes),
        options=msgspec.structs.replace(reading.options, header_row=header_row),
    )


def _fill_groups(sources: list[Source], options: ReadOptions) -> list[Note]:
    filled = fill_groups([s.content for s in sources if isinstance(s.content, Cells)])
    if not filled:
        return []
    for at, cells in filled.items():
        sources[at].content = cells
    names = distinct_names([source.name for source in sources])
    text = (
        f"In {quoted(names[at] for at in filled)}, each group is named on its first row only. "
        "The blank cells below each name were filled with it."
    )
    other = msgspec.structs.replace(options, keep_blank_cells=True)
    return [Note(text, other_label="Keep them blank", other=other)]


def from_sources(
    sources: list[Source],
    options: ReadOptions,
    separator: str | None = None,
    marks: frozenset[str] = frozenset(),
) -> Reading:
    if not sources:
        raise LinregError(NOTHING_IN_IT)
    notes = _rename(sources)
    names = {source.name for source in sources}
    kinds = {matching_name(name, names): kind for name, kind in options.kinds}
    options = msgspec.structs.replace(options, kinds=tuple((kinds | dict(options.kinds)).items()))
    results = _type_all(sources, Context(options, separator, missing=marks))
    context = _context(results, Context(options, separator))
    columns = [
        _described(result, source, context) for source, result in zip(sources, results, strict=True)
    ]
    decimal = options.decimal or max(".,", key=lambda mark: context.decimals[mark])
    if context.decimals[","] and not options.decimal:
        notes.append(Note("Numbers were read with a decimal comma, as in 3,14."))
    missing = sum((result.missing for result in results if result.missing), Counter[str]())
    if missing:
        shown = quoted((mark for mark, _ in missing.most_common()), 8)
        notes.append(Note(f"Read as missing in {counted(missing.total(), 'cell')}: {shown}."))
    notes += [note for source in sources for note in source.notes]
    notes += [note for result in results for note in result.notes]
    day_first = context.day_first if options.day_first is None else options.day_first
    decided = msgspec.structs.replace(options, decimal=decimal, day_first=day_first)
    return Reading(Dataset(tuple(columns)), _at_most(notes), decided)


def _described(result: Typed, source: Source, context: Context) -> Column:
    """A column that shows no decimal mark itself has that of the others, if they agree."""
    column, shared = result.column, "".join(context.decimals) * (len(context.decimals) == 1)
    decimal = context.options.decimal or result.decimal or shared
    if decimal and column.kind is Kind.NUMBER and not column.origin.decimal:
        column = replace(column, origin=msgspec.structs.replace(column.origin, decimal=decimal))
    if source.label or source.unit:
        return replace(column, label=source.label or column.label, unit=column.unit or source.unit)
    return column


def _rename(sources: list[Source]) -> list[Note]:
    counts = Counter(source.name for source in sources)
    renamed = []
    for source, name in zip(sources, distinct_names([s.name for s in sources]), strict=True):
        if source.name and counts[source.name] > 1 and name != source.name:
            renamed.append(name)
        source.name = name
    return [Note(f"Repeated column names were numbered: {quoted(renamed)}.")] if renamed else []


def _type_all(sources: list[Source], context: Context) -> list[Typed]:
    """Each column by itself, and then the doubtful ones again, in the light of the rest."""
    results = _type_each(sources, context)
    unsettled = [at for at, result in enumerate(results) if result.unsettled]
    again = _type_each([sources[at] for at in unsettled], _context(results, context))
    for at, result in zip(unsettled, again, strict=True):
        results[at] = result
    return results


def _type_each(sources: list[Source], context: Context) -> list[Typed]:
    asked = dict(context.options.kinds)

    def one(source: Source) -> Typed:
        progress.check()
        kind, content = asked.get(source.name, source.kind), source.content
        if isinstance(content, Cells) and source.value_labels:
            result = typed(source.name, content, context, Kind.NUMBER)
            labelled = replace(result.column, value_labels=source.value_labels)
            result.column = converted(labelled, kind, context).column
        elif isinstance(content, Cells):
            result = typed(source.name, content, context, kind)
        elif kind in (None, content.kind):
            result = Typed(replace(content, name=source.name))
        else:
            result = converted(replace(content, name=source.name), kind, context)
        if not result.unsettled:
            source.content = result.column  # frees the texts
        return result

    step = max(1, _CELLS_A_TASK // max(len(sources[0].content), 1)) if sources else 1
    tasks = [sources[start : start + step] for start in range(0, len(sources), step)]
    results: list[Typed] = []
    for some in in_parallel(lambda task: [one(source) for source in task], tasks):
        results += some
        progress.report("Reading the columns", len(results) / len(sources))
    return results


def _context(results: list[Typed], context: Context) -> Context:
    orders = {result.day_first for result in results} - {None}
    numeric = [result for result in results if result.column.kind is not Kind.CATEGORY]
    return replace(
        context,
        decimals=Counter(result.decimal for result in results if result.decimal),
        day_first=orders.pop() if len(orders) == 1 else None,
        missing=context.missing.union(*(result.missing for result in numeric)),
    )


def _at_most(notes: list[Note]) -> tuple[Note, ...]:
    if len(notes) <= _MAX_NOTES:
        return tuple(notes)
    notes = sorted(notes, key=lambda note: not note.ambiguous)
    rest = notes[_MAX_NOTES:]
    text = (
        f"The like was decided {len(rest):,} more times, in {quoted(n.column or '' for n in rest)}."
    )
    return (*notes[:_MAX_NOTES], Note(text, ambiguous=rest[0].ambiguous))
