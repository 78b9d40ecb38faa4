"""Curve probes: what a square, a cube or a logarithm would add to the model.

One pass over the rows sizes every probe. A second gives the leading few their robust errors.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from linreg_gui.advice.case import Case, Variable
from linreg_gui.advice.finding import ALARM, UPPER, Evidence
from linreg_gui.arrays import Floats
from linreg_gui.model.formula.expression import Name
from linreg_gui.scratch import arrays as scratch
from linreg_gui.solvers.matrix import BLOCK_ROWS, Matrix
from linreg_gui.stats.inference.distributions import t_p_value

TOLERANCE = 0.2  # the missed curve's root mean square, in residual SDs
BEND, LOG, CONSTANT = -2, -1, 0  # in place of a power
SMALL_DF = 12  # residual degrees of freedom
_LEADERS = 5
_MANY_ROWS = 5000  # with more, a square has power enough
_MANY_NUMBERS = 60  # above this, each gets its square alone


@dataclass(frozen=True, eq=False)
class Probe:
    variable: Variable
    power: int
    within: Floats | None = None  # its values on the rows, less any absorbed effects

    @property
    def name(self) -> str:
        if self.power == CONSTANT:
            return "an intercept"
        shape = {BEND: "bend", LOG: "log", 2: "square", 3: "cube"}.get(
            self.power, f"power {self.power}"
        )
        return f"{shape} of {self.variable.name}"

    @cached_property
    def _frame(self) -> tuple[float, float]:
        sample = self.variable.sample
        return float(sample.sum()) / len(sample), 2 / (float(sample[-1] - sample[0]) or 1)

    def fill(self, x: Floats, out: Floats) -> Floats:
        """Compute the probe at x, centred and scaled so that little of it cancels."""
        centre, scale = self._frame
        if self.power == CONSTANT:
            out[:] = 1
        elif self.power == BEND:
            inner = x.clip(self.variable.quantile(0.05), self.variable.quantile(0.95))
            np.square((inner - centre) * scale, out=out)
        elif self.power == LOG:
            np.log(np.divide(x, centre, out=out), out=out)
        else:
            unit = x - centre
            unit *= scale
            np.multiply(unit, unit, out=out)
            for _ in range(self.power - 2):
                out *= unit
        return out


@dataclass(frozen=True, eq=False)
class Curve:
    probe: Probe
    evidence: Evidence
    estimate: float  # of the probe, once it is added
    shifts: Floats  # what adding it does to the other estimates


def curves(case: Case) -> list[Curve]:
    """Return the probes that add most, largest first. Empty if the model leaves none to try."""
    return case.memo(_probed)


def is_curved(case: Case, level: float = ALARM) -> bool:
    """Tell whether any probe shows a missed curve."""
    return case.fit.testable and any(curve.evidence.shows(level) for curve in curves(case))


def _probed(case: Case) -> list[Curve]:
    fit, probes = case.fit, _probes(case)
    if not probes or fit.df_residual < 2:
        return []
    probes = probes if case.problem.absorbed is None else _absorbed(case, probes)
    if not probes:
        return []
    crosses, whole, along = _sums(case, probes)
    inside = fit.factor.root.T @ crosses
    outside = whole - np.einsum("ij,ij->j", inside, inside)
    new = np.flatnonzero(outside > 1e-10 * whole)
    leaders = new[np.argsort(-(along[new] ** 2) / outside[new], kind="stable")[:_LEADERS]]
    if not len(leaders):
        return []
    chosen, projections = [probes[k] for k in leaders], fit.factor.root @ inside[:, leaders]
    estimates, outside = along[leaders] / outside[leaders], outside[leaders]
    robust, df = _robust_variances(case, chosen, projections, estimates, outside)
    noise = np.maximum(fit.rss - estimates**2 * outside, 1e-12 * fit.rss) / (fit.df_residual - 1)
    # Robust errors are themselves noisy in a small table, so they may only widen the classical.
    errors = np.sqrt(np.maximum(robust, noise / outside))
    tried = max(sum(probes[k].power != BEND for k in new), 1)  # a bend is nearly its square
    p = np.minimum(t_p_value(estimates / errors, df) * tried, 1)
    if fit.df_residual <= SMALL_DF:
        # Here robust errors have no power, and a square gets the classical F (Mandel's test).
        squares = max(sum(probes[k].power == 2 for k in new), 1)
        classical = t_p_value(estimates / np.sqrt(noise / outside), fit.df_residual - 1) * squares
        p = np.where([probe.power == 2 for probe in chosen], np.minimum(p, classical), p)
    unit = np.sqrt(outside / fit.n / noise)
    sizes, uppers = np.abs(estimates) * unit, (np.abs(estimates) + UPPER * errors) * unit
    return [
        Curve(
            replace(probe, within=None),
            Evidence(f"Adding {probe.name}", sizes[k], uppers[k], TOLERANCE, p[k]),
            estimates[k],
            -estimates[k] * projections[:, k],
        )
        for k, probe in enumerate(chosen)
    ]


def _probes(case: Case) -> list[Probe]:
    probes, formula, few = [], case.spec.formula, len(case.numbers) <= _MANY_NUMBERS
    for variable in case.numbers:
        spare = variable.distinct - variable.degree - formula.intercept
        probes += [
            Probe(variable, variable.degree + k) for k in (1, 2)[: min(max(spare, 0), 1 + few)]
        ]
        # Over a narrow range a logarithm is a square over again.
        plain = isinstance(variable.expr, Name) and not variable.is_date and spare > 1 and few
        if plain and variable.sample[0] > 0 and 0 < 2 * variable.ends[0] < variable.ends[1]:
            probes.append(Probe(variable, LOG))
        # A square rests on the few farthest rows, which robust errors distrust. A bend is the
        # square with those pulled in.
        if spare > 10 and few and variable.degree == 1 and case.fit.n <= _MANY_ROWS:
            probes.append(Probe(variable, BEND))
    if len(formula.variables) > 1 and len(case.numbers) + len(case.categories) > 1:
        probes.append(Probe(case.fitted, 2))
    return probes if formula.intercept else [Probe(case.fitted, CONSTANT), *probes]


def _absorbed(case: Case, probes: Sequence[Probe]) -> list[Probe]:
    """Take the absorbed effects out of each probe, and keep those of which something is left."""
    lines = scratch.empty((len(probes), case.fit.n))
    for probe, line in zip(probes, lines, strict=True):
        probe.fill(probe.variable.at(), line)
    before, lines = np.vecdot(lines, lines), case.problem.within(lines)
    pairs = zip(probes, lines, np.vecdot(lines, lines) > 1e-10 * before, strict=True)
    return [replace(probe, within=line) for probe, line, is_left in pairs if is_left]


def _blocks(case: Case, probes: Sequence[Probe], part: slice) -> Iterator[tuple[slice, Floats]]:
    """Yield the probes' values in blocks, a line for each. The next block overwrites this one."""
    matrix = case.problem.matrix
    size = BLOCK_ROWS * (8 if matrix.scattered else 2 if matrix.width <= 40 else 1)
    buffer = np.empty((len(probes), min(size, matrix.height) + 8))
    for span in matrix.spans(size, part):
        block = buffer[:, : span.stop - span.start]
        for probe, line in zip(probes, block, strict=True):
            if probe.within is None:
                probe.fill(probe.variable.at(span), line)
            else:
                line[:] = probe.within[span]
        yield span, block


