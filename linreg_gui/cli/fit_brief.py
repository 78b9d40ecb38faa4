"""`linreg fit --brief`: the coefficients, and the measures of fit that need no further pass."""

from argparse import Namespace

from linreg_gui.cli.json.brief import brief_json
from linreg_gui.cli.terminal import print_json, print_table, print_text
from linreg_gui.errors import LinregError
from linreg_gui.stats.result import Fit


def refuse_more(arguments: Namespace) -> None:
    given = [name for name in ("rows", "importance") if getattr(arguments, name)]
    given += ["anova 3"] if arguments.anova == 3 else []
    if given:
        raise LinregError(f"--brief leaves out what --{given[0]} adds. Give only one of them.")


def print_brief(fit: Fit, notices: list[str], as_json: bool, mended: dict[str, object]) -> None:
    if as_json:
        print_json(brief_json(fit) | mended | {"notices": notices})
        return
    from linreg_gui.present.fit.tables import coefficient_table
    from linreg_gui.present.summary import headlines

    print_text(fit.spec.formula.text)
    for line in headlines(fit):
        print_text(f"{line.name}: {line.value}", "  ")
    for notice in notices:
        print_text(notice)
    print_table(coefficient_table(fit.model, fit))
