"""A model as versioned JSON. docs/saved-files.md describes the format."""

from __future__ import annotations

import codecs
import math
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats
from linreg_gui.data import arrow, size_limits
from linreg_gui.data.dataset import Column, Kind
from linreg_gui.data.write.atomic import write_bytes
from linreg_gui.errors import LinregError
from linreg_gui.model.clock import Clock
from linreg_gui.model.design import Design, formula_inputs
from linreg_gui.model.formula.expression import columns_in, source
from linreg_gui.model.spec import ModelSpec, encode_formula
from linreg_gui.model.terms.variables import learned_by
from linreg_gui.project.files.saved_format import Record, decode, opening, require
from linreg_gui.stats.inference.satterthwaite import Satterthwaite
from linreg_gui.stats.prediction.levels import Levels
from linreg_gui.stats.prediction.raw_inputs import Computed
from linreg_gui.stats.prediction.saved_model import SavedModel, saved_model
from linreg_gui.stats.prediction.scope import Hull, Input, Pattern
from linreg_gui.stats.problem import tidy_count
from linreg_gui.stats.result import Covariance, Dropped, Fit, Model, Spread

VERSION = 2
SUFFIX = ".json"
MAX_BYTES = 2_000_000_000
_MAX_SPELLED = 20_000  # numbers in one matrix; more are packed, at half the size

_Count = Annotated[int, msgspec.Meta(ge=0, le=2**53)]
_Size = Annotated[float, msgspec.Meta(ge=0)]
# A matrix by columns: the line of each one's first entry other than 0, and its entries from there.
_Columns = list[tuple[_Count, list[float] | bytes]]


class _Coefficient(Record, frozen=True):
    name: str
    estimate: float
    centred: float
    shift: float
    mean: float
    std_error: _Size | None = None
    dropped_for: list[_Count] | None = None
    df: Annotated[float, msgspec.Meta(gt=0)] | None = None  # its own, under CR2


class _Satterthwaite(Record, frozen=True):
    clusters: Annotated[int, msgspec.Meta(ge=1, le=10**7)]
    width: Annotated[int, msgspec.Meta(ge=1, le=10**7)]
    most: Annotated[float, msgspec.Meta(gt=0, le=1e300)]
    root: _Columns
    own: _Columns  # the clusters' matrices, one under another
    shared: _Columns


class _Effect(Record, frozen=True):
    name: str  # as in the formula
    kind: Kind
    names: list[str] = msgspec.field(default_factory=list)  # of a category's levels
    values: list[float] = msgspec.field(default_factory=list)  # of any other's, ascending


class _Absorbed(Record, frozen=True):
    """Each matrix has a line for each level of each effect in turn."""

    effects: list[_Effect]
    means: _Columns
    links: _Columns | None = None
    variances: _Columns | None = None  # `own`, and then the loadings


class _Covariance(Record, frozen=True):
    df: Annotated[float, msgspec.Meta(gt=0, le=1e300)]
    root: _Columns | None = None  # left out, it is sigma times the leverage's root
    unseen: _Columns | None = None
    satterthwaite: _Satterthwaite | None = None


class _Leverage(Record, frozen=True):
    largest: _Size
    root: _Columns
    patterns: tuple[str, ...] = ()
    relations: _Columns = msgspec.field(default_factory=list)


class _File(Record, frozen=True):
    format: str
    version: int
    spec: ModelSpec
    rows_used: _Count
    r_squared: float | None
    sigma: _Size | None
    perfect: bool
    coefficients: list[_Coefficient]
    predictors: tuple[Input, ...]
    responses: tuple[Input, ...]
    weighting: tuple[Input, ...]
    levels: dict[str, tuple[str, ...]]
    learned: dict[str, float | None]
    covariance: _Covariance | None
    leverage: _Leverage | None
    spread: Spread | None = None
    rho: Annotated[float, msgspec.Meta(gt=-1, lt=1)] = 0.0
    smearing: float | None = None
    lagged: tuple[Input, ...] = ()
    clock: Clock | None = None
    absorbed: _Absorbed | None = None


