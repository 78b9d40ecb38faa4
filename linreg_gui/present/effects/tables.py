"""The tables that answer questions: means, differences, slopes, regions, tests and shares."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.model.formula.expression import Expr, label
from linreg_gui.model.terms.inverse import invert
from linreg_gui.model.terms.variables import logarithm
from linreg_gui.present import format as show
from linreg_gui.present.centre import centre_of, original_centre
from linreg_gui.present.effects.notes import averaged, caveats, errors_note, value_names
from linreg_gui.present.table import Field, Table, interval_fields, p_field, words
from linreg_gui.stats.inference.coefficients import semi_partial_correlations
from linreg_gui.stats.questions.answers import Answers
from linreg_gui.stats.questions.ask import Reply, SlopeCurve, means_at
from linreg_gui.stats.questions.predictors import commonest, name_of, value_text
from linreg_gui.stats.questions.question import Adjustment
from linreg_gui.stats.questions.shares import Shares
from linreg_gui.stats.questions.type_three import partial_eta_squared, tests_of_type
from linreg_gui.stats.result import Fit

MAX_TABLED = 500
_MAX_LETTERS_IN_PAIR = 20  # longer levels have a column each
ADJUSTED = {
    Adjustment.TUKEY: "Intervals and p allow for comparing every pair (Tukey).",
    Adjustment.HOLM: "To allow for comparing every pair, p is Holm's and intervals Bonferroni's.",
    Adjustment.NONE: "Nothing allows for the number of pairs, so some may differ by chance alone.",
}
TYPES = {
    2: "Type II: what each term adds to all the terms that do not contain it.",
    3: "Type III: what each term adds to all the others, with sum-to-zero contrasts and the "
    "numbers that it interacts with at 0.",
}


def means_table(fit: Fit, focus: Expr) -> Table:
    """Tabulate the adjusted means of a category's commonest levels, with their counts of rows."""
    (places, counts), levels = commonest(fit, focus, MAX_TABLED), fit.model.design.levels_of(focus)
    assert levels is not None
    reply = Reply(tuple(levels[at] for at in places), means_at(fit, {focus: places}), {})
    table = level_table(fit, focus, reply)
    cut = f" Only the {MAX_TABLED} commonest of {show.count(len(levels))} levels are shown."
    fields = table.fields[0], Field("Rows", counts, show.count), *table.fields[1:]
    return Table(table.title, fields, table.note + (cut if len(levels) > MAX_TABLED else ""))


def level_table(fit: Fit, focus: Expr, reply: Reply) -> Table:
    found, response, centre = reply.answers, fit.spec.formula.response, centre_of(fit.model)
    tip = f"The predicted {centre}, averaged over the rows, if every row had this level."
    fields = [
        *_keys(fit, reply, name_of(focus)),
        Field(f"Adjusted {centre}", found.estimate, tip=tip),
        *_error_fields(fit, found),
    ]
    original = invert(response, found.estimate, fit.model.design.learned)
    if original is not None and not np.array_equal(original, found.estimate, equal_nan=True):
        tip = f"The adjusted {centre}, turned back into the response's own units."
        fields.append(Field(original_centre(fit.model).capitalize(), original, tip=tip))
    about = f"Of {label(response)}{averaged(fit, 1 + len(reply.at))}."
    title = f"Adjusted {centre}s by {name_of(focus)}"
    return Table(title, tuple(fields), _note(fit, found, about))


def pair_table(fit: Fit, focus: Expr, reply: Reply, adjust: Adjustment) -> Table:
    found, levels = reply.answers, fit.model.design.levels_of(focus) or ()
    keys = _keys(fit, reply, name_of(focus))
    if max(map(len, levels)) > _MAX_LETTERS_IN_PAIR:
        earlier, later = zip(*combinations(levels, 2), strict=True)
        sides = (name_of(focus), later), ("Minus", earlier)
        keys[-1:] = (words(heading, names * len(reply.places)) for heading, names in sides)
    fields = (
        *keys,
        Field(
            "Difference", found.estimate, tip="The first level's adjusted mean less the second's."
        ),
        *_difference_fields(fit, found),
    )
    has_family = len(reply.subjects) > 1 and fit.model.covariance is not None
    about = f"In {label(fit.spec.formula.response)}{averaged(fit, 1 + len(reply.at))}."
    note = _note(fit, found, about, ADJUSTED[adjust] if has_family else "")
    return Table(f"Differences between levels of {name_of(focus)}", fields, note)


def slope_table(fit: Fit, focus: Expr, reply: Reply) -> Table:
    found, name = reply.answers, name_of(focus)
    fields = (
        *(_keys(fit, reply, "")[:-1] or [words("Predictor", [name])]),
        Field("Slope", found.estimate, tip="The change in the prediction per unit, on average."),
        *_difference_fields(fit, found),
    )
    about = f"Of {label(fit.spec.formula.response)} per unit of {name}, averaged over the rows."
    return Table(f"Slope of {name}", fields, _note(fit, found, about))


def statement_table(fit: Fit, reply: Reply) -> Table:
    fields = (
        words("Statement", reply.subjects),
        Field("Left − right", reply.answers.estimate, tip="It is 0 if the statement holds."),
        *_error_fields(fit, reply.answers),
        *_test_fields(fit, reply.answers),
        *_percent_fields(fit, reply.answers)[:1],
    )
    alone = "Each line tests one statement alone." if reply.joint else ""
    return Table("Test of the coefficients", fields, _note(fit, reply.answers, alone))


