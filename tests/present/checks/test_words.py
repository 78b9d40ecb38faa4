"""What is said round the verdicts agrees with them."""

import numpy as np

from linreg_gui.advice.finding import Check
from linreg_gui.advice.review import review
from linreg_gui.present.checks.pages import sensitivity_page
from linreg_gui.present.checks.preview import contrast, verdict_change
from linreg_gui.present.publish.results import check_sentences
from tests.advice.simulation import FORMULA, after, fitted, masked_group, table
from tests.advice.test_rounding import ANSCOMBE, X


def matters(**faults):
    result = fitted(table(0, 200, **faults), FORMULA)
    return sensitivity_page(result, review(result)).headline


def previewed(columns, formula):
    before = fitted(columns, formula)
    curve = review(before)[0]
    mended = after(before, curve.remedies[0])
    change = verdict_change(Check.LINEARITY, review(before), review(mended))
    return f"{change} {contrast(before, mended, curve).summary}"


def test_does_it_matter_excuses_no_fault_that_it_does_not_test():
    assert matters(curve=1).startswith("The missed curve biases the estimates and predictions")
    assert "Unequal spread" in matters(ratio=4)
    assert "Non-normal errors can still make prediction intervals" in matters(errors="exponential")
    clean = matters()
    assert "does not test" in clean and "biases" not in clean and "mislead" not in clean


def test_the_summary_calls_a_fault_that_may_be_faked_no_problem():
    y = [5.39, 5.73, 6.08, 6.42, 6.77, 7.11, 7.46, 7.81, 8.15, 12.74, 8.84]
    said = check_sentences(review(fitted({"x": X, "y": y}, "y ~ x")))
    assert "showed influential observations, so" in said
    assert "some sign of non-normal errors and unequal variance" in said


def test_a_preview_names_the_curve_that_remains():
    random = np.random.default_rng(0)
    u, v, noise = random.uniform(-2, 2, (3, 300))
    said = previewed({"u": u, "v": v, "y": 3 * u * u + v**3 + noise / 2}, "y ~ u + v")
    assert "now points elsewhere" in said and "effect of v" in said


def test_a_preview_explains_why_a_robust_fit_predicts_the_outliers_worse():
    before = fitted(masked_group(0, 50), "y ~ a + b")
    found = review(before)[4]
    assert found.message.startswith("Without 6 outliers, of which row ")
    said = contrast(before, after(before, found.remedies[0]), found).summary
    assert "more error. That counts the outliers" in said


def test_a_preview_never_promises_to_remove_all_the_error():
    said = previewed(ANSCOMBE, "y2 ~ x")
    assert "exact, up to the rounding" in said and "over 99% less error" in said
