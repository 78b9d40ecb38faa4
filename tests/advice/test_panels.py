"""The checks on a fit with absorbed effects."""

import numpy as np
import pytest

from linreg_gui.advice.finding import Check, Verdict
from linreg_gui.advice.review import review
from tests.fitting import fitted


def panel(firms, rho=0.0):
    random = np.random.default_rng(0)
    firm, year = np.divmod(np.arange(firms * 5), 5)
    noise = random.normal(size=(firms, 5))
    for period in range(1, 5):
        noise[:, period] += rho * noise[:, period - 1]
    x, z = random.normal(size=(2, len(firm))) + random.normal(size=(2, firms))[:, firm]
    y = x + z + random.normal(0, 3, firms)[firm] + year**2 + noise.ravel()
    return {"y": y, "x": x, "z": z, "firm": firm, "year": year}


def findings(table, **options):
    result = fitted(table, "y ~ x + z | firm + year", **options)
    return {finding.check: finding for finding in review(result)}


def test_a_sound_panel_has_no_problem_though_its_residuals_are_tied_within_firms():
    found = findings(panel(300), order="year", cluster="firm")
    assert Verdict.PROBLEM not in [finding.verdict for finding in found.values()]
    assert found[Check.INDEPENDENCE].verdict is Verdict.FINE


@pytest.mark.parametrize("firms", [200, 10_000])
@pytest.mark.parametrize(("other", "term"), [("x", "I(x^2)"), ("z", "x:z")])
def test_a_missed_term_is_found_and_its_remedy_keeps_the_bar(firms, other, term):
    table = panel(firms)
    table["y"] += 0.5 * table["x"] * table[other]
    remedies = findings(table)[Check.LINEARITY].remedies
    assert remedies[0].spec.formula.text == f"y ~ x + z + {term} | firm + year"


def test_errors_that_follow_one_another_within_firms_are_noticed():
    found = findings(panel(600, rho=0.9), order="year", cluster="firm")[Check.INDEPENDENCE]
    assert found.verdict is Verdict.PROBLEM
    assert found.remedies[0].label == "Cluster errors by firm"


def test_absorbed_firms_that_stray_in_their_own_ways_are_offered_as_groups():
    table, random = panel(300), np.random.default_rng(1)
    assert findings(table)[Check.INDEPENDENCE].verdict is Verdict.NOT_CHECKED
    table["y"] += random.normal(size=300)[table["firm"]] * table["x"]
    shuffled = random.permutation(1500)
    found = findings({name: values[shuffled] for name, values in table.items()})
    assert found[Check.INDEPENDENCE].verdict is Verdict.UNCLEAR
    assert found[Check.INDEPENDENCE].remedies[0].label == "They are grouped by firm"
