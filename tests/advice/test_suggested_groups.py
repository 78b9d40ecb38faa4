"""Which columns are suggested as the rows' groups."""

import numpy as np

from linreg_gui.advice.finding import Check
from linreg_gui.advice.review import reviewed
from tests.fitting import fitted


def test_a_dummy_is_not_suggested_beside_a_panels_units():
    random, person = np.random.default_rng(0), np.arange(400) // 5
    x, graduate = random.normal(size=400), (person % 3 == 0) * 1
    y = x + 2 * graduate + random.normal(size=80)[person] + random.normal(size=400)
    findings = reviewed(fitted({"y": y, "x": x, "person": person, "graduate": graduate}, "y ~ x"))
    (found,) = (each for each in findings if each.check is Check.INDEPENDENCE)
    assert [each.spec.cluster for each in found.remedies if each.spec.cluster] == ["person"]
