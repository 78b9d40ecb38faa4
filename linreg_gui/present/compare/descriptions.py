"""Telling models apart: each in full, or by how it differs from another."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from linreg_gui.model.formula.expression import Call, label
from linreg_gui.model.formula.formula import Formula, Term, term_name
from linreg_gui.model.spec import ModelSpec
from linreg_gui.present import format as show
from linreg_gui.present.estimators.table import PRESENTATIONS
from linreg_gui.present.summary import short_name
from linreg_gui.project.project import Project
from linreg_gui.stats.inference.covariance import COVARIANCES
from linreg_gui.words import counted

_LONGEST_FORMULA = 1000
_MAX_TERMS = 4  # that are named as added, or as removed


def plain_formula(formula: Formula) -> str:
    """Write a formula for reading, without the backticks and I() that typing needs."""
    right = " + ".join(map(term_name, formula.terms[:_LONGEST_FORMULA])) or "1"
    if formula.absorbed:
        right += " | " + " + ".join(map(label, formula.absorbed))
    text = show.clipped(f"{label(formula.response)} ~ {right}", _LONGEST_FORMULA)
    return text if formula.intercept else f"{text} (no intercept)"


def description(model: Project) -> str:
    """Describe a model, as in “Lasso; weights 1/x; y ~ x”. The formula is last: it may be cut."""
    assert model.spec is not None
    formula = model.spec.formula
    plain = Project(model.dataset, model.source, ModelSpec(formula))
    return "; ".join([*_changed_options(plain, model), plain_formula(formula)])


def differences(models: Sequence[Project]) -> list[str]:
    """Describe the first in full, and each other against the one before: “Lasso; + x^2”."""
    return [*map(description, models[:1]), *(_difference(*pair) for pair in pairwise(models))]


def _formula_changes(old: Formula, new: Formula) -> list[str]:
    """List changes such as “log response” and “− z”, or give the new formula if that is simpler."""
    added, removed = _lacking(new.terms, old.terms), _lacking(old.terms, new.terms)
    if len(removed) >= max(len(new.terms), 1) + (not added):
        return [plain_formula(new)]
    said = []
    match new.response:
        case Call(function, (inner,)) if inner == old.response and function.isalnum():
            said.append(f"{function} response")
        case other if other != old.response:
            said.append(f"response {label(other)}")
    if new.intercept != old.intercept:
        said.append("with an intercept" if new.intercept else "no intercept")
    if new.absorbed != old.absorbed:
        said.append(f"absorbing {' and '.join(map(label, new.absorbed)) or 'nothing'}")
    for sign, names in (("+", added), ("−", removed)):
        if len(names) > _MAX_TERMS:
            names[_MAX_TERMS:] = [f"{len(names) - _MAX_TERMS:,} more"]
        if names:
            said.append(", ".join(f"{sign} {name}" for name in names))
    return said


def _difference(before: Project, model: Project) -> str:
    assert before.spec is not None and model.spec is not None
    said = _changed_options(before, model) + _formula_changes(
        before.spec.formula, model.spec.formula
    )
    return "; ".join(said) or ("the same" if model.key == before.key else "other settings")


def _lacking(terms: Iterable[Term], others: Iterable[Term]) -> list[str]:
    known = set(map(frozenset, others))
    return [term_name(term) for term in terms if frozenset(term) not in known]


def _changed_options(before: Project, model: Project) -> list[str]:
    old = _options(before)
    said = [phrase for phrase in _options(model) if phrase not in old]
    as_many = len(before.excluded) == len(model.excluded)
    if as_many and not np.array_equal(before.excluded, model.excluded):
        said.append("other rows excluded")
    return said


def _options(model: Project) -> list[str]:
    """Give a phrase for each setting that applies."""
    spec, excluded = model.spec, len(model.excluded)
    assert spec is not None
    weights = spec.weight_expression
    references = ", ".join(f"{name} = {level}" for name, level in spec.references)
    return [
        short_name(spec.method),
        *PRESENTATIONS[spec.method].settings(spec),
        "no weights" if weights is None else f"weights {label(weights)}",
        "no counts" if spec.counts is None else f"counts {spec.counts}",
        f"{COVARIANCES[spec.errors].label} errors",
        "no groups" if spec.cluster is None else f"grouped by {' and '.join(spec.clusters)}",
        f"reference {references}" if references else "first levels as reference",
        "no filter" if model.filter is None else f"rows where {model.filter}",
        f"{counted(excluded, 'row')} excluded" if excluded else "no rows excluded",
    ]
