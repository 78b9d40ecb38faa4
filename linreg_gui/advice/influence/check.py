"""Does a conclusion rest on a few rows?"""

from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import ALARM, Check, Evidence, Finding, Remedy, Verdict
from linreg_gui.advice.influence.outliers import find_outliers
from linreg_gui.advice.naming import coefficient, multiple, opening, rows_text
from linreg_gui.advice.remedies.robust import HUBER_LABEL, try_huber
from linreg_gui.advice.remedies.trials import Trials
from linreg_gui.arrays import Floats, Ints
from linreg_gui.model.spec import Method
from linreg_gui.model.terms.variables import base_of
from linreg_gui.solvers.robust.huber import CUTOFF
from linreg_gui.stats.diagnostics.influence import dfbeta, influence
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.distributions import t_p_value
from linreg_gui.stats.result import Fit

COOK_TOLERANCE = 0.5
MOVE_TOLERANCE = 1.0  # standard errors
_CHECK = Check.INFLUENCE
_CANDIDATES = 60
_MANY_COLUMNS = 20  # the levels of a larger category are there to be adjusted for, not read
_FEW_DF, _SHORT_DF = 8, 100
_USUAL = 0.05  # the number of rows that chance alone would make pull as hard
_FEW_OUTLIERS = 10


@dataclass(frozen=True, eq=False)
class InfluentialRows:
    """The rows that pull hardest on the fit, hardest first."""

    positions: Ints
    cooks_d: Floats
    max_dfbetas: Floats  # the largest of each row's DFBETAS
    columns: Ints  # the estimate that it belongs to
    changes: Floats  # in that estimate, when the row is left out

    @property
    def flagged(self) -> Ints:
        return self.positions[
            (self.cooks_d >= COOK_TOLERANCE) | (self.max_dfbetas >= MOVE_TOLERANCE)
        ]


def influential_rows(fit: Fit) -> InfluentialRows:
    """No DFBETAS exceeds its row's DFFITS, so only the rows with the largest need be looked at."""
    free = 1 - fit.leverage
    free[free <= 0] = np.inf
    pull = np.square(fit.weighted_residuals / free) * fit.leverage
    pull[fit.leverage == 1] = -1
    if fit.problem.sample.repeats:  # the cases of a row are alike, so one speaks for them
        pull[np.diff(fit.problem.sample.rows, prepend=-1) == 0] = -1
    count = min(_CANDIDATES, int(np.count_nonzero(pull != -1)))
    positions = np.argpartition(pull, -count)[-count:]
    columns, measures = _watched(fit), influence(fit, positions)
    changes, max_dfbetas = _dfbetas(fit, positions, columns)
    most = max_dfbetas.argmax(axis=0), np.arange(count)
    order = np.argsort(-np.maximum(measures.cooks_d / COOK_TOLERANCE, max_dfbetas[most] ** 2))
    most = most[0][order], order
    return InfluentialRows(
        positions[order],
        measures.cooks_d[order],
        max_dfbetas[most],
        columns[most[0]],
        changes[most],
    )


def _dfbetas(fit: Fit, positions: Ints, columns: Ints) -> tuple[Floats, Floats]:
    """How each estimate changes without each row, and the size of that in standard errors."""
    changes, z = -dfbeta(fit, positions)[columns], influence(fit, positions).std_residual
    without = (fit.df_residual - z**2).clip(1e-12) / (fit.df_residual - 1)
    unit = np.linalg.norm(fit.factor.original_root[columns], axis=1) * fit.model.sigma
    return changes, np.abs(changes) / unit[:, None] / np.sqrt(without)


def _watched(fit: Fit) -> Ints:
    """The estimates that people read."""
    terms = fit.model.design.terms
    columns = [k for term in terms if len(term.columns) <= _MANY_COLUMNS for k in term.columns]
    watched = np.intersect1d(np.array(columns, int), fit.factor.kept)
    return watched if len(watched) else fit.factor.kept[:1]


def check_influence(case: Case, trials: Trials) -> Finding:
    found = influential_rows(case.fit)
    evidence = (
        Evidence("Largest Cook's distance", found.cooks_d.max(), np.nan, COOK_TOLERANCE),
        Evidence(
            "Largest move, in standard errors", found.max_dfbetas.max(), np.nan, MOVE_TOLERANCE
        ),
    )
    outliers, lone = find_outliers(case, ALARM), _decisive(case)
    if lone is not None and lone.verdict is Verdict.PROBLEM:
        finding = lone
    elif len(found.flagged):
        finding = _pulling(case, trials, found, outliers)
    elif len(outliers):
        finding = _outlying(case, outliers)
    else:
        near = found.max_dfbetas[0] > 0.7 * MOVE_TOLERANCE
        most = f"At worst, w{_without(case, found)[1:]}" if near else ""
        finding = lone or Finding(_CHECK, Verdict.FINE, "No single row sways the fit much.", most)
    return replace(finding, evidence=evidence)


