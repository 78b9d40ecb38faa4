"""What the fits of the groups say, in words."""

from linreg_gui.present import format as show
from linreg_gui.present.by_group.lines import EachFit
from linreg_gui.stats.by_group.equality import Equality, FTest
from linreg_gui.stats.by_group.fits import Groups
from linreg_gui.words import counted, few, quoted

_MAX_RESPONSES = 3  # whose tests are put into words
_UNEVEN = 3  # the ratio of residual SDs from which the classical tests are in doubt


def conclusion(each: EachFit) -> str:
    """Say whether the groups differ."""
    if each.by is None:
        names = few([line.response for line in each.lines])
        return f"The same model is fitted to {names}, each on all the rows that it can use."
    alpha = 1 - each.every[0].spec.level
    said = {name: _compared(found, each.by, alpha) for name, found in each.tests.items()}
    if not each.has_several_responses:
        return "".join(said.values())
    if len(said) > _MAX_RESPONSES:
        return (
            f"Each of the {len(said):,} responses has its own tests of whether the groups differ."
        )
    return " ".join(f"{name}: {text}" for name, text in said.items())


def remarks(each: EachFit) -> list[str]:
    """Name the fits and the rows that are missing, and any doubt about the tests."""
    said, groups = [], each.every[0]
    if failed := [line.name for line in each.lines if line.found.model is None]:
        aside = "" if each.by is None else " The tests are of the others."
        said.append(f"{quoted(failed)} could not be fitted.{aside}")
    if odd := _with_other_references(each):
        said.append(
            f"The reference level is absent from {quoted(odd)}, so the coefficients there are "
            "measured from another level."
        )
    if each.by is not None and (gaps := groups.column.gap_count):
        said.append(f"{counted(gaps, 'row')} left out: {each.by} is missing.")
    if each.by is not None and any(map(_is_uneven, each.every)):
        said.append(
            f"The residual SD is over {_UNEVEN} times as large in one group as in another, so "
            "choose robust errors (HC3) for the tests."
        )
    return said


def _with_other_references(each: EachFit) -> list[str]:
    """Name the fits that lack a category's reference level, and so start from a later one."""
    designs = {line.name: line.found.model.design for line in each.lines if line.found.model}
    odd: dict[str, None] = {}
    for category in next(iter(designs.values())).levels if designs else ():
        own = {name: design.levels[category] for name, design in designs.items()}
        later = {level for levels in own.values() for level in levels[1:]}
        first = next((levels[0] for levels in own.values() if levels[0] not in later), None)
        odd |= {name: None for name, levels in own.items() if levels[0] != first}
    return list(odd)


def _is_uneven(groups: Groups) -> bool:
    """Whether classical tests pool spreads that are far apart, going by groups of fair size."""
    spreads = [fit.model.sigma for fit in groups.fits if fit.model and fit.cases - fit.rank >= 10]
    return bool(spreads) and max(spreads) > _UNEVEN * min(spreads) and groups.is_plain


def _compared(found: Equality, by: str, alpha: float) -> str:
    slopes, lines = found.slopes, found.lines
    if slopes is not None and slopes.p < alpha:
        return f"The slopes differ with {by} ({_stated(slopes)})."
    said = [] if slopes is None else [f"No difference in slopes shows ({_stated(slopes)})."]
    if lines is not None and lines.p < alpha:
        hint = f": try one model with {by} as a predictor" if slopes else ""
        said.append(f"The fits differ with {by} ({_stated(lines)}){hint}.")
    elif lines is not None:
        start = "Nor does one in the whole lines" if slopes else "No difference shows"
        said.append(f"{start} ({_stated(lines)}).")
    why = found.obstacle or "The data cannot give the standard errors that they need."
    return " ".join(said) or f"There are no tests of whether the groups differ. {why}"


def _stated(test: FTest) -> str:
    degrees = f"{test.df}, {test.df_residual:.7g}"
    return f"F({degrees}) = {show.number(test.f, 3)}, {show.p_statement(test.p)}"
