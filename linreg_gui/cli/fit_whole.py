"""All that `linreg fit` prints of one fit: its tables, tests and verdicts."""

from argparse import Namespace
from collections.abc import Sequence

from linreg_gui.advice.finding import Finding
from linreg_gui.advice.review import reviewed
from linreg_gui.cli.json.fit import importance_json, rows_json, whole_json
from linreg_gui.cli.terminal import print_json, print_table, print_text
from linreg_gui.present.fit.interpretations import interpretations
from linreg_gui.project.project import Project
from linreg_gui.stats.questions.question import Importance
from linreg_gui.stats.result import Fit

_MAX_SENTENCES = 40


def print_whole(
    project: Project, fit: Fit, notices: list[str], arguments: Namespace, mended: dict[str, object]
) -> None:
    if arguments.json:
        content = whole_json(project, fit, arguments.anova)
        if arguments.importance:
            content["importance"] = importance_json(fit)
        content |= mended | {"notices": notices}
        if arguments.rows:
            content["rows"] = rows_json(fit)
        print_json(content)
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
    for sentence in list(dict.fromkeys(fit.memo(interpretations)))[:_MAX_SENTENCES]:
        print_text(sentence, "  ")


def _print_findings(findings: Sequence[Finding]) -> None:
    from linreg_gui.present.checks.tables import verdict_word

    print("\nCan I trust this fit?")
    for finding in findings:
        print_text(f"{finding.title}: {verdict_word(finding)}", "  ")
        print_text(finding.text, "    ")
        if finding.remedies:
            print_text(f"Try: {'; '.join(remedy.label for remedy in finding.remedies)}", "    ")
