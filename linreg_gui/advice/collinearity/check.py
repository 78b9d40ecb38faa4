"""Can the predictors' effects be told apart?"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linreg_gui import progress
from linreg_gui.advice.case import Case
from linreg_gui.advice.collinearity.vifs import Vif, vifs
from linreg_gui.advice.finding import Check, Evidence, Finding, Remedy, Verdict
from linreg_gui.advice.naming import multiple
from linreg_gui.advice.remedies.trials import Trials
from linreg_gui.advice.rivals.conclusions import MANY_COLUMNS, with_errors
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Name, call, columns_in, label
from linreg_gui.model.formula.formula import term_columns, term_name
from linreg_gui.model.spec import Method
from linreg_gui.model.terms.variables import base_of
from linreg_gui.stats.diagnostics.collinearity import variance_inflation
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.fit import solve
from linreg_gui.stats.inference.anova import kept_columns, term_tests
from linreg_gui.stats.inference.standardised import column_scales
from linreg_gui.stats.result import Fit
from linreg_gui.words import few, listed

TOLERANCE = 10.0
_PRECISE = 0.005  # a p-value
_CHECK = Check.COLLINEARITY
_LISTED = 8
_MAX_COEFFICIENTS = 100  # for trying ridge or centring


def check_collinearity(case: Case, trials: Trials) -> Finding:
    found = vifs(case.fit)
    evidence = (Evidence(f"VIF of {own.name}", own.vif, np.nan, TOLERANCE) for own in found)
    finding = _redundant(case, trials)
    if finding is None or (finding.verdict is not Verdict.PROBLEM and _is_high(found)):
        finding = _inflated(case, trials, found) if _is_high(found) else _apart(case, trials, found)
    if (
        finding.verdict is Verdict.PROBLEM
        and ESTIMATORS[case.spec.method].penalised
        and case.spec.penalty != 0
    ):
        consequence = "The penalty steadies the estimates, but cannot say which one matters."
        finding = Finding(_CHECK, Verdict.FINE, finding.message, consequence, answered=True)
    return replace(finding, evidence=tuple(evidence)[:_LISTED])


def _is_high(found: list[Vif]) -> bool:
    return bool(found) and found[0].vif >= TOLERANCE


def _apart(case: Case, trials: Trials, found: list[Vif]) -> Finding:
    if not case.spec.formula.terms:
        return Finding(_CHECK, Verdict.NOT_CHECKED, "There are no predictors to overlap.")
    message = "There is no second predictor to overlap with."
    if found:
        message = f"The predictors overlap little (largest VIF {multiple(found[0].vif)})."
        if found[0].vif >= TOLERANCE / 2:
            message = f"The predictors overlap, but tolerably (largest VIF {found[0].vif:.1f})."
    elif len(case.spec.formula.with_absorbed(()).predictors) > 1:
        message = "The predictors meet only in interactions, where overlap is harmless."
    return Finding(_CHECK, Verdict.FINE, message, remedies=tuple(_centring(case, trials)))


def _inflated(case: Case, trials: Trials, found: list[Vif]) -> Finding:
    top = found[0]
    message = f"{top.name} moves closely with {listed(top.partners)} (VIF {multiple(top.vif)})."
    if harmless := _why_harmless(case, found):
        return Finding(_CHECK, Verdict.FINE, message, harmless)
    consequence = (
        f"Their effects blur, which widens its interval {multiple(np.sqrt(top.vif))} times. "
        "That does not harm predictions."
    )
    remedies = (*_dropping(case, trials, found), *_ridge(case, trials))
    return Finding(_CHECK, Verdict.PROBLEM, message, consequence, remedies)


def _why_harmless(case: Case, found: list[Vif]) -> str:
    """Say why a high VIF does no harm: the estimates are precise, or it is the price of a panel."""
    panel = {
        label(category)
        for category, levels in case.categories.items()
        if len(levels) > MANY_COLUMNS or columns_in(category) == (case.spec.cluster,)
    }
    if panel & {found[0].name, *found[0].partners[:1]}:
        return "That is the price of a level for each group: only changes within them count."
    if not case.fit.testable:
        return ""
    p_values = {test.name: test.p for test in term_tests(with_errors(case))}
    inflated = (own for own in found if own.vif >= TOLERANCE and own.name not in panel)
    smallest = (min(p_values.get(term_name(term), 1) for term in own.terms) for own in inflated)
    if all(p < _PRECISE for p in smallest):
        return "Their estimates are precise all the same."
    return ""


def _redundant(case: Case, trials: Trials) -> Finding | None:
    """Report on the columns that the fit had to drop, if there are any."""
    fit, formula, design = case.fit, case.spec.formula, case.problem.design
    if not fit.model.dropped:
        return None
    gone = [term for term, kept in kept_columns(fit) if not len(kept) and len(term.columns)]
    dropped = next(
        (lost for lost in fit.model.dropped if gone and lost.column in gone[0].columns),
        fit.model.dropped[0],
    )
    name = gone[0].name if gone else design.names[dropped.column]
    sources = [term.name for term in design.terms if set(term.columns) & set(dropped.follows_from)]
    sources = [source for source in sources if source != name]
    message = f"{name} never varies in these rows, so it has no estimate."
    if not gone and all(part.level is not None for part in design.parts[dropped.column]):
        message = f"No row has the combination {name}, so it has no estimate."
    if formula.absorbed:
        effects = listed([label(effect) for effect in formula.absorbed])
        message = f"The effects of {effects} account for {name}, so it has no estimate."
        sources += ["the absorbed effects"] if sources else []
    consequence = "The other estimates are unaffected."
    if sources:
        message = f"{name} follows exactly from {few(sources, 3)}, so it has no estimate."
        consequence = "Its effect is counted in the others, and cannot be told apart."
    if not gone:
        return Finding(_CHECK, Verdict.UNCLEAR, message, consequence)
    terms = [term for term in formula.terms if all(term != lost.term for lost in gone)]
    text = f"Drop {name}" if len(gone) == 1 else f"Drop the {len(gone)} redundant terms"
    tried = trials.each([Remedy(text, case.spec.replace(formula=formula.with_terms(terms)))])
    before = len(trials.before.fit.model.dropped)
    remedies = tuple(remedy for remedy, after in tried if len(after.fit.model.dropped) < before)
    return Finding(_CHECK, Verdict.PROBLEM, message, consequence, remedies)


def _dropping(case: Case, trials: Trials, found: list[Vif]) -> list[Remedy]:
    """Offer predictors to drop, first the one that the fit misses least."""
    formula, top = case.spec.formula, found[0]
    options = []
    for suspect in [top, *(own for own in found if own.name in top.partners)][:3]:
        own = {variable for term in suspect.terms for variable in term}
        rest = formula.with_terms(term for term in formula.terms if own.isdisjoint(term))
        options.append(Remedy(f"Drop {suspect.name}", case.spec.replace(formula=rest)))
    scores = {}
    for remedy, after in trials.each(options):
        left = vifs(after.fit)
        own_vif = next((own.vif for own in left if own.name == top.name), 1.0)
        if not _is_high(left) or (own_vif < top.vif / 2 and left[0].vif < top.vif):
            # Dropping a column with gaps brings rows back, so go by the error that is left.
            scores[remedy] = (_is_high(left), after.fit.model.sigma)
    return sorted(scores, key=scores.__getitem__)[:2]


def _ridge(case: Case, trials: Trials) -> Iterator[Remedy]:
    """Offer ridge if the penalty that cross-validation picks reins in offsetting estimates."""
    if not case.has_standard_errors or case.problem.design.width > _MAX_COEFFICIENTS:
        return
    spec = case.spec.replace(method=Method.RIDGE, penalty=None)
    try:
        with progress.quietly():
            ridge = solve(trials.problem(spec))
    except LinregError:
        return
    if _size(ridge) < 0.9 * _size(trials.before.fit):
        yield Remedy("Use ridge", spec)


def _size(fit: Fit) -> float:
    return float(np.sqrt(np.nansum((fit.model.estimates * column_scales(fit)) ** 2)))


def _centring(case: Case, trials: Trials) -> Iterator[Remedy]:
    """Offer centring where it parts a predictor from its own powers and keeps the same fit."""
    formula = case.spec.formula
    compound = [term for term in formula.terms if len(term) > 1 or base_of(term[0])[1] > 1]
    if not compound or case.problem.design.width > _MAX_COEFFICIENTS or not case.fit.testable:
        return
    if (before := _largest_inflation(case.fit)) < TOLERANCE:
        return
    used = {name for term in compound for name in term_columns(term)}
    names = [e.expr for e in case.numbers if isinstance(e.expr, Name) and e.expr.name in used]
    for name in names:
        formula = formula.replacing(name, call("center", name))
    after = trials.fit(spec := case.spec.replace(formula=formula)) if names else None
    same = after is not None and np.isclose(after.fit.rss, trials.before.fit.rss, 1e-6, 0)
    if after is not None and same and _largest_inflation(after.fit) < before / 2:
        yield Remedy(f"Centre {listed([label(name) for name in names])}", spec)


def _largest_inflation(fit: Fit) -> float:
    widths = {term.name: len(kept) for term, kept in kept_columns(fit)}
    return max((v ** (1 / widths[name]) for name, v in variance_inflation(fit).items()), default=1)
