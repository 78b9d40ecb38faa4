"""Files of every shape for the random user to open, and formulas that suit whatever is open."""

import numpy as np
import pandas as pd
import pyreadstat

from linreg_gui.data.dataset import Kind
from linreg_gui.model.formula.expression import quoted
from tests.fitting import mixed_table

# y, a and b are numbers, g and h are groups, and t is a time.
FORMULAS = [
    *("{y} ~ {a}", "{y} ~ {a}", "{y} ~ {a} + {b}", "{y} ~ {a} + {b} + {g}", "{y} ~ {g}"),
    *("log({y}) ~ {a} * {g}", "{y} ~ poly({a}, 3) - 1", "{y} ~ 1", "{y} ~ {g} * {h}", "{y} ~ ."),
    *("{y} ~ ns({a}, 4) + {g}", "{y} ~ ({a} + {b})^2 + {a}^2", "log({y}) ~ log({a})"),
    *("{y} ~ lag({y}) + {a}", "diff({y}) ~ diff({a})", "{y} ~ {t} + months({t})", "{y} ~ {t}"),
    *("{y} ~ {a} | {g}", "{y} ~ {a} + {b} | {g} + {h}", "cbind({y}, {b}) ~ {a}"),
]


def formula_for(dataset, random):
    """Fill in a formula with this table's columns. Some do not suit it, and must be refused."""

    def some(kind, count):
        names = [column.name for column in dataset.columns if column.kind is kind]
        names = names or list(dataset.names)
        return map(quoted, (random.sample(names, len(names)) * count)[:count])

    chosen = [*some(Kind.NUMBER, 3), *some(Kind.CATEGORY, 2), *some(Kind.DATE, 1)]
    return random.choice(FORMULAS).format(**dict(zip("yabght", chosen, strict=True)))


def write_tables(folder, seed):
    """Write the files, and return their paths with that of one which does not exist."""

    def mixed(rows, **more):
        return pd.DataFrame(mixed_table(seed, rows) | more)

    for name, rows in (("small.csv", 40), ("long.csv", 6000)):
        frame = mixed(rows)
        frame.loc[3, "b"] = np.nan
        frame.to_csv(folder / name, index=False)

    series = mixed(60, month=pd.date_range("2019-01-01", periods=60, freq="MS"))
    series["y"] = series["y"].cumsum()
    series[["month", "y", "a", "b"]].to_csv(folder / "series.csv", index=False)

    firms, years = np.divmod(np.arange(96), 8)
    panel = mixed(96, firm=[f"firm {k}" for k in firms], year=2010 + years)
    panel["day"] = pd.to_datetime(panel["year"].astype(str))
    panel = panel[["firm", "year", "day", "h", "y", "a", "b"]]
    panel.drop(index=[5, 17]).to_parquet(folder / "panel.parquet")

    survey = mixed(80, q1=np.arange(80) % 5 + 1.0, q2=np.arange(80) % 3 + 1.0)
    survey.loc[7, "q1"] = 99
    pyreadstat.write_sav(
        survey[["y", "a", "g", "q1", "q2"]],
        folder / "survey.sav",
        column_labels={"y": "Score <points>", "q1": "Do you agree?"},
        variable_value_labels={"q1": {1: "Never", 5: "Always", 99: "Refused"}, "q2": {1: "A & B"}},
    )

    wide = panel.pivot(index="firm", columns="year", values="y").rename(columns=str).reset_index()
    with pd.ExcelWriter(folder / "wide.xlsx") as book:
        wide.to_excel(book, sheet_name="Sales", index=False, startrow=2)
        panel.to_excel(book, sheet_name="Firms", index=False)

    return [*sorted(path for path in folder.iterdir() if path.is_file()), folder / "absent.csv"]