def save_model(fit: Fit, path: Path, computed: Computed = ()) -> None:
    write_model(saved_model(fit, computed), path)


def write_model(saved: SavedModel, path: Path) -> None:
    text = msgspec.json.encode(_file(saved), enc_hook=encode_formula)
    write_bytes(path, msgspec.json.format(text) + b"\n")


def load_model(path: Path) -> SavedModel:
    with opening(path):
        if path.stat().st_size > MAX_BYTES:
            raise LinregError(f"A model's file is at most {MAX_BYTES / 1e9:g} GB.")
        text = path.read_bytes().removeprefix(codecs.BOM_UTF8)
        return _restored(decode(text, _File, "model", VERSION))


def _file(saved: SavedModel) -> _File:
    """Lay a model out as the file's records, in which msgspec will write NaN as null."""
    model, hull, errors = saved.model, saved.hull, saved.model.covariance
    covariance = leverage = None
    if errors is not None:
        root = None if saved.classical else _columns(errors.root)
        unseen = None if errors.unseen is None else _columns(errors.unseen)
        covariance = _Covariance(errors.df, root, unseen, _df_record(errors.satterthwaite))
    if hull is not None:
        names = tuple(pattern.name for pattern in hull.patterns)
        relations = np.array([pattern.relation for pattern in hull.patterns]).T
        leverage = _Leverage(hull.max_leverage, _columns(hull.root), names, _columns(relations))
    return _File(
        "linreg-model",
        VERSION,
        model.spec,
        saved.rows_used,
        float(saved.r_squared),
        float(model.sigma),
        bool(model.perfect),
        _coefficients(saved),
        saved.predictors,
        saved.responses,
        saved.weighting,
        dict(model.design.levels),
        dict(model.design.learned),
        covariance,
        leverage,
        model.spread,
        rho=model.rho,
        smearing=saved.smearing,
        lagged=saved.lagged,
        clock=saved.clock,
        absorbed=_absorbed_record(model.levels),
    )


def _df_record(found: Satterthwaite | None) -> _Satterthwaite | None:
    if found is None:
        return None
    clusters, width, rank = found.shared.shape
    own, shared = (_columns(part.reshape(-1, rank)) for part in (found.own, found.shared))
    return _Satterthwaite(clusters, width, found.most, _columns(found.root), own, shared)


def _absorbed_record(levels: Levels | None) -> _Absorbed | None:
    if levels is None:
        return None
    effects = [
        _Effect(source(effect), seen.kind, values=seen.values.tolist())
        if seen.levels is None
        else _Effect(source(effect), seen.kind, arrow.take(seen.levels, seen.values).to_pylist())
        for effect, seen in levels.seen.items()
    ]
    links, variances = None if levels.links is None else _columns(levels.links[:, None]), None
    if levels.own is not None and levels.loadings is not None:
        variances = _columns(np.column_stack([levels.own, levels.loadings]))
    return _Absorbed(effects, _columns(levels.effects), links, variances)


def _coefficients(saved: SavedModel) -> list[_Coefficient]:
    model, errors = saved.model, saved.model.covariance
    dropped = {drop.column: list(drop.follows_from) for drop in model.dropped}
    values = np.stack([model.estimates, model.centred, model.shift, saved.means], axis=1)
    if not np.isfinite(values).all():
        raise LinregError("This model cannot be saved: not all of its coefficients are numbers.")
    std_errors = [None] * len(values) if errors is None else errors.std_errors.tolist()
    dfs = [None] * len(values) if errors is None or errors.own_dfs is None else errors.dfs.tolist()
    return [
        _Coefficient(name, estimate, centred, shift, mean, std_errors[at], dropped.get(at), dfs[at])
        for at, (name, (estimate, centred, shift, mean)) in enumerate(
            zip(model.design.names, values.tolist(), strict=True)
        )
    ]


