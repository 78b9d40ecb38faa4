import numpy as np
import pytest

from linreg_gui.stats.inference.reliability import summarise_items


def test_cronbachs_alpha_is_that_of_the_complete_rows_with_an_item_reversed():
    random = np.random.default_rng(0)
    signs = np.array([1.0, 1, -1, 1])
    answers = signs[:, None] * random.normal(size=200) + random.normal(size=(4, 200))
    answers[1, :5] = np.nan
    turned = signs[:, None] * answers[:, 5:]
    expected = 4 / 3 * (1 - turned.var(axis=1).sum() / turned.sum(axis=0).var())
    items = summarise_items(list(answers))
    assert (items.cases, items.opposed(np.ones(4))) == (195, [2])
    assert items.alpha(signs) == pytest.approx(expected)
