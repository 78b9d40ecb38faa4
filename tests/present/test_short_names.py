"""Names in little room."""

from functools import partial

import numpy as np

from linreg_gui.present.format import clipped, shortened
from linreg_gui.present.short_names import told_apart, wrapped


def test_names_lose_what_they_share_before_what_tells_them_apart():
    names = [
        f"Northern {tree} district, {kind} clinic"
        for tree in ("Alder", "Birch")
        for kind in ("inpatient", "mobile")
    ]
    assert told_apart(names, partial(clipped, most=60)) == names
    assert told_apart(names, partial(clipped, most=17))[0] == "…Alder…inpatient…"
    assert told_apart(names, partial(clipped, most=9))[2] == "Bir.inp."


def test_a_shared_word_stays_where_its_place_matters():
    names = ["Treatment early − Control late", "Treatment late − Control early"]
    assert told_apart(names, partial(clipped, most=20)) == ["…early −…late", "…late −…early"]


def test_different_names_never_read_alike():
    random = np.random.default_rng(0)
    words = ["North", "Northern", "Norway", "_", " ", " ", "1", "2", "…", "a" * 30]
    for _ in range(300):
        names = ["".join(random.choice(words, random.integers(1, 9))) for _ in range(12)]
        names = list(dict.fromkeys(" ".join(name.split()) for name in names))
        fit = partial(random.choice([clipped, shortened]), most=random.integers(3, 30))
        assert len(set(told_apart(names, fit))) == len(names), names


def test_lines_break_between_words_only():
    assert wrapped("body_mass in\nkilograms/day", 6, len) == [
        "body_",
        "mass ",
        "in ",
        "kilograms/",
        "day",
    ]


def test_a_number_that_stands_for_a_name_is_not_another_name():
    names = ["Northern", "Northern and eastern", "2"]
    assert told_apart(names, lambda name: name if name == "2" else "…") == ["1", "2", "3"]
