"""What was fitted before changes no digit of a fit, and is not kept beyond the fit cache."""

import numpy as np

from linreg_gui.data.dataset import dataset_of
from tests.fitting import fitted, mixed_table


def test_a_wider_fit_in_memory_changes_no_digit():
    random = np.random.default_rng(4)
    table = dataset_of({name: random.normal(3, 1, 120_000) for name in "yabcdefghijklm"})
    fresh = fitted(table, "y ~ c + f").model.estimates
    wider = fitted(table, "y ~ .")
    after = fitted(table, "y ~ c + f")
    assert after.model.estimates.tolist() == fresh.tolist() and after.rss > wider.rss


def test_a_memo_is_found_once_and_is_not_lent_to_a_fit_over_another_table():
    table, calls = mixed_table(0, 30), []

    def width(fit):
        calls.append(fit)
        return len(fit.problem.dataset.columns)

    fit = fitted(table, "y ~ a")
    assert fit.memo(width) == fit.memo(width) == len(table) and len(calls) == 1
    assert fit.over(dataset_of(table | {"more": table["a"]})).memo(width) == len(table) + 1
