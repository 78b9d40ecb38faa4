import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_gui.data.dataset import Column, Dataset, Kind, dataset_of
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import CovarianceType, Method, ModelSpec
from linreg_gui.present.fit.tables import coefficient_table
from linreg_gui.present.predict.scored import prediction_columns, scored_table
from linreg_gui.present.predict.scored_notices import scoring_notices
from linreg_gui.present.predict.typed_cases import typed_case
from linreg_gui.project.editing.computed import add_computed
from linreg_gui.project.files.model_file import load_model, save_model
from linreg_gui.project.project import Project, Source
from linreg_gui.stats.fit import fit
from linreg_gui.stats.prediction.predict import predict
from linreg_gui.stats.prediction.saved_model import saved_model
from linreg_gui.stats.prediction.scoring import score

SAMPLE = Path(__file__).parent / "samples" / "model-version-1.json"


def table(seed, n=80, levels=3):
    rng = np.random.default_rng(seed)
    x, z = rng.uniform(1, 9, n), rng.normal(1e6, 2, n)
    columns = {
        "y": np.exp(0.2 * x + rng.normal(0, 0.2, n)),
        "x": x,
        "z": z,
        "twice": 2 * x,
        "k": rng.integers(1, 4, n),
        'g `"<b>': [f"é{code}" for code in rng.permutation(n) % levels],
    }
    days = Column("day", Kind.DATE, rng.integers(19_000, 19_400, n).astype(float))
    return Dataset((*dataset_of(columns).columns, days))


G = '`g \\`"<b>`'


def fitted(formula, dataset, **options):
    return fit(dataset, ModelSpec(parse_formula(formula), **options))


def bits(prediction):
    return {key: values.tobytes() for key, values in prediction_columns(prediction).items()}


def reopened(result, tmp_path):
    save_model(result, tmp_path / "model.json")
    return load_model(tmp_path / "model.json")


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        *(
            (f"log(y) ~ x + z + {G}", {"method": method, "level": 0.9, "in_order": True})
            for method in Method
            if method is not Method.DEMING
        ),
        ("y ~ x", {"method": Method.DEMING, "error_ratio": 2}),
        *((f"y ~ x * {G}", {"errors": errors, "cluster": "k"}) for errors in CovarianceType),
        ("y ~ poly(x, 3) + scale(z) + factor(k):x", {}),
        (f"sqrt(y) ~ {G} + I(x > 4) + pmax(x - 5, 0) - 1", {"weights": "1/x^2"}),
        (f'center(y) ~ relevel({G}, "é2") + day + factor(weekday(day))', {"weights": "k"}),
        (f'1/y ~ x + twice + row() + I({G} == "é1")', {}),
        ("y ~ 1", {}),
    ],
)
def test_a_reopened_model_predicts_bit_for_bit(formula, options, tmp_path):
    result, new = fitted(formula, table(0), **options), table(1)
    saved = reopened(result, tmp_path)
    assert saved.model.spec == result.spec
    assert np.isfinite(predict(saved.model, new).fit).all()
    assert bits(predict(saved.model, new)) == bits(predict(result.model, new))
    before, after = (coefficient_table(model).fields for model in (result.model, saved.model))
    assert [list(each.values) for each in before] == [list(each.values) for each in after]


@pytest.mark.parametrize("errors", [CovarianceType.CLASSICAL, CovarianceType.HC1])
def test_many_levels(errors, tmp_path):
    result = fitted(f"y ~ x + {G} + twice", table(0, 3000, 300), errors=errors, weights="k")
    saved, new = reopened(result, tmp_path), table(1, 500, 300)
    after = score(saved, new).prediction
    assert bits(after) == bits(score(saved_model(result), new).prediction)
    np.testing.assert_allclose(after.ci_low, predict(result.model, new).ci_low, rtol=1e-10)
    most = 1_300_000 if errors is CovarianceType.HC1 else 150_000
    assert (tmp_path / "model.json").stat().st_size < most


def test_the_size_does_not_grow_with_the_rows(tmp_path):
    save_model(fitted("y ~ x", table(0, 20_000)), tmp_path / "model.json")
    assert (tmp_path / "model.json").stat().st_size < 2000


def test_the_version_1_sample_still_predicts():
    saved = load_model(SAMPLE)
    scored = score(saved, typed_case(saved, {"dose": "4", "batch": "008"}))
    assert saved.model.design.names == ("Intercept", "dose", "batch[008]")
    found = [values[0] for values in prediction_columns(scored.prediction).values()]
    from_r = [8.28011472275, 7.97567254936, 8.58455689615, 7.63691434871, 8.9233150968]
    assert found == pytest.approx(from_r, rel=1e-9)