def _names(case: Case, positions: Ints) -> str:
    sample = case.problem.sample
    rows = sample.rows[positions]
    names = rows_text(case.problem.dataset, rows)
    has_fellows = sample.repeats and len(rows) == 1 and np.count_nonzero(sample.rows == rows[0]) > 1
    return f"one case of {names}" if has_fellows else names


def _without(case: Case, found: InfluentialRows) -> str:
    """In percent where that means something: a slope of its own that is clear of zero."""
    design, column, max_dfbetas = (
        case.problem.design,
        int(found.columns[0]),
        float(found.max_dfbetas[0]),
    )
    before, change = float(case.fit.model.estimates[column]), float(found.changes[0])
    start, name = f"Without {_names(case, found.positions[:1])}", coefficient(design, column)
    effect = f"moves by {multiple(max_dfbetas)} standard errors"
    bases = {base_of(part.variable)[0] for part in design.parts[column]}
    curved = [each.name for each in case.numbers if each.degree > 1 and each.expr in bases]
    if curved:
        return f"{start}, the {curved[0]} curve {effect}."
    share = change / before if before else np.inf
    if -5 < share <= -1:
        effect = "changes sign"
    elif 0.01 <= abs(share) < 1:
        verbs = ("rises", "falls") if before > 0 else ("grows", "shrinks")
        effect = f"{verbs[share < 0]} {abs(share):.0%}"
        if abs(share) < 0.1 and max_dfbetas >= MOVE_TOLERANCE:
            effect += f", or {multiple(max_dfbetas)} standard errors"
    elif share >= 1 and max_dfbetas > 3:
        effect = f"is {multiple(1 + share)} times as large"
    return f"{start}, {name} {effect}."


def _by_cook(case: Case, found: InfluentialRows) -> str:
    """For a row that moves no slope far, and is flagged by its Cook's distance alone."""
    first, effect = found.positions[:1], "the fit as a whole shifts"
    if case.spec.formula.shows_intercept:
        move = float(_dfbetas(case.fit, first, np.array([0]))[1][0, 0])
        if move > found.max_dfbetas[0]:
            effect = f"the intercept moves by {multiple(move)} standard errors"
    return f"Without {_names(case, first)}, {effect} (Cook's distance {found.cooks_d[0]:.2f})."


def _pulling(case: Case, trials: Trials, found: InfluentialRows, outliers: Ints) -> Finding:
    flagged = found.flagged
    message = (
        _without(case, found) if found.max_dfbetas[0] >= MOVE_TOLERANCE else _by_cook(case, found)
    )
    rows = case.problem.sample.rows[flagged]
    if _is_usual(case.fit, found) and not len(outliers):
        consequence = "Chance often does as much in a table like this, but it is worth a look."
        return Finding(_CHECK, Verdict.UNCLEAR, message, consequence, rows=rows)
    consequence = "Check that row, and report the fit with and without it."
    if flagged[0] in outliers:
        consequence = "It lies far from the fit: check it for a mistake."
    if len(flagged) > 1:
        verb = "pulls" if len(flagged) == 2 else "pull"
        consequence = f"{opening(_names(case, flagged[1:]))} also {verb} hard. Check these rows."
    elif flagged[0] not in outliers and 0 < len(outliers) <= 3:
        verb = "lies" if len(outliers) == 1 else "lie"
        consequence = (
            f"{opening(_names(case, outliers))} {verb} far from the fit. Check these rows."
        )
        rows = np.append(rows, case.problem.sample.rows[outliers])
    resisted = _huber_resists(case, trials, found)
    if resisted and ESTIMATORS[case.spec.method].resists_outliers:
        message = f"A least-squares fit would be swayed by {_names(case, flagged)}."
        consequence = "This fit gives such rows less weight."
        return Finding(_CHECK, Verdict.FINE, message, consequence, rows=rows, answered=True)
    remedies = (Remedy(HUBER_LABEL, case.spec.replace(method=Method.HUBER)),) if resisted else ()
    return Finding(_CHECK, Verdict.PROBLEM, message, consequence, remedies, rows=rows)


