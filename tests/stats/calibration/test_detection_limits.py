from statistics import stdev

import numpy as np
import pytest

from linreg_gui.data.dataset import Kind, dataset_of
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.present.calibration.detection_limits import (
    limit_lines,
    limits_caution,
    limits_table,
)
from linreg_gui.stats.calibration.curve import curve_of
from linreg_gui.stats.calibration.detection_limits import Noise, limits
from linreg_gui.stats.fit import fit
from linreg_gui.stats.prediction.saved_model import saved_model
from linreg_gui.stats.prediction.scope import Input
from linreg_gui.stats.sample import LeftOut

X = np.repeat([0, 0.5, 5, 50], 3)
Y = np.array([30.9, 37.6, 63.3, 682.5, 621.5, 664.9, 6334, 6360, 6082, 61_690, 63_020, 62_400])
AT_ZERO = Input("x", Kind.NUMBER)


def limits_of(weights=None, without=(), formula="y ~ `x (µg/L)`"):
    spec = ModelSpec(parse_formula(formula), weights=weights)
    omitted = [LeftOut("excluded", np.array(without, int))]
    result = fit(dataset_of({"x (µg/L)": X, "y": Y}), spec, omitted)
    curve = curve_of(saved_model(result))
    return limits(curve, result), result.model.estimates[1], curve.predictor


@pytest.mark.parametrize("weights", [None, "1/`x (µg/L)`^2", "1/y^2"])
def test_the_blanks_give_the_limit_whatever_the_weights(weights):
    found, slope, _ = limits_of(weights)
    assert [each.source for each in found] == [Noise.BLANKS, Noise.LOWEST, Noise.FIT]
    assert found[0].detection == pytest.approx(3.3 * stdev(Y[:3]) / slope)
    assert found[1].quantitation == pytest.approx(10 * stdev(Y[3:6]) / slope)


def test_excluded_rows_do_not_count_and_one_pair_is_too_few_to_go_by():
    assert limits_of(without=[0])[0][0].source is Noise.LOWEST
    pooled = limits_of(without=[0, 3])[0][0]
    assert pooled.spread == pytest.approx(np.hypot(stdev(Y[1:3]), stdev(Y[4:6])) / np.sqrt(2))
    found = limits_of(without=[0, 3, 4])[0]
    assert [each.source for each in found] == [Noise.FIT, Noise.BLANKS]
    assert "limits and intervals there may mislead" in limits_caution(AT_ZERO, found)


def test_the_logs_of_blanks_are_not_set_against_the_slope_at_a_standard():
    assert limits_of(formula="log(y) ~ log(`x (µg/L)`)")[0][0].source is Noise.LOWEST


def test_limits_have_their_unit_and_source_and_a_caution():
    found, _, seen = limits_of()
    line = limit_lines(seen, found)[0]
    assert line.value.endswith(" µg/L") and line.meaning.endswith("the 3 blanks")
    assert limits_table(seen, found).fields[3].heading == "LOD (µg/L)"
    assert "times more noise than the 3 blanks" in limits_caution(AT_ZERO, found)
    assert limits_caution(AT_ZERO, limits_of("1/`x (µg/L)`^2")[0]) == ""
