"""The formulas are worked out by LibreOffice, and set against Linreg's own predictions."""

import csv
from datetime import datetime, timedelta

import numpy as np
import pytest
import xlsxwriter

from linreg_gui.data.dataset import Kind
from linreg_gui.data.read.types.dates import SERIAL_OF_1970
from linreg_gui.errors import LinregError
from linreg_gui.export.excel.spreadsheet import formula, predicted, table_cells
from linreg_gui.model.formula.expression import quoted
from linreg_gui.model.spec import Method
from linreg_gui.stats.prediction.predict import in_original_units, predict
from tests.export.analyses import ODD_NAMES, fit_of, needs_office, table, through_office
from tests.fitting import fitted

FORMULAS = [
    "y ~ 1",
    "y ~ x * g + factor(k) + z",
    "log(y) ~ poly(x, 3) + log(z) + sqrt(w) + I(-x^2) + log(x, 3):g - 1",
    "sqrt(y) ~ center(x) * scale(z) + exp(-x) + log2(x) + log1p(x - 1)",
    "scale(log10(y + 1)) ~ round(x) + round(z, 1) + pmax(z, 2) + ceiling(w) + I(k %% 3) + row()",
    "I(1/y) ~ x",
    "I(2 - y^3) ~ x",
    "I(y/x) ~ z",
    'y ~ I(x > 4 & !(w < 2) | g == "low") + I(k %in% c(4, 7)) + ifelse(is.na(z), 0, z) + I(k != 6)',
    'y ~ day + factor(year(day)) + month(day) + weekday(day) + I(day > "2023-01-01")',
    "day ~ x",
    "y ~ site + " + " + ".join(map(quoted, ODD_NAMES)),
]
ROWS = 12


def cell(column, row):
    """Text goes in as a formula, which LibreOffice takes as it stands."""
    if column.gaps()[row]:
        return ""
    if column.kind is Kind.CATEGORY:
        return '="' + column.text(row).replace('"', '""') + '"'
    return repr(float(column.values[row]) + SERIAL_OF_1970 * (column.kind is Kind.DATE))


def in_office(fits, folder):
    """For each of the first rows, what each fit's formula comes to."""
    dataset, path = table(), folder / "sheet.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["names"])
        for row in range(ROWS):
            cells = [
                {name: at if "(" in at else f"{at[:-1]}{row + 2}" for name, at in places.items()}
                for places in map(table_cells, fits)
            ]
            formulas = map(formula, fits, cells)
            writer.writerow([*(cell(column, row) for column in dataset.columns), *formulas])
    lines = through_office(path, "CSV:44,34,76,1,,1033,false,false,false,false,false,0,true")
    return [line[len(dataset.columns) :] for line in lines[1:]]


@pytest.fixture(scope="module")
def worked_out(tmp_path_factory):
    fits = [fit_of(text) for text in FORMULAS]
    return fits, in_office(fits, tmp_path_factory.mktemp("sheet"))


@needs_office
@pytest.mark.parametrize("place", range(len(FORMULAS)))
def test_libreoffice_predicts_as_linreg_does(place, worked_out):
    fit, found = worked_out[0][place], [line[place] for line in worked_out[1]]
    ours = predict(fit.model, fit.problem.dataset)
    ours = (in_original_units(fit.model, ours) or ours).fit[:ROWS]
    ours += SERIAL_OF_1970 * FORMULAS[place].startswith("day")
    theirs = [np.nan if isinstance(value, str) else value for value in found]
    np.testing.assert_allclose(theirs, ours, rtol=1e-11)


def test_the_formula_reads_the_tables_own_columns_and_keeps_every_digit():
    fit = fit_of("y ~ z")
    a, b = fit.model.estimates.tolist()
    assert formula(fit, table_cells(fit)) == f"=IF(ISNUMBER(C2),{a!r}+{b!r}*C2,NA())"
    with_commas = f"=IF(ISNUMBER(C2);{a!r}+{b!r}*C2;NA())".replace(".", ",")
    assert formula(fit, table_cells(fit), ",") == with_commas


def test_levels_stay_text_on_one_line():
    fit = fit_of("y ~ `@odd`", method=Method.HUBER)
    text = formula(fit, {"@odd": "A2"})
    assert text.isprintable()
    assert all(each in text for each in ('"=2+2"', '"say ""x"""', '"a"&CHAR(10)&"b"'))


def test_what_is_predicted_is_named():
    names = [predicted(fit_of(f"{left} ~ z")) for left in ("y", "log(y)", "scale(y)", "I(y/x)")]
    assert names == ["y", "y (median)", "y", "y/x"]


def test_a_model_too_long_for_a_cell_is_refused():
    y = np.random.default_rng(0).normal(size=800)
    fit = fitted({"y": y, "g": [f"level {k % 400}" for k in range(800)]}, "y ~ g")
    with pytest.raises(LinregError, match="8,192 characters"):
        formula(fit, table_cells(fit))


@needs_office
def test_the_formula_reads_dates_in_a_workbook_that_counts_from_1904(tmp_path):
    fit = fit_of("y ~ day + year(day) + month(day) + weekday(day)")
    day = fit.problem.dataset["day"].values[0]
    with xlsxwriter.Workbook(tmp_path / "mac.xlsm", {"date_1904": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_datetime(0, 0, datetime(1970, 1, 1) + timedelta(days=day))
        sheet.write_formula(0, 1, formula(fit, {"day": "A1"}), None, "")
    [(_, found)] = through_office(tmp_path / "mac.xlsm", "Calc MS Excel 2007 XML")
    assert found == pytest.approx(fit.fitted[0])