def _columns(matrix: Floats) -> _Columns:
    packed = np.count_nonzero(matrix) > _MAX_SPELLED
    columns: _Columns = []
    for column in matrix.T:
        progress.check()
        held = np.flatnonzero(column)
        start, stop = (int(held[0]), held[-1] + 1) if len(held) else (0, 0)
        entries = column[start:stop].astype("<f8")
        columns.append((start, entries.tobytes() if packed else entries.tolist()))
    return columns


def _matrix(columns: _Columns, height: int, width: int | None = None) -> Floats:
    if width is None:
        require(len(columns) <= height, "a matrix has more columns than there are coefficients")
    else:
        require(len(columns) == width, "a matrix has too many columns or too few")
    size_limits.check_memory(24 * height * len(columns))
    matrix = np.zeros((height, len(columns)))
    for at, (start, stored) in enumerate(columns):
        progress.check()
        require(isinstance(stored, list) or len(stored) % 8 == 0, "a matrix is cut short")
        entries = np.frombuffer(stored, "<f8") if isinstance(stored, bytes) else np.array(stored)
        require(start + len(entries) <= height, "a matrix does not match the coefficients")
        require(np.isfinite(entries).all(), "a matrix holds something other than numbers")
        matrix[start : start + len(entries), at] = entries
    return matrix


def _restored(file: _File) -> SavedModel:
    design = _design(file)
    names = tuple(entry.name for entry in file.coefficients)
    require(names and names == design.names, "the coefficients are not those of the formula")
    estimates, centred, shift, means = np.array(
        [[entry.estimate, entry.centred, entry.shift, entry.mean] for entry in file.coefficients]
    ).T.copy()
    _check_agreement(estimates, centred, shift, design.formula.intercept)
    dropped = tuple(
        Dropped(at, tuple(entry.dropped_for))
        for at, entry in enumerate(file.coefficients)
        if entry.dropped_for is not None
    )
    named = (column for drop in dropped for column in drop.follows_from)
    require(max(named, default=0) < len(names), "it refers to a coefficient that it lacks")
    hull, sigma = _hull(file.leverage, len(names)), _number(file.sigma)
    errors = _covariance(file, hull)
    model = Model(
        file.spec,
        design,
        estimates,
        centred,
        shift,
        sigma,
        errors,
        dropped,
        file.perfect,
        _spread(file),
        rho=file.rho,
        levels=_levels(file),
    )
    inputs = file.predictors, file.responses, file.weighting
    return SavedModel(
        model,
        *inputs,
        means,
        hull,
        file.rows_used,
        _number(file.r_squared),
        file.smearing,
        file.lagged,
        file.clock,
    )


def _design(file: _File) -> Design:
    formula, weights = file.spec.formula, file.spec.weight_expression
    needed = list(formula_inputs(formula))
    inputs = file.predictors + file.responses + file.weighting + file.lagged
    used = {*columns_in(formula.response), *(columns_in(weights) if weights else ())}
    listed = [seen.name for seen in file.predictors] == needed and len(file.responses) > 0
    require(listed and used <= {seen.name for seen in inputs}, "its columns do not match")
    for seen in inputs:
        place = seen.kind is not Kind.CATEGORY or 0 <= seen.typical < max(len(seen.levels), 1)
        require(seen.low <= seen.high and place, f"the range of {seen.name} makes no sense")
    for levels in file.levels.values():
        require(0 < len(levels) == len(set(levels)), "a category's levels are missing or repeat")
    summaries = (summary for variable in formula.inputs for summary in learned_by(variable))
    require(
        all(source(summary) in file.learned for summary in summaries), "a mean or the like is lost"
    )
    learned = {key: _number(value) for key, value in file.learned.items()}
    return Design(formula, file.levels, learned, {seen.name: seen.kind for seen in file.predictors})


