"""A bare table of coefficients: python engines.py polars|duckdb TABLE."""

import sys

engine, path = sys.argv[1:]
if engine == "polars":
    import polars as pl
    import polars_ols  # noqa: F401 (it adds the least_squares namespace)

    table = pl.read_csv(path).to_dummies("g", drop_first=True)
    predictors = [name for name in table.columns if name != "y"]
    fit = pl.col("y").least_squares.ols(*predictors, add_intercept=True, mode="statistics")
    print(table.select(fit).to_dicts())
else:
    import duckdb
    import numpy as np

    table = duckdb.sql(f"from '{path}'")
    terms = ["1.0", *(name for name in table.columns if name != "y"), "y"]
    pairs = list(zip(*np.triu_indices(len(terms)), strict=True))
    products = ", ".join(f"sum({terms[i]} * {terms[j]})" for i, j in pairs)
    [sums] = table.aggregate(products).fetchall()
    cross = np.zeros((len(terms),) * 2)
    for (i, j), value in zip(pairs, sums, strict=True):
        cross[i, j] = cross[j, i] = value
    inverse = np.linalg.inv(cross[:-1, :-1])
    estimates = inverse @ cross[:-1, -1]
    variance = (cross[-1, -1] - estimates @ cross[:-1, -1]) / (cross[0, 0] - len(estimates))
    print(estimates, np.sqrt(variance * np.diag(inverse)))
