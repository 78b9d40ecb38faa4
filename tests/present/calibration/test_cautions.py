import msgspec
import numpy as np
import pytest

from linreg_gui.present.calibration.assessment import assess
from linreg_gui.present.calibration.detection_limits import limit_lines, limits_caution
from linreg_gui.present.calibration.samples import typed_unknowns
from linreg_gui.present.calibration.unknowns import unknowns_table
from linreg_gui.stats.prediction.saved_model import saved_model
from tests.stats.made_up import fitted

NOISE = np.array([0.5, -1, 1.2, -0.9, 0.7, -0.4])


def assessed(x, y):
    fit = fitted({"x": x, "y": y}, "y ~ x")
    return assess(saved_model(fit), fit)


@pytest.mark.parametrize(("slope", "lopsided"), [(1, True), (50, False)])
def test_a_table_of_unknowns_gives_fieller_s_interval_where_it_matters(slope, lopsided):
    x = np.arange(1.0, 7)
    y = slope * x + NOISE
    curve = assessed(x, y).curve
    table = unknowns_table(curve, typed_unknowns(curve, f"{5.5 * slope:.4f}", {})[0], None)
    b, a = np.polyfit(x, y, 1)
    margin = 2.776445105**2 * np.sum((y - a - b * x) ** 2) / 4  # t² s²
    height = 5.5 * slope - y.mean()
    roots = np.roots([b * b - margin / 17.5, -2 * b * height, height**2 - margin * 7 / 6])
    ends = [field.values[0] for field in table.fields[4:6]]
    assert ("Lopsided" in table.note) == lopsided
    assert (ends == pytest.approx(np.sort(roots) + 3.5, abs=1e-6)) == lopsided


@pytest.mark.parametrize(("lowest", "doubted"), [(1, False), (100, True)])
def test_limits_far_below_the_standards_get_a_caution(lowest, doubted):
    x = lowest * np.arange(1.0, 7)
    found = assessed(x, 20 * x + NOISE)
    assert ("extrapolated" in limits_caution(found.curve.predictor, found.limits)) == doubted


def test_the_limits_are_in_the_unit_of_the_predictor():
    x = np.arange(1.0, 7)
    found = assessed(x, 20 * x + NOISE)
    seen = msgspec.structs.replace(found.curve.predictor, label="Lead in water", unit="ppb")
    assert [line.value[-4:] for line in limit_lines(seen, found.limits)] == [" ppb", " ppb"]
