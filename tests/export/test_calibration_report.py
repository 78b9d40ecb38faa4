"""What a report says of a calibration, of one analyte or of several."""

from dataclasses import replace

import numpy as np
import pytest

from linreg_gui.export.report.answers import Asked
from linreg_gui.export.report.content import build_report
from linreg_gui.present.table import Table
from linreg_gui.project.by_group import splitting_by
from linreg_gui.project.project import Project
from linreg_gui.project.publishing import Length, ReportOptions
from tests.ui.driving import project_of

X = np.tile([1.0, 1, 2, 2, 5, 5, 10, 10, 7], 2)
STANDARDS = {
    "x": np.where(X == 7, np.nan, X),
    "y": X * np.repeat([2, 20], 9) + np.tile([0.1, -0.1] * 4 + [0], 2),
    "analyte": ["lead"] * 9 + ["zinc"] * 9,
}


def tables_of(project, length, **asked):
    project = replace(project, report=ReportOptions(length=length))
    asked, draw = Asked(page=2, **asked), lambda _, size: (b"", size)
    report = build_report(project, project.fit(), asked, Project.fit, draw, "")
    blocks = [block for section in report.sections for block in section.blocks]
    return {block.title: block for block in blocks if isinstance(block, Table)}


def found(tables):
    fields = [
        field for table in tables.values() if "nknowns" in table.title for field in table.fields
    ]
    return [value for field in fields if field.heading == "Found" for value in field.values]


def test_no_unknown_is_read_off_a_curve_through_several_analytes():
    project = splitting_by(project_of(STANDARDS, "y ~ x"), "analyte")
    assert found(tables_of(project, Length.STANDARD)) == pytest.approx([7, 7])
    assert "Limits of each analyte" in tables_of(project, Length.BRIEF)


def test_the_brief_gives_the_unknowns():
    project = project_of({name: values[:8] for name, values in STANDARDS.items()}, "y ~ x")
    assert found(tables_of(project, Length.BRIEF, readings="River: 6")) == pytest.approx([3])