def places(node, path=()):
    yield path
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield from places(node[key], (*path, key))


def changed(path, value):
    content = node = json.loads(SAMPLE.read_text("utf-8"))
    for key in path[:-1]:
        node = node[key]
    if value == "gone":
        del node[path[-1]]
    else:
        node[path[-1]] = value
    return json.dumps(content)


@settings(max_examples=300)
@given(
    st.sampled_from(list(places(json.loads(SAMPLE.read_text("utf-8"))))[1:]),
    st.sampled_from(["gone", None, -1, 0, 7, 2**70, 1e30, "", "category", "AAAA", [], {}, [[]]]),
)
def test_any_change_gives_a_message_or_a_model_that_works(tmp_path, path, value):
    (tmp_path / "model.json").write_text(changed(path, value))
    try:
        saved = load_model(tmp_path / "model.json")
        scored = score(saved, typed_case(saved, {}))
    except LinregError as error:
        assert str(error).endswith(".")
    else:
        assert len(scored_table(scored)) == 1
        assert len(coefficient_table(saved.model)) == 3
        assert all(scoring_notices(scored))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lambda: changed(["version"], 3), "newer Linreg"),
        (lambda: changed(["coefficients", 1, "estimate"], 5), "disagree"),
        (lambda: changed(["spec", "formula"], "yield ~ log(dose) + batch"), "not those of"),
        (lambda: changed(["spec", "formula"], "yield ~ eval(dose)"), "no function"),
        (lambda: SAMPLE.read_text("utf-8")[:300], "cut short"),
        (lambda: '{"name": "something else"}', "not a Linreg model"),
        (lambda: "", "not a Linreg model"),
    ],
)
def test_a_bad_file_gets_a_message(text, message, tmp_path):
    (tmp_path / "model.json").write_text(text())
    with pytest.raises(LinregError, match=f"model.json.*{message}"):
        load_model(tmp_path / "model.json")


def test_an_editors_byte_order_mark_does_no_harm(tmp_path):
    (tmp_path / "model.json").write_text(SAMPLE.read_text("utf-8"), "utf-8-sig")
    assert load_model(tmp_path / "model.json").rows_used == load_model(SAMPLE).rows_used


def with_computed(formula, computed, **options):
    project = Project(table(0), Source("t"), excluded=np.arange(9))
    for name, text in computed.items():
        project = add_computed(project, name, text)
    return replace(project, spec=ModelSpec(parse_formula(formula), **options))


@pytest.mark.parametrize(
    ("formula", "computed", "inputs"),
    [
        ("y ~ a + k", {"a": "x + k/2", "unused": "z"}, {"x", "k"}),
        ("log(y) ~ poly(b, 2) + center(a)", {"a": "-x", "b": "scale(a * k)"}, {"x", "k"}),
        ("y ~ a * x", {"a": 'ifelse(k > 1, "many", "one")'}, {"x", "k"}),
        ("y ~ factor(a) + b", {"a": "k^2", "b": f'{G} == "é1"'}, {"k", 'g `"<b>'}),
        ("y ~ a + b", {"a": "day", "b": "x - mean(-x) + row()"}, {"day", "x", "row()"}),
        ("a ~ b", {"a": "y/k", "b": "sqrt(x)"}, {"x"}),
        ("y ~ a + log(x)", {"a": "log(x)"}, {"a", "x"}),
        ("y ~ a", {"a": "y/x"}, {"a"}),
    ],
)
def test_computed_columns_are_made_again_from_raw_values(formula, computed, inputs, tmp_path):
    project = with_computed(formula, {"w": "1/x"} | computed, weights="w")
    save_model(result := project.fit(), tmp_path / "model.json", project.computed)
    saved = load_model(tmp_path / "model.json")
    assert {each.name for each in saved.predictors} == inputs
    raw = Dataset(
        tuple(c for c in project.dataset.columns if c.name in {each.name for each in saved.inputs})
    )
    ours, expected = predict(saved.model, raw), predict(result.model, project.dataset)
    np.testing.assert_allclose(ours.fit, expected.fit, rtol=1e-12)
    np.testing.assert_allclose(ours.pi_high, expected.pi_high, rtol=1e-12)


def test_a_chain_of_definitions_that_doubles_is_cut_short():
    chain = {"c0": "x"} | {f"c{k + 1}": f"(c{k} + c{k})/2" for k in range(40)}
    project = with_computed("y ~ c40", chain)
    [needed] = saved_model(project.fit(), project.computed).predictors
    assert needed.name in chain
