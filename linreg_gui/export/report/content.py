"""Assembling a report from the sections that the user has chosen."""

import datetime

from linreg_gui import __version__, progress
from linreg_gui.export.report.answers import Asked
from linreg_gui.export.report.blocks import Report, Section
from linreg_gui.export.report.sections import chosen_sections
from linreg_gui.export.report.subject import Draw, Subject
from linreg_gui.present.format import shortened
from linreg_gui.present.publish.names import Names
from linreg_gui.project.choosing import FitOf
from linreg_gui.project.files.project_file import SUFFIX
from linreg_gui.project.project import Project
from linreg_gui.stats.result import Fit


def build_report(
    project: Project, fit: Fit, asked: Asked, fit_of: FitOf, draw: Draw, name: str
) -> Report:
    subject, options = Subject(project, fit, asked, fit_of, draw), project.report
    kinds, sections = chosen_sections(options), []
    if notes := [line.strip() for line in options.notes.splitlines() if line.strip()]:
        sections.append(Section("Notes", tuple(notes)))
    for done, kind in enumerate(kinds):
        progress.report("Writing the report", done / len(kinds))
        with progress.quietly():
            sections.append(Section(kind.title, tuple(kind.build(subject))))
    sections.sort(key=lambda section: section.title != "Summary")
    today = datetime.date.today()
    name = name.removesuffix(SUFFIX) or project.source.name
    byline = options.author, name, f"{today.day} {today:%B %Y}", f"Linreg {__version__}"
    return Report(
        options.title or usual_title(project, fit),
        " · ".join(filter(None, byline)),
        tuple(section for section in sections if section.blocks),
        options.length,
        options.author,
    )


def usual_title(project: Project, fit: Fit) -> str:
    names = Names([fit], project.table_style.labels, units=False)
    return f"Regression of {shortened(names.variable(fit.spec.formula.response), 120)}"