def _is_usual(fit: Fit, found: InfluentialRows) -> bool:
    """Whether sound errors often pull as hard, as in a short table or with a skewed predictor.

    A row that is far out and also draws the fit far is never usual: the fit rests on it.
    """
    hardest, df = found.cooks_d.argmax(), fit.df_residual
    cooks_d, leverage = found.cooks_d[hardest], fit.leverage[found.positions[hardest]]
    is_mild = found.max_dfbetas.max() < MOVE_TOLERANCE * (2 if cooks_d < COOK_TOLERANCE else 1)
    if df < _FEW_DF or (df < _SHORT_DF and is_mild):
        return True
    if cooks_d >= 2 * COOK_TOLERANCE and leverage > max(0.5, 3 * fit.rank / fit.n):
        return False
    # The squared standardised residual that each row would need, where that is within reach.
    h = fit.leverage[(fit.leverage > cooks_d * fit.rank / (100 + cooks_d * fit.rank))]
    needed = cooks_d * fit.rank * (1 - h) / h
    needed = needed[(needed > 0) & (needed < df)]
    return bool(t_p_value(np.sqrt(needed * (df - 1) / (df - needed)), df - 1).sum() > _USUAL)


def _huber_resists(case: Case, trials: Trials, found: InfluentialRows) -> bool:
    """Huber's fit resists a large residual, but not a far-out row that draws the fit to itself."""
    huber = try_huber(trials) if np.abs(case.z[found.flagged]).min() > 2 else None
    if huber is None:
        return False
    if trials.is_sampled:  # the sample lacks the row, so go by the weight that it would get
        first = found.positions[0]
        residual = abs(case.fit.weighted_residuals[first]) * (1 - case.fit.leverage[first])
        undone = 1 - CUTOFF * huber.model.sigma / residual
    else:
        moved = huber.model.estimates - case.fit.model.estimates
        undone = moved[found.columns[0]] / found.changes[0] if found.changes[0] else 0
    return bool(undone > 0.4)


def _outlying(case: Case, outliers: Ints) -> Finding:
    """They matter only by what they add to the residual SD."""
    fit, names, rows = case.fit, opening(_names(case, outliers)), case.problem.sample.rows[outliers]
    share = float(case.z[outliers] @ case.z[outliers]) / fit.df_residual
    verbs = ("lies", "moves") if len(outliers) == 1 else ("lie", "move")
    message = f"{names} {verbs[0]} far from the fit, but {verbs[1]} no estimate much."
    if len(outliers) > _FEW_OUTLIERS:  # a long tail, which the check of normality deals with
        message = f"{len(outliers):,} rows lie far from the fit, but none moves an estimate much."
    if share < 0.1 or len(outliers) > _FEW_OUTLIERS:
        return Finding(_CHECK, Verdict.FINE, message, rows=rows)
    fall = 1 - np.sqrt(max(1 - share, 0) / (1 - len(outliers) / fit.df_residual))
    them = "it" if len(outliers) == 1 else "them"
    consequence = f"Check for a mistake: without {them}, the residual SD falls {fall:.0%}."
    return Finding(_CHECK, Verdict.UNCLEAR, message, consequence, rows=rows)


def _decisive(case: Case) -> Finding | None:
    """About the rows of leverage 1, each of which has a coefficient to itself."""
    fit, design, weights = case.fit, case.problem.design, case.problem.weights
    lone = np.flatnonzero(fit.leverage == 1)
    if case.problem.absorbed is not None:  # a row that only links absorbed levels decides no slope
        slopes = case.problem.matrix.take(lone).squared_norms(fit.factor.root[:, 1:])
        lone = lone[slopes * (1 if weights is None else weights[lone]) > 1e-12]
    if not len(lone):
        return None
    some, root = lone[:_CANDIDATES], fit.factor.root
    shares = np.abs(root @ (root.T @ case.problem.matrix.take(some).block(slice(None))))
    shares /= np.linalg.norm(root, axis=1).clip(1e-300)[:, None]
    shares[: int(design.formula.intercept)] = 0
    columns = shares.argmax(axis=0)
    is_slope = [all(part.level is None for part in design.parts[k]) for k in columns]
    first = int(np.argmax(is_slope))
    rows = case.problem.sample.rows[np.roll(lone, -first)]
    if len(lone) > 1 and not is_slope[first]:
        message = f"{len(lone):,} rows are each alone in their group, and are fitted exactly."
        return Finding(_CHECK, Verdict.UNCLEAR, message, "Those groups' estimates rest on one row.")
    name = opening(_names(case, some[first : first + 1]))
    message = f"{name} alone decides {coefficient(design, int(columns[first]))}."
    if is_slope[first]:
        consequence = "No other row can confirm it, and without that row it cannot be estimated."
        return Finding(_CHECK, Verdict.PROBLEM, message, consequence, rows=rows)
    consequence = "It is the only row of its kind. The other estimates do not depend on it."
    return Finding(_CHECK, Verdict.UNCLEAR, message, consequence, rows=rows)
