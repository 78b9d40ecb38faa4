import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_gui.data.dataset import dataset_of
from linreg_gui.errors import FormulaError, LinregError
from linreg_gui.model.formula.edits import brief_text
from linreg_gui.model.formula.expression import Name, Number, call, quoted, source
from linreg_gui.model.formula.expression_parser import parse_expression
from linreg_gui.model.formula.formula import term_name
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.model.terms.inverse import invert
from tests.fitting import fitted, mixed_table

COLUMNS = ("y", "a", "b", "c", "dose (mg)")


@pytest.mark.parametrize(
    ("right", "terms", "intercept"),
    [
        ("a * b", "a b a:b", True),
        ("b:a + a", "b:a a", True),
        ("(a + b + c)^2 - a:c", "a b c a:b b:c", True),
        ("a / b", "a a:b", True),
        ("a + b %in% a", "a a:b", True),
        ("a + a^2", "a a^2", True),
        ("log(a)^2 + b**-1", "log(a)^2 b^(-1)", True),
        ("1/a + I(1/b)", "1/a 1/b", True),
        ("poly(a, degree = 2, raw = TRUE)", "poly(a, 2)", True),
        (". - b - c", "a dose (mg)", True),
        ("0 + a", "a", False),
        ("-1 + a", "a", False),
        ("a - 1 + 1", "a", True),
        ("1", "", True),
    ],
)
def test_terms(right, terms, intercept):
    formula = parse_formula(f"y ~ {right}", COLUMNS)
    assert " ".join(map(term_name, formula.terms)) == terms
    assert formula.intercept == intercept
    assert parse_formula(formula.text).terms == formula.terms


@pytest.mark.parametrize(
    ("text", "words", "pointed"),
    [
        ("y ~ a + BB", "Did you mean “b”", "BB"),
        ("y ~ a + dose (mg)", "between backticks", "dose (mg)"),
        ("y ~ log(a + b", "never closed", "("),
        ("y ~ a b", "not expected", "b"),
        ("y ~ eval(a)", "no function", "eval"),
        ("y ~ a + y", "cannot predict itself", "y"),
        ("y ~ 2 * a", "I\\(", "2"),
        ("y ~ poly(a, 2.5)", "whole number", "poly"),
        ("y ~ poly(a, 2, raw = FALSE)", "does not take", "raw"),
        ("y ~ __import__('os')", "no function", "__import__"),
    ],
)
def test_a_mistake_is_named_and_pointed_at(text, words, pointed):
    with pytest.raises(FormulaError, match=words) as mistake:
        parse_formula(text, COLUMNS)
    assert text[mistake.value.start : mistake.value.end] == pointed


@pytest.mark.parametrize("right", ["(" * 5000 + "a", "I(" + "a+" * 5000 + "a)", "I(" + "-" * 5000])
def test_endless_nesting_is_refused(right):
    with pytest.raises(FormulaError, match="too deeply"):
        parse_formula(f"y ~ {right}", COLUMNS)


def test_a_long_formula_is_shown_with_a_dot():
    names = ["y", *(f"x{k}" for k in range(12_000))]
    text = "log(y) ~ . - x7 + x1:x2 - 1"
    assert brief_text(parse_formula(text, names), names) == text


PIECES = [
    *"abgy()+-*/:^.,~`'!&|<0125 ",
    *["log(", "I(", "poly(", "factor(", "ifelse(", "scale(", "mean(", "c(", "%in%", "==", "row()"],
    *["NA", '"g001"', "relevel(", "round(", "year(", "is.na(", "exp(", "1e308"],
]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=9), st.sampled_from(["y ~ {}", "y ~ I({})"]))
def test_any_text_gives_a_fit_or_a_message(pieces, frame):
    with contextlib.suppress(LinregError):
        result = fitted(mixed_table(0, 12), frame.format("".join(pieces)))
        assert np.isfinite(result.model.estimates).all()


leaves = st.builds(Name, st.text(min_size=1)) | st.builds(Number, st.floats(-1e9, 1e9))
signs = st.sampled_from(["+", "-", "*", "/", "^", "<", "&", "|", "%%", "pmax"])
trees = st.recursive(
    leaves,
    lambda inner: st.builds(call, signs, inner, inner) | st.builds(call, st.just("!"), inner),
    max_leaves=8,
)


@settings(max_examples=300)
@given(trees)
def test_an_expression_reads_back_from_its_text(tree):
    assert parse_expression(source(tree)) == tree


@given(st.text(min_size=1))
def test_any_name_can_be_typed(name):
    assert parse_expression(quoted(name), [name]) == Name(name)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("-x^2 + 2^-1", [-0.5, -3.5, np.nan]),
        ('x > 1 | g == "u"', [1, 1, np.nan]),
        ('x > 5 and g != "u"', [0, 0, np.nan]),
        ('g %in% c("v", "w")', [0, 1, 0]),
        ("ifelse(is.na(x), mean(x), x)", [1, 2, 1.5]),
        ("2 > x", [1, 0, np.nan]),
        ("row() %% 2", [1, 0, 1]),
        ("year(x) + month(31 * x)", [1972, 1973, np.nan]),
    ],
)
def test_values(text, values):
    dataset = dataset_of({"x": [1, 2, np.nan], "g": ["u", "v", None]})
    got = Evaluator(dataset).numbers(parse_expression(text))
    assert got == pytest.approx(values, nan_ok=True)


@pytest.mark.parametrize(
    "text", ["log(x + 1)", "log(x, 2)", "1/x", "sqrt(x)", "x^-0.5", "(9 - x)/2", "scale(exp(x))"]
)
def test_a_transform_of_the_response_can_be_undone(text):
    x, expr = np.array([0.5, 2, 7]), parse_expression(text)
    evaluator = Evaluator(dataset_of({"x": x}))
    assert invert(expr, evaluator.numbers(expr), evaluator.learned) == pytest.approx(x)
