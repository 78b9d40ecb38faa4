"""`linreg fit`."""

from argparse import Namespace
from collections.abc import Sequence
from functools import partial

from linreg_gui.advice.finding import Finding
from linreg_gui.advice.review import reviewed
from linreg_gui.cli.fit_json import checks_json, fit_json, importance_json, rows_json
from linreg_gui.cli.options import open_project, with_groups, with_model
from linreg_gui.cli.terminal import print_json, print_table, print_text
from linreg_gui.errors import LinregError
from linreg_gui.present.fit.interpretations import readings
from linreg_gui.present.notices import fit_notices
from linreg_gui.stats.inference import distributions
from linreg_gui.stats.questions.question import Importance
from linreg_gui.stats.result import Fit
from linreg_gui.threads import together

_MAX_READINGS = 40


def run(arguments: Namespace) -> None:
    project, _ = together(partial(open_project, arguments), distributions.preload)
    project = with_groups(with_model(project, arguments, several=True), arguments.by)
    if project.spec is None:
        raise LinregError("Give the model with --formula, as in --formula 'y ~ x + z'.")
    if arguments.by is not None or (arguments.formula is not None and project.split.responses):
        from linreg_gui.cli import fit_each

        fit_each.run(project, arguments)
        return
    fit = project.fit()
    notices = [note.text for note in project.source.notes] + fit_notices(fit)
    if project.split.by is not None or project.split.responses:
        notices.append(
            "This is the project's present model. For its other fits, give --by or cbind."
        )
    if arguments.save or arguments.report or arguments.script or arguments.figure:
        from linreg_gui.cli.outputs import write_outputs

        if arguments.importance or arguments.anova == 3:
            project = project.asking(Importance(arguments.anova))
        write_outputs(project, fit, arguments)
    if arguments.json:
        findings, content = together(
            partial(reviewed, fit), partial(fit_json, fit, arguments.anova)
        )
        content |= {"importance": importance_json(fit)} if arguments.importance else {}
        more = {"checks": checks_json(project, findings), "notices": notices}
        print_json(content | more | ({"rows": rows_json(fit)} if arguments.rows else {}))
    else:
        _print_fit(fit, notices, arguments)
        _print_findings(reviewed(fit))


def _print_fit(fit: Fit, notices: list[str], arguments: Namespace) -> None:
    from linreg_gui.present.effects.choices import means_tables
    from linreg_gui.present.effects.pages import page_of
    from linreg_gui.present.fit.equation import Extent, equation
    from linreg_gui.present.fit.tables import fit_tables, row_table
    from linreg_gui.present.summary import headlines

    tables = fit_tables(fit, arguments.anova) + means_tables(fit)
    if arguments.importance:
        tables.append(page_of(fit, Importance(arguments.anova)).table)
    print_text(equation(fit.model, Extent.of_rows(fit.problem)).text)
    for line in headlines(fit):
        print_text(f"{line.name}: {line.value}", "  ")
    for notice in notices:
        print_text(notice)
    for table in tables + ([row_table(fit)] if arguments.rows else []):
        print_table(table)
    print("\nIn words")
    for sentence in list(dict.fromkeys(fit.memo(readings)))[:_MAX_READINGS]:
        print_text(sentence, "  ")


def _print_findings(findings: Sequence[Finding]) -> None:
    from linreg_gui.present.checks.tables import verdict_word

    print("\nCan I trust this fit?")
    for finding in findings:
        print_text(f"{finding.title}: {verdict_word(finding)}", "  ")
        print_text(finding.text, "    ")
        if finding.remedies:
            print_text(f"Try: {'; '.join(remedy.label for remedy in finding.remedies)}", "    ")
