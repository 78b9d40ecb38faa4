"""The fits side by side: a line for each, all their coefficients, and the tests between them."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from linreg_gui import progress
from linreg_gui.advice.finding import Verdict
from linreg_gui.advice.review import reviewed
from linreg_gui.errors import LinregError
from linreg_gui.model.spec import CovarianceType
from linreg_gui.present import format as show
from linreg_gui.present.by_group.lines import EachFit, Line
from linreg_gui.present.checks.tables import VERDICT_WORDS, shown_verdict
from linreg_gui.present.table import Field, Table, interval_fields, words
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.covariance import COVARIANCES
from linreg_gui.stats.inference.lines import curve_columns

MAX_CHECKED = 60  # fits whose verdicts are found without being asked for
UNCHECKED = "Not checked yet"
_MAX_ESTIMATES = 4  # columns of them in the table of fits


def name_fields(each: EachFit, lines: Sequence[Line]) -> list[Field]:
    """Make the columns that say which fit a line is of."""
    fields = []
    if each.has_several_responses or each.by is None:
        fields.append(words("Response", [line.response for line in lines]))
    if each.by is not None:
        fields.append(words(each.by, [line.found.group or "" for line in lines]))
    return fields


def verdicts(line: Line) -> str:
    """Sum up a fit's checks, worst first, or say why there is no fit."""
    if line.found.model is None:
        return f"Not fitted. {line.found.failure}"
    try:
        with progress.quietly():
            findings = reviewed(line.fit())
    except LinregError as error:
        return f"{VERDICT_WORDS[Verdict.NOT_CHECKED]}. {error}"
    said = []
    for verdict in (Verdict.PROBLEM, Verdict.UNCLEAR):
        if titles := [one.title.lower() for one in findings if shown_verdict(one) is verdict]:
            said.append(f"{VERDICT_WORDS[verdict]}: {', '.join(titles)}")
    is_fine = any(shown_verdict(one) is Verdict.FINE for one in findings)
    return ". ".join(said) or VERDICT_WORDS[Verdict.FINE if is_fine else Verdict.NOT_CHECKED]


def first_verdicts(each: EachFit, most: int = MAX_CHECKED) -> list[str]:
    """Check the first fits, and mark the others as waiting."""
    return [
        verdicts(line) if at < most or line.found.model is None else UNCHECKED
        for at, line in enumerate(each.lines)
    ]


def fits_table(each: EachFit, checked: Sequence[str] | None) -> Table:
    """Give each fit a line. `checked` has their verdicts, if those are wanted."""
    found = [line.found for line in each.lines]
    estimates = [
        {} if own is None else dict(zip(own.names, own.estimate.tolist(), strict=True))
        for own in each.coefficients
    ]
    names = list(dict.fromkeys(name for own in estimates for name in own))
    designs = {fit.model.design for fit in found if fit.model}
    curves = {d.names[at] for d in designs for at in np.flatnonzero(curve_columns(d))}
    shown = [name for name in names if name not in curves][:_MAX_ESTIMATES]
    fields = (
        *name_fields(each, each.lines),
        Field("n", [fit.cases for fit in found], show.count, "The number of cases used."),
        *(
            Field(
                name, [own.get(name, np.nan) for own in estimates], tip=f"The estimate of {name}."
            )
            for name in shown
        ),
        Field("R²", [fit.r_squared for fit in found], show.fraction),
        Field("Residual SD", [fit.model.sigma if fit.model else np.nan for fit in found]),
    )
    if checked is not None:
        fields += (words("Checks", checked, "The verdicts. Open a fit to read them in full."),)
    note = ""
    if len(shown) < len(names):
        note = (
            f"These are {len(shown)} of {len(names):,} coefficients; the next table has them all."
        )
    return Table(f"A fit for each {each.by or 'response'}", fields, note)


def coefficients_table(each: EachFit) -> Table:
    """List each coefficient's estimates together, so that the fits can be compared."""
    pairs = [(line, own) for line, own in zip(each.lines, each.coefficients, strict=True) if own]
    fitted = [own for _, own in pairs]
    names = [name for own in fitted for name in own.names]
    places = {name: at for at, name in enumerate(dict.fromkeys(names))}
    order = np.argsort([places[name] for name in names], kind="stable")
    lines = [line for line, own in pairs for _ in own.names]
    estimate, error, low, high, p = (
        np.concatenate([np.empty(0), *(getattr(own, part) for own in fitted)])[order]
        for part in ("estimate", "std_error", "low", "high", "p")
    )
    fields = [
        words("Term", [names[at] for at in order]),
        *name_fields(each, [lines[at] for at in order]),
        Field("Estimate", estimate),
    ]
    if np.isfinite(error).any():
        fields += [
            Field("Std. error", error),
            *interval_fields(each.every[0].spec.level, low, high),
            Field("p", p, show.p_value, "Of a test against 0, not adjusted for the many fits."),
        ]
    return Table("Coefficients of each fit", tuple(fields))


def tests_table(each: EachFit) -> Table | None:
    made = [
        (response, name, test)
        for response, found in each.tests.items()
        for name, test in (("Equal slopes", found.slopes), ("Equal lines", found.lines))
        if test is not None
    ]
    if not made:
        return None
    responses, names, tests = zip(*made, strict=True)
    degrees = partial(show.brief, digits=5)
    fields = (
        *([words("Response", responses)] if each.has_several_responses else []),
        words("Test", names),
        Field("F", [test.f for test in tests]),
        Field("df", [test.df for test in tests], show.count),
        Field("Residual df", [test.df_residual for test in tests], degrees),
        Field("p", [test.p for test in tests], show.p_value),
    )
    return Table("Do the groups differ?", fields, _tests_note(each))


def _tests_note(each: EachFit) -> str:
    spec = each.every[0].spec
    errors = f"{COVARIANCES[spec.errors].word} errors"
    if ESTIMATORS[spec.method].own_errors:
        errors = "the method's own errors"
    note = "Equal slopes lets each group keep its own intercept, and equal lines does not. "
    if any(found.separate for found in each.tests.values()):
        return f"{note}These are Wald tests with {errors}, which take the groups as independent."
    note += f"They are made in one model with a line for each group, with {errors}."
    if ESTIMATORS[spec.method].least_squares and spec.errors is CovarianceType.CLASSICAL:
        note += " That takes the scatter to be alike in all groups; robust errors do not."
    return note
