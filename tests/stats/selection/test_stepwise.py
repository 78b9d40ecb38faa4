from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_gui.errors import LinregError
from linreg_gui.model.formula.formula import term_name
from linreg_gui.project.choosing import applying, suggest
from linreg_gui.project.results import add_results
from linreg_gui.stats.inference.measures import measures
from linreg_gui.stats.selection.candidates import Among
from linreg_gui.stats.selection.stepwise import Criterion, Direction
from tests.stats.made_up import columns_of, made_up, modelled

FORWARD, BACKWARD = Direction
BIC, AIC = Criterion


def names(selection):
    return set(map(term_name, selection.formula.terms))


def score(project, terms, criterion):
    formula = project.spec.formula.with_terms(t for t in project.spec.formula.terms if t in terms)
    if not terms and not formula.intercept:
        return np.inf
    return getattr(
        measures(replace(project, spec=project.spec.replace(formula=formula)).fit()), criterion
    )


@settings(max_examples=24)
@given(
    st.integers(0, 10**6),
    st.sampled_from(Direction),
    st.sampled_from(Criterion),
    st.booleans(),
    st.booleans(),
)
def test_each_step_is_the_best_of_real_refits(seed, direction, criterion, weighted, intercept):
    """With a redundant column, a category that groups another, and an empty cell."""
    x, y, w = made_up(70, 3, seed)
    g, h = np.random.default_rng(seed).integers([[4], [2]], size=(2, 70))
    h[g == 3] = 0
    others = {"g": [*map(str, g)], "h": [*map(str, h)], "half": [*map(str, g // 2)]}
    columns = columns_of(x, y + (g == 1) * (1 + h), w=w, both=x[:, 0] + x[:, 2], **others)
    formula = "y ~ x0 * g + x1 + x2 + both + half + h + g:h" + ("" if intercept else " - 1")
    project = modelled(columns, formula, weights="w" if weighted else None)
    found, pool = suggest(project, direction, criterion, Among.MODEL), project.spec.formula.terms
    terms = set() if direction is FORWARD else set(pool)
    before = found.steps[0].score
    for step in (*found.steps[1:], None):
        moves = [terms ^ {term} for term in pool if (term in terms) == (direction is BACKWARD)]
        allowed = [m for m in moves if all((v,) in m for term in m for v in term)]
        best = min((score(project, move, criterion) for move in allowed), default=np.inf)
        if step is None:
            assert best >= found.steps[-1].score - 1e-7
        else:
            terms ^= set(step.terms)
            assert all((v,) in terms for term in terms for v in term)
            assert step.score == pytest.approx(score(project, terms, criterion))
            if step.terms[1:]:  # only when no single step helps
                assert best + 1e-7 >= before >= step.score
            else:
                assert step.score == pytest.approx(best)
            before = step.score
    assert set(map(frozenset, found.formula.terms)) == set(map(frozenset, terms))
    assert found.present.score == pytest.approx(score(project, pool, criterion))


@pytest.mark.parametrize("direction", Direction)
def test_interactions_and_powers_come_with_their_parts(direction):
    x = np.random.default_rng(1).normal(size=(300, 4))
    y = (
        1.0 * x[:, 0] * x[:, 1]
        + x[:, 2] ** 2
        + x[:, :3] @ [0.4, 0.4, 0.4]
        + 0.2 * np.sin(np.arange(300))
    )
    found = suggest(modelled(columns_of(x, y), "y ~ 1"), direction, BIC, Among.PAIRS)
    assert names(found) == {"x0", "x1", "x2", "x0:x1", "x2^2"}
    project = modelled(
        columns_of(x, x[:, 0] * x[:, 1] + x[:, 2] ** 2), "y ~ x0:x1 + x2 + I(x2^2) + x3"
    )
    assert names(suggest(project, BACKWARD, BIC, Among.MODEL)) == names(found)


def test_labels_gappy_columns_and_the_responses_offspring_are_not_offered():
    x, y, _ = made_up(40, 2)
    order = np.argsort(y)
    x, y = x[order], y[order]
    others = {
        "name": [f"n{k}" for k in range(40)],
        "count": np.arange(1, 41),
        "PatientID": np.round(y * 1000),
        "gappy": np.where(np.arange(40) % 2, y, np.nan),
        "double": 2 * y,
    }
    x[3, 1] = np.nan
    project = replace(
        modelled(columns_of(x, y, **others), "y ~ name"), computed=(("double", "2 * y"),)
    )
    found = suggest(project, FORWARD, AIC, Among.TABLE)
    assert names(found) == {"x0", "x1"} and set(dict(found.skipped)) == set(others)
    assert (found.n, found.rows_lost) == (39, 1)


def test_with_more_columns_than_rows_only_forward_works():
    project = modelled(columns_of(*made_up(40, 200)[:2]), "y ~ .")
    found = suggest(project, FORWARD, BIC, Among.MODEL)
    assert "x0" in names(found) and found.capped and found.steps[-1].rank == 20
    assert found.steps[-1].score == pytest.approx(score(project, found.formula.terms, BIC))
    with pytest.raises(LinregError, match="Go forward"):
        suggest(project, BACKWARD, BIC, Among.MODEL)


def test_applying_keeps_the_old_model_and_leaves_a_note():
    project = modelled(columns_of(*made_up(100, 4)[:2]), "y ~ .")
    applied = applying(project, suggest(project, BACKWARD, BIC, Among.MODEL))
    assert applied.spec.formula.text == "y ~ x0 + x1" and applied.kept[0].spec == project.spec
    assert "optimistic" in applied.remedies[0]


def test_a_computed_responses_source_and_a_fits_results_are_not_offered():
    x, y, _ = made_up(60, 2)
    project = modelled(columns_of(x, y, raw=np.exp(y)), "y ~ x0")
    project = replace(project, computed=(("y", "log(raw)"),))
    project = add_results(project, project.fit(), ["fitted", "residual"])
    found = suggest(project, FORWARD, BIC, Among.TABLE)
    assert names(found) == {"x0", "x1"} and len(found.skipped) == 3


@pytest.mark.parametrize("direction", Direction)
def test_an_ill_conditioned_polynomial_keeps_all_its_columns(direction):
    x = np.linspace(-9, -3, 80)
    project = modelled({"x": x, "y": np.sin(2 * x)}, "y ~ poly(x, 10)")
    last = suggest(project, direction, BIC, Among.MODEL).steps[-1]
    assert (last.rank, last.score) == pytest.approx((11, measures(project.fit()).bic), rel=1e-5)


@pytest.mark.parametrize("among", Among)
def test_going_forward_finds_a_u_shape_and_a_pure_interaction(among):
    x = np.random.default_rng(3).normal(size=(200, 4))
    x = np.vstack([x, x * [-1, -1, 1, 1], x * [-1, 1, -1, 1], x * [1, -1, -1, 1]])
    y = x[:, 0] ** 2 + x[:, 1] * x[:, 2] + np.random.default_rng(4).normal(0, 0.2, 800)
    project = modelled(columns_of(x, y), "y ~ x0 + I(x0^2) + x1 * x2 + x3")
    found = suggest(project, FORWARD, BIC, among)
    assert names(found) == {"x0", "x0^2", "x1", "x2", "x1:x2"} and not found.worse


def test_the_present_model_is_scored_on_the_rows_of_the_search():
    x, y, _ = made_up(80, 3)
    x[:9, 2] = np.nan
    project = modelled(columns_of(x, y), "y ~ x0")
    found = suggest(project, FORWARD, BIC, Among.TABLE)
    refitted = measures(project.excluding(np.arange(9)).fit())
    assert found.present.score == pytest.approx(refitted.bic)
    assert found.present.r_squared == pytest.approx(refitted.r_squared)