def _check_agreement(estimates: Floats, centred: Floats, shift: Floats, intercept: bool) -> None:
    """Refuse an edited file that would show one equation and predict with another."""
    with np.errstate(all="ignore"):
        gaps, sizes = estimates - centred, np.abs(centred)
        gaps[0] += shift @ centred
        sizes[0] += np.abs(shift) @ sizes
        agree = (np.abs(gaps) <= 1e-9 * sizes).all() and (intercept or not shift.any())
    require(agree, "its estimates and their centred forms disagree")


def _hull(leverage: _Leverage | None, width: int) -> Hull | None:
    if leverage is None:
        return None
    relations = _matrix(leverage.relations, width).T.copy()
    require(len(relations) == len(leverage.patterns), "a dropped column's relation is lost")
    patterns = tuple(map(Pattern, leverage.patterns, relations))
    return Hull(_matrix(leverage.root, width), leverage.largest, patterns)


def _covariance(file: _File, hull: Hull | None) -> Covariance | None:
    if file.covariance is None:
        return None
    if file.covariance.root is None:
        require(hull is not None and file.sigma is not None, "the covariance is lost")
        assert hull is not None
        root = hull.root * _number(file.sigma)
    else:
        root = _matrix(file.covariance.root, len(file.coefficients))
    std_errors = np.array([_number(entry.std_error) for entry in file.coefficients])
    unseen = _matrix(file.covariance.unseen, len(root)) if file.covariance.unseen else None
    dfs = np.array([_number(entry.df) for entry in file.coefficients])
    if np.isnan(dfs).all():
        return Covariance(root, std_errors, tidy_count(file.covariance.df), unseen)
    satterthwaite = _satterthwaite(file.covariance.satterthwaite, len(root))
    return Covariance(root, std_errors, file.covariance.df, unseen, dfs, satterthwaite)


def _satterthwaite(record: _Satterthwaite | None, height: int) -> Satterthwaite | None:
    if record is None:
        return None
    root, clusters = _matrix(record.root, height), record.clusters
    require((rank := root.shape[1]) > 0, "the degrees of freedom are lost")
    own = _matrix(record.own, clusters * rank, rank).reshape(clusters, rank, rank)
    shared = _matrix(record.shared, clusters * record.width, rank).reshape(clusters, -1, rank)
    return Satterthwaite(root, own, shared, record.most)


def _levels(file: _File) -> Levels | None:
    wanted, record = {source(e): e for e in file.spec.formula.absorbed}, file.absorbed
    listed = [] if record is None else [effect.name for effect in record.effects]
    require(sorted(listed) == sorted(wanted), "its absorbed effects are not those of the formula")
    if record is None or not wanted:
        return None
    seen = {wanted[effect.name]: _seen_levels(effect) for effect in record.effects}
    count = sum(map(len, seen.values()))
    effects = _matrix(record.means, count, len(file.coefficients))
    links = None if record.links is None else _matrix(record.links, count, 1)[:, 0]
    if not record.variances:
        return Levels(seen, effects, links)
    variances = _matrix(record.variances, count)
    return Levels(seen, effects, links, variances[:, 0], variances[:, 1:])


def _seen_levels(effect: _Effect) -> Column:
    if effect.kind is Kind.CATEGORY:
        require(
            0 < len(effect.names) == len(set(effect.names)), "absorbed levels are missing or repeat"
        )
        codes = np.arange(len(effect.names), dtype=np.int32)
        return Column(effect.name, effect.kind, codes, arrow.strings(effect.names))
    values = np.array(effect.values, float)
    require(
        len(values) and (np.diff(values) > 0).all(), "absorbed levels are missing or out of order"
    )
    return Column(effect.name, effect.kind, values)


def _spread(file: _File) -> Spread | None:
    if (spread := file.spread) is not None:
        paired = len(spread.fitted) == len(spread.sd) > 0
        sound = paired and min(spread.sd) > 0 and list(spread.fitted) == sorted(spread.fitted)
        require(sound, "the spread of its weights makes no sense")
    return spread


def _number(value: float | None) -> float:
    return math.nan if value is None else value