def _sums(case: Case, probes: Sequence[Probe]) -> tuple[Floats, Floats, Floats]:
    """Sum Z'WQ, the diagonal of Q'WQ, and Q'We."""
    matrix, weights, residuals = case.problem.matrix, case.problem.weights, case.fit.residuals

    def over(part: slice) -> Floats:
        sums = np.zeros((matrix.width + 2, len(probes)))
        for span, block in _blocks(case, probes, part):
            weighted = block if weights is None else block * weights[span]
            if matrix.scattered:
                sums[:-2] += matrix.transposed_times(weighted, span)
            else:
                sums[:-2] += matrix.block(span) @ weighted.T
            sums[-2:] += np.vecdot(weighted, block), weighted @ residuals[span]
        return sums

    sums = reduce(np.add, matrix.in_parts(over, heavy=True))
    return sums[:-2], sums[-2], sums[-1]


def _robust_variances(
    case: Case, probes: Sequence[Probe], projections: Floats, estimates: Floats, lengths: Floats
) -> tuple[Floats, float]:
    """Find each probe's HC3 variance, or its clustered one if the rows depend and that is wider."""
    fit, matrix, weights = case.fit, case.problem.matrix, case.problem.weights
    batches = case.batches
    count = 0 if batches is None else int(batches.max()) + 1
    residuals, leverage = fit.weighted_residuals, fit.leverage

    def over(part: slice) -> Floats:
        """Sum each probe's squared scores, and its scores within each batch."""
        sums = np.zeros((len(probes), 1 + count))
        for span, block in _blocks(case, probes, part):
            if matrix.scattered:
                block -= [_part(matrix, span).times(column) for column in projections.T]
            else:
                block -= projections.T @ matrix.block(span)
            if weights is not None:
                block *= np.sqrt(weights[span])
            before, free = residuals[span], 1 - leverage[span] - block * block / lengths[:, None]
            scores = block * (before - estimates[:, None] * block) / np.maximum(free, 1e-6)
            if free.min() < 1e-6:  # a probe that rests on one row is no evidence of a curve
                scores = np.where(free < 1e-6, block * before, scores)
            sums[:, 0] += np.vecdot(scores, scores)
            if batches is not None:
                for total, line in zip(sums[:, 1:], scores, strict=True):
                    np.add.at(total, batches[span], line)
        return sums

    sums = reduce(np.add, matrix.in_parts(over, heavy=True))
    meat, totals = sums[:, 0], sums[:, 1:]
    if count < 5:
        return meat / lengths**2, fit.df_residual - 1
    meat = np.maximum(meat, np.vecdot(totals, totals) * count / (count - 1))
    return meat / lengths**2, min(count, fit.df_residual) - 1


def _part(matrix: Matrix, span: slice) -> Matrix:
    return matrix.take(np.arange(span.start, span.stop))