def regions_of(curve: SlopeCurve) -> list[tuple[float, float, int]]:
    """Split the range at the bounds, with the slope's sign in each part: 0 where it is open."""
    ends = np.concatenate([curve.grid[:1], curve.bounds, curve.grid[-1:]])
    middles = (ends[:-1] + ends[1:]) / 2
    low, high = (np.interp(middles, curve.grid, y) for y in (curve.slopes.low, curve.slopes.high))
    signs = (low > 0).astype(int) - (high < 0)
    return list(zip(ends[:-1].tolist(), ends[1:].tolist(), signs.tolist(), strict=True))


def region_table(fit: Fit, along: Expr, curve: SlopeCurve, what: str) -> Table:
    starts, stops, signs = zip(*regions_of(curve), strict=True)
    said = {1: "Above 0", -1: "Below 0", 0: "Not clear of 0"}

    def value(number: float) -> str:
        return value_text(fit.model.design, along, number, 4)

    fields = (
        Field(f"{name_of(along)} from", starts, value),
        Field("to", stops, value),
        words(what, [said[sign] for sign in signs]),
    )
    about = f"Within the rows' range, at {show.level(fit.spec.level)} confidence."
    return Table("Johnson-Neyman regions", fields, _note(fit, curve.slopes, about))


def share_table(fit: Fit, shares: Shares, kind: int) -> Table:
    """Tabulate the terms from the largest share of R², with their effect sizes and tests."""
    order = np.argsort(-shares.shares, kind="stable")
    names, tests = [shares.names[at] for at in order], {t.name: t for t in tests_of_type(fit, kind)}
    semi = semi_partial_correlations(fit)
    terms = fit.model.design.terms
    single = {  # that of a term inside an interaction would depend on the coding
        term.name: semi[term.columns[0]]
        for term in terms
        if len(term.columns) == 1 and not any({*term.term} < {*other.term} for other in terms)
    }
    fields = [
        words("Term", names),
        Field("Share of R²", shares.shares[order], show.fraction, "The shares add up to R²."),
        eta_field(fit, kind, names),
        Field(
            "Semi-partial r",
            [single.get(name, "") for name in names],
            show.fraction,
            "Its square is the R² lost without the term, if that is one column in no interaction.",
        ),
        Field("df", [tests[n].df if n in tests else "" for n in names], show.count),
        Field("F", [tests[n].f if n in tests else "" for n in names]),
        p_field([tests[n].p if n in tests else "" for n in names]),
    ]
    orders = f"{show.count(shares.orders)} random orders" if shares.orders else "all orders"
    note = f"A share is the mean gain in R² over {orders} of entry (LMG). {TYPES[kind]}"
    return Table("Shares of R²", tuple(fields), f"{note} {errors_note(fit)}")


def eta_field(fit: Fit, kind: int, names: Sequence[str]) -> Field:
    found, tip = partial_eta_squared(fit, kind), "The part that it explains of what the rest leave."
    return Field("Partial η²", [found.get(name, "") for name in names], show.fraction, tip)


def percent_change(fit: Fit, differences: Floats) -> Floats | None:
    """Turn differences in a logged response into percentages. None for any other response."""
    if (log := logarithm(fit.spec.formula.response)) is None:
        return None
    with np.errstate(over="ignore"):
        return np.asarray(100 * np.expm1(differences * log[1]))


def _keys(fit: Fit, reply: Reply, heading: str) -> list[Field]:
    size = len(reply.subjects)
    settings = [
        words(name_of(focus), value_names(fit, focus, values.repeat(size)))
        for focus, values in reply.at.items()
    ]
    return [*settings, words(heading, reply.subjects * len(reply.places))]


def _error_fields(fit: Fit, found: Answers) -> Sequence[Field]:
    if fit.model.covariance is None:
        return ()
    error = Field("Std. error", found.std_error, tip="How much the estimate varies by chance.")
    return error, *interval_fields(fit.spec.level, found.low, found.high)


def _test_fields(fit: Fit, found: Answers) -> list[Field]:
    covariance = fit.model.covariance
    if covariance is None or fit.model.perfect:
        return []
    fields = [Field("t", found.t, show.statistic)]
    if covariance.satterthwaite is not None:
        fields.append(Field("df", found.df, show.brief, "Satterthwaite's degrees of freedom."))
    return [*fields, p_field(found.p)]


def _difference_fields(fit: Fit, found: Answers) -> list[Field]:
    """Give the error and the test. With a logged response, the interval is of the percentage."""
    errors, percents = _error_fields(fit, found), _percent_fields(fit, found)
    return [*(errors[:1] if percents else errors), *_test_fields(fit, found), *percents]


def _percent_fields(fit: Fit, found: Answers) -> list[Field]:
    percents = percent_change(fit, np.array([found.estimate, found.low, found.high]))
    if percents is None:
        return []

    def style(value: float) -> str:
        return f"{show.number(value, 3)}%" if np.isfinite(value) else show.DASH

    change = Field("As a %", percents[0], style, "The change in the response's own units.")
    if fit.model.covariance is None:
        return [change]
    return [change, *interval_fields(fit.spec.level, percents[1], percents[2], style)]


def _note(fit: Fit, found: Answers, *first: str) -> str:
    return " ".join(filter(None, [*first, errors_note(fit), *caveats(fit, found)]))
